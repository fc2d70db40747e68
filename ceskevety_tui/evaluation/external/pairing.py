"""Pairs the lines of a system's output with the test sentences by content, so that a missing line shifts no other."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, takewhile

from ceskevety_tui.evaluation.external.matching import compute_bag_key
from ceskevety_tui.formats.tables.cells import compute_overlap

MAX_LOOKAHEAD = 50
"""The number of items of the longer side of a gap that are compared with one of the shorter side."""


def pair_lines(sentences: Sequence[str], lines: Sequence[str]) -> dict[int, int]:
    """Map the index of each sentence that has a line to the index of that line.

    A line with a sentence's letters is paired with it wherever it stands. The others are paired within the gaps.
    """
    sentence_groups, line_groups = _group_by_key(sentences), _group_by_key(lines)
    pairs = {
        sentence_index: line_index
        for key, indices in sentence_groups.items()
        if key and len(indices) == len(line_groups.get(key, ()))
        for sentence_index, line_index in zip(indices, line_groups[key], strict=True)
    }
    unpaired_lines = set(range(len(lines))).difference(pairs.values())
    for is_paired, run in groupby(range(len(sentences)), pairs.copy().__contains__):
        if not is_paired:
            gap = list(run)
            line_gap = list(takewhile(unpaired_lines.__contains__, count(pairs.get(gap[0] - 1, -1) + 1)))
            if len(line_gap) != len(gap):
                line_gap = [index for index in line_gap if lines[index]]
            gap_pairs = dict(_pair_gap({i: sentences[i] for i in gap}, {i: lines[i] for i in line_gap}))
            unpaired_lines.difference_update(gap_pairs.values())
            pairs |= gap_pairs
    return pairs


def _group_by_key(texts: Sequence[str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        groups.setdefault(compute_bag_key(text), []).append(index)
    return groups


def _pair_gap(first: dict[int, str], second: dict[int, str]) -> Iterator[tuple[int, int]]:
    """Yield index pairs in order: each text of the shorter side with the most similar remaining one of the longer."""
    if len(first) > len(second):
        yield from ((first_index, second_index) for second_index, first_index in _pair_gap(second, first))
        return
    candidates, start = list(second.values()), 0
    second_indices = list(second)
    for paired_count, (first_index, text) in enumerate(first.items()):
        surplus_count = len(second) - start - (len(first) - paired_count)
        overlaps = [
            compute_overlap(text, other) for other in candidates[start : start + 1 + min(surplus_count, MAX_LOOKAHEAD)]
        ]
        start += overlaps.index(max(overlaps)) + 1
        yield first_index, second_indices[start - 1]
