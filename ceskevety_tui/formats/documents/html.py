"""HTML, parsed by the standard library. Markdown's embedded HTML is read here too."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from html import unescape
from html.parser import HTMLParser
from itertools import chain
from typing import Literal, NamedTuple

from ceskevety_tui.formats.documents.builder import BlockBuilder
from ceskevety_tui.formats.documents.model import BlockRole, Document
from ceskevety_tui.formats.documents.templates import find_template_tags
from ceskevety_tui.text.markup import MarkupKind


class _Display(Enum):
    BLOCK = auto()
    INLINE = auto()
    """Its tags move with its words."""
    WORD = auto()
    """Its content stands for one word."""
    FIXED_WORD = auto()
    HIDDEN = auto()
    """A block whose content is not prose."""


def _map_names[Value](names_by_value: Mapping[Value, str]) -> dict[str, Value]:
    return {name: value for value, names in names_by_value.items() for name in names.split()}


_DISPLAYS = _map_names(
    {
        _Display.INLINE: "a abbr acronym b bdi bdo big cite data dfn em font i ins label mark nobr q ruby small span "
        "strong time u wbr",
        _Display.WORD: "code kbd math samp tt var sub sup",
        _Display.FIXED_WORD: "audio button canvas del embed iframe img input object picture rp rt s select strike svg "
        "video",
        _Display.HIDDEN: "listing noembed noframes plaintext pre script style template textarea xmp",
    }
)
_ROLES = _map_names(
    {
        BlockRole.HEADING: "address dt h1 h2 h3 h4 h5 h6 legend nav summary th title",
        BlockRole.CELL: "td",
        BlockRole.CAPTION: "caption figcaption",
        BlockRole.LIST_ITEM: "dd li",
    }
)
_VOID_ELEMENTS = frozenset("area base br col embed hr img input link meta param source track wbr".split())  # noqa: SIM905
_OPTIONAL_END_TAGS = frozenset(["a", "dd", "dt", "li", "option", "p", "rp", "rt", "td", "th", "tr"])
_NON_PROSE_CLASS = re.compile(r"(?<!\S)(?:notranslate|math|katex|MathJax|mermaid)(?!\S)")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n.*?\n---[ \t]*\r?\n", re.DOTALL)
_PROCESSING_INSTRUCTION = re.compile(r"<\?(?:php|=).*?(?:\?>|\Z)", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


class _Token(NamedTuple):
    kind: Literal["start", "end", "empty", "text", "comment", "other"]
    start: int
    value: str = ""
    """The name of a tag, or the text of a comment."""
    attributes: Mapping[str, str | None] = {}


class _Element(NamedTuple):
    name: str
    display: _Display
    start: int
    role: BlockRole
    language: str


def parse_html(text: str) -> Document:
    builder = BlockBuilder(text, find_template_tags(text))
    reader = HtmlReader(builder)
    reader.read_span(match.end() if (match := _FRONT_MATTER.match(text)) else 0, len(text))
    builder.end_block()
    return Document(text, builder.blocks, builder.comments)


class _Tokenizer(HTMLParser):
    """Passes each token to `handle_token` with its end, which is known only at the start of the next one."""

    def __init__(self, source: str, offset: int, handle_token: Callable[[_Token, int], None]) -> None:
        super().__init__()
        line_ends = (offset + match.end() for match in re.finditer("\n", source))
        self._line_starts, self._handle_token = array("i", chain([offset], line_ends)), handle_token
        self._pending_token: _Token | None = None
        # PHP contains `>`, at which the parser would end the instruction.
        self.feed(_PROCESSING_INSTRUCTION.sub(lambda match: match[0][:-1].replace(">", " ") + ">", source))
        self.close()
        if self._pending_token:
            handle_token(self._pending_token, offset + len(source))

    def _add_token(self, token: _Token) -> None:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        if self._pending_token:
            self._handle_token(self._pending_token, start)
        self._pending_token = token._replace(start=start)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add_token(_Token("empty" if tag in _VOID_ELEMENTS else "start", 0, tag, dict(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add_token(_Token("empty", 0, tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self._add_token(_Token("end", 0, tag))

    def handle_data(self, data: str) -> None:
        self._add_token(_Token("text", 0, data))

    def handle_comment(self, data: str) -> None:
        self._add_token(_Token("comment", 0, data))

    def handle_decl(self, decl: str) -> None:
        self._add_token(_Token("other", 0))

    handle_pi = unknown_decl = handle_decl  # type: ignore[assignment]


class HtmlReader:
    """Adds HTML to `builder`. Elements stay open between calls, so Markdown can pass one tag at a time."""

    def __init__(self, builder: BlockBuilder) -> None:
        self._builder = builder
        self._elements: list[_Element] = []
        self._opaque_depth: int | None = None
        """The index in `_elements` of the outermost element whose content is not prose."""
        self._is_inline = False

    @property
    def is_in_prose(self) -> bool:
        return self._opaque_depth is None

    def read_span(self, start: int, end: int, is_inline: bool = False) -> None:
        """Read the source from `start` to `end`. With `is_inline`, a tag that is not known to be inline is a word."""
        self._is_inline = is_inline
        _Tokenizer(self._builder.text[start:end], start, self._read_token)

    def close_elements(self) -> None:
        """Forget the open elements, unless a hidden one such as `<script>` continues past the end of the block."""
        if self._opaque_depth is None or self._elements[self._opaque_depth].display is not _Display.HIDDEN:
            self._elements, self._opaque_depth = [], None

    def _read_token(self, token: _Token, end: int) -> None:
        builder = self._builder
        if token.kind == "comment":
            builder.add_comment(token.start, end, token.value)
        elif token.kind == "end":
            self._read_end_tag(token, end)
        elif token.kind in ("start", "empty"):
            self._read_start_tag(token, end)
        elif self.is_in_prose and token.kind == "text":
            # The parser drops a tag that is malformed or cut off by the end of the file, without an event.
            tag_start = builder.text.find("<", token.start, end) if "<" not in token.value else -1
            builder.add_escaped_prose(token.start, end if tag_start < 0 else tag_start)
        elif self.is_in_prose:
            builder.add_unknown_markup(token.start, end)

    def _read_start_tag(self, token: _Token, end: int) -> None:
        builder, name = self._builder, token.value
        if name in _OPTIONAL_END_TAGS and (index := self._find_implied_end(name)) is not None:
            self._close_element(index, token.start, token.start)
        parent = self._elements[-1] if self._elements else _Element("", _Display.BLOCK, 0, builder.role, "")
        language = (token.attributes.get("lang") or parent.language).partition("-")[0].lower()
        display = _get_display(name, token.attributes, is_foreign=language != parent.language)
        if self._is_inline and display in (_Display.BLOCK, _Display.HIDDEN) and name != "br":
            if self.is_in_prose:
                builder.add_word(token.start, end, is_fixed=True)
            return
        builder.check_depth(len(self._elements) + 1, token.start)
        self._elements.append(_Element(name, display, token.start, _ROLES.get(name, parent.role), language))
        if self.is_in_prose:
            if display in (_Display.BLOCK, _Display.HIDDEN):
                builder.end_block(self._elements[-1].role)
            elif display is _Display.INLINE and token.kind == "start":
                self._add_marker(name, token.start, end, MarkupKind.OPEN)
            if display not in (_Display.BLOCK, _Display.INLINE):
                self._opaque_depth = len(self._elements) - 1
        if token.kind == "empty":
            self._close_element(len(self._elements) - 1, end, end)

    def _read_end_tag(self, token: _Token, end: int) -> None:
        indices = reversed(range(len(self._elements)))
        index = next((index for index in indices if self._elements[index].name == token.value), None)
        if index is not None:
            self._close_element(index, token.start, end)
        elif self.is_in_prose and (token.value in _DISPLAYS or self._is_inline):
            self._builder.add_markup(token.start, end, MarkupKind.BARRIER)
        elif self.is_in_prose:
            self._builder.end_block()

    def _find_implied_end(self, name: str) -> int | None:
        """Return the index of the open element that a start tag `name` closes, as `<li>` closes the previous item."""
        for index in reversed(range(len(self._elements))):
            element = self._elements[index]
            if element.name == name:
                return index
            if element.display is _Display.BLOCK and element.name not in _OPTIONAL_END_TAGS:
                break
        return None

    def _close_element(self, index: int, start: int, end: int) -> None:
        """Close the element at `index` and those inside it. Its end tag spans from `start` to `end`."""
        builder, closed, opaque_depth = self._builder, self._elements[index:], self._opaque_depth
        del self._elements[index:]
        if opaque_depth is not None:
            if opaque_depth < index:
                return
            self._opaque_depth = None
            self._add_opaque_element(closed[opaque_depth - index], end if opaque_depth == index else start)
        if _has_block(closed):
            builder.end_block(self._elements[-1].role if self._elements else BlockRole.PARAGRAPH)
        elif closed[0].display is _Display.INLINE:
            self._add_marker(closed[0].name, start, end, MarkupKind.CLOSE if len(closed) == 1 else MarkupKind.BARRIER)

    def _add_marker(self, name: str, start: int, end: int, kind: MarkupKind) -> None:
        if name == "q":
            self._builder.add_markup(start, end, MarkupKind.TEXT, '"')
        else:
            self._builder.add_markup(start, end, kind)

    def _add_opaque_element(self, element: _Element, end: int) -> None:
        source = self._builder.text[element.start : end]
        if element.name in ("rt", "rp") or element.name == "sup" and ("href" in source or "[" in source):
            self._builder.add_markup(element.start, end, MarkupKind.SUFFIX)
        elif element.display is _Display.WORD:
            self._builder.add_markup(element.start, end, MarkupKind.WORD, f"`{unescape(_TAG.sub('', source))}`")
        elif element.display is _Display.FIXED_WORD:
            self._builder.add_markup(element.start, end, MarkupKind.FIXED_WORD, f"<{element.name}>")


def _has_block(elements: Iterable[_Element]) -> bool:
    return any(element.display in (_Display.BLOCK, _Display.HIDDEN) for element in elements)


def _get_display(name: str, attributes: Mapping[str, str | None], is_foreign: bool) -> _Display:
    """Return how an element is read. `is_foreign` is whether it declares another language than its parent."""
    display = _DISPLAYS.get(name, _Display.BLOCK)
    is_prose = attributes.get("translate") != "no" and not _NON_PROSE_CLASS.search(attributes.get("class") or "")
    if display is _Display.INLINE and (is_foreign or not is_prose):
        return _Display.WORD
    return _Display.HIDDEN if display is _Display.BLOCK and not is_prose and name not in ("html", "body") else display
