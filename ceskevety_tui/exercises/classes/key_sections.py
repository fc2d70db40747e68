"""Splits a whole worksheet, as text, Markdown, HTML or Word, into its prompts and its key."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import batched, takewhile

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.items import Prompt
from ceskevety_tui.formats.corpora.detection import detect_annotated_format
from ceskevety_tui.formats.lines import SAMPLE_LINES, Line, LineStream
from ceskevety_tui.formats.tables.cells import (
    is_tiled,
)

_HTML_KEY_SECTION = re.compile(r'<section class="key">(.*?)</section>', re.DOTALL)
_PRACTICE_PAGE_KEY = re.compile(r'<script id="key" type="application/jsonl">(.*?)</script>', re.DOTALL)
_ANKI_HEADER = re.compile(r"#\w+:\S+")
_MARKUP_START = re.compile(r"<[?!a-zA-Z]|\{\\rtf|%PDF|\\documentclass|[{\[]\s*(?:$|[{\"])")
_NUMBERED_LINE = re.compile(r"(\d{1,4})[.)]\s+(.+)")
_TABBED_NUMBER = re.compile(r"^(\d{1,4}[.)])\t(?=[^\t]*$)")
WORD_TILE = re.compile("\xa0\xa0(.+?)\xa0(?= |$)")
"""A tile of a Word sheet, which no-break spaces pad."""


def keep_key_section(stream: LineStream, key_titles: set[str]) -> dict[int, Prompt]:
    """Reduce a whole worksheet to the text of its key, and return its prompts by item number.

    Raises InputError for any other markup.
    """
    lines = [line for line in stream.sample if not _ANKI_HEADER.fullmatch(line.stripped)]
    content = "\n".join(line.text for line in lines)
    if script := _PRACTICE_PAGE_KEY.search(content):
        stream.sample = [Line(number, text) for number, text in enumerate(script[1].strip().split("\n"), 1)]
        return {}
    if section := _HTML_KEY_SECTION.search(content):
        stream.sample = [
            Line(number, f"{number}. {_strip_tags(item)}") for number, item in _split_html_items(section[1])
        ]
        return {
            number: _parse_html_prompt(item) for number, item in _split_html_items(section.string[: section.start()])
        }
    texts = [line.stripped for line in lines]
    title_index = next((index for index, text in enumerate(texts) if text.strip("#*: ").casefold() in key_titles), 0)
    is_word_sheet_without_key = not title_index and any(WORD_TILE.search(line.text) for line in lines)
    is_json_lines = stream.first_text.startswith("{") and stream.first_text.endswith("}")
    if (
        not any(texts)
        or is_word_sheet_without_key
        or _MARKUP_START.match(stream.first_text)
        and not is_json_lines
        or detect_annotated_format(texts[:SAMPLE_LINES])
    ):
        raise InputError(
            "the file is not a key but markup, or a worksheet without its key; pass the key's file", file=stream.name
        )
    if stream.suffix == ".md" or texts[title_index].startswith("#"):
        lines = [line._replace(text=re.sub(r"\\(\W)", r"\1", line.text)) for line in lines]
    key_lines = lines[title_index + 1 :] if title_index else lines
    if not stream.sheet and any(line.stripped and "\t" not in line.text for line in key_lines[1:]):
        # Word puts a tab after a list number. Beside lines that have none, it does not separate columns.
        key_lines = [line._replace(text=_TABBED_NUMBER.sub(r"\1 ", line.text)) for line in key_lines]
    stream.sample = key_lines
    matches = (_NUMBERED_LINE.fullmatch(line.stripped) for line in lines[:title_index])
    prompts = {int(match[1]): Prompt.from_text(match[2]) for match in matches if match and is_tiled(match[2])}
    return prompts or dict(_iter_word_prompts([line.text for line in lines[:title_index]]))


def _iter_word_prompts(paragraphs: Sequence[str]) -> Iterator[tuple[int, Prompt]]:
    """Yield the number and prompt of each paragraph of tiles. The answer lines after it hold the given parts."""
    indices = [index for index, text in enumerate(paragraphs) if WORD_TILE.search(text)]
    for position, index in enumerate(indices, 1):
        answer_lines = takewhile(lambda text: "\t" in text and not WORD_TILE.search(text), paragraphs[index + 1 :])
        first, *_, mark = (text.strip() for text in ("".join(answer_lines) or "\t").split("\t"))
        tiles = [" ".join(tile.split()) for tile in [first, *WORD_TILE.findall(paragraphs[index])] if tile]
        match = _NUMBERED_LINE.match(paragraphs[index])
        yield int(match[1]) if match else position, Prompt(tuple(tiles), first, mark)


def _split_html_items(markup: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the content of each `li` element."""
    _, *fields = re.split(r'<li(?: value="(\d{1,9})")?>', markup)
    for position, (value, content) in enumerate(batched(fields, 2, strict=True), 1):
        yield int(value or position), content


def _strip_tags(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", " ", markup)).split())


def _parse_html_prompt(markup: str) -> Prompt:
    given_parts = list(map(_strip_tags, re.findall("<b>([^<]*)</b>", markup))) or [""]
    first, mark = given_parts[0], given_parts[-1]
    tiles = map(_strip_tags, re.findall('<span class="tile">([^<]*)</span>', markup))
    return Prompt(tuple(filter(None, [first, *tiles])), first, mark)
