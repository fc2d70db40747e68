"""Writes reports and comparisons in each output format, for the commands, the app and the library."""

import io
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.evaluation.charts import Chart
from ceskevety_tui.evaluation.comparison import SentenceComparison, build_comparison_table, iter_comparison_lines
from ceskevety_tui.evaluation.plots import write_plots
from ceskevety_tui.evaluation.table_names import select_tables
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.formats.registry import (
    PLOT_FORMATS,
    REPORT_FORMATS,
    SPREADSHEET_FORMATS,
    TEXT_TABLE_FORMATS,
    resolve_format,
)
from ceskevety_tui.formats.tables.writing import Table, write_dictionaries, write_tables
from ceskevety_tui.ordering.config import validate_choice


class ExportableReport(ABC):
    """The base class of the reports on one test set."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def build_tables(self) -> list[Table]: ...

    @abstractmethod
    def build_charts(self) -> list[Chart]: ...

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def to_rows(self) -> list[dict[str, object]]: ...

    def format_tables(self, output_format: str = "table", *, tables: Sequence[str] = ()) -> str:
        """Return the tables named in `tables`, or all, as `table`, `markdown` or `latex`."""
        validate_choice("format", output_format, TEXT_TABLE_FORMATS)
        stream = io.StringIO()
        write_reports([self], stream, output_format, _list_names(tables))
        return stream.getvalue()

    def save(self, path: str | Path, *, tables: Sequence[str] = ()) -> None:
        """Write the report, or its plots, in the format of the suffix of `path`."""
        output_format = resolve_format(Path(path), REPORT_FORMATS | PLOT_FORMATS)
        validate_table_selection(tables, output_format)
        with open_atomic(Path(path)) as stream:
            write_reports([self], stream, output_format, _list_names(tables))

    def __str__(self) -> str:
        return self.format_tables()


def _list_names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def validate_table_selection(table_names: Sequence[str], output_format: str) -> None:
    """Raise SettingError if tables are selected for a format that has none."""
    if table_names and output_format not in TEXT_TABLE_FORMATS:
        raise SettingError(f"tables can be selected only in {', '.join(TEXT_TABLE_FORMATS)}, not in {output_format}")


def write_reports(
    reports: Sequence[ExportableReport], stream: TextIO, output_format: str, table_names: Sequence[str] = ()
) -> None:
    """Write `reports`. In the text table formats, `table_names` selects their tables."""
    if output_format == "json":
        stream.write(json.dumps([report.to_json() for report in reports], ensure_ascii=False, indent=1) + "\n")
    elif output_format in SPREADSHEET_FORMATS:
        write_dictionaries([row for report in reports for row in report.to_rows()], stream, output_format)
    elif output_format in PLOT_FORMATS:
        write_plots([(report.title, report.build_charts()) for report in reports], stream, output_format)
    else:
        tables = [table for report in reports for table in report.build_tables()]
        write_tables(select_tables(tables, table_names), stream, output_format)


def write_comparison(comparison: SentenceComparison, stream: TextIO, output_format: str) -> None:
    """Write the comparison's rows. In the text table formats, they are followed by its summary."""
    rows, runs, build_summary = comparison
    if output_format == "json":
        stream.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    elif output_format in SPREADSHEET_FORMATS:
        write_dictionaries(rows, stream, output_format)
    elif output_format == "table":
        stream.writelines(iter_comparison_lines(build_comparison_table(rows, runs)))
        if summary := build_summary():
            stream.write("\n")
            write_tables(summary, stream)
    else:
        tables = [build_comparison_table(rows, runs)] if rows else []
        write_tables([*tables, *build_summary()], stream, output_format)
