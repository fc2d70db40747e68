"""Exports: prompts for a path, confirms overwriting, and writes the file in a worker thread."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from textual.widget import Widget

from ceskevety_tui.formats.atomic import check_not_input, open_atomic
from ceskevety_tui.formats.registry import FormatSpec, resolve_format
from ceskevety_tui.tui.cached_input import FileVersion
from ceskevety_tui.tui.dialogs.base import request_confirmation
from ceskevety_tui.tui.dialogs.export import ExportDialog
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.notifications import notify_error, notify_info


class InPlaceSave(NamedTuple):
    """Allows an export to replace its input, after a confirmation."""

    output_format: str
    """The only format that preserves the input's content."""
    file_version: FileVersion


class ExportContent(NamedTuple):
    description: str
    """A noun phrase for messages, such as `40 results`."""
    default_stem: str
    formats: Mapping[str, FormatSpec]
    write: Callable[[TextIO, str], None]
    """Receives the output stream and the format name. Called in the worker thread."""
    input_path: Path
    """The file that the export must not overwrite, except as `in_place` allows."""
    on_saved: Callable[[], None] = lambda: None
    in_place: InPlaceSave | None = None
    other_input_paths: Sequence[Path] = ()
    """Further files that the export must not overwrite."""

    def find_in_place_save(self, path: Path, output_format: str) -> InPlaceSave | None:
        """Return `in_place` if writing `output_format` to `path` is that."""
        with suppress(OSError, ValueError):
            if self.in_place and self.in_place.output_format == output_format and path.samefile(self.input_path):
                return self.in_place
        return None


class ExportManager:
    """Runs the export jobs of one view."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._jobs: list[Job] = []
        self._running_count = 0
        self.on_idle: Callable[[], object] | None = None
        """Called once when the last running export is saved. A failed export discards it."""

    @property
    def is_busy(self) -> bool:
        return self._running_count > 0

    def show_dialog(self, build_content: Callable[[], ExportContent]) -> None:
        """Prompt for a path and export. `build_content` is called again then, since a run may have added results."""

        def handle_result(destination: tuple[Path, str] | None) -> None:
            if destination is None:
                return
            path, output_format = destination

            def start_export() -> None:
                self.start(build_content(), path, output_format)

            if in_place := content.find_in_place_save(path, output_format):
                message = f"{path} is the original document."
                if in_place.file_version.is_outdated:
                    message = f"{path} has changed since it was read. Overwriting it loses those changes."
                request_confirmation(self._owner.app, message, "Overwrite", start_export)
            elif os.path.isfile(path):
                request_confirmation(self._owner.app, f"{path} already exists.", "Overwrite", start_export)
            else:
                start_export()

        content = build_content()
        dialog = ExportDialog(content.description, content.default_stem, content.formats)
        self._owner.app.push_screen(dialog, handle_result)

    def start(self, content: ExportContent, path: Path, output_format: str) -> None:
        def write_file(job: Job) -> str:
            resolve_format(path, content.formats, output_format)
            if not (in_place := content.find_in_place_save(path, output_format)):
                check_not_input(path, [content.input_path, *content.other_input_paths])
            with open_atomic(path) as stream:
                content.write(stream, output_format)
            if in_place:
                in_place.file_version.update()
            return f"Exported {content.description} to {path.absolute()}"

        self.start_job(write_file, content.on_saved)

    def start_job(self, write: Callable[[Job], str], on_saved: Callable[[], None] = lambda: None) -> None:
        """Call `write` in a worker thread, and display the message that it returns."""

        def run_export(job: Job) -> None:
            job.post(self._handle_success, write(job), on_saved)

        self._running_count += 1
        self._jobs.append(Job(self._owner, run_export, self._handle_error))

    def _handle_success(self, message: str, on_saved: Callable[[], None]) -> None:
        on_saved()
        notify_info(self._owner.app, message)
        self._running_count -= 1
        if self.on_idle and not self.is_busy:
            on_idle, self.on_idle = self.on_idle, None
            on_idle()

    def _handle_error(self, message: str) -> None:
        self._running_count -= 1
        self.on_idle = None
        notify_error(self._owner.app, message)

    def wait_for_jobs(self) -> None:
        """Block until all exports have ended. Needed if the app exits by other means than its quit action."""
        for job in self._jobs:
            job.join()
