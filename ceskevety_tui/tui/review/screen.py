"""The review screen's layout and key bindings."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Footer, Static

from ceskevety_tui.tui.dialogs.base import Dialog, PageDialog
from ceskevety_tui.tui.formatting.text import MUTED, style_text
from ceskevety_tui.tui.help import build_review_help
from ceskevety_tui.tui.notifications import notify_info
from ceskevety_tui.tui.review import content
from ceskevety_tui.tui.review.session import ReviewSession
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows

POLL_INTERVAL_SECONDS = 0.5


class ReviewScreen(Dialog[None]):
    """Closing it loses nothing, since its decisions are stored in Browse's listing."""

    BINDINGS = [
        Binding("a", "decide_current(True)", "Accept"),
        Binding("r", "decide_current(False)", "Reject"),
        Binding("left,p", "move_position(-1)", "Previous"),
        Binding("right,n", "move_position(1)", "Next"),
        Binding("u,ctrl+z", "undo", "Undo"),
        Binding("e,ctrl+s", "save", "Save"),
        Binding("escape", "dismiss(None)", "Close"),
        Binding("f1,question_mark", "show_help", "Help", key_display="?"),
        Binding("up,k", "scroll_text(-1)", show=False),
        Binding("down,j", "scroll_text(1)", show=False),
        Binding("A", "decide_remaining(True)", show=False),
        Binding("R", "decide_remaining(False)", show=False),
    ]

    def __init__(
        self, session: ReviewSession, document_name: str, on_save: Callable[[], None], get_status: Callable[[], str]
    ) -> None:
        """`get_status` returns a remark on the state of the run or of the saving, or an empty string."""
        super().__init__()
        self.session, self._on_save, self._get_status = session, on_save, get_status
        self._frame = Vertical(id="review")
        self._frame.border_title = style_text(f"Review of {document_name}")
        self._progress, self._context_text = Static(id="review-progress"), Static(markup=False)
        self._context_pane = VerticalScroll(self._context_text, id="review-context", can_focus=False)
        self._finding_rows = LabeledRows(11)
        self._finding_pane = VerticalScroll(self._finding_rows, id="review-finding", can_focus=False)

    def compose(self) -> ComposeResult:
        with self._frame:
            yield self._progress
            yield self._context_pane
            yield self._finding_pane
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_interval(POLL_INTERVAL_SECONDS, self._poll_listing)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_finding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "dismiss" or not self.session.is_outdated

    def _poll_listing(self) -> None:
        if self.session.is_outdated:
            self.dismiss()
        elif self.session.scan_new_entries():
            self._show_finding()
        else:
            self._show_status()

    def _show_status(self) -> None:
        self._frame.border_subtitle = style_text(self._get_status(), MUTED)

    def _show_finding(self) -> None:
        session = self.session
        if session.is_outdated:
            return
        self._show_status()
        self._progress.update(content.format_progress(session, self._progress.content_size.width))
        self._finding_pane.border_title = f"Finding {session.position + 1:,} of {len(session.addresses):,}"
        self._finding_rows.set_rows(content.build_finding_rows(session))
        self._finding_pane.scroll_home(animate=False)
        before, after = content.format_context(session)
        self._context_text.update(before + after)

        def center_finding() -> None:
            width, height = self._context_pane.scrollable_content_region.size
            self._context_pane.scroll_to(y=len(before.wrap(max(1, width))) - 1 - height // 2, animate=False)

        self.call_after_refresh(center_finding)

    def action_scroll_text(self, line_offset: int) -> None:
        """Scroll the context, and the description if a long sentence makes it overflow."""
        for pane in (self._context_pane, self._finding_pane):
            pane.scroll_relative(y=line_offset, animate=False)

    def action_move_position(self, offset: int) -> None:
        self.session.move_position(offset)
        self._show_finding()

    def action_decide_current(self, is_accepted: bool) -> None:
        self._apply_decision(self.session.decide_current, is_accepted)

    def action_decide_remaining(self, is_accepted: bool) -> None:
        self._apply_decision(self.session.decide_remaining, is_accepted)

    def _apply_decision(self, decide: Callable[[bool], None], is_accepted: bool) -> None:
        undecided_count = self.session.count_decisions()["undecided"]
        decide(is_accepted)
        self._show_finding()
        if undecided_count and not self.session.count_decisions()["undecided"]:
            notify_info(self.app, "No finding is left to decide: e saves the document.")

    def action_undo(self) -> None:
        if not self.session.undo_decision():
            notify_info(self.app, "There is nothing to undo.")
        self._show_finding()

    def action_save(self) -> None:
        self._on_save()

    def action_show_help(self) -> None:
        self.app.push_screen(PageDialog("Help: Review", Static(build_review_help())))
