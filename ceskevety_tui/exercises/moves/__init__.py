"""Builds the other orders of a key by applying a pack's moves to its dependency tree."""
