"""Inference with the pointer network, which encodes a bag of words and selects one word at a time."""
