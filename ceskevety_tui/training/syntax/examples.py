"""Draws the syntax network's training batches on the device: sentences of one length, about half of them corrupted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ceskevety_tui.models.pointer.features import (
    CAPITALIZED_ROW,
    LOWERCASE_ROW,
    SHAPE_COLUMN,
    UPPERCASE_ROW,
    WORD_COLUMN,
)
from ceskevety_tui.text.tokens import is_punctuation, is_word, normalize_token
from ceskevety_tui.training.corpus import Corpus
from ceskevety_tui.training.syntax.edit_distribution import EditDistribution, compute_permutations, invert_edits
from ceskevety_tui.training.syntax.error_model import ErrorModel
from ceskevety_tui.training.syntax.word_classes import WordClasses

ERROR_RATE, SECOND_ERROR_RATE = 0.5, 0.15
"""The fraction of sentences that get an edit, and the fraction of those that get a second one."""
FITTED_ERROR_RATIO = 0.75
"""The fraction of edits that are drawn from the fitted error model; the rest come from the generic one."""
LOWERCASE_RATE = 0.08


class Batch(NamedTuple):
    rows: Tensor
    """Embedding rows, with shape (sentences, tokens, features)."""
    is_punctuation: Tensor
    corrections: Tensor
    """Two correct edits per sentence, with shape (sentences, 2, 3). Both are (0, 0, 0) for an uncorrupted sentence."""
    permutations: Tensor
    """The index that each token had in the uncorrupted sentence."""


class ExampleGenerator:
    """Turns the sentences of one corpus into batches."""

    def __init__(
        self,
        corpus: Corpus,
        get_feature_rows: Callable[[str, str], list[int]],
        word_classes: WordClasses,
        error_model: ErrorModel,
        device: torch.device,
    ) -> None:
        self._error_model, keys = error_model, list(map(normalize_token, corpus.forms))
        rows = np.array(list(map(get_feature_rows, corpus.forms, keys, strict=True)))
        distinct_keys: dict[str, int] = {}
        key_indices = np.array([distinct_keys.setdefault(key, len(distinct_keys)) for key in keys])
        form_counts = np.bincount(corpus.words, minlength=len(keys))
        non_initial_counts = form_counts - np.bincount(corpus.words[corpus.starts[:-1]], minlength=len(keys))

        def sum_by_key(counts: np.ndarray) -> np.ndarray:
            return np.bincount(key_indices, counts)[key_indices]

        def to_device(values: object) -> Tensor:
            return torch.as_tensor(np.asarray(values), device=device)

        key_counts = sum_by_key(form_counts)
        lowercase_counts = sum_by_key(non_initial_counts * (rows[:, SHAPE_COLUMN] == LOWERCASE_ROW))
        self._corpus, self._words = corpus, to_device(corpus.words)
        self._rows = to_device(rows)
        self._classes = to_device(list(map(word_classes.get_classes, keys)))
        self._is_punctuation = to_device(list(map(is_punctuation, corpus.forms)))
        self._is_word = to_device(list(map(is_word, corpus.forms)))
        self._lowercase_probability = to_device((lowercase_counts + 0.1) / (sum_by_key(non_initial_counts) + 0.2))
        self._dropout_probability = to_device(0.04 + 1.5 / (3.5 + key_counts))

    def get_token_indices(self, sentences: np.ndarray) -> Tensor:
        """Return the token indices of `sentences`, which have one length, with shape (sentences, tokens)."""
        starts, device = self._corpus.starts, self._words.device
        offsets = torch.arange(starts[sentences[0] + 1] - starts[sentences[0]], device=device)
        return torch.from_numpy(starts[sentences, None]).to(device, non_blocking=True) + offsets

    def create_batch(
        self, indices: Tensor, delete_token: bool = False, add_noise: bool = True, edits: Tensor | None = None
    ) -> Batch:
        """Corrupt the sentences at `indices`. `add_noise` adds random lowercasing and word dropout.

        `edits`, with shape (sentences, 3), gives the first edit of each sentence that gets one. Default: a random one.
        """
        words = self._words[indices].long()
        if delete_token:
            positions = torch.arange(words.shape[1] - 1, device=words.device)
            words = words.gather(1, positions + (positions >= torch.randint_like(words[:, :1], 1, words.shape[1])))
        rows = self._rows[words]
        # Sentence-initial capitalization would reveal the original first word after an edit, so it is removed.
        _lowercase_initial(
            rows, self._find_first_words(words) & (_draw_uniform(words) < self._lowercase_probability[words])
        )
        if add_noise:
            shape_rows = rows[:, :, SHAPE_COLUMN]
            is_lowercased = _draw_uniform(words[:, :1]) < LOWERCASE_RATE
            shape_rows.masked_fill_(
                is_lowercased & ((shape_rows == CAPITALIZED_ROW) | (shape_rows == UPPERCASE_ROW)), LOWERCASE_ROW
            )
            rows[:, :, WORD_COLUMN] *= _draw_uniform(words) >= self._dropout_probability[words]
        permutations, corrections = self._corrupt(words, edits)
        words, rows = words.gather(1, permutations), rows.gather(1, permutations[:, :, None].expand_as(rows))
        _lowercase_initial(rows, self._find_first_words(words))
        return Batch(rows, self._is_punctuation[words], corrections, permutations)

    def _find_first_words(self, words: Tensor) -> Tensor:
        mask = self._is_word[words]
        return mask & (mask.cumsum(1) == 1)

    def _corrupt(self, words: Tensor, first: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return the permutations and the corrections of a batch."""
        is_fitted = _draw_uniform(words[:, :1]) < FITTED_ERROR_RATIO
        generic, fitted = self._error_model(self._classes[words])
        distribution = EditDistribution(generic + fitted * is_fitted[:, :, None, None], self._is_punctuation[words])
        first = (distribution.sample_edits() if first is None else first) * (_draw_uniform(words[:, :1]) < ERROR_RATE)
        second = distribution.sample_edits() * (_draw_uniform(words[:, :1]) < SECOND_ERROR_RATE)
        second = torch.where((first[:, 2:] > 0) & (first != second).any(1, keepdim=True), second, 0)
        permutations = compute_permutations(first, words.shape[1]).gather(
            1, compute_permutations(second, words.shape[1])
        )
        # Where the edits overlap, the second has to be undone first.
        overlap = (first[:, :1] < second[:, 2:]) & (second[:, :1] < first[:, 2:])
        edits = torch.stack([torch.where(overlap, second, first), torch.where(second[:, 2:] > 0, second, first)], 1)
        return permutations, invert_edits(edits)


def _draw_uniform(like: Tensor) -> Tensor:
    return torch.rand(like.shape, device=like.device)


def _lowercase_initial(rows: Tensor, mask: Tensor) -> None:
    shape_rows = rows[:, :, SHAPE_COLUMN]
    shape_rows.masked_fill_(mask & (shape_rows == CAPITALIZED_ROW), LOWERCASE_ROW)
