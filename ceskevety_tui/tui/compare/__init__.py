"""The Compare view: runs several methods on the same input."""
