"""Tokenization, sentence segmentation, casing and detokenization."""
