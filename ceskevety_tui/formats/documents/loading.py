"""Selects the parser of a document by its suffix or its first lines, and runs it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.decoding import TextEncoding
from ceskevety_tui.formats.documents.model import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_CHARACTERS, Document
from ceskevety_tui.formats.lines import LineStream, Source, get_source_name, read_bytes
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS

_SIGNATURES = {
    "html": r"(?i:(?:<\?xml [^\n]*\n?|<!--[^\n]*\n?)*<(?:!doctype html|(?:html|head|body|p|div|h1|article)[ >]))",
    "latex": r"(?:%[^\n]*\n)*\\(?:documentclass\b|begin\{|(?:chapter|section|subsection)\*?\{)",
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\n[\d:,.]+ --> ",
    "markdown": r"(?:---|\+\+\+)\n[\w-]+ ?[:=]",
}
"""For each format, how its non-blank lines start. Markdown is recognized only by its front matter."""


def detect_document_format(sample: Sequence[str]) -> str | None:
    """Return the format whose signature starts the stripped lines of `sample`, or None."""
    text = "\n".join(filter(None, sample))
    return next((name for name in DOCUMENT_FORMATS if re.match(_SIGNATURES.get(name, "(?!)"), text)), None)


def load_text_document(stream: LineStream, format_name: str) -> Document:
    """Read all of `stream`, and parse it as `plain` or as one of the text formats in `DOCUMENT_FORMATS`."""
    text = stream.read_text(MAX_DOCUMENT_CHARACTERS)
    # A file that was converted twice has a second byte-order mark, which a `LineStream` of `text` would drop.
    extra_marks, (name, byte_order_mark) = text[: len(text) - len(text.lstrip("\ufeff"))], stream.encoding
    parse = Document if format_name == "plain" else _import_parser(format_name)
    document = _run_parser(parse, text.removeprefix(extra_marks), stream.name)
    return replace(document, encoding=TextEncoding(name, byte_order_mark + extra_marks.encode(name)))


def load_binary_document(source: Source, format_name: str) -> Document:
    """Read all of `source`, and parse it as one of the binary formats in `DOCUMENT_FORMATS`."""
    return _run_parser(_import_parser(format_name), read_bytes(source, MAX_DOCUMENT_BYTES), get_source_name(source))


def _import_parser(format_name: str) -> Callable[..., Document]:
    return resolve_name(f"ceskevety_tui.formats.documents.{DOCUMENT_FORMATS[format_name].parser}")


def _run_parser(parse: Callable[..., Document], content: str | bytes, name: str) -> Document:
    try:
        return parse(content)
    except InputError as error:
        error.file = name
        raise
