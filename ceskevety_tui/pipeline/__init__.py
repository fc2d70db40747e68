"""Runs a method on an input: opening, batching, parallel execution and rendering."""
