"""Batched, constrained beam search over bags of words, independent of any model."""
