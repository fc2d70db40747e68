"""Expresses a reordering of words as deletions and insertions, so that as much text as possible stays in place."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ceskevety_tui.text.source_rewriting import Fragment


class Replacement(NamedTuple):
    """Deletes the span `start:end`, which may be empty, and inserts `fragments` there."""

    start: int
    end: int
    fragments: list[Fragment]


def get_end_offset(fragment: Fragment) -> int:
    return fragment.source_offset + len(fragment.text)


def list_replacements(
    fragments: Sequence[Fragment], text: str, compute_weight: Callable[[Fragment], int]
) -> list[Replacement]:
    """Return, in text order, the replacements that turn a span of `text` into `fragments`, its permutation.

    The words of the greatest total weight stay in place. One whose case changes is edited letter by letter, unless
    its weight is 0.
    """
    fragments = _match_gaps(fragments)
    stationary_indices = _find_stationary_fragments(fragments, compute_weight)
    replacements: list[Replacement] = []
    start, insertions = min(fragments).source_offset, list[Fragment]()
    for index, fragment in enumerate(fragments):
        if index not in stationary_indices:
            insertions.append(fragment)
            continue
        replacements.append(Replacement(start, fragment.source_offset, insertions))
        replacements += [
            Replacement(offset, offset + 1, [Fragment(offset, character)])
            for offset, character in enumerate(fragment.text, fragment.source_offset)
            if character != text[offset]
        ]
        start, insertions = get_end_offset(fragment), []
    replacements.append(Replacement(start, get_end_offset(max(fragments)), insertions))
    return [replacement for replacement in replacements if replacement.fragments or replacement.start < replacement.end]


def _match_gaps(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Exchange equal gaps, so that two words that remain adjacent keep the gap between them."""
    spare_gaps = {fragment for fragment in fragments if fragment.text.isspace()}
    matched_gaps: dict[int, Fragment] = {}
    for index, (left, gap, right) in enumerate(zip(fragments, fragments[1:], fragments[2:], strict=False), 1):
        original_gap = Fragment(get_end_offset(left), gap.text)
        if original_gap in spare_gaps and get_end_offset(original_gap) == right.source_offset:
            matched_gaps[index] = original_gap
            spare_gaps.remove(original_gap)
    gaps_by_text = defaultdict[str, deque[Fragment]](deque)
    for gap in sorted(spare_gaps):
        gaps_by_text[gap.text].append(gap)
    return [
        matched_gaps.get(index) or gaps_by_text[fragment.text].popleft() if fragment.text.isspace() else fragment
        for index, fragment in enumerate(fragments)
    ]


def _find_stationary_fragments(fragments: Sequence[Fragment], compute_weight: Callable[[Fragment], int]) -> set[int]:
    """Return the indices of the heaviest subsequence of words in source order, and of the gaps between its words."""
    chains: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    for index, fragment in enumerate(fragments):
        if not fragment.text.isspace() and (weight := compute_weight(fragment)):
            total_weight, indices = max(chain for chain in chains if not chain[1] or fragments[chain[1][-1]] < fragment)
            chains.append((total_weight + weight, (*indices, index)))
    word_indices = set(max(chains)[1])
    return word_indices | {
        index + 1
        for index in word_indices
        if index + 2 in word_indices and fragments[index] < fragments[index + 1] < fragments[index + 2]
    }
