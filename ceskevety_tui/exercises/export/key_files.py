"""The machine-readable formats, which `mark --key` reads: spreadsheets and JSON Lines."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TextIO

from ceskevety_tui.exercises.items import Item
from ceskevety_tui.exercises.listing_record import RECORD_HEADER, encode_listing
from ceskevety_tui.formats.tables.delimited import write_rows


def write_key_table(items: Sequence[Item], stream: TextIO, output_format: str) -> None:
    """Write a row per item. The last `also` and `wrong` columns are empty, so that the teacher can add an order."""
    also_count = 1 + max(len(item.also) for item in items)
    wrong_count = 1 + max(len(item.wrong) for item in items)
    headers = [
        *("number", "tiles", "key"),
        *(f"also {number}" for number in range(1, also_count + 1)),
        *(f"wrong {number}" for number in range(1, wrong_count + 1)),
        RECORD_HEADER,
    ]
    rows = (
        [item.number, item.prompt, item.key]
        + [*_pad_cells(item.also, also_count), *_pad_cells(item.wrong, wrong_count), _create_record(item)]
        for item in items
    )
    write_rows([headers, *rows], stream, output_format)


def write_json_lines(items: Sequence[Item], stream: TextIO) -> None:
    for item in items:
        fields = asdict(item) | {RECORD_HEADER: _create_record(item)}
        del fields["is_listing_unknown"]
        stream.write(json.dumps(fields, ensure_ascii=False) + "\n")


def _pad_cells(texts: Sequence[str], cell_count: int) -> list[str | None]:
    return [*texts, *[None] * (cell_count - len(texts))]


def _create_record(item: Item) -> str | None:
    return None if item.is_listing_unknown else encode_listing(item.key, item.also)
