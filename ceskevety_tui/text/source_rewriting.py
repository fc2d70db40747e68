"""Applies a permutation of a sentence's words to its source, so that the markup moves with the words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ceskevety_tui.text.markup import MarkupKind, MarkupSpan, SourceMap, Span


class Fragment(NamedTuple):
    """A piece of a rewritten source."""

    source_offset: int
    text: str
    """The source from `source_offset` on, except that the case of its first letter may differ."""


class _MarkerPair(NamedTuple):
    opening: MarkupSpan
    closing: MarkupSpan
    units: range
    """The indices of the units that the markers enclose, wholly or partly."""


class SourceRewriter:
    """Permutes the units of one sentence. `unit_spans` are their spans in the prose of `source_map`.

    Whatever stands between two units stays at its position, except for the markers that touch them.
    """

    def __init__(self, source_map: SourceMap, unit_spans: Sequence[Span]) -> None:
        self._map, self._unit_spans = source_map, unit_spans
        self._markup_by_start = {span.start: span for span in source_map.markup}
        self._markup_by_end = {span.end: span for span in source_map.markup}
        self._starts = [source_map.starts[start] for start, _ in unit_spans]
        self._ends = [self._include_suffixes(source_map.ends[end - 1]) for _, end in unit_spans]
        self._pairs: list[_MarkerPair] = []
        self._barriers: set[int] = set()
        """The indices of the units that have a barrier before them."""
        self._match_markers()

    def rewrite_source(self, order: Sequence[int], new_prose: str) -> list[Fragment] | None:
        """Return the source with its units in `order`, or None if that would damage the markup.

        `new_prose` is the prose in that order. It supplies the case of each unit's first letter.
        """
        units = self._rewrite_units(order, new_prose)
        markers = self._move_markers(order)
        if units is None or markers is None or any(max(order[:index], default=-1) >= index for index in self._barriers):
            return None
        moved_spans = {*zip(self._starts, self._ends, strict=True), *((span.start, span.end) for span, _ in markers)}
        fragments: list[Fragment] = []
        position, index_by_start = self._map.offset, {start: index for index, start in enumerate(self._starts)}
        for start, end in sorted(moved_spans):
            fragments.append(self._copy_source(position, start))
            if (index := index_by_start.get(start)) is not None:
                spans = sorted(span for span, unit_index in markers if unit_index == index)
                fragments += [self._copy_source(*span[:2]) for span in spans if span.kind is MarkupKind.OPEN]
                fragments.append(units[index])
                fragments += [self._copy_source(*span[:2]) for span in spans if span.kind is MarkupKind.CLOSE]
            position = end
        fragments.append(self._copy_source(position, self._map.offset + len(self._map.source)))
        get_structure = self._map.get_structure
        if get_structure and get_structure(join_fragments(fragments)) != get_structure(self._map.source):
            return None
        return [fragment for fragment in fragments if fragment.text]

    def _copy_source(self, start: int, end: int) -> Fragment:
        return Fragment(start, self._map.get_source(start, end))

    def _rewrite_units(self, order: Sequence[int], new_prose: str) -> list[Fragment] | None:
        """Return the source of each unit in `order`, or None if a letter that changes its case is written as markup."""
        if any(end > next_start for end, next_start in zip(self._ends, self._starts[1:], strict=False)):
            return None  # One piece of markup reads as several units.
        units, shift = [], 0
        for (start, end), source_index in zip(self._unit_spans, order, strict=True):
            source_start, source_end = self._unit_spans[source_index]
            offset, text = self._copy_source(self._starts[source_index], self._ends[source_index])
            if (initial := new_prose[start + shift]) != self._map.prose[source_start]:
                if offset in self._markup_by_start:
                    return None
                text = initial + text[1:]
            units.append(Fragment(offset, text))
            shift += (source_end - source_start) - (end - start)
        return units

    def _move_markers(self, order: Sequence[int]) -> list[tuple[MarkupSpan, int]] | None:
        """Return each marker outside the units with the output index that it touches, or None if a pair is torn."""
        markers = []
        for opening, closing, units in self._pairs:
            indices = [index for index, source_index in enumerate(order) if source_index in units]
            if indices[-1] - indices[0] >= len(units):
                return None
            for marker, unit, index in ((opening, units[0], indices[0]), (closing, units[-1], indices[-1])):
                if self._is_inside_unit(marker, unit):
                    if order[index] != unit:
                        return None
                elif self._touches_unit(marker, unit):
                    markers.append((marker, index))
                elif index != unit:
                    return None
        return markers

    def _include_suffixes(self, end: int) -> int:
        """Return the end of the last suffix that follows the offset `end` with only closing markers between."""
        position = end
        while (span := self._markup_by_start.get(position)) and span.kind in (MarkupKind.CLOSE, MarkupKind.SUFFIX):
            position = span.end
            if span.kind is MarkupKind.SUFFIX:
                end = position
        return end

    def _match_markers(self) -> None:
        """Fill `_pairs` and `_barriers`. A marker whose partner is outside the sentence is a barrier."""
        open_markers: list[MarkupSpan] = []
        for span in self._map.markup:
            if span.kind is MarkupKind.OPEN:
                open_markers.append(span)
            elif span.kind is MarkupKind.CLOSE and open_markers:
                opening = open_markers.pop()
                if units := range(bisect_right(self._ends, opening.start), bisect_left(self._starts, span.end)):
                    self._pairs.append(_MarkerPair(opening, span, units))
            elif span.kind in (MarkupKind.CLOSE, MarkupKind.BARRIER):
                self._add_barrier(span, pins_previous_unit=span.kind is MarkupKind.BARRIER)
        for span in open_markers:
            self._add_barrier(span, pins_previous_unit=False)

    def _add_barrier(self, span: MarkupSpan, pins_previous_unit: bool) -> None:
        index = bisect_left(self._starts, span.end)
        self._barriers.add(index)
        is_attached = pins_previous_unit and not span.text and self._touches_unit(span, index - 1)
        if index and (is_attached or self._is_inside_unit(span, index - 1)):
            self._barriers.add(index - 1)

    def _is_inside_unit(self, span: MarkupSpan, index: int) -> bool:
        return self._starts[index] <= span.start < self._ends[index]

    def _touches_unit(self, span: MarkupSpan, index: int) -> bool:
        """Whether only opening markers lie between `span` and the unit after it, or closing ones before it."""
        if span.kind is MarkupKind.OPEN:
            position = self._starts[index]
            while position > span.end and (marker := self._markup_by_end.get(position)) and marker.kind is span.kind:
                position = marker.start
            return position == span.end
        position = self._ends[index]
        while position < span.start and (marker := self._markup_by_start.get(position)):
            if marker.kind is not MarkupKind.CLOSE:
                break
            position = marker.end
        return position == span.start


def join_fragments(fragments: Sequence[Fragment]) -> str:
    return "".join([fragment.text for fragment in fragments])


def trim_fragments(fragments: Sequence[Fragment]) -> Sequence[Fragment]:
    """Return the fragments of a rewritten source from the first that has moved to the last."""
    position, moved_indices = min(fragment.source_offset for fragment in fragments), []
    for index, fragment in enumerate(fragments):
        if fragment.source_offset != position:
            moved_indices.append(index)
        position += len(fragment.text)
    return fragments[moved_indices[0] : moved_indices[-1] + 1] if moved_indices else ()
