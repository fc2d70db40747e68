"""Browse's layout, key bindings and event handling. The keys that Compare also has are in `ListingView`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Button, Label

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.result import Alternative, Reconstruction, Result
from ceskevety_tui.core.sentence import Segment, flatten_passages
from ceskevety_tui.pipeline import progress
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.downloads import ensure_models
from ceskevety_tui.tui.base.exports import ExportContent
from ceskevety_tui.tui.base.listing_view import NO_MATCH_MESSAGE, ListingView
from ceskevety_tui.tui.browse import editing, rows
from ceskevety_tui.tui.browse.detail_pane import DetailPane
from ceskevety_tui.tui.browse.export import build_results_export
from ceskevety_tui.tui.browse.listing import ResultEntry, ResultListing, SegmentResult, get_listing_options
from ceskevety_tui.tui.browse.run import BrowseRun
from ceskevety_tui.tui.dialogs.base import request_confirmation
from ceskevety_tui.tui.dialogs.pinning import PinDialog
from ceskevety_tui.tui.dialogs.trace import TraceDialog, compute_trace
from ceskevety_tui.tui.formatting.text import capitalize_message, format_error, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.review.screen import ReviewScreen
from ceskevety_tui.tui.review.session import ReviewSession
from ceskevety_tui.tui.run_config import MAX_ALTERNATIVES, RunConfig
from ceskevety_tui.tui.widgets.table import Cell, VirtualTable

MAX_PREVIEW_ROWS = 200


class BrowseView(ListingView[ResultEntry]):
    """The table displays a preview of the input until a run starts, and that run's results from then on."""

    class PackLoaded(Message):
        """The input's pack is known. `methods` lists the methods that it supports."""

        def __init__(self, methods: list[str]) -> None:
            super().__init__()
            self.methods = methods

    BINDINGS = [
        Binding("f", "cycle_select('filter')", "Filter"),
        Binding("w", "explain", "Why"),
        Binding("v", "review", "Review"),
        Binding("e,ctrl+s", "export", "Export"),
        Binding("u,ctrl+z", "undo", "Undo", show=False),
        Binding("m", "app.select_method", "Method", show=False),
        Binding("c", "copy", "Copy", show=False),
        Binding("p", "pin_words", "Pin", show=False),
        Binding("space", "toggle_all_moves", "Accept or reject", show=False),
        *(
            Binding(str(index + 1), f"select_option({index})", f"Choose order {index + 1}", show=False)
            for index in range(MAX_ALTERNATIVES)
        ),
        Binding("t", "app.repair", "Repair", show=False),
    ]
    pane_ids = frozenset(["file", "task", "shuffle", "language", "method", "count"])
    listing: ResultListing

    def __init__(self, get_run_config: Callable[[], RunConfig]) -> None:
        super().__init__(get_run_config, ResultListing(), id="browse", table_id="results")
        self._detail_pane = DetailPane()
        self._preview_sentences: Sequence[Segment] = ()
        self._last_run: BrowseRun | None = None
        """The run that produced the listing's entries."""
        self._last_input_summary = ""

    def compose(self) -> ComposeResult:
        with Horizontal(id="prose-banner"):
            yield Label("This is ordinary text.")
            yield Button("x Shuffle its sentences", "primary", compact=True, action="app.shuffle")
            yield Button("t Repair its order", compact=True, action="app.repair")
        yield self.filter_row
        yield self.table
        yield Horizontal(self._detail_pane, self.progress_log, id="lower")

    def on_mount(self) -> None:
        self.table.empty_message = "Loading…"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "review" or self._has_repair_results

    @property
    def _has_repair_results(self) -> bool:
        return bool(self._last_run and self._last_run.config.task == "repair" and self.listing.entries)

    def handle_activation(self) -> None:
        self.focus_content()
        if self.listing.entries and not self.status.is_busy:
            self.show_totals()

    # Preview

    def handle_settings_change(self) -> None:
        """Reload the preview. Existing results are kept until the next run, unless the file has changed."""
        if not self.status.is_busy:
            self.auxiliary_job.start(partial(self._load_preview, self.get_run_config()), self._show_input_error)

    def _load_preview(self, config: RunConfig, job: Job) -> None:
        cached_input = config.load_input()
        sentences = flatten_passages(config.iter_segments(cached_input, job.check_cancelled))
        preview = list(islice((sentence for sentence in sentences if sentence.has_prose), MAX_PREVIEW_ROWS))
        pack, input_name = cached_input.source.pack, config.get_input_name(cached_input)
        job.post(self.log_diagnostics, cached_input)
        job.post(self._show_preview, config.input_path, preview)
        job.post(self.set_class, cached_input.is_prose, "prose")
        job.post(self._show_idle_status, f"Ctrl+r runs the {pack.name} sentences: {input_name}")
        job.post(self.post_message, self.PackLoaded(config.list_methods(pack)))
        cached_input.prefetch_segments(job.check_cancelled)
        count_text = format_count(cached_input.sentence_count, f"{pack.name} sentence")
        if not cached_input.is_fully_read:
            count_text = f"over {count_text}"
        job.post(self._show_idle_status, f"Ctrl+r runs {count_text}: {input_name}")
        job.post(self._log_input_summary, f"Opened {input_name}: {count_text}")

    def _log_input_summary(self, summary: str) -> None:
        if summary != self._last_input_summary:
            self._last_input_summary = summary
            self.progress_log.write_lines([summary])

    def _show_idle_status(self, message: str) -> None:
        if not self.status.is_busy and (self.display or not self.listing.entries):
            self.status.set_progress(0, 1, message)

    def _show_preview(self, path: Path, sentences: Sequence[Segment]) -> None:
        if self._last_run and path != self._last_run.config.input_path and not self.listing.unsaved_numbers:
            self.listing.clear()
        if not self.listing.entries:
            self._preview_sentences = sentences
            self.table.columns = rows.build_preview_columns(any(sentence.reference for sentence in sentences))
            self.table.set_row_count(len(sentences), cursor_row=0)

    def _show_input_error(self, message: str) -> None:
        """Display `message` in the status line if there are results, and otherwise in the table."""
        self.remove_class("prose")
        if self.listing.entries:
            self.status.set_message(format_error(message))
            return
        self.status.set_message("")
        self._preview_sentences = ()
        self.table.empty_message = f"{capitalize_message(message)}. Fix that, or open a file with ctrl+o; ctrl+r runs."
        self.table.set_row_count(0, cursor_row=0)

    # Running

    def start_run(self) -> None:
        config = self.get_run_config()

        def start_job() -> None:
            self.auxiliary_job.cancel()
            self.status.start_job(partial(self._execute_run, config), self._handle_abort)

        start = partial(ensure_models, self.status, config, start_job)
        if self.listing.unsaved_numbers:
            request_confirmation(self.app, f"A new run drops {self.describe_unsaved_edits()}.", "Run", start)
        else:
            start()

    def describe_unsaved_edits(self) -> str:
        unsaved_count = len(self.listing.unsaved_numbers)
        if self._has_repair_results:
            return f"your unsaved decisions on {format_count(unsaved_count, 'sentence')}"
        return f"{format_count(unsaved_count, 'result')} that you chose by hand and have not exported"

    def _execute_run(self, config: RunConfig, job: Job) -> None:
        start_time = time.perf_counter()
        run = BrowseRun.from_config(config)
        job.post(self._handle_run_start, run)
        entry_count = run.stream_results(job, partial(self._add_results, run))
        job.post(self.log_diagnostics, run.input)
        job.post(
            self.progress_log.write_lines, [progress.format_completion(entry_count, time.perf_counter() - start_time)]
        )

    def _handle_run_start(self, run: BrowseRun) -> None:
        self._last_run, self._preview_sentences = run, ()
        self.log_diagnostics(run.input)
        # Count the sentences in the background. Errors are ignored, because the run reports them.
        self.auxiliary_job.start(lambda job: run.input.prefetch_segments(job.check_cancelled), lambda message: None)
        self.listing.clear()
        self.set_listing_options(get_listing_options(run.config.task))
        self.set_class(run.config.is_correction_task, "correction")
        self.set_class(run.input.is_prose, "prose")
        method = str(run.orderer.config.method)
        self.progress_log.write_lines([progress.format_start(method, run.orderer.config.sources)])
        self.table.empty_message = "Running…"
        self.table.set_row_count(0, cursor_row=0)
        self.status.set_progress(0, run.input.sentence_count, f"Running {method}…")

    def _add_results(self, run: BrowseRun, entries: list[ResultEntry], segment_results: list[SegmentResult]) -> None:
        was_empty = not self.listing.visible_entries
        self.listing.add_results(entries, segment_results)
        if not entries:
            return
        total = run.input.sentence_count
        self.table.columns = rows.build_columns(
            run.config.task, total, run.has_originals, has_confidence=run.orderer.config.method_info.searches
        )
        self.table.empty_message = NO_MATCH_MESSAGE
        self.table.set_row_count(len(self.listing.visible_entries), cursor_row=0 if was_empty else None)
        if was_empty:
            self.refresh_bindings()
        if not self.listing.is_in_input_order:
            self._show_detail()
        log_lines = []
        for entry in entries:
            log_lines.append(progress.format_progress(entry.number, total))
            if diagnostic := entry.result.sentence.diagnostic:
                log_lines.append(f"Sentence {entry.number}: {diagnostic.with_consequence().message}")
        self.progress_log.write_lines(log_lines)
        self.show_totals()

    def _handle_abort(self, error_message: str) -> bool:
        entry_count = len(self.listing.entries)
        self.auxiliary_job.cancel()
        summary = f"{'Stopped' if error_message else 'Cancelled'}: {entry_count:,} of {self._format_total()} done"
        self.progress_log.write_lines([summary])
        if error_message:
            if not entry_count:
                self._show_input_error(error_message)
        elif entry_count:
            self.show_totals()
            self.status.set_message(summary)
        else:
            self.handle_settings_change()
        return self.display and not entry_count

    # Results

    def _format_total(self) -> str:
        """Return the sentence count of the last run's input, followed by `+` if it is a lower bound."""
        if not self._last_run:
            return "0"
        cached_input = self._last_run.input
        return f"{cached_input.sentence_count:,}{'' if cached_input.is_fully_read else '+'}"

    def show_totals(self) -> None:
        assert self._last_run
        entry_count, visible_count = len(self.listing.entries), len(self.listing.visible_entries)
        total = self._last_run.input.sentence_count
        count_text = f"{entry_count:,}" if entry_count == total else f"{entry_count:,}/{self._format_total()}"
        parts = [style_text(f"{count_text} done")]
        parts += rows.format_category_counts(self.listing, self._last_run.config.task)
        if visible_count != entry_count:
            parts.append(style_text(f"{visible_count:,} shown"))
        self.status.set_progress(entry_count, total, Content("  ").join(parts))

    def get_cells(self, row: int) -> list[Cell]:
        if self._preview_sentences:
            return rows.build_preview_cells(row, self._preview_sentences[row], self.table.columns)
        return rows.build_cells(self.listing.visible_entries[row], self.table.columns)

    @on(VirtualTable.CursorMoved)
    def _show_detail(self) -> None:
        entry, run = self.current_entry, self._last_run
        if entry and run:
            self._detail_pane.show_entry(entry, run.orderer, run.config.task)
        else:
            sentences = self._preview_sentences
            self._detail_pane.show_input(sentences[self.table.cursor_row] if sentences else None)

    def _require_results(self) -> BrowseRun | None:
        """Return the run whose results are listed. If there are no results, notify the user and return None."""
        if self.listing.entries:
            return self._last_run
        self.show_info("There are no results yet: ctrl+r runs.")
        return None

    def action_copy(self) -> None:
        if self._require_results() and self.current_entry:
            self.copy_text(self.current_entry.result.text)

    @on(VirtualTable.RowActivated)
    def _activate_row(self) -> None:
        if self._has_repair_results:
            self.action_review()
        else:
            self.action_explain()

    def action_explain(self) -> None:
        run, entry = self._require_results(), self.current_entry
        if not run or not entry or not entry.result.sentence.is_processable:
            return

        def show_trace(job: Job) -> None:
            job.post(self.app.push_screen, TraceDialog([compute_trace(run.orderer, entry.result, job.check_cancelled)]))

        self.auxiliary_job.start(show_trace, self.show_error)

    def action_export(self) -> None:
        if self._require_results():
            self.exports.show_dialog(self.build_export_content)

    def build_export_content(self) -> ExportContent:
        assert self._last_run
        return build_results_export(self.listing, self._last_run)

    # Editing

    def action_select_option(self, index: int) -> None:
        """Select the alternative `index` of a reconstruction, or toggle the move `index` of a correction."""
        run, entry = self._last_run, self.current_entry
        if not run or not entry:
            return
        if run.config.task == "reconstruct" and index < len(entry.result.alternatives):
            self._replace_result(run, entry, replace(entry.result, selected_index=index))
        elif index < len(entry.moves):
            self._apply_moves(entry, editing.toggle_move(entry, index))

    def action_toggle_all_moves(self) -> None:
        entry = self.current_entry
        if entry and entry.moves:
            self._apply_moves(entry, editing.toggle_all_moves(entry))

    def action_undo(self) -> None:
        if restored_entries := self.listing.undo_edit():
            self._show_edits(restored_entries[0].number)
        else:
            self.show_info("There is nothing to undo.")

    def action_review(self) -> None:
        run, entry = self._last_run, self.current_entry
        if not run or not self._has_repair_results:
            self.show_info("A review needs the results of a repair: t runs one.")
            return
        session = ReviewSession(self.listing, run.orderer, entry.number - 1 if entry else 0)
        if not session.addresses:
            self.show_info(f"There is no finding to review{' yet' if self.status.is_busy else ''}.")
            return

        def handle_close(result: None) -> None:
            if not session.is_outdated:
                self._show_edits(session.current_entry.number)

        name = run.config.input_path.name if run.config.file else run.config.get_input_name(run.input)
        self.app.push_screen(
            ReviewScreen(session, name, self.action_export, self._describe_review_status), handle_close
        )

    def _describe_review_status(self) -> str:
        assert self._last_run
        remarks = ["not saved"] if self.listing.unsaved_numbers else []
        if self.status.is_busy or len(self.listing.entries) < self._last_run.input.sentence_count:
            remarks.append(f"{len(self.listing.entries):,} of {self._format_total()} sentences checked")
        return " · ".join(remarks)

    def action_pin_words(self) -> None:
        run, entry = self._require_results(), self.current_entry
        if not run or not entry:
            return
        if not isinstance(entry.result, Reconstruction):
            self.show_info("Only words that have been put in order can be pinned.")
            return

        def handle_result(alternative: Alternative | None) -> None:
            if alternative:
                self._replace_result(run, entry, editing.select_alternative(entry, alternative))

        self.app.push_screen(PinDialog(run.orderer, entry.result, "Use"), handle_result)

    def _replace_result(self, run: BrowseRun, entry: ResultEntry, result: Result) -> None:
        def build_entry(job: Job) -> None:
            new_entry = ResultEntry.from_result(entry.number, result, run.orderer.pack.conventions, entry.method_result)
            job.post(self._replace_entry, new_entry)

        Job(self, build_entry, self.show_error)

    def _apply_moves(self, entry: ResultEntry, accepted_moves: Sequence[Move]) -> None:
        if self._last_run and self._last_run.config.task == "repair":
            self._replace_entry(editing.apply_moves(entry, accepted_moves, self._last_run.orderer))

    def _replace_entry(self, new_entry: ResultEntry) -> None:
        self.listing.edit_entries([new_entry])
        self._show_edits()

    def _show_edits(self, selected_number: int | None = None) -> None:
        """Redraw the results, and move the cursor to the entry `selected_number` if it is visible."""
        for row, entry in enumerate(self.listing.visible_entries if selected_number else ()):
            if entry.number == selected_number:
                self.table.set_cursor_row(row)
        self.table.refresh()
        self._show_detail()
        self.show_totals()
