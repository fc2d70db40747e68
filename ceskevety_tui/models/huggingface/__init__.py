"""Hugging Face language models as scorers. Only `hub` can be imported without the `pretrained` extra."""
