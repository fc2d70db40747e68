"""Pseudo-log-likelihood scoring with a masked language model."""

import numpy as np
import torch

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize

SUBWORDS_PER_PASS = 1024


def compute_pseudo_log_likelihoods(
    model: LanguageModel,
    sentences: list[list[str]],
    conventions: LanguageConfig,
    stride: int,
    check_cancelled: CancellationCheck,
) -> np.ndarray:
    """Return the sum of the log probabilities of each sentence's subwords when masked, with shape (sentences,).

    A sentence is run `stride` times, each with every `stride`-th subword masked.
    """
    texts = [detokenize([words[0][0].upper() + words[0][1:], *words[1:]], conventions) for words in sentences]
    with model.lock_for_inference():
        encoded = model.tokenizer(
            texts,
            padding=True,
            truncation=True,
            split_special_tokens=True,
            return_special_tokens_mask=True,
            return_tensors="np",
        )
    input_ids, is_text = encoded.input_ids, encoded.special_tokens_mask == 0
    stride = min(stride, int(is_text.sum(1).max()))
    row_sentences, mask_offsets = np.divmod(np.arange(len(texts) * stride), stride)
    is_masked = is_text[row_sentences] & (np.arange(input_ids.shape[1]) % stride == mask_offsets[:, None])
    pass_count = min(len(row_sentences), 1 + is_masked.size // SUBWORDS_PER_PASS)
    totals = np.zeros(len(texts))
    for rows in np.array_split(np.arange(len(row_sentences)), pass_count):
        check_cancelled()
        indices = row_sentences[rows]
        scores = _score_masked_subwords(model, input_ids[indices], encoded.attention_mask[indices], is_masked[rows])
        totals += np.bincount(indices[is_masked[rows].nonzero()[0]], scores, len(texts))
    return totals


def _score_masked_subwords(
    model: LanguageModel, input_ids: np.ndarray, attention_mask: np.ndarray, is_masked: np.ndarray
) -> np.ndarray:
    """Return the log probability of each masked subword, in row-major order. The inputs have shape (rows, length)."""

    def select_masked_positions(module: object, inputs: object, output: dict[str, torch.Tensor]) -> None:
        """Pass only the masked positions to the output layer, which is most of the cost in some models."""
        output["last_hidden_state"] = output["last_hidden_state"][model.to_tensor(is_masked)][None]

    masked_ids = np.where(is_masked, model.tokenizer.mask_token_id, input_ids)
    with model.lock_for_inference(), model.network.base_model.register_forward_hook(select_masked_positions):
        output = model.network(input_ids=model.to_tensor(masked_ids), attention_mask=model.to_tensor(attention_mask))
        return model.gather_log_probabilities(output.logits[0], input_ids[is_masked][:, None])[:, 0]
