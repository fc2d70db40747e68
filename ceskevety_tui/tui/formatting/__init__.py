"""Functions that convert text and results to styled `Content`."""
