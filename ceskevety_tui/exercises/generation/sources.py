"""Opens the input of a worksheet: a text, or a key that the teacher has edited and that is kept as it stands."""

from io import BufferedIOBase, BytesIO, RawIOBase
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.answer_keys import KeyFile, read_key_file
from ceskevety_tui.exercises.classes.key_sections import WORD_TILE
from ceskevety_tui.exercises.generation.selection import SelectedSentence
from ceskevety_tui.exercises.generation.tiling import arrange_tiles
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.formats.lines import SAMPLE_LINES, LineStream, Source
from ceskevety_tui.formats.tables.cells import is_tiled
from ceskevety_tui.formats.tables.reading import load_lines
from ceskevety_tui.models.language_detection import LanguageDetector, detect_pack
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.pipeline.inputs import Input, open_input

_KEY_MARKERS = ('"tiles"', 'class="tile"', "also 1")
"""Besides tile separators, the strings that show that a file may be a key."""


class EditedKey(NamedTuple):
    name: str
    pack: Pack
    """The pack of the requested language, or else of most sentences."""
    sentences: list[SelectedSentence]


def open_worksheet_source(
    source: Source,
    language: str | Path | Pack | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    notify: DiagnosticHandler = lambda message: None,
) -> Input | EditedKey:
    """Open `source` as `open_input` does, unless it is a key and neither `format` nor `columns` is given."""
    if isinstance(source, Path) and source.is_fifo():
        source = BytesIO(source.read_bytes())
    elif isinstance(source, RawIOBase | BufferedIOBase):
        source = BytesIO(source.read())
    is_rereadable = isinstance(source, Path | str | BytesIO)
    if is_rereadable and not (format or columns) and (key := read_edited_key(source, language, encoding, notify)):
        return key
    return open_input(
        _rewind_source(source),
        language,
        format=format,
        encoding=encoding,
        columns=columns,
        shuffled=False,
        notify=notify,
    )


def read_edited_key(
    source: Source,
    language: str | Path | Pack | None = None,
    encoding: str | None = None,
    notify: DiagnosticHandler = lambda message: None,
) -> EditedKey | None:
    """Return the key in `source`, which is read twice, or `None` if it has neither tiles nor a listing record."""
    pack = None if language is None else open_pack(language)
    diagnostics: list[Diagnostic] = []
    try:
        texts = [line.text for line in islice(LineStream(_rewind_source(source), encoding), SAMPLE_LINES)]
        if not any(
            is_tiled(text) or WORD_TILE.search(text) or any(marker in text for marker in _KEY_MARKERS) for text in texts
        ):
            return None
        stream = load_lines(_rewind_source(source), encoding, diagnostics.append)
        key_file = read_key_file(stream, pack.conventions if pack else None, diagnostics.append)
    except InputError:  # The input is then read as a text, whose reader reports its own errors.
        return None
    if not any(entry.record or entry.prompt.tiles for entry in key_file.entries):
        return None
    for diagnostic in diagnostics:
        notify(diagnostic)
    return _select_questions(key_file, stream.name, pack, notify)


def _rewind_source(source: Source) -> Source:
    return BytesIO(source.getvalue()) if isinstance(source, BytesIO) else source


def _select_questions(key_file: KeyFile, name: str, selected_pack: Pack | None, notify: DiagnosticHandler) -> EditedKey:
    pack = selected_pack or detect_pack(question.keys[0] for question in key_file.questions)
    detect_language, sentences = LanguageDetector(pack.language), []
    for (number, keys, constraints), entry in zip(key_file.questions, key_file.entries, strict=True):
        language, line = "" if selected_pack else detect_language(keys[0]) or "", entry.row.line.number
        try:
            words = Key.from_text(keys[0], open_pack(language or pack)).words
        except InputError as error:
            raise InputError(error.cause, line, name) from None
        if constraints.prompt.tiles and not arrange_tiles(constraints.prompt, words):
            message = f"the tiles of item {number} do not spell its key, so it gets new ones"
            notify(Diagnostic(DiagnosticCode.REFERENCE_MISMATCH, message, file=name, line=line))
        sentences.append(SelectedSentence(keys[0], keys[1:], language, line, constraints, number))
    return EditedKey(name, pack, sentences)
