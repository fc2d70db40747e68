"""Trains the pointer network, with components that the syntax network reuses. Needs the extra [train]."""
