"""Compare's table of accuracy by dependency relation. Each cell leads to the sentences with its errors."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import DataTable, Static

from ceskevety_tui.evaluation.relations import CRITERIA
from ceskevety_tui.evaluation.report_tables import build_relation_table
from ceskevety_tui.formats.tables.best_cells import BestCell
from ceskevety_tui.text.display import escape_control_characters, format_count
from ceskevety_tui.tui.compare.comparison import Comparison
from ceskevety_tui.tui.compare.listing import RelationCursor, RelationErrors, RelationExamplesRequested
from ceskevety_tui.tui.compare.rows import format_arcs
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows

LABEL_COLUMN_COUNT, CELL_PADDING, MIN_COLUMN_WIDTH = 2, 2, 5


class RelationPanel(Vertical):
    """The table, above the first example of the highlighted cell."""

    BINDINGS = [Binding("o", "toggle_criterion", "Side/offset")]

    def __init__(self, comparison: Comparison, cursor: RelationCursor) -> None:
        super().__init__()
        assert comparison.trees
        self.comparison, self._trees, self._cursor = comparison, comparison.trees, cursor
        self._title = Static()
        self._table = DataTable[Text](fixed_columns=1)
        self._example = LabeledRows()

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._table
        yield Vertical(self._example, id="relation-example")

    def on_resize(self) -> None:
        self._fill_table()

    def action_toggle_criterion(self) -> None:
        self._cursor.criterion = next(name for name in CRITERIA if name != self._cursor.criterion)
        self._fill_table()

    def _fill_table(self) -> None:
        table = build_relation_table(self._trees, self.comparison.system_metrics[1:], self._cursor.criterion, None)
        origin = "parsed" if self._trees.is_parsed else "the file's trees"
        self._title.update(style_text(table.title, "bold") + style_text(f"  {origin}", MUTED))
        rows = [[escape_control_characters(row[0]), *row[1:]] for row in table.rows]
        label_width = sum(
            max(cell_len(row[column]) for row in [table.headers, *rows]) + CELL_PADDING
            for column in range(LABEL_COLUMN_COUNT)
        )
        self._table.clear(columns=True)
        self._table.add_columns(*map(Text, table.headers[:LABEL_COLUMN_COUNT]))
        for label in _shorten_labels(self.comparison.labels, self.size.width - label_width - 1):
            self._table.add_column(Text(label, justify="right"), width=max(MIN_COLUMN_WIDTH, cell_len(label)))
        for relation, *cells in rows:
            texts = (Text(cell, "bold" if isinstance(cell, BestCell) else "", justify="right") for cell in cells)
            self._table.add_row(Text(relation), *texts)
        column = len(table.headers) - 1 if self._cursor.column is None else self._cursor.column
        self._table.move_cursor(row=self._cursor.row, column=column)
        self._show_example()

    def _find_errors(self) -> RelationErrors | None:
        """Return the errors of the highlighted cell. The row of totals has those of every relation."""
        row, column = self._table.cursor_coordinate
        if column < LABEL_COLUMN_COUNT or not self._trees.relation_counts:
            return None
        metrics = self.comparison.system_metrics[1 + column - LABEL_COLUMN_COUNT]
        relation = [*self._trees.relation_counts, None][row]
        arcs_by_index = self._trees.find_errors(metrics.arc_masks[self._cursor.criterion], relation)
        arcs_by_number = {index + 1: arcs for index, arcs in arcs_by_index.items()}
        return RelationErrors(metrics.system.label, relation or "all", arcs_by_number)

    @on(DataTable.CellHighlighted)
    def _show_example(self) -> None:
        self._cursor.row, self._cursor.column = self._table.cursor_coordinate
        errors, title = self._find_errors(), "→ selects a system"
        rows: Rows = []
        if errors and errors.arcs_by_number:
            error_count = format_count(sum(map(len, errors.arcs_by_number.values())), f"{errors.relation} error")
            sentence_count = format_count(len(errors.arcs_by_number), "sentence")
            title = f"{errors.label}: {error_count} in {sentence_count} · Enter lists them"
            rows = self._build_example_rows(errors)
        elif errors:
            title = f"{errors.label}: no errors"
        self.query_one("#relation-example").border_title = style_text(title)
        self._example.set_rows(rows)

    def _build_example_rows(self, errors: RelationErrors) -> Rows:
        """Return the shortest sentence that has an error and a valid output, if there is one."""
        run = self.comparison.system_runs[self.comparison.labels.index(errors.label)]
        number = min(
            errors.arcs_by_number,
            key=lambda number: (not run.matches[number - 1], len(self._trees.sentences[number - 1].words)),
        )
        original = format_arcs(self._trees.sentences[number - 1].words, errors.arcs_by_number[number])
        return [("original", original), (errors.label, style_text(run.results[number - 1].text))]

    @on(DataTable.CellSelected)
    def _request_examples(self) -> None:
        if (errors := self._find_errors()) and errors.arcs_by_number:
            self.post_message(RelationExamplesRequested(errors))


def _shorten_labels(labels: list[str], width: int) -> list[str]:
    """Return `labels`, with the longest ones truncated until their columns fit in `width` cells."""
    limit = max(map(cell_len, labels))
    while limit > MIN_COLUMN_WIDTH and width < sum(
        max(MIN_COLUMN_WIDTH, min(limit, cell_len(label))) + CELL_PADDING for label in labels
    ):
        limit -= 1
    return [label if cell_len(label) <= limit else f"{set_cell_size(label, limit - 1)}…" for label in labels]
