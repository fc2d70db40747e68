"""The command line. Heavy modules are imported inside the functions that need them, to keep start-up fast."""
