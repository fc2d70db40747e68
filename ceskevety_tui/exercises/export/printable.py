"""The printable formats: text, Markdown and HTML. The key, if included, follows the items."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.templating import render_template
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.formats.tables.writing import escape_markdown

CHARACTERS_PER_ANSWER_LINE = 60
"""The number of handwritten characters that fit on one ruled line of a printed page."""


def write_text(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO, include_key: bool) -> None:
    stream.writelines(f"{line}\n" for line in _iter_lines(items, labels, include_key, is_markdown=False))


def write_markdown(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO, include_key: bool) -> None:
    stream.writelines(f"{line}\n" for line in _iter_lines(items, labels, include_key, is_markdown=True))


def _iter_lines(items: Sequence[Item], labels: WorksheetLabels, include_key: bool, is_markdown: bool) -> Iterator[str]:
    title_prefix, heading_prefix, bullet = ("# ", "## ", "- ") if is_markdown else ("", "", "")
    escape: Callable[[str], str] = _escape_list_item if is_markdown else str
    yield from (title_prefix + escape(labels.title), "", escape(labels.instruction), "")
    # Markdown renumbers a list, so items with other numbers than their positions are paragraphs.
    is_paragraph = is_markdown and any(item.number != position for position, item in enumerate(items, 1))
    dot, ending = ("\\.", "\n") if is_paragraph else (".", "")
    yield from (f"{item.number}{dot} {escape(item.prompt)}{ending}" for item in items)
    if not include_key:
        return
    yield from ("", heading_prefix + escape(labels.key), "")
    for item in items:
        number = f"{item.number}{dot} "
        indent = "" if is_paragraph else " " * len(number)
        yield number + escape(item.key)
        for label, orders in ((labels.also, item.also), (labels.wrong, item.wrong)):
            yield from (f"{indent}{bullet}{escape(label)}: {escape(order)}" for order in orders)
        if is_paragraph:
            yield ""


def _escape_list_item(text: str) -> str:
    """Escape Markdown, including a leading character that would start a heading or a nested list."""
    return re.sub(r"^(\d*)([-+#.)])", r"\1\\\2", escape_markdown(text))


def write_html(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO, include_key: bool) -> None:
    values = {"include_key": include_key, "characters_per_line": CHARACTERS_PER_ANSWER_LINE}
    stream.write(render_template("worksheet.html", items=items, labels=labels, **values))
