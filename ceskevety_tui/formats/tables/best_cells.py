"""Marks the best values of a table's row or column."""

import re
from collections.abc import Sequence

_LEADING_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class BestCell(str):
    """A cell whose value is the best of its row or column. LaTeX sets the value in bold."""


def mark_best_cells(cells: Sequence[str], lower_is_better: bool = False) -> list[str]:
    """Return `cells` with each one that starts with the best number as a `BestCell`, unless all numbers are equal."""
    values = [float(match[0]) if (match := _LEADING_NUMBER.match(cell)) else None for cell in cells]
    distinct_values = sorted({value for value in values if value is not None}, reverse=not lower_is_better)
    if len(distinct_values) < 2:
        return list(cells)
    return [BestCell(cell) if value == distinct_values[0] else cell for cell, value in zip(cells, values, strict=True)]
