"""Builds the order-free tagger of the thesis's methods."""

from collections import Counter, defaultdict

import numpy as np

from ceskevety_tui.models.tagger import TAGS_PER_ENTRY, format_word_entry, is_capitalized, iter_suffix_entries
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.text.tokens import normalize_token
from ceskevety_tui.training.corpus import Corpus

MAX_RARE_WORD_COUNT = 10
"""The suffix entries, which tag unknown words, are estimated from words that occur at most this often."""
MIN_SUFFIX_COUNT = 4
PRIOR_COUNT = 0.7
"""The weight of the suffix's tag distribution in a word's, in occurrences."""
MIN_WORDS_FOR_PRUNING = 20_000
MAX_LIFT_TAGS = 800
LIFT_SMOOTHING = 2.0
FALLBACK_ENTRY = "\t"

type TagDistribution = dict[int, float]
"""Probabilities by tag ID, in descending order."""


def write_tag_names(corpus: Corpus, writer: PackWriter) -> np.ndarray:
    """Write the tags by descending frequency, and return each token's index in that list, with shape (tokens,)."""
    counts = np.bincount(corpus.tags, minlength=len(corpus.tag_names))
    counts[0] = 0
    frequency_order = np.argsort(-counts, kind="stable")
    writer.write_lines("tags.txt", [corpus.tag_names[tag] for tag in frequency_order])
    return frequency_order.argsort().astype(np.uint16)[corpus.tags]


def write_tagger(corpus: Corpus, tag_ids: np.ndarray, writer: PackWriter) -> None:
    """Estimate and write the tagger. `tag_ids` is the result of `write_tag_names`."""
    entries = _estimate_entries(_count_word_tags(corpus, tag_ids))
    padding = [(0, 0.0)] * TAGS_PER_ENTRY
    candidates = np.array([[*distribution.items(), *padding][:TAGS_PER_ENTRY] for distribution in entries.values()])
    writer.write_lines("tagger.txt", entries)
    writer.write_arrays(
        "tagger.npz",
        tags=candidates[:, :, 0].astype(np.uint16),
        shares=np.ceil(candidates[:, :, 1] * 255).astype(np.uint8),
        lift=_compute_bigram_lift(corpus, tag_ids),
    )


def _count_word_tags(corpus: Corpus, tag_ids: np.ndarray) -> dict[tuple[str, bool], Counter[int]]:
    """Return the tag counts for each pair of a normalized token and whether it is capitalized."""
    is_tagged = corpus.tags > 0
    codes, counts = np.unique(corpus.words[is_tagged].astype(np.int64) << 16 | tag_ids[is_tagged], return_counts=True)
    word_counts: defaultdict[tuple[str, bool], Counter[int]] = defaultdict(Counter)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        form = corpus.forms[code >> 16]
        word_counts[normalize_token(form), is_capitalized(form)][code & 0xFFFF] += count
    return word_counts


def _estimate_entries(word_counts: dict[tuple[str, bool], Counter[int]]) -> dict[str, TagDistribution]:
    """Return the tag distributions of the suffix entries, followed by those of the word entries."""
    suffix_counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for word, tag_counts in word_counts.items():
        for entry in iter_suffix_entries(*word) if tag_counts.total() <= MAX_RARE_WORD_COUNT else [FALLBACK_ENTRY]:
            suffix_counts[entry].update(tag_counts.keys())
    entries = {
        entry: _estimate_distribution(tag_counts, {})
        for entry, tag_counts in suffix_counts.items()
        if tag_counts.total() >= MIN_SUFFIX_COUNT or entry == FALLBACK_ENTRY
    }
    # Lowercase words come first, since a capitalized word's prior is its lowercase entry if there is one.
    for (key, capitalized), tag_counts in sorted(word_counts.items(), key=lambda item: item[0][::-1]):
        prior = entries.get(key) or next(
            entries[entry] for entry in iter_suffix_entries(key, capitalized) if entry in entries
        )
        distribution = _estimate_distribution(tag_counts, prior)
        is_redundant = tag_counts.total() == 1 and next(iter(distribution)) == next(iter(prior))
        if not is_redundant or len(word_counts) < MIN_WORDS_FOR_PRUNING:
            entries[format_word_entry(key, capitalized)] = distribution
    return entries


def _estimate_distribution(counts: Counter[int], prior: TagDistribution) -> TagDistribution:
    """Return the probabilities of the `TAGS_PER_ENTRY` most probable tags, smoothed toward `prior` if it has any."""
    total = counts.total() + (PRIOR_COUNT if prior else 0)
    probabilities = {tag: (counts[tag] + PRIOR_COUNT * prior.get(tag, 0)) / total for tag in (*counts, *prior)}
    return dict(sorted(probabilities.items(), key=lambda item: -item[1])[:TAGS_PER_ENTRY])


def _compute_bigram_lift(corpus: Corpus, tag_ids: np.ndarray) -> np.ndarray:
    """Return each tag bigram's ratio of observed to expected count, with shape (tags, tags).

    Tags beyond `MAX_LIFT_TAGS` share the last row and column. The values are rounded so that they compress well.
    """
    size = min(len(corpus.tag_names), MAX_LIFT_TAGS)
    rows = np.minimum(tag_ids, size - 1).astype(np.int32)
    is_bigram = (corpus.tags[:-1] > 0) & (corpus.tags[1:] > 0)
    is_bigram[corpus.starts[1:-1] - 1] = False
    observed = np.bincount((rows[:-1] * size + rows[1:])[is_bigram], minlength=size * size).reshape(size, size)
    expected = np.outer(observed.sum(1), observed.sum(0)) / max(1, int(observed.sum()))
    lift = (observed + LIFT_SMOOTHING) / (expected + LIFT_SMOOTHING)
    return np.exp2(np.rint(np.log2(lift) * 4) / 4).astype(np.float16)
