"""The external systems that the user has added to Compare, and the dialogs that add one."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.evaluation.system_names import validate_system_names
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.tui.compare.request import SystemFile
from ceskevety_tui.tui.dialogs.base import PromptDialog
from ceskevety_tui.tui.dialogs.file_picker import FilePicker
from ceskevety_tui.tui.formatting.text import capitalize_message
from ceskevety_tui.tui.run_config import RunConfig

NAME_PROMPT = "Its name in the tables and plots. If the file has several columns, the header of the one to read."


class SystemFiles:
    """An output belongs to one test set, so each input file has a list. The lists last until the app exits."""

    def __init__(self, get_run_config: Callable[[], RunConfig]) -> None:
        self._get_run_config = get_run_config
        self._files_by_input: dict[Path, tuple[SystemFile, ...]] = {}

    @property
    def current(self) -> tuple[SystemFile, ...]:
        return self._files_by_input.get(self._get_run_config().input_path, ())

    def replace_all(self, system_files: Iterable[SystemFile]) -> None:
        self._files_by_input[self._get_run_config().input_path] = tuple(system_files)

    def remove(self, name: str) -> None:
        self.replace_all(entry for entry in self.current if entry.name != name)

    def show_add_dialog(self, app: App[Any], on_added: Callable[[], None]) -> None:
        """Prompt for a file and then for a name."""

        def prompt_for_name(path: Path, name: str | None = None, message: str = NAME_PROMPT) -> None:
            dialog = PromptDialog("Name your system", message, path.stem if name is None else name)
            app.push_screen(dialog, partial(add_system, path))

        def add_system(path: Path, name: str | None) -> None:
            if name is None:
                return
            try:
                validate_system_names([name], [*METHODS, *(entry.name for entry in self.current)])
            except SettingError as error:
                prompt_for_name(path, name, f"{capitalize_message(str(error))}.")
            else:
                self.replace_all([*self.current, SystemFile(name, path)])
                on_added()

        config = self._get_run_config()
        directory = config.input_path.parent if config.file else Path()
        FilePicker("Your system's output, a line for each sentence", directory).show(app, prompt_for_name)
