"""The pane that replaces Compare's table with the panel of another mode."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.tui.compare.listing import RelationCursor
from ceskevety_tui.tui.compare.request import NO_ORIGINALS_MESSAGE
from ceskevety_tui.tui.formatting.text import MUTED, format_error, style_text
from ceskevety_tui.tui.jobs import Job, JobSlot

if TYPE_CHECKING:
    from ceskevety_tui.tui.compare.comparison import Comparison


class ChartPane(VerticalScroll):
    def __init__(self, on_relations_scored: Callable[[Comparison], None]) -> None:
        """`on_relations_scored` receives a comparison with its trees, so that they are computed only once."""
        super().__init__(id="charts")
        self._on_relations_scored = on_relations_scored
        self._job = JobSlot(self)
        self._relation_cursor = RelationCursor()

    def show_panel(self, mode: str, comparison: Comparison) -> None:
        self.show_message(style_text("Computing…", MUTED))
        self._job.start(
            partial(self._prepare_panel, mode, comparison), lambda message: self.show_message(format_error(message))
        )

    def show_message(self, message: Content) -> None:
        self._job.cancel()
        self._replace_content(Static(message))

    def clear_content(self) -> None:
        self.show_message(Content())

    def focus_content(self) -> None:
        next(iter(self.query("DataTable, PlotPanel")), self).focus()

    def _prepare_panel(self, mode: str, comparison: Comparison, job: Job) -> None:
        from ceskevety_tui.tui.compare.panels import prepare_panel

        if not comparison.test_set.has_originals:
            raise SettingError(NO_ORIGINALS_MESSAGE)
        if mode == "relations" and not comparison.trees:
            comparison = comparison.score_relations(job)
            job.post(self._on_relations_scored, comparison)
        create_panel = prepare_panel(mode, comparison, self._relation_cursor)
        job.post(lambda: self._replace_content(create_panel()))

    def _replace_content(self, widget: Widget) -> None:
        had_focus = self.has_focus or self.has_focus_within
        if had_focus:
            self.screen.set_focus(self)  # Removing the focused child would move the focus to a setting.
        self.remove_children()
        self.mount(widget)
        if had_focus:
            self.call_after_refresh(lambda: self.focus_content() if self.has_focus and self.display else None)
