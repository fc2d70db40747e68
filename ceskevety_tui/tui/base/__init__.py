"""Base classes of the views, and the components that they own."""
