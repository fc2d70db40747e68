"""Splits a file or a stream into numbered lines, in bounded memory."""

import io
import lzma
import re
import tempfile
import weakref
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, starmap
from pathlib import Path
from typing import IO, NamedTuple

from ceskevety_tui.core.errors import EmptyInputError, InputError
from ceskevety_tui.formats.compression import open_compressed
from ceskevety_tui.formats.decoding import Decoder, TextEncoding, is_idle, read_blocks
from ceskevety_tui.formats.registry import get_suffix
from ceskevety_tui.formats.tables.workbooks import SIGNATURES, Sheet, format_cell, read_workbook

Source = Path | IO[bytes] | str
SAMPLE_LINES = 200
MAX_LINE_CHARACTERS = 1 << 20
"""The rest of a longer line is stored in a temporary file."""
MIN_BLANK_RUN_CHARACTERS = 4096
_LINE = re.compile(rf"([ \t\r\n]{{{MIN_BLANK_RUN_CHARACTERS},}}(?<!\r)|[^\r\n]*)(\r\n|\n|\r)")
"""Matches a line and its terminator. A long run of blank lines matches as one line, for speed."""
_LINE_BREAK = re.compile(r"\r\n?|\n")
_INVALID_CHARACTER = re.compile("[\0\ud800-\udfff]")


class Line(NamedTuple):
    number: int
    text: str
    terminator: str = "\n"
    overflow: Iterable[str] = ()
    """The text past MAX_LINE_CHARACTERS, in chunks."""

    @property
    def stripped(self) -> str:
        return self.text.lstrip("\ufeff").strip()


class _OverflowFile:
    """A temporary file that holds the rest of a long line."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def __iter__(self) -> Iterator[str]:
        self.file.seek(0)
        while chunk := self.file.read(MAX_LINE_CHARACTERS):
            yield chunk


class LineStream:
    """The lines of a source. The buffered sample can be iterated repeatedly, and the remaining lines once."""

    def __init__(self, source: Source, encoding: str | None = None, prefer_utf8: bool = False) -> None:
        self.name = get_source_name(source)
        self.suffix = get_suffix(source) if isinstance(source, Path) else ""
        self.sample: list[Line] = []
        self.sheet: Sheet | None = None
        """For a workbook, the sheet whose rows the lines are, with tabs between the cells."""
        self.is_binary = False
        """Whether the lines are extracted from a workbook or a Word document."""
        self.decoder = Decoder(encoding, prefer_utf8)
        self._stream: IO[bytes] = io.BytesIO()
        self._is_buffer_empty = False
        self._lines = (
            self._split_lines([source], is_decoded=False) if isinstance(source, str) else self._read_lines(source)
        )

    def __iter__(self) -> Iterator[Line]:
        return chain(self.sample, self._lines)

    def read_sample(self) -> None:
        """Buffer SAMPLE_LINES non-blank lines, or those that a slow pipe has delivered."""
        text_count = 0
        for line in self._lines:
            self.sample.append(line)
            text_count += bool(line.stripped)
            if text_count >= SAMPLE_LINES or text_count and self._is_buffer_empty and is_idle(self._stream):
                break
        self._check_sample()

    def read_all(self, max_line_count: int) -> None:
        """Buffer all lines as the sample. Raises InputError past `max_line_count`."""
        self.sample += islice(self._lines, max_line_count + 1)
        if self.sample and self.sample[-1].number > max_line_count:
            raise InputError(f"the file has over {max_line_count:,} lines; split it into parts", file=self.name)
        self._check_sample()

    def read_text(self, max_length: int) -> str:
        """Return the text of all lines. Raises InputError past `max_length` characters, and for a binary file."""
        if self.is_binary:
            message = "this is not a text file; a Word document needs the suffix .docx, or --format docx"
            raise InputError(message, file=self.name)
        pieces, length = [], 0
        for line in self:
            for piece in chain([line.text], line.overflow, [line.terminator]):
                pieces.append(piece)
                length += len(piece)
                if length > max_length:
                    message = f"the document has over {max_length:,} characters; split it into parts"
                    raise InputError(message, file=self.name)
        return "".join(pieces)

    @property
    def encoding(self) -> TextEncoding:
        return self.decoder.text_encoding

    def _check_sample(self) -> None:
        if not self.first_text:
            raise EmptyInputError("there is no text to read", file=self.name)

    @property
    def first_text(self) -> str:
        return next((line.stripped for line in self.sample if line.stripped), "")

    def describe_warnings(self) -> list[str]:
        """Return a phrase for a detected encoding, and one for unread sheets."""
        warnings = []
        if encoding := self.decoder.detected_encoding:
            warnings.append(f"the encoding is detected as {encoding} (override with --encoding)")
        if self.sheet and (names := self.sheet.other_sheet_names):
            warnings.append(f"only the first sheet is read, not {', '.join(map(repr, names))}")
        return warnings

    def _read_lines(self, source: Path | IO[bytes]) -> Iterator[Line]:
        with _open_source(source) as self._stream:
            blocks = read_blocks(self._stream)
            blocks = chain([first_block := next(blocks, b"")], blocks)
            self.is_binary = first_block.startswith(SIGNATURES)
            if self.is_binary:
                yield from self._read_binary_lines(b"".join(blocks))
            else:
                yield from self._split_lines(self.decoder.decode(blocks, self._stream), is_decoded=True)

    def _read_binary_lines(self, data: bytes) -> Iterator[Line]:
        """Return the paragraphs of a Word document, or the rows of a workbook."""
        from ceskevety_tui.formats.documents.word.archive import WordArchive, is_word_file
        from ceskevety_tui.formats.documents.word.paragraphs import read_paragraphs

        if self.suffix == ".docx" or is_word_file(data):
            texts = [f"{paragraph.text}\n" for paragraph in read_paragraphs(WordArchive(data))]
            return self._split_lines(["".join(texts)], is_decoded=False)
        self.sheet = read_workbook(data)
        return starmap(Line, enumerate(("\t".join(map(format_cell, row)) for row in self.sheet.rows), 1))

    def _split_lines(self, chunks: Iterable[str], is_decoded: bool) -> Iterator[Line]:
        """Yield the lines of `chunks`. Text that `is_decoded` from bytes is validated, and its long lines overflow."""
        line_number, pending, long_line_start = 1, "", ""
        overflow: _OverflowFile | None = None
        for chunk in chain(chunks, [None]):
            is_end = chunk is None
            if chunk:
                if is_decoded:
                    self._check_characters(chunk, pending, line_number)
                pending += chunk.removeprefix("\ufeff") if line_number == 1 and not pending else chunk
            # A trailing \r may be the first half of \r\n.
            complete_length = max(pending.rfind("\n"), pending.rfind("\r", 0, None if is_end else -1)) + 1
            matches, pending = _LINE.findall(pending, 0, complete_length), pending[complete_length:]
            if is_end and (pending or overflow and not matches):
                matches.append((pending, ""))
            for match_count, (text, terminator) in enumerate(matches, 1):
                self._is_buffer_empty = match_count == len(matches)
                if overflow:
                    overflow.file.write(text)
                    yield Line(line_number, long_line_start, terminator, overflow)
                    overflow = None
                else:
                    yield Line(line_number, text, terminator)
                line_number += 1 + (count_line_breaks(text) if len(text) >= MIN_BLANK_RUN_CHARACTERS else 0)
            if is_decoded and (overflow or len(pending) > MAX_LINE_CHARACTERS):
                if not overflow:
                    overflow = _OverflowFile()
                    long_line_start, pending = pending[:MAX_LINE_CHARACTERS], pending[MAX_LINE_CHARACTERS:]
                overflow.file.write(pending[:-1])
                pending = pending[-1:]

    def _check_characters(self, chunk: str, prefix: str, line_number: int) -> None:
        """Raise InputError for a null or an undecodable byte in `chunk`. `prefix` precedes it, from `line_number`."""
        if match := _INVALID_CHARACTER.search(chunk):
            line_number += count_line_breaks(prefix + chunk[: match.start()])
            if match.group() == "\0":
                raise InputError("this is binary data, not text", line_number)
            raise InputError(
                f"this is not valid {self.decoder.encoding}; correct the line, or set the encoding with --encoding",
                line_number,
            )


def get_source_name(source: Source) -> str:
    return str(source) if isinstance(source, Path) else "" if isinstance(source, str) else "standard input"


@contextmanager
def _open_source(source: Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """Open and decompress `source`. A failure in the block becomes an InputError that names it."""
    try:
        if isinstance(source, Path) and source.is_dir():
            raise InputError("this is a directory, not a file")
        with ExitStack() as stack:
            if isinstance(source, Path):
                yield open_compressed(stack.enter_context(source.open("rb")), source, "rb")
            else:
                yield source
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {cause}", file=get_source_name(source)) from error
    except InputError as error:
        error.file = get_source_name(source)
        raise


def read_bytes(source: Source, max_size: int) -> bytes:
    """Return the content of a binary file. Raises InputError past `max_size` bytes."""
    if isinstance(source, str):
        raise InputError("a binary format must be read from a file, not from text")
    data = bytearray()
    with _open_source(source) as stream:
        for block in read_blocks(stream):
            data += block
            if len(data) > max_size:
                raise InputError(f"the document has over {max_size // 10**6} MB; split it into parts")
    return bytes(data)


def list_line_starts(text: str) -> Sequence[int]:
    """Return the offset at which each line of `text` starts, including an empty line after a final line break."""
    return array("i", chain([0], (match.end() for match in _LINE_BREAK.finditer(text))))


def count_line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def locate_offset(text: str, offset: int, line: int, column: int = 0) -> tuple[int, int]:
    """Return the line number and zero-based column of `offset` in `text`, which starts at `line` and `column`."""
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
    return line + count_line_breaks(text[:offset]), offset - start + (0 if start else column)
