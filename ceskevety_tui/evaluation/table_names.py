"""The names by which a report's tables are selected. The module imports no library, so `--help` is fast."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.ordering.registry import list_methods_with

if TYPE_CHECKING:
    from ceskevety_tui.formats.tables.writing import Table

MATCH_CATEGORIES = ("exact", "partial")
_SWEEP_TABLE_NAMES = [
    name
    for method in list_methods_with("counts_sources")
    for name in (method, *(f"{method}-{category}" for category in MATCH_CATEGORIES))
]
REPORT_TABLE_NAMES = [
    *("totals", "length", "length-exact", "length-partial"),
    *_SWEEP_TABLE_NAMES,
    *("relation", "relation-side", "relation-offset", "differences"),
]
EXPERIMENT_TABLE_NAMES = [
    *("histogram", "sources", "sources-trie", "sources-length"),
    *_SWEEP_TABLE_NAMES,
    *("totals", "differences", "examples", "translator", "translator-totals", "translator-examples"),
]


def select_tables(tables: Sequence[Table], names: Sequence[str]) -> list[Table]:
    """Return the `tables` that have one of `names`, or all if there is none. `length` also selects `length-exact`."""
    for name in names:
        if not any(_has_name(table, name) for table in tables):
            available_names = ", ".join(dict.fromkeys(table.name for table in tables if table.name))
            raise SettingError(f"this report has no table {name!r}; it has {available_names}")
    return [table for table in tables if not names or any(_has_name(table, name) for name in names)]


def _has_name(table: Table, name: str) -> bool:
    return name in (table.name, table.name.partition("-")[0])
