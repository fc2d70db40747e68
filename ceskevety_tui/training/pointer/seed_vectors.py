"""Word vectors from a pretrained model's embedding table, which initialize the network's."""

import torch
from torch import Tensor

MAX_COMPONENT_COUNT = 384


def load_seed_vectors(model_name: str, words: list[str]) -> Tensor:
    """Return the mean subword embedding of each word after PCA, with shape (words, components).

    The components are partly whitened, and sorted by ascending variance.
    """
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model_name, trust_remote_code=False)
    table = AutoModel.from_pretrained(model_name, trust_remote_code=False).get_input_embeddings().weight.detach()
    subword_ids = tokenizer([" " + word for word in words], add_special_tokens=False).input_ids
    vectors = torch.stack([table[ids or [0]].float().mean(0) for ids in subword_ids])
    vectors -= vectors.mean(0)
    variances, axes = torch.linalg.eigh(vectors.T @ vectors)
    variances, axes = variances[-MAX_COMPONENT_COUNT:], axes[:, -MAX_COMPONENT_COUNT:]
    reduced: Tensor = vectors @ axes / variances.clamp(min=1e-6) ** 0.25
    return reduced / reduced.std()
