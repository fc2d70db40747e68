"""Opens the input of a command, and reports progress and diagnostics while it is read."""

import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ceskevety_tui.cli.console import (
    STDIN_DESCRIPTOR,
    ProgressLine,
    get_exit_status,
    is_file_argument,
    print_diagnostic,
    resolve_source,
    validate_utf8,
)
from ceskevety_tui.formats.registry import looks_like_file
from ceskevety_tui.text.display import format_count

if TYPE_CHECKING:
    from ceskevety_tui.core.diagnostics import DiagnosticHandler
    from ceskevety_tui.core.result import Result
    from ceskevety_tui.core.sentence import Segment, Style
    from ceskevety_tui.formats.lines import Source
    from ceskevety_tui.pipeline.inputs import Input

READ_AHEAD_COUNT = 20_000


@dataclass(frozen=True)
class InputOptions:
    """The words on the command line, and the values of -i, -l, --format, --encoding and --columns."""

    words: tuple[str, ...] = ()
    input_path: Path | None = None
    language: str | None = None
    format: str | None = None
    encoding: str | None = None
    columns: str | None = None

    @property
    def input_paths(self) -> list[Path | None]:
        """The paths that the output must not overwrite. None is standard input."""
        return [] if self.words else [self.input_path]

    @property
    def is_live(self) -> bool:
        """Whether the input is a pipe or a terminal, so that reading the next line can block."""
        if self.words:
            return False
        file = self.input_path if is_file_argument(self.input_path) else STDIN_DESCRIPTOR
        return not stat.S_ISREG(os.stat(file).st_mode)

    def open_input(self, shuffled: bool, style: Style = "text", keep_rows: bool = False) -> Input:
        """Open the words, the input file or standard input."""
        return self.open_source(self.select_source(), shuffled, style, keep_rows)

    def open_source(
        self,
        source: Source,
        shuffled: bool,
        style: Style = "text",
        keep_rows: bool = False,
        notify: DiagnosticHandler = print_diagnostic,
    ) -> Input:
        """Open `source` with the language and format options."""
        from ceskevety_tui.pipeline.inputs import open_input

        return open_input(
            source,
            self.language,
            format=self.format,
            encoding=self.encoding,
            columns=self.columns,
            style=style,
            shuffled=shuffled,
            keep_rows=keep_rows,
            notify=notify,
        )

    def select_source(self) -> Source:
        """Return the words, the input file or standard input."""
        if not self.words:
            if not is_file_argument(self.input_path) and sys.stdin.isatty():
                end_of_file_keys = "Ctrl+Z and Enter" if os.name == "nt" else "Ctrl+D"
                print_diagnostic(f"Type one sentence per line, then {end_of_file_keys}.")
            return resolve_source(self.input_path)
        if self.input_path:
            raise click.UsageError("give words or -i, not both")
        if all(looks_like_file(word) or os.path.isfile(word) and Path(word).suffix for word in self.words):
            raise click.UsageError(f"{self.words[0]} is a file name; read a file with -i {self.words[0]}")
        validate_utf8(*self.words)
        return " ".join(self.words).rstrip("\n") + "\n"


class InputMonitor:
    """Prints the progress and the diagnostics of an input's segments, and derives the exit status from them."""

    def __init__(
        self, input_name: str, progress: ProgressLine, on_new_language: Callable[[str], None] = lambda code: None
    ) -> None:
        self._input_name, self._progress, self._on_new_language = input_name, progress, on_new_language
        self._has_diagnostics = self._counts_results = self._is_exhausted = False
        self._read_count = 0

    @property
    def exit_status(self) -> int:
        return get_exit_status(self._has_diagnostics)

    def track_segments(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Yield `segments` unchanged. `on_new_language` is called before the first sentence of each language."""
        languages: set[str] = set()
        for segment in segments:
            if not self._counts_results:
                self._progress.set_message(format_count(self._read_count, "sentence"))
            self._read_count += 1
            for part in segment.sentences:
                if diagnostic := part.diagnostic:
                    self._has_diagnostics = True
                    print_diagnostic(diagnostic.with_file(self._input_name).with_consequence())
                if part.words and part.language not in languages:
                    languages.add(part.language)
                    self._on_new_language(part.language)
            yield segment
        self._is_exhausted = True

    def track_run(
        self, segments: Iterable[Segment], run: Callable[[Iterable[Segment]], Iterator[Result]]
    ) -> Iterator[Result]:
        """Yield the results of `run` on the tracked `segments`, whose reading must not block.

        If progress is shown, the input is read ahead, so that its size and the remaining time are known.
        """
        if not self._progress.is_enabled:
            yield from run(self.track_segments(segments))
            return
        leading, trailing = tee(self.track_segments(segments))
        deque(islice(leading, READ_AHEAD_COUNT), 0)
        self._counts_results = True
        self._show_result_count(0)
        for completed_count, result in enumerate(run(trailing), 1):
            next(leading, None)
            self._show_result_count(completed_count)
            yield result

    def _show_result_count(self, completed_count: int) -> None:
        if self._is_exhausted:
            message = f"{completed_count:,} of {format_count(self._read_count, 'sentence')}"
            self._progress.set_count(message, completed_count, self._read_count)
        else:
            self._progress.set_message(format_count(completed_count, "sentence"))
