"""Compare's layout, key bindings and event handling. The keys that Browse also has are in `ListingView`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll

from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.downloads import ensure_models
from ceskevety_tui.tui.base.listing import Listing
from ceskevety_tui.tui.base.listing_view import NO_MATCH_MESSAGE, ListingView
from ceskevety_tui.tui.compare.chart_pane import ChartPane
from ceskevety_tui.tui.compare.listing import (
    DISAGREEMENT_FILTER,
    ComparisonEntry,
    RelationErrors,
    RelationExamplesRequested,
    get_listing_options,
)
from ceskevety_tui.tui.compare.method_picker import SystemSelection
from ceskevety_tui.tui.compare.request import ComparisonRequest
from ceskevety_tui.tui.compare.summary import Summary
from ceskevety_tui.tui.compare.system_files import SystemFiles
from ceskevety_tui.tui.dialogs.base import PageDialog
from ceskevety_tui.tui.dialogs.trace import TraceDialog, compute_trace
from ceskevety_tui.tui.formatting.text import Rows, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.run_config import RunConfig
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows
from ceskevety_tui.tui.widgets.table import Cell, VirtualTable

if TYPE_CHECKING:
    from ceskevety_tui.tui.compare.comparison import Comparison

TABLE_ACTIONS = ("select_next_miss", "find", "cycle_select", "reverse_sort", "explain", "toggle_disagreements")
RUN_MODES = {
    "sentences": "sentences",
    "report": "sentences",
    "relations": "sentences",
    "heat": "heat",
    "plots": "plots",
}
"""For each display mode, the mode of the comparison that it shows."""


class CompareView(ListingView[ComparisonEntry]):
    BINDINGS = [
        Binding("d", "toggle_disagreements", "Disagreements", show=False),
        Binding("a", "add_system", "Add a system", show=False),
        Binding("t", "toggle_mode('report')", "Tables", show=False),
        Binding("b", "toggle_mode('relations')", "Relations"),
        Binding("h", "toggle_mode('heat')", "Heat", show=False),
        Binding("p", "toggle_mode('plots')", "Plots"),
    ]
    pane_ids = frozenset(["file", "shuffle", "language", "compared", "count"])

    def __init__(self, get_run_config: Callable[[], RunConfig]) -> None:
        super().__init__(get_run_config, Listing(get_listing_options()), id="compare", table_id="comparison")
        self.mode = "sentences"
        """A key of `RUN_MODES`. `sentences` displays the table, and the others the pane `#charts`."""
        self.comparison: Comparison | None = None
        """The comparison in the table, which may be incomplete."""
        self.system_files = SystemFiles(get_run_config)
        self._completed_by_mode: dict[str, Comparison] = {}
        """By run mode. A mode is absent while it runs, and after a cancelled run."""
        self._chart_pane = ChartPane(self._store_scored_comparison)
        self._relation_errors: RelationErrors | None = None
        """The cell of the table by relation whose sentences were last listed."""

    def compose(self) -> ComposeResult:
        yield Horizontal(Summary(), self.progress_log, id="overview")
        yield self.filter_row
        yield self.table
        yield VerticalScroll(LabeledRows(), id="compare-detail")
        yield self._chart_pane

    def on_mount(self) -> None:
        self.table.empty_message = "Ctrl+r runs the methods on the same shuffle."

    def focus_content(self) -> None:
        if self.mode == "sentences":
            self.table.focus()
        else:
            self._chart_pane.focus_content()

    @property
    def _completed_comparison(self) -> Comparison | None:
        return self._completed_by_mode.get(RUN_MODES[self.mode])

    def _build_request(self) -> ComparisonRequest:
        system_files = () if self.mode == "heat" else self.system_files.current
        return ComparisonRequest(RUN_MODES[self.mode], self.get_run_config(), system_files)

    def _is_up_to_date(self) -> bool:
        comparison = self._completed_comparison
        return comparison is not None and comparison.request == self._build_request()

    def handle_activation(self) -> None:
        self.focus_content()
        if self._is_up_to_date():
            self._show_charts()
            self.show_totals()
        elif not self.status.is_any_busy:
            self.update_comparison()
        elif not self.status.is_busy:
            self.status.set_message("Another view is still running. Ctrl+r stops it, and compares.")

    def handle_settings_change(self) -> None:
        if self._is_up_to_date():
            self.show_totals()
        elif not self.status.is_busy:
            self.status.set_message("Ctrl+r compares with these settings")

    def start_run(self) -> None:
        request = self._build_request()
        start_job = partial(self.status.start_job, partial(self._execute_run, request, None), self._handle_abort)
        if request.mode == "heat":
            start_job()
        else:
            ensure_models(self.status, request.config, start_job)

    def update_comparison(self) -> None:
        """Run the comparison. If only the external systems have changed, the methods' results are kept."""
        request, previous = self._build_request(), self._completed_comparison
        if previous and previous.request.config == request.config and previous.request != request:
            self.status.start_job(partial(self._execute_run, request, previous), self._handle_abort)
        else:
            self.start_run()

    def select_systems(self, selection: SystemSelection) -> None:
        self.system_files.replace_all(selection.system_files)
        self.remove_class("log-open")
        self.focus_content()
        if selection.adds_system:
            self.action_add_system()
        else:
            self.update_comparison()

    def action_add_system(self) -> None:
        self.system_files.show_add_dialog(self.app, self._show_added_system)

    def _show_added_system(self) -> None:
        if self.mode == "heat":
            self.action_toggle_mode("heat")  # The heat map shows only the thesis's methods.
        else:
            self.update_comparison()

    def _drop_system(self, name: str, error_message: str) -> None:
        self.system_files.remove(name)
        self.show_error(f"{error_message}. {name} is left out.")

    def _execute_run(self, request: ComparisonRequest, previous: Comparison | None, job: Job) -> None:
        from ceskevety_tui.tui.compare.run import RunCallbacks, run_comparison

        job.post(self._chart_pane.clear_content)
        job.post(self._completed_by_mode.pop, request.mode, None)
        job.post(self.add_class, "running")
        callbacks = RunCallbacks(self._show_progress, self.show_info, self._drop_system)
        for comparison in run_comparison(request, previous, job, callbacks):
            if request.mode == "sentences":
                job.post(self._show_comparison, comparison, comparison.build_entries())
        job.post(self.log_diagnostics, request.config.load_input())
        job.post(self._finish_run, comparison)

    def _show_progress(self, completed: int, total: int, message: str, log_lines: list[str]) -> None:
        self.status.set_progress(completed, total, message)
        self.progress_log.write_lines(log_lines)

    def _finish_run(self, comparison: Comparison) -> None:
        self._completed_by_mode[comparison.request.mode] = comparison
        self.remove_class("running")
        self._show_charts()
        self._show_detail()
        self.show_totals()

    def _handle_abort(self, error_message: str) -> bool:
        self.remove_class("running")
        self.progress_log.write_lines([f"Stopped: {error_message}" if error_message else "Cancelled"])
        message = f"{error_message or 'Cancelled'}. Ctrl+r runs again."
        if self.mode != "sentences":
            self._chart_pane.show_message(style_text(message))
        elif not self.comparison:
            self.table.empty_message = message
            self.table.refresh()
        return self.display and (self.mode != "sentences" or not self.comparison)

    def _show_comparison(self, comparison: Comparison, entries: list[ComparisonEntry]) -> None:
        # The user may browse while later methods run, so the cursor stays on its row within one run.
        is_same_run = self.comparison is not None and self.comparison.test_set is comparison.test_set
        cursor_row = self.table.cursor_row if is_same_run else 0
        self.comparison, self._relation_errors = comparison, None
        self.query_one(Summary).set_metrics(comparison.system_metrics)
        self.on_resize()
        self.table.empty_message = NO_MATCH_MESSAGE
        self.listing.clear()
        self._update_listing_options(comparison)
        self.listing.add_entries(entries)
        self.table.set_row_count(len(self.listing.visible_entries), cursor_row)

    def _update_listing_options(self, comparison: Comparison) -> None:
        labels = comparison.labels if comparison.test_set.has_originals else ()
        has_invalid_outputs = any(metrics.invalid_lines for metrics in comparison.system_metrics)
        self.set_listing_options(get_listing_options(labels, has_invalid_outputs, self._relation_errors))

    @property
    def _listed_errors(self) -> RelationErrors | None:
        """The errors by which the table is filtered, if any."""
        errors = self._relation_errors
        return errors if errors and errors.filter_name == self.listing.filter_name else None

    def show_totals(self) -> None:
        if comparison := self._completed_comparison:
            total, input_name = format_count(len(comparison.test_set.sentences), "sentence"), comparison.test_set.name
            shown = f"{len(self.listing.visible_entries):,} of {total}"
            if self.mode != "sentences":
                message = f"{total} · {input_name} · Esc returns to the sentences"
            elif self._listed_errors:
                message = f"{shown} have {self._listed_errors.filter_name} · Esc returns"
            elif self.listing.is_filtered:
                message = f"{shown} shown · {input_name}"
            else:
                noun = "system" if comparison.request.system_files else "method"
                message = f"Compared {format_count(len(comparison.labels), noun)} on {total} · {input_name}"
            self.status.set_progress(1, 1, message)

    def _show_charts(self) -> None:
        if self.mode != "sentences" and (comparison := self._completed_comparison):
            self._chart_pane.show_panel(self.mode, comparison)

    def _store_scored_comparison(self, comparison: Comparison) -> None:
        self.comparison = self._completed_by_mode["sentences"] = comparison

    @on(RelationExamplesRequested)
    def _list_relation_errors(self, event: RelationExamplesRequested) -> None:
        assert self.comparison
        self._relation_errors = event.errors
        self._update_listing_options(self.comparison)
        self.select_filter(event.errors.filter_name)
        self.action_toggle_mode("relations")

    def on_resize(self) -> None:
        if self.comparison:
            from ceskevety_tui.tui.compare.rows import build_columns

            self.table.columns = build_columns(self.comparison, self.app.size.width)

    def action_toggle_disagreements(self) -> None:
        self.select_filter("all" if self.listing.filter_name == DISAGREEMENT_FILTER else DISAGREEMENT_FILTER)

    def action_toggle_mode(self, mode: str) -> None:
        previous_mode, self.mode = self.mode, "sentences" if self.mode == mode else mode
        if RUN_MODES[previous_mode] != RUN_MODES[self.mode]:
            self.status.cancel_job()
        self.set_class(self.mode != "sentences", "charts")
        self._chart_pane.clear_content()
        self.refresh_bindings()
        self.handle_activation()

    def action_clear_filters(self) -> None:
        """Handle Escape, which also returns from a chart to the table, and from a relation's errors to its cell."""
        has_listed_errors = self._listed_errors is not None and not self.has_class("log-open")
        if self.mode == "sentences" or self.has_class("log-open"):
            super().action_clear_filters()
            if has_listed_errors:
                self.action_toggle_mode("relations")
        else:
            self.action_toggle_mode(self.mode)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.mode == "sentences" or action not in TABLE_ACTIONS

    def get_cells(self, row: int) -> list[Cell]:
        from ceskevety_tui.tui.compare.rows import build_cells

        assert self.comparison
        return build_cells(self.comparison, self.listing.visible_entries[row], self.table.columns)

    def _build_detail_rows(self) -> Rows:
        if not self.comparison or not (entry := self.current_entry):
            return []
        from ceskevety_tui.tui.compare.rows import build_detail_rows

        return build_detail_rows(self.comparison, entry, self._listed_errors)

    @on(VirtualTable.CursorMoved)
    def _show_detail(self) -> None:
        comparison, entry = self.comparison, self.current_entry
        self.query_one(LabeledRows).set_rows(self._build_detail_rows())
        self.query_one("#compare-detail").border_title = f"Sentence {entry.number}" if entry else "Sentence"
        is_complete = "sentences" in self._completed_by_mode
        if is_complete and comparison and entry and entry.is_miss and entry.validities is None:
            self.auxiliary_job.start(partial(self._compute_validities, comparison, entry), self.show_error)

    def _compute_validities(self, comparison: Comparison, entry: ComparisonEntry, job: Job) -> None:
        from ceskevety_tui.exercises.grading.result_validity import classify_results

        results = [run.results[entry.number - 1] for run in comparison.system_runs]
        entry.validities = classify_results(results, comparison.test_set.pack, job.check_cancelled)
        job.post(self._show_detail)

    @on(VirtualTable.RowActivated)
    def _show_detail_dialog(self) -> None:
        if self.comparison and (entry := self.current_entry):
            body = LabeledRows()
            body.set_rows(self._build_detail_rows())
            self.app.push_screen(PageDialog(f"Sentence {entry.number}", body))

    def action_explain(self) -> None:
        comparison, entry = self.comparison, self.current_entry
        if not comparison or not entry:
            self.show_info("Why explains a sentence of the comparison.")
            return

        def show_traces(job: Job) -> None:
            traces = []
            for run in (run for run in comparison.system_runs if not run.system.is_external):
                result = run.results[entry.number - 1]
                pack = None if result.sentence.language else comparison.test_set.pack
                orderer = comparison.request.config.get_orderer(pack, run.system.method)
                traces.append(compute_trace(orderer, result, job.check_cancelled, run.system.label))
            job.post(self.app.push_screen, TraceDialog(traces))

        Job(self, show_traces, self.show_error)

    def action_export(self) -> None:
        comparison = self._completed_comparison
        if comparison and comparison.can_export(self.mode):
            entries = self.listing.visible_entries.copy()
            self.exports.show_dialog(partial(comparison.build_export_content, self.mode, entries))
        else:
            self.show_info("There is no completed comparison yet: ctrl+r runs.")
