"""The metrics of one system's run, with 95% confidence intervals."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.similarity import MAX_PARTIAL_MATCH_INDEX, find_reference_rank
from ceskevety_tui.evaluation.relations import ReferenceTrees
from ceskevety_tui.evaluation.runs import InvalidOutput, Run, System

MAX_LENGTH_BUCKET = 10
"""Sentences of this many tokens or more share one bucket, as in the thesis."""
BLEU_COUNT_WIDTH = 10
RESAMPLE_COUNT, RESAMPLE_BATCH_SIZE = 1000, 50
Z_95 = 1.96


class Estimate(NamedTuple):
    """A point estimate with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def to_fields(self, name: str) -> dict[str, float]:
        """Return the rounded values under the keys `name`, `name_low` and `name_high`."""
        return {name: round(self.value, 2), f"{name}_low": round(self.low, 2), f"{name}_high": round(self.high, 2)}

    def format_cell(self, decimals: int = 1) -> str:
        """Return `value (low–high)`. The bounds have one decimal fewer than the value."""
        return f"{self.value:.{decimals}f} ({self.low:.{decimals - 1}f}–{self.high:.{decimals - 1}f})"


def format_length_bucket(length: int) -> str:
    return f"≥{MAX_LENGTH_BUCKET}" if length >= MAX_LENGTH_BUCKET else str(length)


def estimate_percentage(mask: np.ndarray) -> Estimate:
    """Return the percentage of true values in the non-empty `mask`, with the Wilson score interval."""
    count, ratio = len(mask), float(mask.mean())
    denominator = 1 + Z_95 * Z_95 / count
    center = (ratio + Z_95 * Z_95 / (2 * count)) / denominator
    radius = Z_95 * math.sqrt(ratio * (1 - ratio) / count + (Z_95 / (2 * count)) ** 2) / denominator
    return Estimate(100 * ratio, 100 * max(0, center - radius), 100 * min(1, center + radius))


class BleuScorer:
    """Computes and caches the sufficient statistics of sacrebleu's case-insensitive BLEU, for resampling."""

    def __init__(self) -> None:
        self._metric = BLEU(lowercase=True, force=True, effective_order=True)
        self._cache: dict[tuple[str, str], list[int]] = {}

    def compute_counts(self, hypothesis: str, reference: str) -> list[int]:
        """Return 4 n-gram match counts, 4 n-gram totals, the hypothesis length and the reference length."""
        if (hypothesis, reference) not in self._cache:
            score = self._metric.sentence_score(hypothesis, [reference])
            self._cache[hypothesis, reference] = [*score.counts, *score.totals, score.sys_len, score.ref_len]
        return self._cache[hypothesis, reference]


def compute_bleu(counts: Sequence[int]) -> float:
    """Return the corpus BLEU, from 0 to 100, of the sum of `BleuScorer.compute_counts` over the sentences."""
    score = BLEU.compute_bleu(list(counts[:4]), list(counts[4:8]), counts[8], counts[9], smooth_method="exp")
    return min(100.0, float(score.score))


@dataclass
class SystemMetrics:
    """A system's statistics for each sentence that has a reference. Arrays have shape (sentences,) unless noted."""

    system: System
    seconds: float | None
    lengths: np.ndarray
    """The token count of each reference, capped at `MAX_LENGTH_BUCKET`."""
    similarity_indexes: np.ndarray
    top_mask: np.ndarray
    """1 where the reference is among the result's alternatives."""
    bleu_counts: np.ndarray
    """Shape (sentences, `BLEU_COUNT_WIDTH`)."""
    invalid_lines: Sequence[int] = ()
    """The test set's line number of each sentence whose output is missing or not a permutation."""
    arc_masks: dict[str, np.ndarray] = field(default_factory=dict)
    """The value of `ReferenceTrees.score_results`, if accuracy by relation is measured."""

    @classmethod
    def from_run(
        cls,
        run: Run,
        scorer: BleuScorer,
        trees: ReferenceTrees | None = None,
        check_cancelled: CancellationCheck = never_cancelled,
    ) -> SystemMetrics:
        rows, invalid_lines = [], []
        for result, alignment, index in zip(run.results, run.matches, run.similarity_indexes, strict=True):
            check_cancelled()
            if isinstance(result, InvalidOutput):
                invalid_lines.append(result.sentence.line)
            if index is not None:
                original = result.sentence.original
                is_in_top = index == 0 or bool(alignment and find_reference_rank(result))
                words, reference = (alignment.words, alignment.original) if alignment else (result.words, original)
                counts = scorer.compute_counts(" ".join(words), " ".join(reference))
                rows.append((min(len(original), MAX_LENGTH_BUCKET), index, is_in_top, *counts))
        table = np.array(rows, np.int32).reshape(-1, 3 + BLEU_COUNT_WIDTH)
        arc_masks = trees.score_results(run.results, check_cancelled) if trees else {}
        return cls(
            run.system, run.seconds, table[:, 0], table[:, 1], table[:, 2], table[:, 3:], invalid_lines, arc_masks
        )

    @property
    def sentence_count(self) -> int:
        return len(self.lengths)

    @property
    def bleu(self) -> float:
        return compute_bleu(self.bleu_counts.sum(0).tolist())

    def get_match_mask(self, category: str) -> np.ndarray:
        """Return which sentences match in `category`: `exact`, or `partial`, which includes the exact matches."""
        return self.similarity_indexes <= (0 if category == "exact" else MAX_PARTIAL_MATCH_INDEX)

    def count_lengths(self) -> dict[int, int]:
        """Return the sentence count of each non-empty length bucket, by increasing length."""
        return dict(sorted(Counter(self.lengths.tolist()).items()))

    def compute_percentages_by_length(self, category: str) -> dict[int, float]:
        mask = self.get_match_mask(category)
        return {length: 100 * float(mask[self.lengths == length].mean()) for length in self.count_lengths()}

    def compute_estimates(self) -> dict[str, Estimate]:
        """Return each metric by its JSON key, with Wilson intervals for percentages and bootstrap ones otherwise."""
        mean_similarity_indexes, bleu_scores = self._bootstrap_samples
        mean_index = float(self.similarity_indexes.mean())
        return {
            "exact": estimate_percentage(self.get_match_mask("exact")),
            "partial": estimate_percentage(self.get_match_mask("partial")),
            "top5": estimate_percentage(self.top_mask),
            "mean_index": Estimate(mean_index, *np.percentile(mean_similarity_indexes, [2.5, 97.5]).tolist()),
            "bleu": Estimate(self.bleu, *np.percentile(bleu_scores, [2.5, 97.5]).tolist()),
        }

    @cached_property
    def _bootstrap_samples(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean similarity index and the BLEU of each resample, each with shape (`RESAMPLE_COUNT`,)."""
        columns = np.column_stack([self.similarity_indexes, self.bleu_counts]).astype(np.float64)
        sums = np.vstack([weights @ columns for weights in _iter_bootstrap_weights(len(columns))])
        return sums[:, 0] / len(columns), np.array([compute_bleu(row) for row in sums[:, 1:].astype(int).tolist()])


def _iter_bootstrap_weights(sentence_count: int) -> Iterator[np.ndarray]:
    """Yield how often each resample draws each sentence, with shape (`RESAMPLE_BATCH_SIZE`, `sentence_count`).

    The seed is fixed, so every system gets the same resamples.
    """
    random, shape = np.random.default_rng(0), (RESAMPLE_BATCH_SIZE, sentence_count)
    row_offsets = np.arange(RESAMPLE_BATCH_SIZE)[:, None] * sentence_count
    for _ in range(RESAMPLE_COUNT // RESAMPLE_BATCH_SIZE):
        draws = random.integers(sentence_count, size=shape) + row_offsets
        yield np.bincount(draws.ravel(), minlength=draws.size).reshape(shape)
