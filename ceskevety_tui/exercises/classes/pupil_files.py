"""Reads a class whose pupils hand in a file each."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.pupils import Response
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.formats.registry import REPORT_FORMATS, find_formats, get_suffix
from ceskevety_tui.formats.tables.cells import extract_words
from ceskevety_tui.text.display import escape_control_characters

MAX_FILES = 2_000
UNREADABLE_SUFFIXES = frozenset(
    [".doc", ".odt", ".rtf", ".pages", ".pdf", ".html", ".htm", ".jpg", ".jpeg", ".png", ".heic", ".zip"]
)
_SYSTEM_FILE = re.compile(r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE | re.DOTALL)
_MARK_COLUMNS = frozenset(["line", "item", "answer", "verdict", "points"])
_MOODLE_SUBMISSION = re.compile(r"_\d+_assignsubmission_.*")


class PupilFile(NamedTuple):
    path: Path
    name: str
    """The pupil's name if the file has none."""


def list_pupil_files(paths: Iterable[Path], excluded_paths: Iterable[Path] = ()) -> list[PupilFile]:
    """Return the files among `paths` and under them, without `excluded_paths`, earlier outputs and system files.

    A pupil is named after the file, or after its directory if that tells the pupils apart or is Moodle's.
    """
    files: dict[str, Path] = {}
    for path in paths:
        for file in _walk_directory(path) if os.path.isdir(path) else [path]:
            files.setdefault(os.path.realpath(file), file)
            if len(files) > MAX_FILES:
                raise InputError(f"there are over {MAX_FILES:,} files; name the directory of one class", file=str(path))
    excluded = set(map(os.path.realpath, excluded_paths))
    return _name_files(
        [file for real_path, file in files.items() if real_path not in excluded and not _is_output(file)]
    )


def _is_output(path: Path) -> bool:
    """Return whether `path` is a page or a table of marks that this program has written."""
    if path.name.endswith((".feedback.html", ".practice.html")):
        return True
    with suppress(InputError):
        if find_formats(path, REPORT_FORMATS) and get_suffix(path) != ".txt" and os.path.isfile(path):
            stream = LineStream(path)
            stream.read_sample()
            return _MARK_COLUMNS.issubset(extract_words(stream.first_text))
    return False


def _name_files(files: Sequence[Path]) -> list[PupilFile]:
    stem_counts = Counter(file.stem for file in files)
    directory_counts = Counter(file.parent for file in files)

    def derive_name(file: Path) -> str:
        directory = file.absolute().parent.name
        is_pupil_directory = stem_counts[file.stem] > 1 and directory_counts[file.parent] == 1
        name = directory if is_pupil_directory or _MOODLE_SUBMISSION.search(directory) else file.stem
        return unicodedata.normalize("NFC", escape_control_characters(_MOODLE_SUBMISSION.sub("", name)))

    return [PupilFile(file, derive_name(file)) for file in files]


def _walk_directory(directory: Path) -> Iterator[Path]:
    def raise_error(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", file=error.filename)

    def list_visible(names: list[str]) -> list[str]:
        return sorted(filterfalse(_SYSTEM_FILE.fullmatch, names), key=_get_sort_key)

    for parent, directory_names, file_names in directory.walk(on_error=raise_error):
        directory_names[:] = list_visible(directory_names)
        yield from (parent / name for name in list_visible(file_names) if os.path.isfile(parent / name))


def _get_sort_key(name: str) -> list[str | int]:
    """Return a key that sorts `pupil 2` before `pupil 10`, and a letter with diacritics beside its base letter."""
    parts = re.split(r"([0-9]+)", unicodedata.normalize("NFD", name.casefold()))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def read_pupil_files(files: Sequence[PupilFile], read_file: Callable[[Path], list[Response]]) -> list[Response]:
    """Return the responses of all `files`. One that cannot be read gets a response with a diagnostic.

    Raises the first file's InputError if none can be read.
    """
    responses, errors = [], []
    for path, name in files:
        try:
            if get_suffix(path) in UNREADABLE_SUFFIXES:
                raise InputError(f"{get_suffix(path)} files are not read (save it as text or .docx)", file=str(path))
            file_responses = read_file(path)
        except InputError as error:
            errors.append(error)
            diagnostic = Diagnostic(DiagnosticCode.INVALID_ANSWER, error.cause, Severity.ERROR, line=error.line or 0)
            file_responses = [Response(error.line or 0, "", None, (), "", diagnostic)]
        responses += [response._replace(name=response.name or name, file=str(path)) for response in file_responses]
    if len(errors) == len(files):
        raise errors[0]
    return _distinguish_names(responses)


def _distinguish_names(responses: Sequence[Response]) -> list[Response]:
    """Append the file to each name that several files have: its name, or its path if they share that too."""
    pupils = {(response.name, response.file) for response in responses}
    name_counts = Counter(name for name, _ in pupils)
    file_name_counts = Counter((name, Path(file).name) for name, file in pupils)

    def format_name(name: str, file: str) -> str:
        label = Path(file).name if file_name_counts[name, Path(file).name] == 1 else file
        return name if name_counts[name] == 1 else f"{name} ({escape_control_characters(label)})"

    return [response._replace(name=format_name(response.name, response.file)) for response in responses]
