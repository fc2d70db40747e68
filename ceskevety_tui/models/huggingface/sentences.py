"""Scoring of whole sentences with a causal or masked language model."""

from collections.abc import Sequence
from itertools import batched

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.models.huggingface.masked import compute_pseudo_log_likelihoods
from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.text.casing import capitalize_word
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize

BATCH_SIZE, MASK_STRIDE = 16, 5


def score_sentences(
    model: LanguageModel,
    sentences: Sequence[Sequence[str]],
    conventions: LanguageConfig,
    check_cancelled: CancellationCheck,
) -> list[np.ndarray]:
    """Return the terms of each sentence's log probability: one per subword, or only the total for a masked model."""
    scores: list[np.ndarray] = []
    for batch in batched(map(list, sentences), BATCH_SIZE, strict=False):
        check_cancelled()
        if model.masked:
            totals = compute_pseudo_log_likelihoods(model, list(batch), conventions, MASK_STRIDE, check_cancelled)
            scores += list(totals[:, None])
        else:
            texts = [detokenize([capitalize_word(words[0]), *words[1:]], conventions) for words in batch]
            scores += _score_subwords(model, texts)
    return scores


def _score_subwords(model: LanguageModel, texts: list[str]) -> list[np.ndarray]:
    """Return a causal model's log probability of each subword of each text."""
    sequences = [[model.start_id, *ids] for ids in model.encode_texts(texts)]
    lengths, tree = np.array([len(sequence) - 1 for sequence in sequences]), model.create_tree()
    padded = np.array([np.resize(sequence, lengths.max() + 1) for sequence in sequences])
    text_indices, offsets = tree.extend_hypotheses(np.zeros(len(texts), np.intp), lengths)
    input_ids, target_ids = padded[text_indices, offsets], padded[text_indices, offsets + 1, None]
    scores = model.score_next_subwords(input_ids, target_ids, tree)[:, 0]
    return [scores[text_indices == index] for index in range(len(texts))]
