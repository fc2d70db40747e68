"""Formats a table as LaTeX floats that fit the text width and the page. They require only the package booktabs."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import TYPE_CHECKING, NamedTuple

from ceskevety_tui.formats.tables.best_cells import BestCell
from ceskevety_tui.text.display import escape_control_characters
from ceskevety_tui.text.tokens import strip_accents

if TYPE_CHECKING:
    from ceskevety_tui.formats.tables.writing import Table


class TableSize(NamedTuple):
    font_size: str
    text_width: float
    """The narrowest text width of the standard classes, in ems of this font size."""
    column_gap: float
    """In ems."""
    max_line_count: int
    """A longer table continues in another float, since a float has no page break."""


SIZES = [
    TableSize(r"\small", 35.5, 1.2, 33),
    TableSize(r"\footnotesize", 38.5, 0.8, 36),
    TableSize(r"\scriptsize", 42, 0.6, 44),
]
MAX_UNBROKEN_HEADER_LENGTH, MAX_UNBROKEN_CELL_LENGTH = 7, 20
"""In characters. In a wide table, a longer name takes two lines."""
MAX_UNWRAPPED_LENGTH = 45
"""In characters. A text column with a longer cell wraps."""
MIN_WRAPPED_WIDTH = 18.0
BAR_CHARACTER_WIDTH, BOLD_WIDTH_RATIO = 0.35, 1.16
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    # At the start of a row, `[` or `*` would be parsed as an option of the preceding line break.
    | {character: f"{{{character}}}" for character in "[*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\textquotedbl{}"}
    | {"<": "$<$", ">": "$>$", "|": r"\textbar{}\allowbreak{}", "≥": r"$\geq$", "→": r"$\rightarrow$"}
)
_CHARACTER_WIDTHS = {
    character: width
    for characters, width in [
        (".,:;!'il", 0.28),
        (" -fjI█", BAR_CHARACTER_WIDTH),
        ("()rst", 0.4),
        ("cez", 0.45),
        ("0123456789ago–", 0.5),
        ("%<>+≥mw", 0.84),
        ("→&MW", 1.03),
    ]
    for character in characters
}
"""In ems of Computer Modern. Other characters are at most 0.56 wide, and capitals 0.79."""
_INTERVAL = re.compile(r" (?=\([\d.]+–[\d.]+\)$)")
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
"""For a narrower text width. Without the package graphicx, a local definition makes it do nothing."""

type Grid = list[list[str]]
"""The rows of cells, starting with the headers."""


def format_latex(table: Table, label: str) -> str:
    """Return one `table` environment or, for a table that is too long or too wide, several. The first has `label`."""
    if not table.headers:
        return _format_float(SIZES[0], table.title, label, [], table.note)
    grid, is_numeric = [list(row) for row in (table.headers, *table.rows)], table.find_numeric_columns()
    if not _fits_width(_estimate_column_widths(grid, is_numeric), SIZES[0]):
        grid = [list(map(_break_name, table.headers)), *(list(map(_break_cell, row)) for row in table.rows)]
    widths = _estimate_column_widths(grid, is_numeric)
    size = next((size for size in SIZES if _fits_width(widths, size)), SIZES[-1])
    key_count = 2 if is_numeric[:2] == [False, False] else 1
    tabulars = [
        tabular
        for columns in _split_columns(widths, key_count, size)
        for tabular in _iter_tabulars(
            [[row[column] for column in columns] for row in grid], [is_numeric[column] for column in columns], size
        )
    ]
    floats = []
    for index, tabular in enumerate(tabulars):
        title = f"{table.title} (continued)" if index and table.title else table.title
        note = table.note if index == len(tabulars) - 1 else ""
        floats.append(_format_float(size, title, f"{label}-part-{index + 1}" if index else label, tabular, note))
    return "\n".join(floats)


def _format_float(size: TableSize, title: str, label: str, tabular: Sequence[str], note: str) -> str:
    lines = [rf"\begin{{table}}[htbp]\centering{size.font_size}\setlength{{\tabcolsep}}{{{size.column_gap / 2}em}}"]
    if title:
        lines.append(rf"\caption{{{_escape_text(title)}}}\label{{{label}}}\smallskip")
    if tabular:
        lines += [r"\providecommand{\resizebox}[3]{#3}" + _SHRINK_TO_FIT, *tabular]
    for line in note.splitlines():
        breakable_line = _escape_text(line).replace(",", r",\allowbreak{}")
        lines.append(rf"\par\smallskip{{\scriptsize {breakable_line}\par}}")
    return "\n".join([*lines, r"\end{table}", ""])


def _estimate_width(cell: str) -> float:
    """Return an upper estimate of the width of the cell's longest line, in ems."""
    widths = [
        sum(_CHARACTER_WIDTHS.get(character, 0.79 if character.isupper() else 0.56) for character in line)
        for line in strip_accents(cell).split("\n")
    ]
    return max(widths[0] * (BOLD_WIDTH_RATIO if isinstance(cell, BestCell) else 1), *widths)


def _is_wrapped(cells: Sequence[str], is_numeric: bool) -> bool:
    return not is_numeric and max(map(len, cells)) > MAX_UNWRAPPED_LENGTH


def _estimate_column_widths(grid: Grid, is_numeric: Sequence[bool]) -> list[float]:
    """Return each column's width in ems. A column that wraps has its minimum width."""
    return [
        MIN_WRAPPED_WIDTH if _is_wrapped(cells, numeric) else max(map(_estimate_width, cells))
        for cells, numeric in zip(zip(*grid, strict=True), is_numeric, strict=True)
    ]


def _compute_spare_width(widths: Sequence[float], size: TableSize) -> float:
    return size.text_width - sum(widths) - size.column_gap * (len(widths) - 1)


def _fits_width(widths: Sequence[float], size: TableSize) -> bool:
    return _compute_spare_width(widths, size) >= 0


def _break_cell(cell: str) -> str:
    """Return `cell` with its confidence interval, or the second half of a long name, on a second line."""
    if _INTERVAL.search(cell):
        return type(cell)(_INTERVAL.sub("\n", cell))
    return _break_name(cell) if MAX_UNBROKEN_CELL_LENGTH < len(cell) <= MAX_UNWRAPPED_LENGTH else cell


def _break_name(name: str) -> str:
    """Return `name` broken into two lines where that makes it narrowest: at a space, or after a separator."""
    if len(name) <= MAX_UNBROKEN_HEADER_LENGTH:
        return name
    gaps = re.finditer(r" (?!%)|(?<=\w[-_/+])(?=\w)", name)
    return min([name, *(f"{name[: gap.start()]}\n{name[gap.end() :]}" for gap in gaps)], key=_estimate_width)


def _split_columns(widths: Sequence[float], key_count: int, size: TableSize) -> list[list[int]]:
    """Return the fewest equal groups of column indices that fit. Each repeats the first `key_count` columns."""
    keys, others = list(range(min(key_count, len(widths)))), range(key_count, len(widths))
    groups = [keys]
    for group_count in range(1, len(others) + 1):
        groups = [[*keys, *group] for group in batched(others, math.ceil(len(others) / group_count), strict=False)]
        if all(_fits_width([widths[column] for column in group], size) for group in groups):
            break
    return groups


def _iter_tabulars(grid: Grid, is_numeric: Sequence[bool], size: TableSize) -> Iterator[list[str]]:
    """Yield the lines of a `tabular` for each page of `grid`."""
    is_wrapped = list(map(_is_wrapped, zip(*grid, strict=True), is_numeric, strict=True))
    spare_width = max(0.0, _compute_spare_width(_estimate_column_widths(grid, is_numeric), size))
    wrapped_width = MIN_WRAPPED_WIDTH + spare_width / max(1, sum(is_wrapped))
    column_spec = "".join(
        "r" if numeric else rf"p{{{wrapped_width / size.text_width:.2f}\linewidth}}" if wrapped else "l"
        for numeric, wrapped in zip(is_numeric, is_wrapped, strict=True)
    )
    # `\raggedright` redefines the short form of the row terminator.
    terminator = r"\tabularnewline" if is_wrapped[-1] else r"\\"

    def format_row(row: Sequence[str], is_header: bool = False) -> str:
        """Return a row of the `tabular` for each line of the cells. Headers are aligned at the bottom."""
        cells = list(map(_format_cell, row, is_wrapped, strict=True))
        height = max(map(len, cells))
        padded = (
            ([""] * height + lines)[-height:] if is_header else (lines + [""] * height)[:height] for lines in cells
        )
        return "\n".join(f"  {' & '.join(line)} {terminator}" for line in zip(*padded, strict=True))

    def count_lines(row: Sequence[str]) -> int:
        return max(
            1 + (int(_estimate_width(cell.replace("\n", " ")) / wrapped_width) if wrapped else cell.count("\n"))
            for cell, wrapped in zip(row, is_wrapped, strict=True)
        )

    headers, *rows = grid
    opening = [
        rf"\begin{{tabular}}{{@{{}}{column_spec}@{{}}}}",
        r"  \toprule",
        format_row(headers, True),
        r"  \midrule",
    ]
    for page in _split_rows(rows, list(map(count_lines, rows)), size.max_line_count):
        yield [*opening, *map(format_row, page), r"  \bottomrule", r"\end{tabular}}"]


def _split_rows(rows: Grid, line_counts: Sequence[int], max_line_count: int) -> Iterator[Grid]:
    """Yield runs of `rows` of at most `max_line_count` lines. A run ends at its last blank row, if it has one."""
    start = 0
    for end in range(len(rows)):
        if end > start and sum(line_counts[start : end + 1]) > max_line_count:
            blank_index = next((index for index in range(end, start, -1) if not any(rows[index])), None)
            yield rows[start : blank_index or end]
            start = blank_index + 1 if blank_index else end
    yield rows[start:]


def _format_cell(cell: str, is_wrapped: bool) -> list[str]:
    """Return the cell's lines as LaTeX."""
    if is_wrapped:
        return [rf"\raggedright {_escape_text(cell)}"]
    lines = [_escape_text(line) for line in cell.split("\n")]
    if isinstance(cell, BestCell):
        value, separator, interval = lines[0].partition(" ")
        lines[0] = rf"\textbf{{{value}}}{separator}{interval}"
    return lines


def _escape_text(text: str) -> str:
    """Escape special characters, break ligatures such as `--`, and replace each chart bar with a rule."""
    text = escape_control_characters(" ".join(text.splitlines())).translate(_ESCAPES)
    text = re.sub(r"([-`',])(?=\1)|[!?](?=`)", r"\g<0>{}", text)
    return re.sub("█+", lambda bar: rf"\rule{{{BAR_CHARACTER_WIDTH * len(bar[0]):.2f}em}}{{1ex}}", text)
