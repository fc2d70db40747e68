"""Grading of answers: the verdict, the classifier of other orders, and feedback."""
