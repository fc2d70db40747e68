"""The base class of the steps."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message

from ceskevety_tui.exercises.lessons.lesson import Lesson
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.formatting.text import Rows
from ceskevety_tui.tui.teach.exports import show_sheet_export
from ceskevety_tui.tui.teach.session import Session
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows
from ceskevety_tui.tui.widgets.table import Cell, Column, VirtualTable


class Step(Vertical):
    """A table above the details of its cursor row. A subclass keeps its rows, and describes them by index."""

    TITLE: ClassVar[str]
    COLUMNS: ClassVar[Sequence[Column]]
    KEY_HINTS: ClassVar[str] = ""
    """The keys that do not fit in the footer."""

    class Completed(Message):
        """The user asked for the next step."""

    def __init__(self, view: View, session: Session) -> None:
        super().__init__(classes=self.TITLE.lower())
        self.view, self.session = view, session
        self.table = VirtualTable(self.get_cells, id=f"{self.TITLE.lower()}-table")
        self.table.columns = self.COLUMNS
        self.note = ""
        """Appended to the status message."""
        self._details = LabeledRows()

    @property
    def lesson(self) -> Lesson:
        return self.session.lesson

    def compose(self) -> ComposeResult:
        yield self.table
        pane = VerticalScroll(self._details, classes="step-detail")
        pane.border_title = self.KEY_HINTS
        yield pane

    def refresh_rows(self) -> None:
        """Display the session's current state."""
        self.table.set_row_count(self.build_rows())
        unsaved_count = len(self.lesson.unsaved_decisions)
        warning = f"{format_count(unsaved_count, 'decision')} not yet in the key's file" if unsaved_count else ""
        self.view.status.set_message(" · ".join(filter(None, [warning, self.get_status_message(), self.note])))
        self._show_details()

    @on(VirtualTable.CursorMoved)
    def _show_details(self) -> None:
        self._details.set_rows(self.get_details(self.table.cursor_row) if self.table.row_count else [])

    def build_rows(self) -> int:
        """Compute the rows and the table's `empty_message`, and return the row count."""
        raise NotImplementedError

    def get_cells(self, index: int) -> Sequence[Cell]:
        raise NotImplementedError

    def get_details(self, index: int) -> Rows:
        raise NotImplementedError

    def get_status_message(self) -> str:
        raise NotImplementedError

    def action_export(self) -> None:
        show_sheet_export(self.view, self.session)
