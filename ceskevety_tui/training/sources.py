"""Builds the source sentences of the thesis's methods: tag sequences and dependency trees, without words."""

import numpy as np

from ceskevety_tui.models.sources import MARKS_BY_ID
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.training.corpus import Corpus


def write_sources(corpus: Corpus, tag_ids: np.ndarray, max_source_count: int | None, writer: PackWriter) -> int:
    """Write the first `max_source_count` sentences, or all, and return their count. `tag_ids` has shape (tokens,)."""
    mask = np.arange(len(corpus)) < (max_source_count or len(corpus))
    token_mask = np.repeat(mask, corpus.lengths)
    token_indices = np.arange(len(tag_ids)) - np.repeat(corpus.starts[:-1], corpus.lengths)
    lengths, tag_ids = corpus.lengths[mask], tag_ids[token_mask]
    mark_ids = np.array([MARKS_BY_ID.index(form) if form in MARKS_BY_ID else 0 for form in corpus.forms], np.uint8)
    writer.write_arrays(
        "sources.npz",
        tags=tag_ids,
        head_offsets=np.where(corpus.heads < 0, 0, corpus.heads - token_indices)[token_mask].astype(np.int16),
        lengths=lengths.astype(np.uint8),
        marks=mark_ids[corpus.words[corpus.starts[1:][mask] - 1]],
        trie_order=_compute_trie_order(tag_ids, lengths),
    )
    return len(lengths)


def _compute_trie_order(tag_ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the first sentence of each distinct tag sequence, in the depth-first order of a trie of their reversals.

    Children are visited in insertion order. With each node labeled by the first sentence that passes through it,
    that is the lexicographic order of the paths' labels.
    """
    ends = lengths.cumsum()
    starts = ends - lengths
    # Big-endian labels make the order of the paths' bytes lexicographic.
    paths = np.zeros(len(tag_ids), ">u4")
    nodes = np.zeros(len(lengths), np.int64)
    for depth in range(lengths.max()):
        sentences = np.flatnonzero(lengths > depth)
        edges = nodes[sentences] << 16 | tag_ids[ends[sentences] - 1 - depth]
        _, first_indices, inverse = np.unique(edges, return_index=True, return_inverse=True)
        paths[starts[sentences] + depth] = nodes[sentences] = sentences[first_indices][inverse]
    first_sentences: dict[bytes, int] = {}
    for sentence, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        first_sentences.setdefault(paths[start:end].tobytes(), sentence)
    return np.array([first_sentences[path] for path in sorted(first_sentences)], np.int32)
