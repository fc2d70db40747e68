"""Column inference: finds a table's header, and the role of each column in a schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Any, Literal, Protocol

from ceskevety_tui.core.errors import InputError, SettingError
from ceskevety_tui.formats.tables.addresses import format_column, format_columns, parse_column
from ceskevety_tui.formats.tables.cells import is_item_label
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import SourceTable
from ceskevety_tui.text.tokens import normalize_token

MAX_PREAMBLE_ROWS, CONTEXT_ROWS = 12, 30
MAX_COLUMNS = 2_000
MAX_DESCRIBED_COLUMNS = 3

RowKind = Literal["title", "header", "record"]


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    header: str
    kinds: frozenset[str]
    """The kinds of the header's words."""
    cells: Sequence[str]
    """One for each sampled record."""

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def has_text(self) -> bool:
        """Whether any cell is more than a number or an item label."""
        return not all(map(is_item_label, self.values))

    def compute_ratio(self, predicate: Callable[[str], object]) -> float:
        """Return the fraction of the non-empty cells for which `predicate` holds."""
        return sum(bool(predicate(value)) for value in self.values) / max(1, len(self.values))


Roles = Mapping[str, Sequence[Column]]
"""The columns of each role, by the role's name in the plural."""
Selection = Sequence[Sequence[Column]]
"""The columns of each comma-separated entry of --columns."""


class Schema(Protocol):
    """The column roles of one kind of table, and the rules that assign them."""

    @property
    def selectable_roles(self) -> Sequence[str]:
        """The roles that --columns names, in its order."""

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        """Classify one of the first rows. `header` means that it could be the header."""

    def assign_roles(
        self, table: SourceTable, columns: Sequence[Column], column_selection: Selection
    ) -> Iterable[Roles]:
        """Return the assignments that have the best evidence: none, one, or several in a tie."""


@dataclass(frozen=True)
class ColumnMapping:
    roles: Roles
    columns: Sequence[Column]
    preamble: Sequence[Row]
    """The titles and the header."""
    header: Row | None
    records: Sequence[Row]
    """The sampled rows below the preamble."""

    def get_indices(self, role: str) -> list[int]:
        return [column.index for column in self.roles.get(role, ())]

    @cached_property
    def ignored_columns(self) -> list[Column]:
        used_columns = {column for columns in self.roles.values() for column in columns}
        return [column for column in self.columns if column.values and column not in used_columns]

    def describe_ignored(self, include_header: bool) -> list[str]:
        rows = [row for row in self.preamble if row.line.number and (include_header or row is not self.header)]
        descriptions = [describe_row(row) for row in rows]
        if self.ignored_columns:
            descriptions.append(describe_columns(self.ignored_columns))
        return descriptions


def infer_columns(table: SourceTable, schema: Schema, column_selection: str | None = None) -> ColumnMapping | None:
    """Map the columns of `table` to the roles of `schema`, or return None if the schema does not match.

    `column_selection` is the value of --columns. Raises InputError if the evidence leaves several mappings.
    """
    if table.width > MAX_COLUMNS:
        return None
    entries = [entry.strip() for entry in column_selection.split(",")] if column_selection else []
    preamble, header = _find_preamble(table, schema, entries)
    records = table.sample[len(preamble) :]
    headers = [header.get_cell(index) if header else "" for index in range(table.width)]
    columns = [
        Column(index, text, table.vocabulary.get_kinds(text), [row.get_cell(index) for row in records])
        for index, text in enumerate(headers)
    ]
    candidates = schema.assign_roles(table, columns, [_parse_entry(entry, columns) for entry in entries])
    distinct = list({describe_roles(roles): roles for roles in candidates}.values())
    if len(distinct) > 1:
        raise InputError(_describe_ambiguity(distinct, schema), file=table.name)
    return ColumnMapping(distinct[0], columns, preamble, header, records) if distinct else None


def select_best[Item](items: Iterable[Item], compute_score: Callable[[Item], Any]) -> list[Item]:
    """Return all items that have the highest evidence."""
    ranked = [(compute_score(item), item) for item in items]
    best_evidence = max((evidence for evidence, _ in ranked), default=None)
    return [item for evidence, item in ranked if evidence == best_evidence]


def _find_preamble(table: SourceTable, schema: Schema, entries: Sequence[str]) -> tuple[list[Row], Row | None]:
    """Return the rows down to the header, which is the fullest possible one above the first complete record."""
    rows = table.sample[:MAX_PREAMBLE_ROWS]
    names = {normalize_token(entry) for entry in entries if len(entry) > 1 and not entry.isdecimal()}
    header_indices = [index for index, row in enumerate(rows) if not names.isdisjoint(map(normalize_token, row.cells))][
        :1
    ]
    kinds: list[RowKind] = []
    if table.dialect == "jsonl":
        header_indices = [0] if rows else []
    elif rows and not header_indices:
        usual_width = mode(len(row.cells) for row in reversed(table.sample[:CONTEXT_ROWS]))
        for index, row in enumerate(rows):
            kinds.append(schema.classify_row(table, row, table.sample[index + 1 : index + 1 + CONTEXT_ROWS]))
            if kinds[-1] == "record" and 2 * len(row.filled_cells) > usual_width:
                break
        header_indices = select_best(
            (index for index, kind in enumerate(kinds) if kind == "header"),
            lambda index: (len(rows[index].filled_cells), sum(map(table.vocabulary.is_label, rows[index].cells))),
        )
    if header_indices:
        return rows[: header_indices[-1] + 1], rows[header_indices[-1]]
    return rows[: kinds.index("record") if "record" in kinds else 0], None


def _parse_entry(entry: str, columns: Sequence[Column]) -> Sequence[Column]:
    """Return the columns that a number, letters, a header or a range such as `D-W` names. A blank names none."""
    by_header = [column for column in columns if entry and normalize_token(column.header) == normalize_token(entry)][:1]
    bounds = [parse_column(bound.strip()) for bound in entry.split("-", 1)]
    first, last = bounds[0], bounds[-1]
    by_address = [] if first is None or last is None else columns[first : last + 1]
    is_address = len(entry) == 1 or entry.isdecimal()
    if entry and not (by_header or by_address):
        valid_range = format_columns(range(len(columns)))
        raise SettingError(f"unknown column {entry!r}; --columns takes headers, numbers, or letters in {valid_range}")
    return by_address if by_address and is_address else by_header or by_address


def format_selection(roles: Roles, schema: Schema) -> str:
    """Return the value of --columns that selects `roles`."""
    entries = (format_columns(column.index for column in roles.get(role, ())) for role in schema.selectable_roles)
    return ",".join(entries).strip(",")


def describe_roles(roles: Roles) -> str:
    return ", ".join(f"{role} in {describe_columns(columns)}" for role, columns in roles.items() if columns)


def describe_columns(columns: Sequence[Column]) -> str:
    if len(columns) > MAX_DESCRIBED_COLUMNS or not any(column.header for column in columns):
        names = format_columns(column.index for column in columns)
    else:
        names = ", ".join(
            f"{format_column(column.index)} {column.header[:40]!r}" if column.header else format_column(column.index)
            for column in columns
        )
    return f"columns {names}" if len(columns) > 1 else f"column {names}"


def describe_row(row: Row) -> str:
    return f"line {row.line.number} {' '.join(' '.join(row.cells).split())[:200]!r}"


def _describe_ambiguity(candidates: Sequence[Roles], schema: Schema) -> str:
    options = [
        describe_roles(roles) + (f" (--columns {format_selection(roles, schema)})" if schema.selectable_roles else "")
        for roles in candidates[:MAX_DESCRIBED_COLUMNS]
    ]
    advice = "choose with --columns" if schema.selectable_roles else "add a row of headers, or delete the other columns"
    return f"the columns are ambiguous: {', or '.join(options)}; {advice}"
