"""The schema of a key: which columns hold numbers, tiles, accepted orders and rejected ones."""

from collections.abc import Sequence

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.listing_record import RECORD_HEADER
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.formats.tables.cells import (
    extract_words,
    is_item_label,
    is_sentence,
    is_similar,
    is_tiled,
    parse_item_number,
)
from ceskevety_tui.formats.tables.columns import (
    Column,
    ColumnMapping,
    Roles,
    RowKind,
    Selection,
    infer_columns,
    select_best,
)
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import SourceTable, read_table
from ceskevety_tui.text.conventions import LanguageConfig


class KeySchema:
    """Roles: `keys`, the key and then the other orders; `items`, their numbers; `tiles`; `wrong orders`; `records`."""

    selectable_roles = ()

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        cells = row.filled_cells
        if any(is_sentence(cell) or is_tiled(cell) for cell in cells):
            return "record"
        labels = [cell for cell in cells if table.vocabulary.is_label(cell) and not is_item_label(cell)]
        return "header" if labels and (len(cells) > 1 or table.width == 1 and len(labels[0].split()) < 3) else "record"

    def assign_roles(self, table: SourceTable, columns: Sequence[Column], column_selection: Selection) -> list[Roles]:
        has_pupils = any(column.values and table.vocabulary.is_label(column.header, "name") for column in columns)
        if has_pupils and not any("key" in column.kinds for column in columns):
            raise InputError("the file is not a key but a class's answers; pass it as FILE", file=table.name)
        text_columns = [column for column in columns if column.compute_ratio(has_several_words) >= 0.5]
        tiles = [column for column in text_columns if column.compute_ratio(is_tiled) >= 0.5]
        wrong_orders = [column for column in columns if "rejected" in column.kinds and column not in tiles]
        records = [column for column in columns if column.header == RECORD_HEADER]
        sentences = [column for column in text_columns if column not in [*tiles, *wrong_orders, *records]]
        shared_roles = {"tiles": tiles, "wrong orders": wrong_orders, "records": records}
        numbers = [column for column in columns if _has_item_numbers(column) and column not in text_columns]
        items = select_best(numbers, lambda column: ("item" in column.kinds, "metadata" not in column.kinds))[:1]
        candidates: list[Roles] = []
        for key in select_best(sentences, _rank_key_column):
            if not any(key in roles["keys"] for roles in candidates):
                others = [column for column in sentences if column.index > key.index and _is_other_order(column, key)]
                candidates.append({"items": items, "keys": [key, *others], **shared_roles})
        return candidates


def has_several_words(cell: str) -> bool:
    return len(extract_words(cell)) > 1 and not is_item_label(cell)


def _has_item_numbers(column: Column) -> bool:
    numbers = [parse_item_number(value) for value in column.values]
    is_item_column = "item" in column.kinds or column.index == 0
    return is_item_column and bool(numbers) and None not in numbers and len(set(numbers)) == len(numbers)


def _rank_key_column(column: Column) -> tuple[bool, ...]:
    return (
        column.kinds.isdisjoint(["shuffled", "metadata", "name"]) or "key" in column.kinds,
        "key" in column.kinds and "shuffled" not in column.kinds,
        "original" in column.kinds,
        2 * len(column.values) > len(column.cells),
        column.compute_ratio(is_sentence) >= 0.5,
    )


def _is_other_order(column: Column, key: Column) -> bool:
    """Whether `column` lists other orders of `key`, with or without a header, rather than pupils' answers."""
    if "shuffled" in column.kinds or column.header and not column.kinds & {"key", "original"}:
        return False
    if "key" in key.kinds and "key" not in column.kinds and column.header:
        return False
    pairs = [pair for pair in zip(column.cells, key.cells, strict=True) if all(pair)]
    return 2 * sum(is_similar(*pair) for pair in pairs) >= len(pairs) or "key" in column.kinds


def infer_key_columns(stream: LineStream, conventions: LanguageConfig | None) -> tuple[str, ColumnMapping]:
    """Return the dialect and the columns. Without a header, numbers or tiles, commas are not delimiters."""
    table = read_table(stream, conventions)
    if table.dialect in ("commas", "semicolons") and not table.is_declared and not _has_table_structure(table):
        table = read_table(stream, conventions, "tabs")
    if not (mapping := infer_columns(table, KeySchema())):
        raise InputError("the file is not a key: it has no column of sentences in the correct order", file=stream.name)
    return table.dialect, mapping


def _has_table_structure(table: SourceTable) -> bool:
    """Whether a row has a header's words, an item's number, tiles, or a whole sentence before another cell."""
    rows = (row.filled_cells for row in table.sample if len(row.cells) > 1)
    return any(
        is_item_label(row[0])
        or all(map(table.vocabulary.is_label, row))
        or any(map(is_sentence, row[:-1]))
        or any(map(is_tiled, row))
        for row in rows
    )
