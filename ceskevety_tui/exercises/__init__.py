"""Word-order exercises: worksheet generation and export, grading of answers, and practice rounds."""
