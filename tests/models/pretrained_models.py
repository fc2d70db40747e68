"""The small Hugging Face models that tests use."""

from importlib.util import find_spec

import pytest

CAUSAL_MODEL, MASKED_MODEL = "distilbert/distilgpt2", "distilbert/distilbert-base-uncased"
requires_pretrained_extra = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")), reason="the `pretrained` extra is not installed"
)
