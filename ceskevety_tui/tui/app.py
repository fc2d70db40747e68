"""The application class: screen layout, global key bindings, the command palette and settings persistence."""

import gc
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual import on
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer, Label, Select, Static, Tab, Tabs

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.text.display import escape_control_characters
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.browse.view import BrowseView
from ceskevety_tui.tui.cached_input import ReaderOptions
from ceskevety_tui.tui.compare.method_picker import MethodPicker, SystemSelection
from ceskevety_tui.tui.compare.view import CompareView
from ceskevety_tui.tui.controls import Controls
from ceskevety_tui.tui.dialogs.base import PageDialog, PromptDialog, request_confirmation
from ceskevety_tui.tui.help import build_help
from ceskevety_tui.tui.jobs import JobCrashed
from ceskevety_tui.tui.notifications import notify_error, notify_info
from ceskevety_tui.tui.options import AppOptions
from ceskevety_tui.tui.playground.view import TryView
from ceskevety_tui.tui.practice.view import PracticeView
from ceskevety_tui.tui.run_config import RunConfig
from ceskevety_tui.tui.settings import TASK_LABELS, Settings, SettingsFile
from ceskevety_tui.tui.teach.view import TeachView
from ceskevety_tui.tui.widgets.line_filters import DefaultStyleFilter

VIEW_TITLES = {
    "browse": "F2 Browse",
    "try": "F3 Try",
    "compare": "F4 Compare",
    "practice": "F5 Practice",
    "teach": "F6 Teach",
}
IS_VS_CODE = os.environ.get("TERM_PROGRAM") == "vscode"
"""VS Code's terminal intercepts ctrl+q, ctrl+p, F1, F3 and F5, so the footer shows the alternative keys."""
DEFAULT_STYLE_FILTER = DefaultStyleFilter()
VIEW_COMMANDS = {
    "export": ("Export", "Save what this view shows (e)"),
    "review": ("Review", "Step through a repair's findings in context (v)"),
    "undo": ("Undo", "Take back the last choice or decision (u)"),
    "copy": ("Copy", "Copy the current result (c)"),
    "explain": ("Why", "Step through what the method did (w)"),
    "pin_words": ("Pin words", "Hold words in place, and order the rest again (p)"),
    "find": ("Find", "Show only the rows with these words (/)"),
    "toggle_log": ("Log", "Show the whole log, or the results again (l)"),
    "select_next_miss": ("Next miss", "Go to the next result that is not exact (n)"),
    "give_hint": ("Hint", "Place the next tile (↓)"),
}
"""The palette title and description of each action. A command is listed if the active view defines its action."""
ACTIONS_DISABLED_IN_DIALOGS = ("run", "open_file", "show_view", "show_next_view", "show_help", "focus_content")


class CeskeVetyApp(App[None]):
    TITLE = "ceskevety"
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_DISPLAY = "^y" if IS_VS_CODE else None
    AUTO_FOCUS = "#results, Input, OptionList, VerticalScroll"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]
    BINDINGS = [
        Binding("ctrl+r", "run", "Run", priority=True),
        Binding("escape", "cancel", "Cancel", priority=True),
        Binding("escape", "focus_content", show=False),
        Binding("ctrl+o", "open_file", "Open", show=False),
        Binding("f1,question_mark", "show_help", "Help", key_display="?" if IS_VS_CODE else "f1"),
        Binding("ctrl+n", "show_next_view", "Next view", show=IS_VS_CODE),
        # Textual adds ctrl+p only if no other key is bound to this action.
        Binding(
            "ctrl+p,ctrl+y",
            "command_palette",
            "Commands",
            show=False,
            priority=True,
            key_display=COMMAND_PALETTE_DISPLAY,
        ),
        Binding("colon", "command_palette", "Commands", show=False),
        *(
            Binding(f"f{key_number}", f"show_view('{view_id}')", title, show=False)
            for key_number, (view_id, title) in enumerate(VIEW_TITLES.items(), 2)
        ),
        Binding("ctrl+t", "toggle_dark", "Light or dark", show=False),
        Binding("ctrl+q", "quit", "Quit", priority=True, show=not IS_VS_CODE),
        Binding("ctrl+c", "quit", "Quit", show=IS_VS_CODE),
    ]

    def __init__(
        self, file: Path | None = None, options: AppOptions | None = None, settings_path: Path | None = None
    ) -> None:
        super().__init__()
        options = options or AppOptions()
        self._reader_options = options.reader_options
        self._settings_file = SettingsFile(settings_path)
        self._seed = 0
        """The seed of the shuffle, which `action_shuffle` increments."""
        self.tracebacks: list[str] = []
        """The tracebacks of crashed jobs, which `run_app` prints at exit."""
        self.controls = Controls(options.override_settings(self._settings_file.settings), str(file or ""))
        self.browse = BrowseView(self.get_run_config)
        self.compare = CompareView(lambda: self.get_run_config().to_comparison_config())
        self.practice = PracticeView(lambda: self.get_run_config().to_practice_config())
        lesson_directory = self._settings_file.path.with_name("lessons")
        self.teach = TeachView(lambda: self.get_run_config().to_practice_config(), lesson_directory)
        self.views: list[View] = [self.browse, TryView(self.get_run_config), self.compare, self.practice, self.teach]
        self.view: View = self.browse
        """The active view."""
        self.controls.pane_ids = self.view.pane_ids

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Label("ceskevety", id="name")
            yield Tabs(*(Tab(title, id=f"{view_id}-tab") for view_id, title in VIEW_TITLES.items()))
        yield self.controls
        yield ContentSwitcher(*self.views, initial="browse")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        if self.controls.settings.theme in self.available_themes:
            self.theme = self.controls.settings.theme
        self.watch(self, "theme", lambda theme: self._save_settings({"theme": theme}), init=False)
        if self._settings_file.diagnostic:
            notify_error(self, self._settings_file.diagnostic)
        self.call_after_refresh(self.browse.handle_settings_change)

    def get_line_filters(self) -> Sequence[LineFilter]:
        line_filters = super().get_line_filters()
        return [DEFAULT_STYLE_FILTER, *line_filters] if self.no_color else line_filters

    def get_run_config(self) -> RunConfig:
        # The theme is reset so that it does not take part in comparisons of two configurations.
        settings = replace(self.controls.settings, theme=Settings.theme)
        return RunConfig(settings, self.controls.file, self._reader_options, self._seed)

    def _save_settings(self, changes: dict[str, Any]) -> None:
        try:
            self._settings_file.save(changes)
        except OutputError as error:
            notify_error(self, f"the settings were not saved: {error}")

    @on(Controls.Changed)
    def _handle_settings_change(self, event: Controls.Changed) -> None:
        if event.persist:
            self._save_settings(event.changes)
        if not self.is_running:  # Queued messages are still delivered while the widgets are being removed.
            return
        self._propagate_settings()
        if "method" in event.changes and self.get_run_config().has_external_model and self.view.id == "try":
            self.view.start_run()

    @on(JobCrashed)
    def _record_traceback(self, event: JobCrashed) -> None:
        self.tracebacks.append(event.traceback)

    @on(Controls.FileSelected)
    def _handle_file_selection(self) -> None:
        """Reset the reader options and any temporary shuffle or task, which applied only to the previous file."""
        self._reader_options = ReaderOptions()
        preferred = self.controls.preferred_settings
        self.controls.update_settings(persist=False, shuffle=preferred.shuffle, task=preferred.task)
        self._propagate_settings()
        self.view.focus_content()

    @on(TeachView.SourceRestored)
    def _open_restored_source(self, event: TeachView.SourceRestored) -> None:
        self.controls.set_file(event.path)

    def _propagate_settings(self) -> None:
        for view in self.views:
            view.handle_settings_change()

    @on(BrowseView.PackLoaded)
    def _select_supported_method(self, event: BrowseView.PackLoaded) -> None:
        """Select the preferred method, or a temporary fallback if the pack or the task does not support it."""
        if not self.is_running:
            return
        preferred = self.controls.preferred_settings.method
        supported = event.methods
        if self.get_run_config().is_correction_task:
            supported = [name for name in event.methods if METHODS[name].searches] or event.methods
        method = preferred if preferred in supported or METHODS[preferred].external_model else supported[-1]
        if method not in (preferred, self.controls.settings.method):
            if preferred in event.methods:
                notify_info(self, f"The {preferred} method only reconstructs, so {method} is used.")
            else:
                notify_info(self, f"This pack has no {preferred} method, so {method} is used.")
        self.controls.update_settings(persist=False, method=method)

    @on(Tabs.TabActivated)
    def _activate_view(self, event: Tabs.TabActivated) -> None:
        view_id = str(event.tab.id).removesuffix("-tab")
        self.view = next(view for view in self.views if view.id == view_id)
        self.screen_stack[0].query_one(ContentSwitcher).current = view_id
        self.controls.pane_ids = self.view.pane_ids
        self.controls.update_panes()
        self.view.handle_activation()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_dialog_open = len(self.screen_stack) > 1
        if action == "cancel":
            return not is_dialog_open and any(view.status.is_busy for view in self.views)
        return not (is_dialog_open and action in ACTIONS_DISABLED_IN_DIALOGS)

    def action_show_view(self, view_id: str) -> None:
        self.screen_stack[0].query_one(Tabs).active = f"{view_id}-tab"

    def action_show_next_view(self) -> None:
        self.screen_stack[0].query_one(Tabs).action_next_tab()

    @on(Controls.Submitted)
    def action_run(self) -> None:
        self.view.remove_class("log-open")
        self.view.focus_content()
        self.view.start_run()

    def action_cancel(self) -> None:
        self.view.status.cancel_all_jobs()

    def action_focus_content(self) -> None:
        self.view.focus_content()

    def action_select_method(self) -> None:
        if self.view is self.compare:
            self.push_screen(
                MethodPicker(self.controls.settings.compared, self.compare.system_files.current), self._compare_methods
            )
        else:
            self.controls.query_one("#method", Select).focus().action_show_overlay()

    def _compare_methods(self, selection: SystemSelection | None) -> None:
        if selection:
            self.controls.update_settings(compared=tuple(selection.methods))
            self.compare.select_systems(selection)

    def action_open_file(self) -> None:
        self.controls.show_file_picker()

    def action_select_option(self, index: int) -> None:
        """Forward a click in Browse's detail pane. An `@click` action can only target the widget, screen or app."""
        self.browse.action_select_option(index)

    def action_show_help(self) -> None:
        view_id = str(self.view.id)
        topic = "correction" if self.view is self.browse and self.get_run_config().is_correction_task else view_id
        self.push_screen(PageDialog(f"Help: {view_id.title()}", Static(build_help(topic))))

    async def action_quit(self) -> None:
        if exporting_view := next((view for view in self.views if view.exports.is_busy), None):
            notify_info(self, "Finishing the export, then quitting…")
            exporting_view.exports.on_idle = partial(self.call_later, self.action_quit)
        elif self.browse.listing.unsaved_numbers:
            request_confirmation(self, f"Quitting drops {self.browse.describe_unsaved_edits()}.", "Quit", self.exit)
        else:
            self.exit()

    def action_shuffle(self) -> None:
        self._seed += 1
        self.controls.update_settings(persist=False, shuffle=True, task="reconstruct")
        self.action_run()

    def action_repair(self) -> None:
        method = self.controls.settings.method
        if not METHODS[method].searches:
            method = Settings.method
        self.controls.update_settings(persist=False, task="repair", method=method)
        self.action_run()

    def _prompt_for_model(self) -> None:
        def set_model(model: str | None) -> None:
            if model is not None:
                self.controls.update_settings(model=model)

        message = "A Hugging Face name or a directory. Leave it empty for the language's default."
        dialog = PromptDialog("The pretrained method's model", message, self.controls.settings.model)
        self.push_screen(dialog, set_model)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        update_settings, toggle_mode = self.controls.update_settings, self.compare.action_toggle_mode
        yield SystemCommand("Run", "Run the active view (ctrl+r)", self.action_run)
        yield SystemCommand("Open a file", "Choose a file of sentences (ctrl+o)", self.action_open_file)
        yield SystemCommand("Use the sample", "Go back to the bundled sentences", partial(self.controls.set_file, ""))
        yield SystemCommand("Shuffle again", "Run on a new shuffle of the sentences (x)", self.action_shuffle)
        if self.view is self.compare:
            yield SystemCommand("Methods to compare", "Choose the methods, and run (m)", self.action_select_method)
            yield SystemCommand("Add your system", "Compare a file of its output (a)", self.compare.action_add_system)
            yield SystemCommand("Tables", "Intervals, lengths and paired tests (t)", partial(toggle_mode, "report"))
            yield SystemCommand("By relation", "What each system gets wrong (b)", partial(toggle_mode, "relations"))
            yield SystemCommand("Heat map", "The thesis's tables (h)", partial(toggle_mode, "heat"))
            yield SystemCommand("Plots", "Exact matches (p)", partial(toggle_mode, "plots"))
        for action, (title, description) in VIEW_COMMANDS.items():
            if callback := getattr(self.view, f"action_{action}", None):
                yield SystemCommand(title, description, callback)
        for view_id, title in VIEW_TITLES.items():
            yield SystemCommand(f"Go to {view_id.title()}", title, partial(self.action_show_view, view_id))
        for task, label in TASK_LABELS.items():
            yield SystemCommand(f"Task: {label}", f"Have Browse {label} the file", partial(update_settings, task=task))
        for name, info in METHODS.items():
            yield SystemCommand(f"Method: {name}", info.summary, partial(update_settings, method=name))
        yield SystemCommand("Pretrained model", "Name the pretrained method's model", self._prompt_for_model)
        yield SystemCommand("Help", "The index, the keys and the methods (F1)", self.action_show_help)
        yield from super().get_system_commands(screen)


def configure_interpreter() -> None:
    """Reduce UI latency: shorten the GIL switch interval, and disable full garbage collections."""
    sys.setswitchinterval(0.001)
    gc.set_threshold(*gc.get_threshold()[:2], 1 << 30)


def run_app(file: Path | None, options: AppOptions) -> int:
    """Run the app, print the tracebacks of crashed jobs, and terminate the process."""
    configure_interpreter()
    app = CeskeVetyApp(file, options)
    app.run()
    for view in app.views:
        view.exports.wait_for_jobs()
    sys.stderr.write(escape_control_characters("".join(dict.fromkeys(app.tracebacks))))
    sys.stdout.flush()
    sys.stderr.flush()
    # A worker may be blocked in loading a model. It has no unsaved state, so exit without interpreter shutdown.
    os._exit(app.return_code or 0)
