"""Finds the columns that name a class's pupils."""

import re
from collections.abc import Sequence

from ceskevety_tui.formats.tables.cells import is_tiled
from ceskevety_tui.formats.tables.columns import Column, select_best
from ceskevety_tui.formats.tables.headers import HeaderVocabulary, extract_header_words

MAX_NAME_WORDS = 5


def is_name(cell: str) -> bool:
    """Whether `cell` is a few capitalized words."""
    words = re.findall(r"[^\W\d_]+", cell)
    return (
        0 < len(words) < MAX_NAME_WORDS and all(word[0].isupper() for word in words) and not re.search(r"[@:/\d]", cell)
    )


def find_names_by_header(columns: Sequence[Column], vocabulary: HeaderVocabulary) -> list[Column]:
    """Return the columns with a name header and words in their cells: `Last name`, not `Class name` or `Student ID`."""
    candidates = [
        column
        for column in columns
        if "name" in column.kinds and "metadata" not in column.kinds and column.compute_ratio(_has_name_words) > 0.5
    ]
    return select_best(
        candidates,
        lambda column: (
            column.kinds.isdisjoint(["identifier", "item"]),
            vocabulary.is_label(column.header, "name"),
            any(value[0].isupper() for value in column.values),
        ),
    )


def find_names(columns: Sequence[Column], vocabulary: HeaderVocabulary) -> list[Column]:
    """Find the names by header, else by their form, else take the identifier with the most distinct values."""
    if names_by_header := find_names_by_header(columns, vocabulary):
        return names_by_header
    if names_by_content := [column for column in columns if not column.kinds and column.compute_ratio(is_name) > 0.5]:
        return select_best(names_by_content, lambda column: len(set(column.values)) > 1)
    identifiers = filter(_is_identifier_column, columns)
    return select_best(identifiers, lambda column: (len(set(column.values)), column.has_text))[:1]


def _has_name_words(cell: str) -> bool:
    return bool(extract_header_words(cell)) and "@" not in cell


def _is_identifier_column(column: Column) -> bool:
    """Whether `column` is headed as an identifier, or is a first column of words that are neither times nor tiles."""
    if column.kinds:
        return bool(column.values and column.kinds & {"identifier", "name"}) and "metadata" not in column.kinds
    return (
        column.index == 0
        and column.compute_ratio(lambda cell: extract_header_words(cell) and ":" not in cell and not is_tiled(cell))
        > 0.5
    )
