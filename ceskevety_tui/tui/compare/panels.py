"""The panels that replace Compare's table: the report, the table by relation, the heat maps and the plots."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import ItemGrid, Vertical
from textual.widget import Widget
from textual.widgets import Static

from ceskevety_tui.evaluation.charts import build_charts
from ceskevety_tui.evaluation.report_tables import build_sweep_tables
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.tui.compare.comparison import Comparison
from ceskevety_tui.tui.compare.heat_map import format_heat_map
from ceskevety_tui.tui.compare.listing import RelationCursor
from ceskevety_tui.tui.compare.plots import PlotPanel
from ceskevety_tui.tui.compare.relations import RelationPanel
from ceskevety_tui.tui.formatting.text import MUTED, style_text

HEAT_MAP_WIDTH = 60


def prepare_panel(mode: str, comparison: Comparison, relation_cursor: RelationCursor) -> Callable[[], Widget]:
    """Compute the data of `mode` in a worker thread. The returned function creates the widget on the UI thread."""
    if mode == "relations":
        return partial(RelationPanel, comparison, relation_cursor)
    if mode == "plots":
        return partial(PlotPanel, build_charts(comparison.system_metrics))
    if mode == "heat":
        heat_maps = list(map(format_heat_map, build_sweep_tables(comparison.system_metrics).values()))
        return lambda: ItemGrid(*map(Static, heat_maps), min_column_width=HEAT_MAP_WIDTH)
    return partial(ReportPanel, comparison.build_report().build_tables())


class ReportPanel(Vertical):
    """The tables of `evaluate`. One that is wider than the screen scrolls sideways, and notes wrap."""

    def __init__(self, tables: Sequence[Table]) -> None:
        super().__init__()
        self._tables = tables

    def compose(self) -> ComposeResult:
        for table in self._tables:
            yield Static(style_text(table.title, "bold"), classes="report-title")
            yield Static(style_text(replace(table, title="", note="").format_text().rstrip()), classes="report-table")
            if table.note:
                yield Static(style_text(table.note, MUTED), classes="report-note")
