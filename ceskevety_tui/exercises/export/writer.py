"""Writes a worksheet in any of SHEET_FORMATS."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.exercises.export.key_files import write_json_lines, write_key_table
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.moodle_anki import write_anki, write_moodle
from ceskevety_tui.exercises.export.practice_page import write_practice_page
from ceskevety_tui.exercises.export.printable import write_html, write_markdown, write_text
from ceskevety_tui.exercises.export.word import write_word
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.formats.registry import SPREADSHEET_FORMATS
from ceskevety_tui.formats.tables.headers import get_header_vocabulary
from ceskevety_tui.ordering.config import OrdererConfig


def is_key_file(path: Path | None, output_format: str) -> bool:
    """Return whether an output is the teacher's key, by its format or by a file name such as `key.txt`."""
    kinds = get_header_vocabulary(None).get_kinds(path.stem if path else "")
    return output_format in (*SPREADSHEET_FORMATS, "jsonl") or not kinds.isdisjoint(["key", "answer"])


def write_worksheet(
    items: Sequence[Item],
    labels: WorksheetLabels,
    stream: TextIO,
    output_format: str,
    include_key: bool = True,
    *,
    config: OrdererConfig | None = None,
    check_cancelled: CancellationCheck = never_cancelled,
    on_progress: Callable[[int, int], None] = lambda completed, total: None,
) -> None:
    """Write `items`. `include_key` applies to the printable formats; the others always contain the key.

    A practice page marks the usual mistakes, which is slow; the keyword-only parameters apply to that.
    """
    if output_format in SPREADSHEET_FORMATS:
        write_key_table(items, stream, output_format)
    elif output_format == "jsonl":
        write_json_lines(items, stream)
    elif output_format == "practice":
        write_practice_page(items, labels, stream, config, check_cancelled, on_progress)
    elif output_format == "moodle":
        write_moodle(items, labels, stream)
    elif output_format == "anki":
        write_anki(items, labels, stream)
    else:
        writers = {"text": write_text, "markdown": write_markdown, "html": write_html, "docx": write_word}
        writers[output_format](items, labels, stream, include_key)
