"""Writes reorderings into a paragraph as tracked changes. Runs are split where needed, and keep their formatting."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from operator import attrgetter

from ceskevety_tui.formats.documents.word.annotations import Annotator
from ceskevety_tui.formats.documents.word.elements import (
    Element,
    find_child,
    get_name,
    get_parent,
    get_text,
    qualify_name,
    set_text,
)
from ceskevety_tui.formats.documents.word.paragraphs import Paragraph, Piece, Role, Scope
from ceskevety_tui.formats.documents.word.replacements import Replacement, get_end_offset, list_replacements
from ceskevety_tui.text.source_rewriting import Fragment

FIXED_WEIGHT, SCOPED_WEIGHT, MARKED_WEIGHT = 10**15, 10**10, 10**5
"""The costs of moving a word with fixed content, a word of a link, and a word with a bookmark or a comment."""
_TRACKED_CHANGES = frozenset(["ins", "del", "moveTo"])
_get_offset = attrgetter("offset")


class ParagraphEditor:
    """Edits a paragraph's XML. Offsets always refer to the text as it was read.

    A position is the index of the piece that follows it. Several positions may have the same offset.
    """

    def __init__(self, paragraph: Paragraph, annotator: Annotator) -> None:
        self._pieces, self._text = paragraph.pieces, paragraph.text
        self._comment_anchor, self._annotator = paragraph.comment_anchor, annotator

    def reorder_text(self, fragments: Sequence[Fragment]) -> bool:
        """Track the change of a span to `fragments`. Returns False, and tracks nothing, if that would lose content."""
        pieces = self._list_text_pieces(min(fragments).source_offset, get_end_offset(max(fragments)))
        min_depth = min(len(piece.scope or ()) for piece in pieces)
        replacements = list_replacements(fragments, self._text, partial(self._compute_weight, min_depth))
        if any(self._find_insertion_position(replacement) is None for replacement in replacements):
            return False
        # All copies are made first, since a deletion modifies its runs.
        insertions = [self._copy_runs(replacement.fragments) for replacement in replacements]
        for replacement, runs in zip(replacements, insertions, strict=True):
            self._delete_text(replacement.start, replacement.end)
            if runs and (position := self._find_insertion_position(replacement)) is not None:
                self._insert_element(position, self._annotator.create_annotation("ins", *runs))
        return True

    def add_comment(self, start: int, end: int, text: str) -> None:
        """Attach a comment to the span `start:end` and to the changes that are tracked in it."""
        range_start, range_end = self._annotator.add_comment(text)
        if self._comment_anchor is not None:
            self._isolate_run(self._comment_anchor)
            anchor = self._split_ancestors(self._comment_anchor)
            anchor.addprevious(range_start)
            for element in reversed(range_end):
                anchor.addnext(element)
            return
        # An end of the span may lie inside a field whose result starts or ends with a space.
        start_positions = next(filter(None, map(self._list_positions, range(start, -1, -1))))
        self._insert_element(start_positions[0], range_start)
        for element in range_end:
            end_positions = next(filter(None, map(self._list_positions, range(end, len(self._text) + 1))))
            self._insert_element(end_positions[-1], element)

    # Planning

    def _list_touching_pieces(self, start: int, end: int) -> list[Piece]:
        """Return the pieces that overlap `start:end`, and those without text at its ends."""
        first, stop = (
            bisect_left(self._pieces, start, key=_get_offset),
            bisect_right(self._pieces, end, key=_get_offset),
        )
        candidates = self._pieces[max(0, first - 1) : stop]
        return [
            piece
            for piece in candidates
            if (piece.offset < end and start < piece.end_offset if piece.text else start <= piece.offset)
        ]

    def _list_text_pieces(self, start: int, end: int) -> list[Piece]:
        return [piece for piece in self._list_touching_pieces(start, end) if piece.text]

    def _compute_weight(self, min_depth: int, word: Fragment) -> int:
        """Return the cost of moving `word`. `min_depth` is the length of the shortest scope in the changed span."""
        pieces = self._list_touching_pieces(word.source_offset, get_end_offset(word))
        return (
            FIXED_WEIGHT * any(piece.role is Role.FIXED for piece in pieces)
            + SCOPED_WEIGHT * any(piece.text and len(piece.scope or ()) > min_depth for piece in pieces)
            + MARKED_WEIGHT * any(piece.role is Role.RANGE_MARKER for piece in pieces)
            + len(word.text) * self._text.startswith(word.text, word.source_offset)
        )

    def _find_insertion_position(self, replacement: Replacement) -> int | None:
        """Return where to insert the replacement, or None if it moves fixed content, or words out of their link."""
        scope: Scope = ()
        for fragment in replacement.fragments:
            for piece in self._list_text_pieces(fragment.source_offset, get_end_offset(fragment)):
                if piece.role is Role.FIXED:
                    return None
                if not fragment.text.isspace():
                    outer_scope, scope = sorted([scope, piece.scope or ()], key=len)
                    if scope[: len(outer_scope)] != outer_scope:
                        return None
        positions = self._list_positions(replacement.end)
        # Text that starts with a space follows the marks of the previous word; other text precedes those of the next.
        if replacement.fragments and replacement.fragments[0].text.isspace():
            positions.reverse()
        scopes = {position: self._pieces[position].scope or () for position in positions}
        matching_positions = [position for position in positions if scopes[position][: len(scope)] == scope]
        return min(matching_positions, key=lambda position: len(scopes[position]), default=None)

    def _list_positions(self, offset: int) -> list[int]:
        """Return the positions at `offset` that allow an insertion."""
        positions = range(self._split_text(offset), bisect_right(self._pieces, offset, key=_get_offset))
        return [position for position in positions if self._pieces[position].scope is not None]

    # Editing

    def _split_text(self, offset: int) -> int:
        """Ensure that a piece starts at `offset`, and return the first position there."""
        position = bisect_left(self._pieces, offset, key=_get_offset)
        piece = self._pieces[position - 1]
        if position and piece.end_offset > offset and piece.role is Role.TEXT:
            length, text = offset - piece.offset, get_text(piece.element)
            tail = set_text(self._annotator.create_element("t"), text[length:])
            set_text(piece.element, text[:length]).addnext(tail)
            self._pieces.insert(position, replace(piece, element=tail, text=piece.text[length:], offset=offset))
            piece.text = piece.text[:length]
        return position

    def _copy_runs(self, fragments: Sequence[Fragment]) -> list[Element]:
        """Return new runs with the text of `fragments`, and the formatting that each character has in the source."""
        runs: list[Element] = []
        previous_source_run = None
        for piece, text in self._iter_source_pieces(fragments):
            source_run = get_parent(piece.element)
            if source_run is not previous_source_run:
                runs.append(self._annotator.create_element("r"))
                if (properties := find_child(source_run, "rPr")) is not None:
                    runs[-1].append(deepcopy(properties))
                    for formatting_change in runs[-1].findall("*/{*}rPrChange"):
                        get_parent(formatting_change).remove(formatting_change)
            previous_source_run = source_run
            if get_name(piece.element) != "t":
                runs[-1].append(deepcopy(piece.element))
            elif len(runs[-1]) and get_name(runs[-1][-1]) == "t":
                set_text(runs[-1][-1], f"{runs[-1][-1].text}{text}")
            else:
                runs[-1].append(set_text(self._annotator.create_element("t"), text))
        return runs

    def _iter_source_pieces(self, fragments: Sequence[Fragment]) -> Iterator[tuple[Piece, str]]:
        """Yield each piece that `fragments` come from, with its part of their text."""
        for start, text in fragments:
            for piece in self._list_text_pieces(start, start + len(text)):
                yield piece, text[max(0, piece.offset - start) : piece.end_offset - start]

    def _delete_text(self, start: int, end: int) -> None:
        deletion = None
        for piece in self._pieces[self._split_text(start) : self._split_text(end)]:
            if not piece.text:
                continue
            run = self._isolate_run(piece.element)
            if get_name(piece.element) == "t":
                piece.element.tag = qualify_name(run, "delText")
            if deletion is None or run.getprevious() is not deletion:
                deletion = self._annotator.create_annotation("del")
                run.addprevious(deletion)
            deletion.append(run)

    def _insert_element(self, position: int, element: Element) -> None:
        following = self._pieces[position]
        if following.role is Role.END_TAG:
            following.element.append(element)
        else:
            self._split_ancestors(following.element).addprevious(element)
        self._pieces.insert(position, replace(following, element=element, role=Role.MARKER, text=""))

    def _isolate_run(self, element: Element) -> Element:
        """Split the run of `element` so that it has no other content, and return it."""
        if (following := element.getnext()) is not None:
            self._split_parent(following)
        return self._split_parent(element)

    def _split_ancestors(self, element: Element) -> Element:
        """Split the run and the tracked changes that contain `element`, and return the outermost of them."""
        while (name := get_name(get_parent(element))) == "r" or name in _TRACKED_CHANGES:
            element = self._split_parent(element)
        return element

    def _split_parent(self, element: Element) -> Element:
        """Split the parent of `element`, a run or a tracked change, so that it starts there. Returns that parent."""
        parent, previous = get_parent(element), element.getprevious()
        if previous is None or get_name(previous) == "rPr":
            return parent
        new_parent = parent.makeelement(parent.tag, dict(parent.attrib))
        if (properties := find_child(parent, "rPr")) is not None:
            new_parent.append(deepcopy(properties))
        for annotation in new_parent.iter("{*}rPrChange", *(f"{{*}}{name}" for name in _TRACKED_CHANGES)):
            self._annotator.renew_id(annotation)
        new_parent.extend([element, *element.itersiblings()])
        parent.addnext(new_parent)
        return new_parent
