"""The third step: loads a class's answers, and takes the teacher's decisions on them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from textual import on
from textual.binding import Binding

from ceskevety_tui.exercises.classes.answer_groups import AnswerGroup, group_answers
from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.decisions import Status, format_answer, get_status
from ceskevety_tui.exercises.grading.marking import Mark
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.dialogs.base import PromptDialog
from ceskevety_tui.tui.dialogs.file_picker import FilePicker
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.teach.exports import show_marks_export
from ceskevety_tui.tui.teach.steps.base import Step
from ceskevety_tui.tui.widgets.table import Cell, Column, VirtualTable

VERDICT_CELLS = {
    "unsure": ("? unsure", "suggested"),
    "wrong": ("✗ wrong", "wrong"),
    "other-words": ("✗ words", "wrong"),
    "valid": ("✓ valid", "exact"),
    "exact": ("✓ exact", "exact"),
}
"""In the order in which the answers are listed."""
STATUS_CELLS = {"accepted": ("✓ by key", "exact"), "wrong": ("✗ by key", "wrong")}
_LOADING_HINT = (
    "Press o to open the class's answers: a table from an online form, or a directory with a file for each pupil, "
    "such as the practice page saves."
)


def format_reasons(mark: Mark) -> str:
    """Return the mark's note without the quotation of each move."""
    return "; ".join(filter(None, [mark.violation_note, *(move.reason for move in mark.moves), mark.word_note]))


class ClassStep(Step):
    """A step that shows the marked answers."""

    BINDINGS = [
        Binding("o", "open_answers", "Open"),
        Binding("e", "export", "Export"),
        Binding("c", "select_columns", show=False),
        Binding("s", "toggle_strict_spelling", show=False),
    ]

    def refresh_rows(self) -> None:
        session, path = self.session, self.lesson.answers_path
        error = session.marking_error.replace(path, Path(path).name) if path else ""
        if session.is_marking and not session.marked:
            self.table.empty_message = "Marking…"
        elif session.marked:
            self.table.empty_message = "There is nothing to list."
        else:
            self.table.empty_message = (
                _LOADING_HINT if not error else f"{error}. Press o to open another file, or c to give the columns."
            )
        super().refresh_rows()

    def get_status_message(self) -> str:
        marked = [(response, mark) for response, mark in self.session.marked if mark]
        if not marked:
            return "Marking…" if self.session.is_marking else "No answers yet"
        unsure_count = sum(mark.verdict == "unsure" for _, mark in marked)
        parts = [
            format_count(len({response.name for response, _ in marked}), "pupil"),
            f"{sum(mark.accepted for _, mark in marked) / len(marked):.0%} right",
            "marking…" if self.session.is_marking else f"{unsure_count} unsure" if unsure_count else "none unsure",
        ]
        if self.lesson.strict_spelling:
            parts.append("strict spelling")
        if unmarked_count := len(self.session.marked) - len(marked):
            parts.append(f"{unmarked_count} not marked")
        return " · ".join([*parts, Path(self.lesson.answers_path).name])

    def action_open_answers(self) -> None:
        if not self.lesson.questions:
            self.view.show_info("Tick some sentences in step 1 first.")
            return
        directory = Path(self.lesson.answers_path).parent if self.lesson.answers_path else Path()
        picker = FilePicker("Open a file of answers, or a directory of pupils' files", directory, allows_directory=True)
        picker.show(self.app, self.session.load_answers)

    def action_select_columns(self) -> None:
        def set_columns(columns: str | None) -> None:
            if columns is not None:
                self.session.save_lesson(replace(self.lesson, answer_columns=columns))

        message = "The column of names, then those of answers, such as B,D-W. Leave it empty to infer them."
        self.app.push_screen(PromptDialog("Columns", message, self.lesson.answer_columns), set_columns)

    def action_toggle_strict_spelling(self) -> None:
        self.session.save_lesson(replace(self.lesson, strict_spelling=not self.lesson.strict_spelling))

    def action_export(self) -> None:
        show_marks_export(self.view, self.session)


class AnswersStep(ClassStep):
    TITLE = "Answers"
    COLUMNS = (Column("Verdict", 8), Column("No.", 3, True), Column("Answer"), Column("Pupils", 6, True))
    KEY_HINTS = "y and n go into the key · u undo · s strict spelling · c columns"
    BINDINGS = [
        Binding("y", "decide_answer('accepted')", "Right"),
        Binding("n", "decide_answer('wrong')", "Wrong"),
    ]
    _groups: Sequence[AnswerGroup] = ()
    _questions: dict[int | None, Question]
    _answers_path = ""

    def build_rows(self) -> int:
        """List the unsure answers first. An answer keeps its row when it is decided."""
        self._questions = {question.number: question for question in self.lesson.questions}
        if self._answers_path != self.lesson.answers_path:
            self._answers_path, self._groups = self.lesson.answers_path, ()
            self.table.cursor_row = 0
        indices, verdicts = {group.identity: index for index, group in enumerate(self._groups)}, list(VERDICT_CELLS)
        self._groups = sorted(
            (group for group in group_answers(self.session.marked) if group.number in self._questions),
            key=lambda group: (indices.get(group.identity, len(indices)), verdicts.index(group.mark.verdict)),
        )
        return len(self._groups)

    def _get_status(self, group: AnswerGroup) -> Status:
        """Return the answer's status in the key, which is current while its mark is being computed again."""
        return get_status(self._questions[group.number], group.text)

    def get_cells(self, index: int) -> Sequence[Cell]:
        group = self._groups[index]
        verdict = STATUS_CELLS.get(self._get_status(group), VERDICT_CELLS[group.mark.verdict])
        return verdict, (str(group.number), "muted"), (group.text, ""), (str(len(group.names)), "")

    def get_details(self, index: int) -> Rows:
        group = self._groups[index]
        rows: Rows = [
            ("Answer", style_text(group.text, "bold")),
            ("Key", style_text(self._questions[group.number].keys[0])),
        ]
        if group.mark.better not in ("", self._questions[group.number].keys[0]):
            rows.append(("Nearest", style_text(group.mark.better)))
        if reasons := format_reasons(group.mark):
            rows.append(("Note", style_text(reasons)))
        return [*rows, ("Pupils", style_text(", ".join(name or "no name" for name in group.names), MUTED))]

    @on(VirtualTable.RowActivated)
    def _complete_step(self) -> None:
        self.post_message(self.Completed())

    def action_decide_answer(self, status: Status) -> None:
        """Decide the cursor's answer. After an unsure one, go to the next that is unsure."""
        if not self._groups:
            return
        row = self.table.cursor_row
        group, was_unsure = self._groups[row], self._is_unsure(self._groups[row])
        entry = self.lesson.find_entry(self._questions[group.number].keys[0])
        assert entry
        key = Key.from_text(entry.text, self.lesson.get_pack(entry.sentence.language))
        self.session.set_order_status(entry.text, format_answer(group.text, key), status)
        following = [*range(row + 1, len(self._groups)), *range(row)] if was_unsure else []
        self.table.set_cursor_row(next((index for index in following if self._is_unsure(self._groups[index])), row))

    def _is_unsure(self, group: AnswerGroup) -> bool:
        return group.mark.verdict == "unsure" and self._get_status(group) == "unlisted"
