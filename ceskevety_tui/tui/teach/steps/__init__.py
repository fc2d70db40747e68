"""The steps of the Teach view. Each is a table with a detail pane and its own keys."""
