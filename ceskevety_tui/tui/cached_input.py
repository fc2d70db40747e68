"""A cache of the parsed input file, shared by the preview, the sentence count and all runs."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.diagnostics import Diagnostic
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import Segment, flatten_passages
from ceskevety_tui.tui.prose import is_ordinary_prose

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack
    from ceskevety_tui.pipeline.inputs import Input

READ_BATCH_SIZE = 50
MAX_PREFETCH_SEGMENTS = 250_000
"""Bounds the memory that is used to count the sentences of a large file before a run."""
PROSE_SAMPLE_SENTENCE_COUNT = 50
PROSE_FORMATS = ("html", "latex", "srt", "vtt")
_open_lock = Lock()


class ReaderOptions(NamedTuple):
    """The command-line options `--format`, `--encoding` and `--columns`. None means automatic detection."""

    format: str | None = None
    encoding: str | None = None
    columns: str | None = None


class FileVersion:
    """Detects that a file has changed since it was read, or since `update` was called."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.update()

    def update(self) -> None:
        self._signature = _read_signature(self._path)

    @property
    def is_outdated(self) -> bool:
        return self._signature != _read_signature(self._path)


def _read_signature(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError, ValueError):
        stat = path.stat()
        return stat.st_ino, stat.st_mtime_ns, stat.st_size
    return None


class CachedInput:
    """An open input that is read lazily and stores its segments. Several threads may iterate over it at once."""

    def __init__(self, source: Input, pending_diagnostics: list[Diagnostic], file_version: FileVersion) -> None:
        self.source, self.file_version = source, file_version
        self.pending_diagnostics = pending_diagnostics
        """The reader appends its diagnostics to this list, and a view removes those that it has logged."""
        self.is_prose = False
        """Whether the input was expected to hold shuffled lines, but was detected and segmented as ordinary text."""
        self.is_fully_read = False
        self.sentence_count = 0
        """The number of sentences read so far."""
        self._segments: list[Segment] = []
        self._error: Exception | None = None
        self._lock = Lock()

    def iter_segments(self, check_cancelled: CancellationCheck) -> Iterator[Segment]:
        for index in count():
            if index == len(self._segments):
                check_cancelled()
                self._read_batch(index)
            if index == len(self._segments):
                break
            yield self._segments[index]
        if self._error:
            raise self._error

    def prefetch_segments(self, check_cancelled: CancellationCheck) -> None:
        for _ in islice(self.iter_segments(check_cancelled), MAX_PREFETCH_SEGMENTS):
            pass

    def load_packs(self, check_cancelled: CancellationCheck) -> list[Pack]:
        """Read the entire input, and return a pack for each of its languages."""
        from ceskevety_tui.packs.pack import open_pack

        sentences = flatten_passages(self.iter_segments(check_cancelled))
        languages = {sentence.language for sentence in sentences if sentence.words}
        return [open_pack(language or self.source.pack) for language in sorted(languages)]

    def _read_batch(self, start_index: int) -> None:
        """Read the segments from `start_index` on, unless another thread has read them already."""
        with self._lock:
            if self.is_fully_read or start_index < len(self._segments):
                return
            try:
                for segment in islice(self.source.sentences, READ_BATCH_SIZE):
                    self._segments.append(segment)
                    self.sentence_count += sum(sentence.has_prose for sentence in segment.sentences)
            except Exception as error:  # Raised again in every iterator that reaches this index.
                self._error = error
            self.is_fully_read = self._error is not None or len(self._segments) < start_index + READ_BATCH_SIZE


def open_cached_input(path: Path, pack: Pack | None, options: ReaderOptions, is_shuffled: bool) -> CachedInput:
    """Return the input at `path`. The previous result is reused unless the file or an argument has changed."""
    with _open_lock:
        return _open_file_version(path, _read_signature(path), pack, options, is_shuffled)


@lru_cache(maxsize=1)
def _open_file_version(
    path: Path, signature: object, pack: Pack | None, options: ReaderOptions, is_shuffled: bool
) -> CachedInput:
    """Open `path`. `signature` serves only as a part of the cache key."""
    from ceskevety_tui.pipeline.inputs import open_input

    def open_file(is_shuffled: bool) -> CachedInput:
        diagnostics: list[Diagnostic] = []
        file_version = FileVersion(path)
        source = open_input(
            path, pack, **options._asdict(), shuffled=is_shuffled, keep_rows=True, notify=diagnostics.append
        )
        return CachedInput(source, diagnostics, file_version)

    cached_input = open_file(is_shuffled)
    # Only a regular file can be opened a second time; a pipe cannot.
    if is_shuffled and cached_input.source.is_running_text and os.path.isfile(path):
        prose_input = open_file(is_shuffled=False)
        prose_input.is_prose = _contains_prose(prose_input)
        if prose_input.is_prose:
            return prose_input
    return cached_input


def _contains_prose(cached_input: CachedInput) -> bool:
    """Whether an input that is read as running text has no shuffled lines. Markdown and Word files may have them."""
    if cached_input.source.format in PROSE_FORMATS:
        return True
    with suppress(InputError):  # The run reports the error with its line number.
        sentences = (part for part in flatten_passages(cached_input.iter_segments(never_cancelled)) if part.is_judged)
        return is_ordinary_prose(islice(sentences, PROSE_SAMPLE_SENTENCE_COUNT))
    return False
