"""Reads a class's answers and their key, marks them, and computes the totals."""
