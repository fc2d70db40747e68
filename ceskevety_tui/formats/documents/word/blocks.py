"""Converts Word's paragraphs to the blocks of the document model."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from ceskevety_tui.formats.documents.model import Block, BlockRole
from ceskevety_tui.formats.documents.word.elements import get_name
from ceskevety_tui.formats.documents.word.paragraphs import NOTE_REFERENCES, Paragraph, Piece, Role
from ceskevety_tui.formats.documents.word.styles import Formatting
from ceskevety_tui.text.markup import MarkupKind, MarkupSpan

_CITATION_MARK = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?”“\")]))[\d*†\[][\d*†, –\[\])-]*")
"""Superscript that refers to a source, unlike an exponent or an ordinal's ending."""
_BLOCK_SEPARATOR = re.compile(r"\t\s*|\n\s*\n\s*|(?<![ ,])\n(?=(?P<initial>.?))")
"""A tab, an empty line, or a manual line break. One after a space or before lower case only wraps a sentence."""


def iter_blocks(paragraphs: Sequence[Paragraph], offsets: Sequence[int]) -> Iterator[Block]:
    """Yield the blocks of `paragraphs`, whose texts start at `offsets` in the document's text."""
    # A font or a setting that most of the document has sets no text apart.
    is_monospace_code = not _is_prevalent(paragraphs, attrgetter("is_monospace"))
    is_proofing_selective = not _is_prevalent(paragraphs, attrgetter("skips_proofing"))
    for paragraph, offset in zip(paragraphs, offsets, strict=True):
        text = paragraph.text
        markup = list(_iter_markup(paragraph, text, is_monospace_code))
        role = BlockRole.HEADING if is_proofing_selective and _skips_proofing(paragraph) else _get_role(paragraph)
        masked_text = _mask_markup(text, markup)
        for start, end in _split_text(masked_text):
            if masked_text[start:end].replace("\0", "").strip():
                first, stop = (bisect_left(markup, index, key=attrgetter("start")) for index in (start, end))
                spans = [span._replace(start=offset + span.start, end=offset + span.end) for span in markup[first:stop]]
                yield Block(offset + start, offset + end, spans, role)


def _is_prevalent(paragraphs: Sequence[Paragraph], predicate: Callable[[Formatting], bool]) -> bool:
    """Whether `predicate` holds for over half of the text that has no code style."""
    pieces = (piece for paragraph in paragraphs for piece in paragraph.pieces if not piece.formatting.is_code)
    return sum(len(piece.text) * (1 if predicate(piece.formatting) else -1) for piece in pieces) > 0


def _skips_proofing(paragraph: Paragraph) -> bool:
    """Whether several words are excluded from proofing. Word and its add-ins exclude single words on their own."""
    pieces = (piece for piece in paragraph.pieces if piece.role is Role.TEXT)
    groups = groupby(pieces, lambda piece: piece.formatting.skips_proofing)
    return any(is_excluded and " " in "".join(piece.text for piece in group).strip() for is_excluded, group in groups)


def _get_role(paragraph: Paragraph) -> BlockRole:
    if paragraph.formatting.is_heading:
        return BlockRole.HEADING
    if paragraph.is_cell:
        return BlockRole.CELL
    return BlockRole.LIST_ITEM if paragraph.formatting.is_list_item else BlockRole.PARAGRAPH


def _classify_piece(piece: Piece, is_monospace_code: bool) -> MarkupKind | None:
    """Return the markup kind of `piece`, or None for prose. `TEXT` stands for superscript, which may be either."""
    name, formatting = get_name(piece.element), piece.formatting
    if name in NOTE_REFERENCES:
        return MarkupKind.SUFFIX
    if formatting.is_superscript:
        return MarkupKind.TEXT
    if name in ("m:oMath", "sym"):
        return MarkupKind.WORD
    if piece.role is Role.FIXED and not formatting.is_drop_cap:
        return MarkupKind.FIXED_WORD
    return MarkupKind.WORD if formatting.is_code or formatting.is_monospace and is_monospace_code else None


def _iter_markup(paragraph: Paragraph, text: str, is_monospace_code: bool) -> Iterator[MarkupSpan]:
    """Yield a span for each sequence of pieces that is not prose, without its surrounding whitespace."""
    text_pieces = (piece for piece in paragraph.pieces if piece.text)
    for kind, group in groupby(text_pieces, lambda piece: _classify_piece(piece, is_monospace_code)):
        pieces = list(group)
        span_text = text[pieces[0].offset : pieces[-1].end_offset]
        start = pieces[-1].end_offset - len(span_text.lstrip())
        end = start + len(span_text.strip())
        if kind is MarkupKind.TEXT:
            is_fixed = any(piece.role is Role.FIXED for piece in pieces)
            kind = MarkupKind.SUFFIX if is_fixed or _CITATION_MARK.fullmatch(text, start, end) else None
        if kind and start < end:
            yield MarkupSpan(start, end, kind, "" if kind is MarkupKind.SUFFIX else text[start:end])


def _mask_markup(text: str, markup: Sequence[MarkupSpan]) -> str:
    """Return `text` with null characters, which XML cannot contain, in place of `markup`."""
    pieces, position = [], 0
    for span in markup:
        pieces += [text[position : span.start], "\0" * (span.end - span.start)]
        position = span.end
    return "".join([*pieces, text[position:]])


def _split_text(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for separator in _BLOCK_SEPARATOR.finditer(text):
        if not (separator["initial"] or "").islower():
            yield start, separator.start()
            start = separator.end()
    yield start, len(text)
