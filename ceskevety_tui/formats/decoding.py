"""Incremental decoding of byte streams, as UTF-8 or in the encoding that chardet detects."""

import codecs
import re
import select
from collections.abc import Iterator
from itertools import chain
from typing import IO, NamedTuple

from ceskevety_tui.core.errors import InputError, SettingError

DETECTED_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "cp1250", "iso8859-2", "cp1252", "cp852", "mac-roman")
BLOCK_BYTES, SAMPLE_BYTES = 1 << 16, 1 << 20
IDLE_TIMEOUT_SECONDS = 0.2
MIN_CONFIDENCE = 0.006
"""chardet gives about 0.01 for a single accent in a supported encoding, and 0.001 for text in another script."""
_BYTE_ORDER_MARKS = (
    codecs.BOM_UTF8,
    codecs.BOM_UTF32_LE,
    codecs.BOM_UTF32_BE,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
)
_PHRASE = re.compile(rb"[^\0-\x1f<>_|,;]+")


class TextEncoding(NamedTuple):
    """How a text is stored, so that it can be written back the same way."""

    name: str = "utf-8"
    """A codec that writes no byte-order mark of its own."""
    byte_order_mark: bytes = b""


def is_idle(stream: IO[bytes]) -> bool:
    """Whether a pipe or a terminal has no data within the timeout. On Windows, which cannot poll, always true."""
    try:
        return not stream.seekable() and not select.select([stream], [], [], IDLE_TIMEOUT_SECONDS)[0]
    except OSError, ValueError, TypeError:
        return True


def read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    read = getattr(stream, "read1", stream.read)
    while block := read(BLOCK_BYTES):
        yield block


class Decoder:
    """Decodes one stream with `encoding` or, with `prefer_utf8`, with that encoding only if the stream is not UTF-8."""

    def __init__(self, encoding: str | None, prefer_utf8: bool = False) -> None:
        try:
            "".encode(encoding or "utf-8")
        except LookupError, ValueError:
            raise SettingError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1250 or iso8859-2") from None
        self._fallback_encoding = encoding
        self.encoding = None if prefer_utf8 else encoding
        """None until the first byte that is not ASCII."""
        self.detected_encoding = ""
        self._byte_order_mark = b""

    @property
    def text_encoding(self) -> TextEncoding:
        """The encoding of the stream so far. It is UTF-8 until the first byte that is not ASCII."""
        name = codecs.lookup(self.encoding or "utf-8").name.removesuffix("-sig")
        if name in ("utf-16", "utf-32"):
            name += "-be" if self._byte_order_mark.endswith(b"\xff") else "-le"
        return TextEncoding(name, self._byte_order_mark if name.startswith("utf") else b"")

    def decode(self, blocks: Iterator[bytes], stream: IO[bytes]) -> Iterator[str]:
        """Yield the text of `blocks`, which come from `stream`. Invalid bytes become lone surrogates."""
        sample = b""
        blocks = chain([first_block := next(blocks, b"")], blocks)
        self._byte_order_mark = next(filter(first_block.startswith, _BYTE_ORDER_MARKS), b"")
        if not self.encoding:
            for sample in blocks:
                if not sample.isascii() or b"\0" in sample:
                    break
                yield sample.decode()
            else:
                return
            while len(sample) < SAMPLE_BYTES and not is_idle(stream) and (block := next(blocks, b"")):
                sample += block
            self.encoding = "UTF-8" if _is_utf8(sample) else self._fallback_encoding or self._detect_encoding(sample)
        try:
            yield from codecs.iterdecode(chain([sample], blocks), self.encoding, "surrogateescape")
        except UnicodeError:
            yield "\udcff"

    def _detect_encoding(self, sample: bytes) -> str:
        """Return chardet's result or, if its confidence is low, UTF-8, which fails at the first invalid line."""
        import chardet

        text = sample
        if b"\0" not in sample:
            # Drop ASCII-only cells, or a table's English answers would outweigh its Czech names.
            text = b"\n".join(phrase for phrase in _PHRASE.findall(sample) if not phrase.isascii())
        result = chardet.detect(text, max_bytes=len(text), include_encodings=DETECTED_ENCODINGS)
        if result["encoding"] is None:
            raise InputError("this is binary data, not text; save it as plain text, CSV, .xlsx or .ods")
        if result["confidence"] < MIN_CONFIDENCE:
            return "UTF-8"
        self.detected_encoding = "" if result["encoding"].lower().startswith("utf") else result["encoding"]
        return result["encoding"]


def _is_utf8(sample: bytes) -> bool:
    """Whether at least half of the non-ASCII characters are valid. chardet misdetects UTF-8 with one invalid byte."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    return b"\0" not in sample and 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))
