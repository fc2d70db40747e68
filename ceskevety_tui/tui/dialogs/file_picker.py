"""The dialog that selects a file or a directory.

textual-fspicker is not used: it parses the directory's path as markup, prints control characters in names unescaped,
and does not filter the list as the user types.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import MUTED, style_text
from ceskevety_tui.tui.jobs import Job, JobSlot
from ceskevety_tui.tui.widgets.fields import TextField

MAX_ENTRIES = 500


class DirectoryEntry(NamedTuple):
    name: str
    is_directory: bool


class FilePicker(Dialog[Path]):
    """Lists a directory, filtered by the text field. The field also accepts a relative or absolute path."""

    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("up", "navigate_list('cursor_up')", show=False),
        Binding("down", "navigate_list('cursor_down')", show=False),
        Binding("pageup", "navigate_list('page_up')", show=False),
        Binding("pagedown", "navigate_list('page_down')", show=False),
    ]

    def __init__(
        self, title: str, initial_directory: Path, marker_file: str = "", allows_directory: bool = False
    ) -> None:
        """With `marker_file`, the dialog selects a directory that contains a file of that name.

        With `allows_directory`, it selects a file, or the listed directory by its entry `.`.
        """
        super().__init__()
        self._title, self._marker_file, self._allows_directory = title, marker_file, allows_directory
        self._directory = Path(os.path.realpath(initial_directory if os.path.isdir(initial_directory) else "."))
        self._listed_directory = self._directory
        self._listed_paths: list[Path] = []
        self._listing_job = JobSlot(self)

    def show(self, app: App[Any], on_select: Callable[[Path], None]) -> None:
        app.push_screen(self, lambda path: on_select(path) if path else None)

    def compose(self) -> ComposeResult:
        with self.build_frame(self._title, "↑↓ move · Enter opens · Esc closes", "large"):
            yield Static(id="directory", markup=False)
            yield TextField(placeholder="Type part of a name, or a path")
            yield OptionList(markup=False, compact=True)

    def action_navigate_list(self, action: str) -> None:
        """Run an action of the list while the text field keeps the focus."""
        getattr(self.query_one(OptionList), f"action_{action}")()

    def on_mount(self) -> None:
        self._reload_entries()

    def _get_typed_path(self) -> str:
        return os.path.expanduser(self.query_one(Input).value.strip("'\""))

    @on(Input.Changed)
    def _reload_entries(self) -> None:
        parent, query = os.path.split(self._get_typed_path())
        directory = Path(os.path.normpath(self._directory / parent))
        self._listed_directory, self._listed_paths = directory, []

        def load_entries(job: Job) -> None:
            entries, note = _list_directory(directory, query, include_files=not self._marker_file)
            if self._allows_directory and entries and not query:
                entries.insert(0, DirectoryEntry(".", is_directory=True))
            job.post(self._show_entries, directory, entries, note)

        self._listing_job.start(load_entries, self.log.error)

    def _show_entries(self, directory: Path, entries: list[DirectoryEntry], note: str) -> None:
        self._listed_paths = [Path(os.path.normpath(directory / entry.name)) for entry in entries]
        self.query_one("#directory", Static).update(style_text(str(directory), "bold") + style_text(f"  {note}", MUTED))
        option_list = self.query_one(OptionList)
        option_list.set_options(map(_format_entry, entries))
        option_list.highlighted = 0 if entries else None

    @on(Input.Submitted)
    def _submit_path(self, event: Input.Submitted) -> None:
        row = self.query_one(OptionList).highlighted
        typed_path = self._directory / self._get_typed_path()
        # An existing typed path takes precedence, unless the user has moved the highlight.
        if event.value and row in (None, 0) and os.path.exists(typed_path):
            self._open_path(Path(os.path.normpath(typed_path)))
        elif row is not None and row < len(self._listed_paths):
            self._open_path(self._listed_paths[row])

    @on(OptionList.OptionSelected)
    def _select_entry(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._listed_paths):
            self._open_path(self._listed_paths[event.option_index])

    def _open_path(self, path: Path) -> None:
        """Return `path` as the dialog's result if it is selectable, and otherwise list it."""
        is_directory = os.path.isdir(path)
        is_selectable = os.path.isfile(path / self._marker_file) if self._marker_file else not is_directory
        if is_selectable or self._allows_directory and path == self._listed_directory:
            self.dismiss(path)
        elif is_directory:
            self._directory = path
            self.query_one(Input).focus().value = ""
            self._reload_entries()


def _list_directory(directory: Path, query: str, include_files: bool) -> tuple[list[DirectoryEntry], str]:
    """Return the entries whose names contain `query`, and a note on an error or on truncation.

    Hidden entries are included only if `query` starts with a dot. An exact match comes first, then directories.
    """
    try:
        names = [name for name in os.listdir(directory) if query.casefold() in name.casefold()]  # noqa: PTH208
    except (OSError, ValueError) as error:
        return [], getattr(error, "strerror", None) or str(error)
    if not query.startswith("."):
        names = [name for name in names if not name.startswith(".")]
    entries = [DirectoryEntry(name, os.path.isdir(directory / name)) for name in names]
    entries = [entry for entry in entries if entry.is_directory or include_files]
    entries.sort(key=lambda entry: (entry.name != query, not entry.is_directory, entry.name.casefold()))
    note = f"the first {MAX_ENTRIES} of {len(entries):,}" if len(entries) > MAX_ENTRIES else ""
    del entries[MAX_ENTRIES:]
    if query in ("", "..") and directory != directory.parent:
        entries.insert(0, DirectoryEntry("..", is_directory=True))
    return entries, note


def _format_entry(entry: DirectoryEntry) -> Content:
    if entry.name == ".":
        return style_text(f".{os.sep}", "$text-primary") + style_text("  all files in this directory", MUTED)
    name = entry.name.replace("\n", "␊")
    return style_text(name + os.sep, "$text-primary") if entry.is_directory else style_text(name)
