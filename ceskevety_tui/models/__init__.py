"""Inference with a pack's models and Hugging Face models, and their scorers for decoding."""
