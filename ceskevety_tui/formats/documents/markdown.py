"""Markdown: CommonMark with the extensions of GitHub, parsed by pyromark."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

from ceskevety_tui.formats.documents.builder import BlockBuilder
from ceskevety_tui.formats.documents.html import HtmlReader
from ceskevety_tui.formats.documents.model import BlockRole, Document
from ceskevety_tui.formats.documents.templates import find_template_tags
from ceskevety_tui.text.markup import MarkupKind, Span

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_INLINE_ELEMENTS = frozenset(["Emphasis", "Strong", "Strikethrough", "Link", "Image"])
_VERBATIM_BLOCKS = frozenset(["CodeBlock", "MetadataBlock", "HtmlBlock"])
_ROLES = {
    "Heading": BlockRole.HEADING,
    "TableHead": BlockRole.HEADING,
    "TableRow": BlockRole.CELL,
    "Item": BlockRole.LIST_ITEM,
}
_LINE_BREAK = re.compile(r"[\r\n]")
_CONTINUATION_PREFIX = re.compile(r"(?<=[\r\n])[ \t>]+")


class Event(NamedTuple):
    name: str
    """`Start`, `End`, or the name of a leaf such as `Text`."""
    element: str
    """For `Start` and `End`, the name of the element."""
    value: Any
    start: int
    end: int


def parse_markdown(text: str) -> Document:
    builder = BlockBuilder(text, find_template_tags(text))
    _MarkdownReader(builder).read_events(iter_events(text))
    return Document(text, builder.blocks, builder.comments, get_structure=count_elements)


def find_non_prose_spans(text: str) -> list[Span]:
    """Return the code, math, tags, link targets and entities in a paragraph of plain text. The spans may overlap."""
    # The mask keeps indentation from making a code block, and a leading tag from making an HTML block.
    paragraph = "x " + _LINE_BREAK.sub(" ", text)
    spans, text_end = [], 0
    for name, element, value, start, end in iter_events(paragraph):
        if name in ("Code", "InlineMath", "DisplayMath", "InlineHtml") or name == "Text" and len(value) < end - start:
            spans.append((start - 2, end - 2))
        elif name == "End" and element in ("Link", "Image"):
            spans.append((max(start, text_end) - 2, end - 2))
        if name != "Start":
            text_end = end
    return [*spans, *find_template_tags(text)]


def iter_events(text: str) -> Iterator[Event]:
    """Yield pyromark's events, with character offsets in place of its byte offsets."""
    offsets: Sequence[int] = range(len(text) + 1) if text.isascii() else _list_character_offsets(text)
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        name, value = _split_variant(event)
        element, value = _split_variant(value) if name in ("Start", "End") else ("", value)
        yield Event(name, element, value, offsets[span["start"]], offsets[span["end"]])


def count_elements(source: str) -> Counter[tuple[str, str]]:
    """Return the number of each kind of event but text in a sentence's `source`.

    It changes if a moved word starts a list on its new line, or if emphasis no longer flanks a word.
    """
    events = iter_events(_CONTINUATION_PREFIX.sub("", source))
    return Counter((event.name, event.element) for event in events if event.name != "Text")


def _is_word(event: Event) -> bool:
    """Whether a `Start` event opens an image, or a link whose text is also its address or its label."""
    return (
        event.element == "Image" or event.element == "Link" and event.value["link_type"] not in ("Inline", "Reference")
    )


def _split_variant(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _list_character_offsets(text: str) -> Sequence[int]:
    """Return the character offset for each byte offset in the UTF-8 encoding of `text`."""
    starts_character = bytes(not 0x80 <= byte < 0xC0 for byte in range(256))
    return array("i", accumulate(text.encode().translate(starts_character), initial=0))


class _MarkdownReader:
    def __init__(self, builder: BlockBuilder) -> None:
        self._builder, self._text, self._html_reader = builder, builder.text, HtmlReader(builder)
        self._roles = [BlockRole.PARAGRAPH]
        """The role of each open element."""
        self._position = 0
        """The end of the last inline event."""
        self._is_marker_open = False
        """Whether an opening marker starts at `_position`. It ends where the next event starts."""

    def read_events(self, events: Iterator[Event]) -> None:
        for event in events:
            if self._is_marker_open:
                end = self._position + 1 if event.name == "End" else event.start
                end -= self._text[end - 1] == "\\"
                self._builder.add_markup(self._position, end, MarkupKind.OPEN)
                self._position, self._is_marker_open = end, False
            is_inline = not event.element or event.element in _INLINE_ELEMENTS
            if event.name == "InlineHtml":
                self._html_reader.read_span(event.start, event.end, is_inline=True)
            elif is_inline and not self._html_reader.is_in_prose:
                continue
            elif event.element in _VERBATIM_BLOCKS or event.name == "Start" and _is_word(event):
                self._skip_element(event, events)
            elif not is_inline:
                self._read_block_boundary(event)
            elif event.name == "Start":
                self._is_marker_open = True
            elif event.name == "End":
                self._builder.add_markup(self._position, event.end, MarkupKind.CLOSE)
            else:
                self._read_leaf(event)
            is_open = event.name == "Start" and (self._is_marker_open or not is_inline)
            self._position = event.start if is_open else event.end

    def _skip_element(self, event: Event, events: Iterator[Event]) -> None:
        """Read an element whose content is not Markdown prose, and consume its events."""
        depth = 1
        while depth:
            depth += {"Start": 1, "End": -1}.get(next(events).name, 0)
        if event.element not in _VERBATIM_BLOCKS:
            self._builder.add_word(event.start, event.end, is_fixed=event.element == "Image")
            return
        self._end_block()
        if event.element == "HtmlBlock":
            self._html_reader.read_span(event.start, event.end)
            self._end_block()

    def _read_block_boundary(self, event: Event) -> None:
        if event.name == "Start":
            self._builder.check_depth(len(self._roles), event.start)
            self._roles.append(_ROLES.get(event.element, self._roles[-1]))
        else:
            self._roles.pop()
        self._end_block()

    def _end_block(self) -> None:
        self._builder.end_block(self._roles[-1])
        self._html_reader.close_elements()

    def _read_leaf(self, event: Event) -> None:
        builder, (name, _, value, start, end) = self._builder, event
        if name == "Text" and self._text[start:end] != value:
            builder.add_markup(start, end, MarkupKind.TEXT, value)
        elif name == "Text":
            if start > self._position and self._text[start - 1] == "\\":
                builder.add_markup(start - 1, start + 1, MarkupKind.TEXT, value[0])
                start += 1
            builder.add_prose(start, end)
        elif name in ("Code", "InlineMath"):
            builder.add_word(start, end)
        elif name == "SoftBreak":
            builder.add_markup(start, end, MarkupKind.TEXT, " ")
        elif name == "FootnoteReference":
            builder.add_markup(start, end, MarkupKind.SUFFIX)
        elif name != "TaskListMarker":
            builder.end_block()
