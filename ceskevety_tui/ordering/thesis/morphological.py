"""CeskeVetyI (thesis section 3.1): words take the order of their tags in the most similar source sentences.

The thesis scans a trie. Here an inverted index computes every tag sequence's similarity at once, and only the sequences
that raise the running maximum of some word are applied. The result is the same.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.result import Step, TagLabel
from ceskevety_tui.core.sentence import MAX_TOKENS, Order, get_final_mark
from ceskevety_tui.models.sources import MARKS_BY_ID, SourceCorpus
from ceskevety_tui.models.tag_descriptions import TagDescriptions
from ceskevety_tui.ordering.base import Method, Ranking, Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.thesis.tags import get_word_tags
from ceskevety_tui.packs.pack import Pack

SHARED_TAG_WEIGHT = MAX_TOKENS + 1
"""Makes one shared tag outweigh any length difference. The highest possible similarity still fits in uint16."""


class SequenceIndex:
    """An inverted index from tags to the distinct tag sequences with one final mark, numbered in trie order."""

    def __init__(self, sources: SourceCorpus, source_count: int, mark: str) -> None:
        trie_order = sources.trie_order[sources.trie_order < source_count]
        self.sentence_indices = trie_order[sources.final_mark_ids[trie_order] == MARKS_BY_ID.index(mark)]
        self._lengths = sources.lengths[self.sentence_indices]
        word_counts = self._lengths - 1 if mark else self._lengths
        sequences = np.repeat(np.arange(len(word_counts), dtype=np.int32), word_counts)
        positions = np.arange(len(sequences)) - np.repeat(word_counts.cumsum() - word_counts, word_counts)
        tags = sources.tags[sources.starts[self.sentence_indices][sequences] + positions]
        tag_order = tags.argsort(kind="stable")
        self._sequences, self._positions = sequences[tag_order], positions[tag_order].astype(np.uint8)
        self._tag_starts = np.concatenate([[0], np.bincount(tags, minlength=len(sources.tag_names)).cumsum()])
        self.get_postings = cache(self._find_postings)
        self.get_length_scores = cache(self._compute_length_scores)

    def _find_postings(self, tag_id: int, occurrence: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the sequences that have this 0-based `occurrence` of the tag, and its position in each."""
        span = slice(self._tag_starts[tag_id], self._tag_starts[tag_id + 1])
        sequences = self._sequences[span]
        indices = np.flatnonzero(np.diff(sequences, prepend=-1)) + occurrence
        indices = indices[indices < len(sequences)]
        indices = indices[sequences[indices] == sequences[indices - occurrence]]
        return sequences[indices].astype(np.intp), self._positions[span][indices]

    def _compute_length_scores(self, length: int) -> np.ndarray:
        """Return a score per sequence that decreases with the difference between its length and `length`."""
        return (MAX_TOKENS - np.abs(self._lengths - length)).astype(np.uint16)


class MorphologicalMethod(Method):
    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        super().__init__(pack, config)
        self._sources = pack.get_component(SourceCorpus)
        self._get_index = cache(lambda mark: SequenceIndex(self._sources, config.sources or 0, mark))

    def reconstruct(self, batch: Sequence[Request], top: int, check_cancelled: CancellationCheck) -> list[Ranking]:
        rankings: list[Ranking] = []
        for request in batch:
            check_cancelled()
            order = list(range(len(request.tokens)))
            for _, moved_tokens in self._iter_reorderings(request):
                _reorder_subset(order, moved_tokens)
            rankings.append([(request.enforce_constraints(order), None)])
        return rankings

    def explain(self, request: Request, order: Order, check_cancelled: CancellationCheck) -> list[Step]:
        current_order, describe_tag = list(range(len(request.tokens))), self.pack.get_component(TagDescriptions)
        labels = tuple(TagLabel(index, describe_tag(tag)) for index, tag in enumerate(request.tags))
        steps = [Step("The input. The method sees only each word's tag", (tuple(current_order),), frozenset(), labels)]
        for source_index, moved_tokens in self._iter_reorderings(request):
            _reorder_subset(current_order, moved_tokens)
            if tuple(current_order) == steps[-1].parts[0]:
                continue
            source_tags = self._sources.get_tag_sequence(source_index)
            shared_count = (Counter(source_tags) & Counter(request.tags)).total()
            words = " ".join(request.tokens[index] for index in moved_tokens)
            description = f"Source {source_index + 1:,} shares {shared_count} of its {len(source_tags)} tags: {words}"
            labels = tuple(_label_source_span(source_tags, get_word_tags(request), moved_tokens, describe_tag))
            steps.append(Step(description, (tuple(current_order),), frozenset(moved_tokens), labels))
        return steps

    def _iter_reorderings(self, request: Request) -> Iterator[tuple[int, list[int]]]:
        """Yield the index of each source that may move two or more tokens, and their indices in the source's order."""
        index = self._get_index(get_final_mark(request.tokens))
        occurrence_counts: Counter[str] = Counter()
        postings = {}
        for token_index, tag in enumerate(get_word_tags(request)):
            if tag in self._sources.tag_ids:
                postings[token_index] = index.get_postings(self._sources.tag_ids[tag], occurrence_counts[tag])
            occurrence_counts[tag] += 1
        similarities = index.get_length_scores(len(request.tokens)).copy()
        for sequences, _ in postings.values():
            np.add.at(similarities, sequences, np.uint16(SHARED_TAG_WEIGHT))
        moves_by_sequence: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for token_index, (sequences, positions) in postings.items():
            maxima = _find_running_maxima(similarities[sequences])
            for sequence, position in zip(sequences[maxima].tolist(), positions[maxima].tolist(), strict=True):
                moves_by_sequence[sequence].append((position, token_index))
        for sequence, moves in sorted(moves_by_sequence.items()):
            if len(moves) > 1:
                yield int(index.sentence_indices[sequence]), [token_index for _, token_index in sorted(moves)]


def _label_source_span(
    source_tags: Sequence[str],
    input_tags: Sequence[str],
    moved_tokens: Sequence[int],
    describe_tag: Callable[[str], str],
) -> Iterator[TagLabel]:
    """Yield labels for the source's tags from the first to the last moved token. Unmatched runs are summarized.

    The k-th occurrence of a tag in the source matches its k-th occurrence in the input.
    """
    queues = {tag: iter([index for index, other in enumerate(input_tags) if other == tag]) for tag in source_tags}
    labels = [TagLabel(next(queues[tag], None), describe_tag(tag)) for tag in source_tags]
    positions = [position for position, label in enumerate(labels) if label.token_index in moved_tokens]
    for is_unmatched, group in groupby(
        labels[positions[0] : positions[-1] + 1], lambda label: label.token_index is None
    ):
        run = list(group)
        if is_unmatched and len(run) > 1:
            yield TagLabel(None, f"{len(run)} other tags")
        else:
            yield from run


def _find_running_maxima(values: np.ndarray) -> np.ndarray:
    """Return the indices of the values that are greater than all previous values."""
    if not len(values):
        return np.zeros(0, np.intp)
    maxima = np.maximum.accumulate(values[: values.argmax() + 1])
    return np.concatenate([[0], np.flatnonzero(maxima[1:] != maxima[:-1]) + 1])


def _reorder_subset(order: list[int], token_indices: list[int]) -> None:
    """Write `token_indices`, in sequence, to the positions in `order` that they currently occupy."""
    for position, token_index in zip(sorted(map(order.index, token_indices)), token_indices, strict=True):
        order[position] = token_index
