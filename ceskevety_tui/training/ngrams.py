"""Estimates the 5-gram model: interpolated modified Kneser-Ney, with rare words replaced by classes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ceskevety_tui.models.ngram import BOUNDARY_ID, NGRAM_ORDER, QUANTIZATION_STEP, iter_word_classes
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.text.casing import MIN_PROPER_NOUN_RATE
from ceskevety_tui.training.corpus import Corpus
from ceskevety_tui.training.word_statistics import WordStatistics

MAX_WORDS, MAX_CLASSES, MAX_NGRAMS = 40_000, 5_000, 3_500_000
MIN_WORD_COUNT, MIN_CLASS_COUNT = 10, 60
REFERENCE_TOKEN_COUNT = 3_000_000
"""`MIN_WORD_COUNT` is scaled down in proportion for a corpus with fewer tokens."""
IN_DOMAIN_WEIGHT = 2
"""The weight, in pruning, of an n-gram's occurrence in an in-domain sentence."""
FALLBACK_CLASS = "\t"


@dataclass
class NgramTable:
    """The n-grams of one order, sorted by context and last word. All arrays have shape (n-grams,)."""

    contexts: np.ndarray
    """The index of each n-gram without its last word, in the table of the next lower order."""
    last_words: np.ndarray
    suffixes: np.ndarray
    """The index of each n-gram without its first word, in the table of the next lower order."""
    counts: np.ndarray
    weighted_counts: np.ndarray
    """The counts that decide pruning; see `IN_DOMAIN_WEIGHT`."""


def write_ngram_model(corpus: Corpus, statistics: WordStatistics, is_in_domain: np.ndarray, writer: PackWriter) -> None:
    """Estimate, prune and write the model. `is_in_domain` marks the sentences whose n-grams are pruned later."""
    vocabulary, word_ids = _build_vocabulary(statistics)
    tokens = np.insert(word_ids[statistics.form_key_ids[corpus.words]], corpus.starts, BOUNDARY_ID)
    sentence_weights = np.where(is_in_domain, IN_DOMAIN_WEIGHT, 1)
    token_weights = np.append(1, np.repeat(sentence_weights, corpus.lengths + 1)).astype(np.uint8)
    tables = _count_ngrams(tokens, token_weights, len(vocabulary))
    adjusted_counts = list(map(_compute_adjusted_counts, tables, [*tables[1:], None], strict=True))
    probabilities = (adjusted_counts[0] + 0.5) / (adjusted_counts[0] + 0.5).sum()
    arrays = {"costs0": _quantize_costs(probabilities)}
    context_mask = np.ones(len(vocabulary), bool)
    for depth, mask in enumerate(_compute_pruning_masks(tables)[1:], 1):
        table, counts, context_count = tables[depth], adjusted_counts[depth], len(context_mask)
        totals = np.maximum(np.bincount(table.contexts, counts, context_count), 1)
        discounted = (counts - _compute_discounts(counts)) * mask / totals[table.contexts]
        backoffs = 1 - np.bincount(table.contexts, discounted, context_count)
        probabilities = discounted + backoffs[table.contexts] * probabilities[table.suffixes]
        contexts, last_words = table.contexts[mask], table.last_words[mask]
        # Word IDs are delta-encoded within each context, and stored as a low and a high byte.
        deltas = np.where(np.diff(contexts, prepend=-1), last_words, np.diff(last_words, prepend=0))
        child_counts = np.bincount(contexts, minlength=context_count)[context_mask]
        arrays[f"costs{depth}"] = _quantize_costs(probabilities[mask])
        arrays[f"gaps{depth}"] = np.stack([deltas & 0xFF, deltas >> 8]).astype(np.uint8)
        arrays[f"backoffs{depth - 1}"] = _quantize_costs(backoffs[context_mask])
        arrays[f"children{depth - 1}"] = child_counts.astype(np.min_scalar_type(child_counts.max(initial=0)))
        context_mask = mask
    writer.write_lines("ngram.txt", vocabulary)
    writer.write_arrays("ngram.npz", **arrays)


def count_stored_ngrams(pack: Pack) -> int:
    return sum(len(costs) for name, costs in pack.read_arrays("ngram.npz").items() if name.startswith("costs"))


def _quantize_costs(probabilities: np.ndarray) -> np.ndarray:
    """Return the negative log probabilities as bytes, in units of `QUANTIZATION_STEP`."""
    return np.rint(-np.log(probabilities) / QUANTIZATION_STEP).clip(0, 255).astype(np.uint8)


def _build_vocabulary(statistics: WordStatistics) -> tuple[list[str], np.ndarray]:
    """Return the vocabulary (the boundary, frequent words, classes), and each key's index in it or its class's."""
    keys, counts, rates = statistics.keys, statistics.counts, statistics.capitalization_rates
    scale = min(1, counts.sum() / REFERENCE_TOKEN_COUNT)
    word_count = min(MAX_WORDS, int((counts >= MIN_WORD_COUNT * scale).sum()))
    candidate_classes = [
        list(iter_word_classes(key, rate > MIN_PROPER_NOUN_RATE))
        for key, rate in zip(keys[word_count:], rates[word_count:], strict=True)
    ]
    class_counts: Counter[str] = Counter()
    for names, count in zip(candidate_classes, counts[word_count:].tolist(), strict=True):
        for name in names:
            class_counts[name] += count
    frequent_classes = {name for name, count in class_counts.most_common(MAX_CLASSES) if count >= MIN_CLASS_COUNT}
    classes = [
        next((name for name in names if name in frequent_classes), FALLBACK_CLASS) for names in candidate_classes
    ]
    vocabulary = ["", *keys[:word_count], *dict.fromkeys([FALLBACK_CLASS, *classes])]
    word_ids = {name: index for index, name in enumerate(vocabulary)}
    return vocabulary, np.array([*range(1, word_count + 1), *(word_ids[name] for name in classes)], np.int32)


def _count_ngrams(tokens: np.ndarray, token_weights: np.ndarray, vocabulary_size: int) -> list[NgramTable]:
    """Return a table for each order from 1. `tokens` holds word IDs, with a boundary around every sentence."""
    word_ids = np.arange(vocabulary_size)
    tables = [NgramTable(word_ids, word_ids, word_ids, np.bincount(tokens, minlength=vocabulary_size), word_ids)]
    # For each token, the index in the latest table of the n-gram that ends there, or -1.
    ngram_ids = tokens
    for depth in range(1, NGRAM_ORDER):
        # The boundary may only be an n-gram's first or last word.
        ends = np.flatnonzero((ngram_ids[:-1] >= 0) & ((tokens[:-1] != BOUNDARY_ID) | (depth == 1))) + 1
        codes = ngram_ids[ends - 1].astype(np.int64) * vocabulary_size + tokens[ends]
        codes, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
        contexts, last_words = (part.astype(np.int32) for part in np.divmod(codes, vocabulary_size))
        suffixes = np.zeros(len(codes), np.int32)
        suffixes[inverse] = ngram_ids[ends]
        weighted_counts = np.bincount(inverse, token_weights[ends]).astype(np.int32)
        tables.append(NgramTable(contexts, last_words, suffixes, counts.astype(np.int32), weighted_counts))
        ngram_ids = np.full(len(tokens), -1, np.int32)
        ngram_ids[ends] = inverse
    return tables


def _compute_adjusted_counts(table: NgramTable, higher_table: NgramTable | None) -> np.ndarray:
    """Return Kneser-Ney continuation counts. The highest order and sentence-initial n-grams keep their raw counts."""
    if higher_table is None:
        return table.counts
    continuation_counts = np.bincount(higher_table.suffixes, minlength=len(table.counts))
    return np.where(continuation_counts == 0, table.counts, continuation_counts)


def _compute_discounts(counts: np.ndarray) -> np.ndarray:
    """Return each n-gram's discount: D1, D2 or D3+ of Chen and Goodman (1998)."""
    count_frequencies = np.bincount(np.minimum(counts, 5), minlength=6) + 1.0
    ratio, small_counts = count_frequencies[1] / (count_frequencies[1] + 2 * count_frequencies[2]), np.arange(1, 4)
    discounts = small_counts - (small_counts + 1) * ratio * count_frequencies[2:5] / count_frequencies[1:4]
    return np.clip(discounts, 0.1, small_counts - 0.05)[np.minimum(counts, 3) - 1]


def _compute_pruning_masks(tables: list[NgramTable]) -> list[np.ndarray]:
    """Return a mask of the n-grams to keep in each table.

    The count cutoffs rise by one in turn, from the highest order down to bigrams, until `MAX_NGRAMS` is met.
    """
    cutoffs = [0] + [1] * (NGRAM_ORDER - 1)
    while True:
        masks = [table.weighted_counts >= cutoff for table, cutoff in zip(tables, cutoffs, strict=True)]
        if sum(map(np.count_nonzero, masks)) <= MAX_NGRAMS:
            return masks
        cutoffs[max(depth for depth in range(1, NGRAM_ORDER) if cutoffs[depth] == cutoffs[1])] += 1
