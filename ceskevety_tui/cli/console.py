"""Standard streams, progress display, error handling and exit statuses of the commands."""

import gc
import io
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, NoReturn, TextIO, TypeGuard

import click

from ceskevety_tui.core.errors import CeskeVetyError, InputError, OutputError
from ceskevety_tui.formats.registry import FORMATS
from ceskevety_tui.pipeline.progress import RemainingTimeEstimator
from ceskevety_tui.text.display import escape_control_characters

if TYPE_CHECKING:
    from rich.live import Live

EXIT_SUCCESS, EXIT_FAILURE, EXIT_LINES_REPORTED, EXIT_INTERRUPTED = 0, 1, 3, 130
PROGRESS_DELAY_SECONDS = 0.5
GC_THRESHOLD = 50_000
"""Start-up allocates many objects and frees few, so less frequent collection makes it 10% faster."""
STDIN_DESCRIPTOR = 0
CLOSED_STREAMS = [name for name in ("stdin", "stdout", "stderr") if getattr(sys, name) is None]


def print_diagnostic(message: str) -> None:
    """Print `message` to standard error. A failure to write it does not stop the command."""
    with suppress(OSError):
        print(escape_control_characters(message), file=sys.stderr, flush=True)


def get_exit_status(has_reported_lines: bool) -> int:
    return EXIT_LINES_REPORTED if has_reported_lines else EXIT_SUCCESS


class ProgressLine:
    """A transient status line on standard error. It appears after PROGRESS_DELAY_SECONDS, and only on a terminal."""

    def __init__(self, enabled: bool = True) -> None:
        self.is_enabled = enabled and sys.stderr.isatty()
        self._show_time, self._estimator = time.monotonic() + PROGRESS_DELAY_SECONDS, RemainingTimeEstimator()
        self._live: Live | None = None
        self._message = ""

    def set_count(self, message: str, completed: int, total: int) -> None:
        """Show `message` with an estimate of the remaining time."""
        self.set_message(message + self._estimator.format_suffix(completed, total))

    def set_message(self, message: str) -> None:
        self._message = message
        if self.is_enabled and not self._live and time.monotonic() > self._show_time:
            from rich.console import Console
            from rich.live import Live
            from rich.text import Text

            self._live = Live(
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                get_renderable=lambda: Text(escape_control_characters(self._message)),
            )
            self._live.start()

    def hide_message(self) -> None:
        """Erase the line until the next message, so that other output can be written to the terminal."""
        if self._live:
            self._live.stop()
            self._live = None

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.hide_message()


class _TerminalStream(io.StringIO):
    """Writes to standard output with control characters escaped."""

    needs_newline = False

    def write(self, text: str) -> int:
        if text:
            self.needs_newline = not text.endswith("\n")
        return sys.stdout.write(escape_control_characters(text.replace("\r\n", "\n")))

    def isatty(self) -> bool:
        return True


def is_file_argument(path: Path | None) -> TypeGuard[Path]:
    """Whether `path` names a file. None and `-` mean a standard stream."""
    return path is not None and str(path) != "-"


@contextmanager
def open_output(
    path: Path | None, input_paths: Iterable[Path | None] = (), output_format: str = "text"
) -> Iterator[TextIO]:
    """Open `path` for an atomic write, or standard output. Raises OutputError if it is one of `input_paths`."""
    from ceskevety_tui.formats.atomic import check_not_input, open_atomic

    inputs = [input_path if is_file_argument(input_path) else STDIN_DESCRIPTOR for input_path in input_paths]
    if is_file_argument(path):
        check_not_input(path, inputs)
        with open_atomic(path) as stream:
            yield stream
    elif "stdout" in CLOSED_STREAMS:
        raise OutputError("standard output is closed; name a file with -o")
    elif sys.stdout.isatty():
        if FORMATS[output_format].is_binary:
            raise OutputError(f"a terminal cannot show {output_format}; name a file with -o")
        terminal = _TerminalStream()
        yield terminal
        print(end="\n" if terminal.needs_newline else "", flush=True)
    else:
        check_not_input(Path("/dev/stdout"), inputs)
        yield sys.stdout
        sys.stdout.flush()


def enable_line_buffering(stream: TextIO) -> None:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(line_buffering=True)


def resolve_source(path: Path | None) -> Path | IO[bytes]:
    """Return `path` if it names a file, or else standard input."""
    if is_file_argument(path):
        return path
    if "stdin" in CLOSED_STREAMS:
        raise InputError("standard input is closed; give words, or a file with -i")
    # Unbuffered, since a thread that holds the buffer's lock would block the exit of the process.
    return os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False)


def validate_utf8(*arguments: str) -> None:
    """Raise InputError for an argument with lone surrogates, which is how Python represents undecodable bytes."""
    for argument in arguments:
        if any("\ud800" <= character <= "\udfff" for character in argument):
            raise InputError(
                f"the argument '{argument}' is not valid UTF-8; save the text in a file, and name it with -i"
            )


def run_program(command: click.Command, program_name: str) -> NoReturn:
    """Run `command` and exit. An expected error becomes one line on standard error and an exit status."""
    # Batches are already processed in parallel, so BLAS threads would only slow start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for name in CLOSED_STREAMS:
        setattr(sys, name, Path(os.devnull).open("r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        sys.exit(command.main(prog_name=program_name, standalone_mode=False, windows_expand_args=False) or EXIT_SUCCESS)
    except click.ClickException as error:
        print_diagnostic(f"{program_name}: {' '.join(error.format_message().split())}")
        sys.exit(error.exit_code)
    except CeskeVetyError as error:
        print_diagnostic(f"{program_name}: {' '.join(str(error).splitlines())}")
        sys.exit(EXIT_FAILURE)
    except click.Abort, KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except OSError as error:
        print_diagnostic(f"{program_name}: {error}")
        sys.exit(EXIT_FAILURE)
    finally:
        gc.freeze()  # The interpreter then exits without collecting the models' objects one by one.
