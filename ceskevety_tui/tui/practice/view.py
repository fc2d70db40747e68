"""Practice's layout, key bindings and event handling."""

import os
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Input

from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.practice.feedback import INSTRUCTION_ROWS, build_summary_rows, build_verdict_rows
from ceskevety_tui.tui.run_config import RunConfig
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows
from ceskevety_tui.tui.widgets.sentence_builder import SentenceBuilder

if TYPE_CHECKING:
    from ceskevety_tui.exercises.grading.marking import Mark
    from ceskevety_tui.exercises.items import Item
    from ceskevety_tui.exercises.practice import PracticeRound

ITEMS_PER_ROUND = 10
MAX_TILES = 9
MAX_INPUT_SEGMENTS = 20_000


class State(Enum):
    NO_ITEM = auto()
    ANSWERING = auto()
    GRADING = auto()
    GRADED = auto()


class PracticeView(View):
    BINDINGS = [Binding("down", "give_hint", "Hint", priority=True)]
    pane_ids = frozenset(["file", "language"])

    def __init__(self, get_run_config: Callable[[], RunConfig]) -> None:
        super().__init__(get_run_config, id="practice")
        self.round: PracticeRound | None = None
        self.item: Item | None = None
        self._builder = SentenceBuilder()
        self.answer_field = self._builder.answer_field
        self._state = State.NO_ITEM
        self._round_config: RunConfig | None = None
        self._round_count = 0
        self._has_used_hint = False

    def compose(self) -> ComposeResult:
        yield self._builder
        with Horizontal(id="practice-buttons"):
            yield Button("Check", id="check", compact=True)
            yield Button("Hint", id="hint", compact=True)
            yield Button("Clear", id="clear", compact=True)
        yield VerticalScroll(LabeledRows(10), id="feedback")

    def on_mount(self) -> None:
        self.answer_field.border_title = "Your sentence"
        self._show_feedback([])

    def focus_content(self) -> None:
        (self.answer_field if self.item else self.query_one("#check")).focus()

    def handle_activation(self) -> None:
        self.focus_content()
        if self._round_config == self.get_run_config():
            if not self.status.is_busy:
                self._show_progress()
        elif self.status.is_any_busy:
            self._discard_round("Other work is still running. Ctrl+r stops it, and starts a round.", MUTED)
        else:
            self.start_run()

    def handle_settings_change(self) -> None:
        if self.display and self._round_config != self.get_run_config():
            self.start_run()

    # Rounds

    def start_run(self) -> None:
        self._round_config = config = self.get_run_config()
        self._round_count += 1
        seed = config.seed + self._round_count
        self.status.start_job(partial(self._generate_round, config, seed), self._handle_abort)
        self._discard_round("Making a round…", MUTED)

    def _generate_round(self, config: RunConfig, seed: int, job: Job) -> None:
        from ceskevety_tui.exercises.generation.sources import read_edited_key
        from ceskevety_tui.exercises.generation.worksheet import generate_worksheet
        from ceskevety_tui.exercises.items import WorksheetConfig
        from ceskevety_tui.exercises.practice import PracticeRound

        path, worksheet_config = config.input_path, WorksheetConfig(ITEMS_PER_ROUND, seed=seed)
        is_file = os.path.isfile(path)  # A pipe cannot be read twice.
        if is_file and (key := read_edited_key(path, config.settings.language or None, config.reader_options.encoding)):
            worksheet = generate_worksheet(key, worksheet_config, job.check_cancelled)
        else:
            cached_input = config.load_input()
            segments = islice(cached_input.iter_segments(job.check_cancelled), MAX_INPUT_SEGMENTS)
            source = replace(cached_input.source, sentences=segments)
            worksheet = generate_worksheet(source, replace(worksheet_config, tiles=MAX_TILES), job.check_cancelled)
        job.post(self._start_round, PracticeRound(worksheet.items))

    def _start_round(self, practice_round: PracticeRound) -> None:
        self.round = practice_round
        self._show_next_item()
        if self.display:
            self.answer_field.focus()

    def _handle_abort(self, error_message: str) -> bool:
        message = f"{error_message or 'Cancelled'}. Ctrl+o opens a file, ctrl+r tries again."
        self._discard_round(message, "$text-warning")
        return self.display

    def _discard_round(self, message: str, style: str) -> None:
        self.round = self.item = None
        self._state = State.NO_ITEM
        self._show_feedback([("", style_text(message, style))])

    def _show_feedback(self, rows: Rows) -> None:
        """Display `rows`, and update the buttons to the current state."""
        self.set_class(not self.item, "between-rounds")
        self._builder.is_read_only = self._state is not State.ANSWERING
        check_button = self.query_one("#check", Button)
        check_button.label = {State.NO_ITEM: "New round", State.ANSWERING: "Check"}.get(self._state, "Next")
        for selector in ("#hint", "#clear"):
            self.query_one(selector).display = self._state is State.ANSWERING
        self.query_one(LabeledRows).set_rows(rows)
        if not self.item and self.display:
            check_button.focus()

    def _show_next_item(self) -> None:
        """Display the round's current item, or its summary if no item remains."""
        assert self.round
        record = self.round.current
        self.item = record.item if record else None
        self._state = State.ANSWERING if record else State.NO_ITEM
        self._has_used_hint = False
        self._builder.set_item(self.item)
        self._show_feedback(INSTRUCTION_ROWS if record else build_summary_rows(self.round))
        self._show_progress()

    def _show_progress(self) -> None:
        if self.round and self.display:
            total, remaining_count = len(self.round.records), self.round.remaining_count
            if remaining_count:
                pass_count = self.round.first_attempt_pass_count
                message = f"{format_count(remaining_count, 'item')} to go · ✓ {pass_count} right at once"
            else:
                message = "The round is over. Enter starts another."
            self.status.set_progress(total - remaining_count, total, message)

    def action_give_hint(self) -> None:
        from ceskevety_tui.exercises.practice import compute_hint_tiles

        if self.item and self._state is State.ANSWERING:
            tile_indices = compute_hint_tiles(self.item, self.answer_field.value)
            # A hint for the last tile gives no information, so it is not counted.
            if len(tile_indices) < len(self.item.tiles):
                self._has_used_hint = True
            self._builder.set_answer_tiles(tile_indices)

    # Grading

    @on(Button.Pressed)
    def _handle_button(self, event: Button.Pressed) -> None:
        match event.button.id:
            case "check":
                self._advance_state()
            case "hint":
                self.action_give_hint()
            case "clear":
                self._builder.set_answer_tiles([])
        if self.item:
            self.answer_field.focus()

    @on(Input.Submitted)
    def _advance_state(self) -> None:
        if self._state is State.ANSWERING:
            self._submit_answer()
        elif self._state is State.GRADED:
            self._show_next_item()
        elif self._state is State.NO_ITEM and not self.status.is_busy:
            self.start_run()

    @on(SentenceBuilder.Completed)
    def _submit_answer(self) -> None:
        item, answer = self.item, self.answer_field.value
        assert item

        def grade_answer(job: Job) -> None:
            from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
            from ceskevety_tui.packs.pack import open_pack

            attempt = Attempt.from_item(answer, item, open_pack(item.language)).validate()
            job.post(self._show_mark, item, answer, *mark_attempts([attempt], wording_code="en"))

        self._state, self._builder.is_read_only = State.GRADING, True
        self.auxiliary_job.start(grade_answer, self.show_error)

    def _show_mark(self, item: Item, answer: str, mark: Mark) -> None:
        if not self.round or item is not self.item:
            return
        if mark.verdict == "other-words" and not mark.is_blank:
            # An answer with other words does not count as an attempt, so it can be edited and submitted again.
            self._state = State.ANSWERING
            self._show_feedback([("", style_text(f"Check your words: {mark.note}", "$text-warning"))])
        else:
            self._state = State.GRADED
            will_repeat = self.round.record_answer(answer, mark, self._has_used_hint)
            self._show_feedback(build_verdict_rows(item, mark, will_repeat))
            self._show_progress()
