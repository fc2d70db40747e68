"""JSON Lines as a table: a row for each object, under a header of field names."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ceskevety_tui.formats.lines import Line
from ceskevety_tui.formats.tables.delimited import Row

TOKEN_FIELDS = ("tokens", "words", "tiles")
"""An array in one of these fields is one sentence; any other array may hold several."""


def parse_record(text: str) -> dict[str, Any] | None:
    try:
        record = json.loads(text) if text.startswith("{") else None
    except ValueError, RecursionError:
        return None
    return record if isinstance(record, dict) else None


def find_field_names(lines: Iterable[Line]) -> list[str]:
    records = filter(None, (parse_record(line.stripped) for line in lines))
    return list(dict.fromkeys(name for record in records for name in record))


def read_records(lines: Iterable[Line], field_names: Sequence[str]) -> Iterator[Row]:
    """Yield the header, and then a row for each line. A line that is not a JSON object has no cells."""
    yield Row(Line(0, ""), list(field_names), field_names)
    for line in lines:
        record = parse_record(line.stripped)
        cells = [] if record is None else [_format_field(record, name) for name in field_names]
        yield Row(line, cells, cells)


def _format_field(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    if not isinstance(value, list):
        return _clean_text(str(value)) if isinstance(value, str | int | float) else ""
    texts = [_clean_text(element) for element in value if isinstance(element, str)]
    if name not in TOKEN_FIELDS and any(" " in text for text in texts):
        return "\n".join(texts)
    if name == "tiles" and texts and isinstance(final_mark := record.get("mark"), str) and final_mark:
        texts.append(_clean_text(final_mark))
    return (" | " if any(" " in text for text in texts) else " ").join(texts)


def _clean_text(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().splitlines())
