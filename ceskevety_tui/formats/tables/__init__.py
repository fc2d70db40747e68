"""Tables: reading, column inference and writing."""
