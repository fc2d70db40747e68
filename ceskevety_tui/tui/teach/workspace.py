"""The step bar and the steps of an open lesson."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from ceskevety_tui.exercises.lessons.lesson import Lesson
from ceskevety_tui.exercises.lessons.storage import LessonStore
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.formatting.text import MUTED, style_text
from ceskevety_tui.tui.teach.session import Session
from ceskevety_tui.tui.teach.steps.answers import AnswersStep
from ceskevety_tui.tui.teach.steps.base import Step
from ceskevety_tui.tui.teach.steps.key import KeyStep
from ceskevety_tui.tui.teach.steps.sentences import SentencesStep
from ceskevety_tui.tui.teach.steps.totals import ErrorsStep, ItemsStep, PupilsStep
from ceskevety_tui.tui.widgets.chips import Chips

STEP_CLASSES = (SentencesStep, KeyStep, AnswersStep, PupilsStep, ItemsStep, ErrorsStep)


class Workspace(Vertical):
    BINDINGS = [
        *(Binding(str(index + 1), f"show_step({index})", show=False) for index in range(len(STEP_CLASSES))),
        Binding("left", "move_step(-1)", show=False),
        Binding("right", "move_step(1)", show=False),
        Binding("u,ctrl+z", "undo_edit", show=False),
        Binding("escape", "cancel_export", show=False),
    ]

    def __init__(self, view: View, store: LessonStore, lesson: Lesson, reading_note: str) -> None:
        """`reading_note` says what of the text is not listed."""
        super().__init__()
        self._view = view
        self.session = Session(self, store, lesson, self._refresh_step)
        self.steps: list[Step] = [step_class(view, self.session) for step_class in STEP_CLASSES]
        self.steps[0].note = reading_note
        self.step = self.steps[2 if lesson.answers_path else 1 if lesson.is_exported else 0]
        """The displayed step. A saved lesson opens at the furthest one that it has reached."""

    def compose(self) -> ComposeResult:
        yield Chips("steps")
        yield from self.steps

    def on_mount(self) -> None:
        self.action_show_step(self.steps.index(self.step))
        self.session.reload_lesson(self.session.lesson)

    @on(Chips.Clicked)
    def _handle_step_click(self, event: Chips.Clicked) -> None:
        self.action_show_step(event.index)

    @on(Step.Completed)
    def _show_next_step(self) -> None:
        self.action_move_step(1)

    def action_move_step(self, offset: int) -> None:
        self.action_show_step(max(0, min(self.steps.index(self.step) + offset, len(self.steps) - 1)))

    def action_show_step(self, index: int) -> None:
        self.step, chips = self.steps[index], []
        for number, step in enumerate(self.steps, 1):
            step.display = step is self.step
            chips.append(style_text(f" {number} {step.TITLE} ", "bold reverse" if step.display else MUTED))
        self.query_one(Chips).set_chips(chips)
        self._refresh_step()
        if self._view.display:
            self.step.table.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "cancel_export" or self._view.exports.is_busy

    def action_cancel_export(self) -> None:
        self.session.export_stop_event.set()

    def action_undo_edit(self) -> None:
        if not self.session.undo_edit():
            self._view.show_info("There is nothing to undo.")

    def _refresh_step(self) -> None:
        if self.is_attached:
            self.step.refresh_rows()
