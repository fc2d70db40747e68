"""Training of the syntax network."""
