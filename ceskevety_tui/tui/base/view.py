"""The base class of all views."""

from collections.abc import Callable

from textual.containers import Vertical

from ceskevety_tui.tui.base.exports import ExportManager
from ceskevety_tui.tui.base.status_bar import StatusBar
from ceskevety_tui.tui.jobs import JobSlot
from ceskevety_tui.tui.notifications import notify_error, notify_info
from ceskevety_tui.tui.run_config import RunConfig


class View(Vertical):
    pane_ids: frozenset[str] = frozenset()
    """The IDs of the settings panes that the view uses. `effort` is added for a method with an external model."""

    def __init__(self, get_run_config: Callable[[], RunConfig], id: str) -> None:
        self.status = StatusBar()
        super().__init__(self.status, id=id)
        self.get_run_config = get_run_config
        self.exports = ExportManager(self)
        self.auxiliary_job = JobSlot(self)
        """Runs short work, such as a preview. The view's main job belongs to `status`."""

    def handle_activation(self) -> None:
        """Called when the view becomes the active one."""

    def handle_settings_change(self) -> None:
        """Called on every view when the input file or a setting changes."""

    def focus_content(self) -> None:
        """Focus the widget that receives the view's keys."""

    def start_run(self) -> None:
        """Called when the user presses ctrl+r."""

    def show_info(self, message: str) -> None:
        notify_info(self.app, message)

    def show_error(self, message: str) -> None:
        notify_error(self.app, message)

    def copy_text(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.show_info(f"Copied: {text[:200]}")
