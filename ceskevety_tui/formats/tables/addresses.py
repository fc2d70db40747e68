"""Conversion between column indices and spreadsheet addresses: A, B, ..., Z, AA."""

import re
from collections.abc import Iterable
from functools import reduce
from itertools import groupby


def parse_column_letters(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters.upper(), 0) - 1


def parse_column(name: str) -> int | None:
    """Return the index, from 0, of a column given by its number or its letters."""
    if re.fullmatch("[1-9][0-9]{0,3}", name):
        return int(name) - 1
    return parse_column_letters(name) if re.fullmatch("[a-zA-Z]{1,3}", name) else None


def format_column(index: int) -> str:
    quotient, remainder = divmod(index, 26)
    return (format_column(quotient - 1) if quotient else "") + chr(ord("A") + remainder)


def split_runs(numbers: Iterable[int]) -> list[list[int]]:
    """Return the runs of consecutive `numbers`."""
    return [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]


def format_columns(indices: Iterable[int]) -> str:
    """Return the columns in the syntax of --columns, such as `B,D-W`."""
    return ",".join("-".join(map(format_column, sorted({run[0], run[-1]}))) for run in split_runs(indices))
