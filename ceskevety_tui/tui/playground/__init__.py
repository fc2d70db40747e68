"""The Try view: runs every method on the text being typed."""
