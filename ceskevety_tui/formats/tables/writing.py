"""Formats tables as aligned text, Markdown or LaTeX, and writes dictionaries as spreadsheet rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TextIO

from ceskevety_tui.formats.tables.delimited import write_rows
from ceskevety_tui.formats.tables.latex import format_latex
from ceskevety_tui.text.tokens import strip_accents

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")
_NUMERIC_CELL = re.compile(r"all|–|[-+<≥]?[\d.,/]*[%*]?(?: \([\d.]+–[\d.]+\))?")


@dataclass
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    name: str = ""
    """Identifies the table within its report, as in `length-exact`."""
    scope: str = ""
    """Identifies the report, as the stem of a test set's file does."""

    @property
    def label(self) -> str:
        """The LaTeX label, from `scope` and `name`, or else from the title."""
        text = f"{self.scope} {self.name}" if self.name else self.title or "table"
        return "tab:" + "-".join(re.findall(r"[a-z0-9]+", strip_accents(text).lower()))

    def find_numeric_columns(self) -> list[bool]:
        """Return whether each column is numeric, and so right-aligned."""
        return [all(_NUMERIC_CELL.fullmatch(row[index]) for row in self.rows) for index in range(len(self.headers))]

    def format_text(self) -> str:
        """Return the table with aligned columns, for a terminal."""
        from rich.cells import cell_len  # Rendering a `rich.table.Table` takes a millisecond per row.

        lines = [self.title] if self.title else []
        if self.headers:
            rows = [[re.sub(r"\s", " ", cell) for cell in row] for row in [self.headers, *self.rows]]
            widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
            alignments = [str.rjust if is_numeric else str.ljust for is_numeric in self.find_numeric_columns()]
            header, *body = (
                "  ".join(
                    align(cell, width + len(cell) - cell_len(cell))
                    for cell, width, align in zip(row, widths, alignments, strict=True)
                ).rstrip()
                for row in rows
            )
            lines += [header, "─" * (sum(widths) + 2 * len(widths) - 2), *body]
        if self.note:
            lines.append(self.note)
        return "\n".join(lines) + "\n"

    def format_markdown(self) -> str:
        blocks = [f"### {escape_markdown(self.title)}"] if self.title else []
        if self.headers:
            rows = [[escape_markdown(cell) for cell in row] for row in [self.headers, *self.rows]]
            rows.insert(1, ["---:" if is_numeric else "---" for is_numeric in self.find_numeric_columns()])
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        if self.note:
            blocks.append(escape_markdown(self.note).replace("\n", "  \n"))
        return "\n\n".join(blocks) + "\n"

    def format_latex(self, occurrence: int = 1) -> str:
        """Return the table's floats. `occurrence` numbers the tables that have this label, to keep it unique."""
        return format_latex(self, self.label if occurrence == 1 else f"{self.label}-{occurrence}")


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)


def write_tables(tables: Iterable[Table], stream: TextIO, output_format: str = "table") -> None:
    """Write `tables` in one of TEXT_TABLE_FORMATS, separated by blank lines."""
    label_counts = Counter[str]()
    for index, table in enumerate(tables):
        if index:
            stream.write("\n")
        if output_format == "latex":
            label_counts[table.label] += 1
            stream.write(table.format_latex(label_counts[table.label]))
        else:
            stream.write(table.format_markdown() if output_format == "markdown" else table.format_text())


def write_dictionaries(rows: Sequence[dict[str, object]], stream: TextIO, output_format: str) -> None:
    """Write `rows` in one of SPREADSHEET_FORMATS, with a column for each key."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    write_rows([columns, *([row.get(column) for column in columns] for row in rows)], stream, output_format)
