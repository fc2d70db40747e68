"""External systems: a user's output file is read, paired with the test set, and scored as a method's run is."""
