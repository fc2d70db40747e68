"""Flattens a document's XML into paragraphs, each a list of pieces in reading order.

The text is what Word shows with all tracked changes accepted.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.documents.word.archive import MAX_NESTING_DEPTH, WordArchive
from ceskevety_tui.formats.documents.word.elements import Element, find_child, get_attribute, get_name, get_text
from ceskevety_tui.formats.documents.word.styles import Formatting, StyleSheet

OBJECT_CHARACTER = "\ufffc"
"""The text of a picture or a symbol."""
NOTE_PARTS = ("footnotes", "endnotes")
NOTE_REFERENCES = frozenset(["footnoteReference", "endnoteReference"])
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\xad"}
_LINE_BREAKS_AS_SPACES = str.maketrans("\r\n", "  ")
_RANGE_MARKERS = frozenset(["bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd"])
_BLOCK_CONTAINERS = frozenset(["tbl", "tr", "tc", "sdt", "sdtContent", "customXml", "ins", "moveTo"])
_INLINE_CONTAINERS = frozenset(["hyperlink", "smartTag", "customXml", "dir", "bdo"])
_GRAPHICS = frozenset(["drawing", "pict", "object", "mc:AlternateContent"])
_GENERATED_CONTROLS = ("showingPlcHdr", "dataBinding", "dropDownList", "date", "citation", "bibliography", "checkbox")
_TYPED_FIELD = re.compile(r"\s*(?:HYPERLINK|FORMTEXT)\b", re.IGNORECASE)
"""The fields whose result is the author's text. Word regenerates the results of the others."""
_PLAIN = Formatting()

type Scope = tuple[Element, ...]
"""The links and content controls that enclose a position, outermost first."""


class Role(Enum):
    TEXT = auto()
    """A child of a run that a tracked change can delete, and insert again elsewhere."""
    FIXED = auto()
    """Content that cannot be duplicated, such as an equation, a field or a footnote reference."""
    RANGE_MARKER = auto()
    """An end of a bookmark or a comment, whose adjacent word should stay with it."""
    MARKER = auto()
    """Any other element without text, and the start tag of a container."""
    END_TAG = auto()
    """The end of a paragraph or a container."""


@dataclass(slots=True)
class Piece:
    element: Element
    role: Role
    text: str
    offset: int
    """The offset of `text` in the paragraph's text."""
    scope: Scope | None
    """The scope of the position before the piece, or None if nothing may be inserted there."""
    formatting: Formatting

    @property
    def end_offset(self) -> int:
        return self.offset + len(self.text)


@dataclass(slots=True)
class Paragraph:
    part: str
    """The name of the part that contains it."""
    formatting: Formatting
    is_cell: bool
    comment_anchor: Element | None
    """For a text box or a note, its element in the body, where its comments are attached.

    Word allows no comment in a text box, and LibreOffice 7 fails to open a file with one in a note.
    """
    pieces: list[Piece] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])


def read_paragraphs(archive: WordArchive) -> list[Paragraph]:
    """Return the paragraphs of the body, with those of a text box after its anchor, and then those of the notes."""
    styles_part = archive.find_related_part("styles")
    styles = StyleSheet(archive.parse_part(styles_part) if styles_part else None)
    paragraphs: list[Paragraph] = []
    for body in archive.parse_part(archive.main_part).iterchildren("{*}body"):
        _StoryReader(archive.main_part, styles, paragraphs).read_blocks(body)
    references = {
        (name, get_attribute(piece.element, "id")): piece.element
        for paragraph in paragraphs
        for piece in paragraph.pieces
        if (name := get_name(piece.element)) in NOTE_REFERENCES
    }
    for part in filter(None, map(archive.find_related_part, NOTE_PARTS)):
        for note in archive.parse_part(part).iterchildren("{*}footnote", "{*}endnote"):
            if (reference := references.get((f"{get_name(note)}Reference", get_attribute(note, "id")))) is not None:
                _StoryReader(part, styles, paragraphs, reference).read_blocks(note)
    return paragraphs


@dataclass
class _Field:
    """A complex field whose end has not been read. It may span paragraphs, as a table of contents does."""

    start: Element
    instruction: str = ""
    has_result: bool = False

    @property
    def is_editable(self) -> bool:
        return self.has_result and bool(_TYPED_FIELD.match(self.instruction))


class _StoryReader:
    """Reads one continuous flow of text: the body, a note or a text box."""

    def __init__(
        self, part: str, styles: StyleSheet, paragraphs: list[Paragraph], comment_anchor: Element | None = None
    ) -> None:
        self._part, self._styles, self._paragraphs, self._comment_anchor = part, styles, paragraphs, comment_anchor
        self._pieces: list[Piece] = []
        self._is_paragraph_continued = False
        self._fields: list[_Field] = []
        self._note_counts = Counter[str]()
        self._scope: Scope = ()
        self._is_fixed = False
        """Whether the current position is in generated or locked content."""
        self._is_in_result = True
        """False in a field's instruction."""

    def read_blocks(self, container: Element, is_cell: bool = False) -> None:
        for child in container:
            name = get_name(child)
            if name == "p":
                self._read_paragraph(child, is_cell)
            elif name in _BLOCK_CONTAINERS and not (name == "sdt" and _is_generated_control(child)):
                self._is_paragraph_continued = False
                self.read_blocks(child, is_cell or name == "tc")

    def _read_paragraph(self, element: Element, is_cell: bool) -> None:
        properties = find_child(element, "pPr")
        formatting = self._styles.resolve_formatting(_PLAIN, properties)
        if not self._is_paragraph_continued:
            self._pieces = []
            self._paragraphs.append(Paragraph(self._part, formatting, is_cell, self._comment_anchor, self._pieces))
        self._read_inlines(element, formatting)
        self._add_piece(element, Role.END_TAG)
        # A drop cap has a paragraph of its own, and a deleted paragraph mark joins two.
        self._is_paragraph_continued = formatting.is_drop_cap or any(
            find_child(properties, "rPr", name) is not None for name in ("del", "moveFrom")
        )

    def _read_inlines(self, container: Element, formatting: Formatting) -> None:
        for child in container:
            match name := get_name(child):
                case "r":
                    self._read_run(child, formatting)
                case "ins" | "moveTo":
                    self._read_inlines(child, formatting)
                case "sdt":
                    self._read_container(child, find_child(child, "sdtContent"), formatting)
                case "m:oMath" | "m:oMathPara":
                    self._add_piece(child, Role.FIXED, join_text(child) or OBJECT_CHARACTER)
                case "fldSimple" if not _TYPED_FIELD.match(get_attribute(child, "instr")):
                    self._add_piece(child, Role.FIXED, join_text(child))
                case _ if name in _INLINE_CONTAINERS or name == "fldSimple":
                    self._read_container(child, child, formatting)
                case _ if name in _RANGE_MARKERS:
                    self._add_piece(child, Role.RANGE_MARKER)
                case _ if not name.endswith("Pr"):
                    self._add_piece(child, Role.MARKER)

    def _read_container(self, element: Element, content: Element | None, formatting: Formatting) -> None:
        if content is None or _is_generated_control(element):
            self._add_piece(element, Role.FIXED, join_text(element))
            return
        self._add_piece(element, Role.MARKER)
        self._scope += (element,)
        self._read_inlines(content, formatting)
        self._add_piece(content, Role.END_TAG)
        self._leave_scope(element)

    def _read_run(self, run: Element, formatting: Formatting) -> None:
        for child in run:
            match name := get_name(child):
                case "rPr":
                    formatting = self._styles.resolve_formatting(formatting, child)
                case "fldChar":
                    self._read_field_character(child)
                case "instrText" if self._fields:
                    self._fields[-1].instruction += child.text or ""
                case _ if formatting.is_hidden:
                    self._add_piece(child, Role.MARKER)
                case "t":
                    role = Role.FIXED if formatting.is_drop_cap else Role.TEXT
                    self._add_piece(child, role, get_text(child).translate(_LINE_BREAKS_AS_SPACES), formatting)
                case "br" if get_attribute(child, "type") in ("page", "column"):
                    self._add_piece(child, Role.FIXED, "\n")
                case _ if name in _CHARACTERS:
                    self._add_piece(child, Role.TEXT, _CHARACTERS[name], formatting)
                case "sym":
                    self._add_piece(child, Role.TEXT, OBJECT_CHARACTER, formatting)
                case _ if name in NOTE_REFERENCES:
                    self._note_counts[name] += 1
                    self._add_piece(child, Role.FIXED, str(self._note_counts[name]).translate(_SUPERSCRIPT_DIGITS))
                    if get_attribute(child, "customMarkFollows") in ("1", "true", "on"):
                        formatting = formatting._replace(is_hidden=True)
                case "ruby":
                    self._add_piece(child, Role.FIXED, join_text(find_child(child, "rubyBase")))
                case _ if name in _GRAPHICS:
                    self._read_graphic(child)
                case _:
                    self._add_piece(child, Role.MARKER)

    def _read_field_character(self, element: Element) -> None:
        character_type = get_attribute(element, "fldCharType")
        self._add_piece(element, Role.MARKER)
        if character_type == "begin":
            if len(self._fields) == MAX_NESTING_DEPTH:
                raise InputError(f"{self._part} has fields nested over {MAX_NESTING_DEPTH} levels deep")
            self._fields.append(_Field(element))
            self._scope += (element,)
        elif self._fields and character_type == "separate":
            self._fields[-1].has_result = True
        elif self._fields:
            self._leave_scope(self._fields.pop().start)
        self._is_fixed = not all(open_field.is_editable for open_field in self._fields)
        self._is_in_result = all(open_field.has_result for open_field in self._fields)

    def _read_graphic(self, element: Element) -> None:
        """Add a picture or a shape, and read its text boxes. Of alternative versions, Word reads only the first."""
        graphic = element[0] if get_name(element) == "mc:AlternateContent" and len(element) else element
        is_inline = _is_inline_graphic(graphic)
        self._add_piece(element, Role.FIXED if is_inline else Role.MARKER, OBJECT_CHARACTER if is_inline else "")
        enclosing_box = next(element.iterancestors("{*}txbxContent"), None)
        for text_box in graphic.iter("{*}txbxContent"):
            if next(text_box.iterancestors("{*}txbxContent"), None) is enclosing_box:
                anchor = element if self._comment_anchor is None else self._comment_anchor
                _StoryReader(self._part, self._styles, self._paragraphs, anchor).read_blocks(text_box)

    def _leave_scope(self, element: Element) -> None:
        self._scope = tuple(enclosing for enclosing in self._scope if enclosing is not element)

    def _add_piece(self, element: Element, role: Role, text: str = "", formatting: Formatting = _PLAIN) -> None:
        offset = self._pieces[-1].end_offset if self._pieces else 0
        if self._is_fixed:
            piece = Piece(element, Role.FIXED, text if self._is_in_result else "", offset, None, formatting)
        else:
            piece = Piece(element, role, text, offset, self._scope, formatting)
        self._pieces.append(piece)


def join_text(element: Element | None) -> str:
    """Return the text of all descendants of `element`, on one line."""
    texts = () if element is None else (child.text or "" for child in element.iter("{*}t"))
    return "".join(texts).translate(_LINE_BREAKS_AS_SPACES)


def _is_generated_control(element: Element) -> bool:
    """Whether `element` is a content control whose text is generated, locked, or a placeholder."""
    properties = find_child(element, "sdtPr")
    is_locked = "contentlocked" in get_attribute(find_child(properties, "lock")).lower()
    return is_locked or any(find_child(properties, name) is not None for name in _GENERATED_CONTROLS)


def _is_inline_graphic(graphic: Element) -> bool:
    """Whether the graphic is set in the line of text, rather than floating."""
    drawing = graphic[0] if get_name(graphic) == "mc:Choice" and len(graphic) else graphic
    if get_name(drawing) == "drawing":
        return find_child(drawing, "inline") is not None
    return not any("position:absolute" in shape.get("style", "") for shape in drawing.iterchildren("{*}*"))
