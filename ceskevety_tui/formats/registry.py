"""The registry of file formats, and the resolver of suffixes. It imports no reader or writer, so `--help` is fast."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ceskevety_tui.core.errors import OutputError


class FormatSpec(NamedTuple):
    description: str
    suffixes: tuple[str, ...] = (".txt",)
    """The default suffix is first."""
    is_binary: bool = False
    parser: str = ""
    """For a document format, the `module:function` in `formats.documents` that returns its `Document`."""


FORMATS = {
    "text": FormatSpec("Text, a sentence a line"),
    "plain": FormatSpec("Typed lines or running text"),
    "pairs": FormatSpec("Sentences with their answers"),
    "table": FormatSpec("Text table"),
    "records": FormatSpec("The thesis's four-line records"),
    "markdown": FormatSpec("Markdown", (".md", ".markdown", ".mdx", ".qmd", ".rmd"), parser="markdown:parse_markdown"),
    "latex": FormatSpec("LaTeX", (".tex", ".ltx"), parser="latex:parse_latex"),
    "html": FormatSpec("HTML", (".html", ".htm", ".xhtml"), parser="html:parse_html"),
    "srt": FormatSpec("SubRip subtitles", (".srt",), parser="subtitles:parse_subtitles"),
    "vtt": FormatSpec("WebVTT subtitles", (".vtt",), parser="subtitles:parse_subtitles"),
    "csv": FormatSpec("CSV table", (".csv",)),
    "tsv": FormatSpec("TSV table", (".tsv",)),
    "xlsx": FormatSpec("Excel workbook", (".xlsx",), is_binary=True),
    "docx": FormatSpec("Word document", (".docx",), is_binary=True, parser="word.document:parse_word_document"),
    "json": FormatSpec("JSON", (".json", ".jsonl")),
    "jsonl": FormatSpec("JSON Lines", (".jsonl", ".json")),
    "conllu": FormatSpec("CoNLL-U", (".conllu",)),
    "csts": FormatSpec("CSTS", (".csts",)),
    "stanford-tagger": FormatSpec("Stanford tagger output"),
    "stanford-parser": FormatSpec("Stanford parser output"),
    "vertical": FormatSpec("Vertical text", (".vrt", ".vert")),
    "practice": FormatSpec("Practice page", (".practice.html", ".html", ".htm")),
    "moodle": FormatSpec("Moodle XML", (".xml",)),
    "anki": FormatSpec("Anki notes", (".anki.txt", ".txt", ".tsv")),
    "svg": FormatSpec("SVG image", (".svg",), is_binary=True),
    "png": FormatSpec("PNG image", (".png",), is_binary=True),
    "pdf": FormatSpec("PDF", (".pdf",), is_binary=True),
}


def _select_formats(*names: str) -> dict[str, FormatSpec]:
    """Return the subset of FORMATS with `names`. The first is the default."""
    return {name: FORMATS[name] for name in names}


INPUT_FORMATS = _select_formats(
    "plain", "pairs", "table", "jsonl", "csts", "stanford-tagger", "stanford-parser", "conllu", "vertical"
)
DOCUMENT_FORMATS = {name: spec for name, spec in FORMATS.items() if spec.parser}
RESULT_FORMATS = _select_formats("text", "xlsx", "tsv", "csv", "jsonl", "conllu", "records")
SHUFFLE_FORMATS = _select_formats("text", "conllu")
TEXT_TABLE_FORMATS = _select_formats("table", "markdown", "latex")
SPREADSHEET_FORMATS = _select_formats("csv", "tsv", "xlsx")
REPORT_FORMATS = TEXT_TABLE_FORMATS | SPREADSHEET_FORMATS | _select_formats("json")
PLOT_FORMATS = _select_formats("svg", "png", "pdf")
SHEET_FORMATS = _select_formats(
    "text", "markdown", "html", "docx", "practice", "xlsx", "csv", "tsv", "jsonl", "moodle", "anki"
)

COMPRESSION_MODULES = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_OTHER_BINARY_TYPES = (
    "xls ods doc docm dotx odt rtf pptx odp epub jpg jpeg gif webp zip 7z tar tgz zst parquet apkg h5p"
)
_BINARY_SUFFIXES = {f".{name}" for name in _OTHER_BINARY_TYPES.split()} | {
    suffix for spec in FORMATS.values() if spec.is_binary for suffix in spec.suffixes
}
_KNOWN_SUFFIXES = _BINARY_SUFFIXES.union({".yaml", ".yml", ".toml"}, *(spec.suffixes for spec in FORMATS.values()))
_PLAIN_TEXT_SUFFIX = re.compile(r"(?:\.(?:txt|text|tsv|md|out|log|tmp|hyp|tok|cs|en|\d+))?")
"""Suffixes that any text may have, or none."""


def get_suffix(path: Path | None) -> str:
    """Return the lower-case suffix of `path`, ignoring that of compression. It may have two parts: `.anki.txt`."""
    if path is None:
        return ""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if suffixes and suffixes[-1] in COMPRESSION_MODULES:
        suffixes.pop()
    return compound if (compound := "".join(suffixes[-2:])) in _KNOWN_SUFFIXES else "".join(suffixes[-1:])


def find_formats(path: Path | None, formats: Mapping[str, FormatSpec]) -> list[str]:
    """Return the names of the `formats` that have the suffix of `path`."""
    return [name for name, spec in formats.items() if get_suffix(path) in spec.suffixes]


def resolve_format(path: Path | None, formats: Mapping[str, FormatSpec], requested: str | None = None) -> str:
    """Return the format in which to write `path`: `requested`, or that of its suffix, or the first of `formats`.

    Raises OutputError if the suffix belongs to another format, or is unknown and no format is requested.
    """
    suffix, matches = get_suffix(path), find_formats(path, formats)
    name = requested or next(iter([*matches, *formats]))
    is_plain_text = _PLAIN_TEXT_SUFFIX.fullmatch(suffix) and not (suffix and formats[name].is_binary)
    if name in matches or is_plain_text or requested and suffix not in _KNOWN_SUFFIXES:
        return name
    specs = [formats[name]] if requested else formats.values()
    valid_suffixes = ", ".join(dict.fromkeys(spec.suffixes[0] for spec in specs))
    alternative = "" if suffix in _KNOWN_SUFFIXES else ", or name the format with --as"
    raise OutputError(
        f"cannot write {path}: this output is not {suffix}; end the name in {valid_suffixes}{alternative}"
    )


def get_result_formats(document: Path | None) -> dict[str, FormatSpec]:
    """Return the formats of results. A repaired `document` adds its suffix to text or, if binary, its format."""
    suffix = get_suffix(document)
    if binary_formats := [name for name in find_formats(document, DOCUMENT_FORMATS) if FORMATS[name].is_binary]:
        return RESULT_FORMATS | _select_formats(*binary_formats)
    if not suffix or suffix in _BINARY_SUFFIXES or find_formats(document, RESULT_FORMATS):
        return RESULT_FORMATS
    return RESULT_FORMATS | {"text": FORMATS["text"]._replace(suffixes=(".txt", suffix))}


def looks_like_file(word: str) -> bool:
    """Whether `word` has a known file suffix and no whitespace."""
    path = Path(word)
    is_known = get_suffix(path) in _KNOWN_SUFFIXES or path.suffix.lower() in COMPRESSION_MODULES
    return is_known and not any(character.isspace() for character in word)
