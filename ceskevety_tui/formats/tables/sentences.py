"""Parses table rows into sentences, with their answers as references."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from ceskevety_tui.core.alignment import describe_word_difference
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Reference, Segment, Sentence, SkippedLine, Style, VerbatimLine
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.documents.sentences import skip_unknown_language
from ceskevety_tui.formats.tables.columns import ColumnMapping
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import SourceTable
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import normalize_text, split_item_number
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import is_final_mark, normalize_token, split_suffix

WORD_MISMATCH_PENALTY = MAX_CHARACTERS
"""Exceeds any count of unmatched punctuation tokens."""

Words = tuple[str, ...]


def read_sentences(table: SourceTable, mapping: ColumnMapping, reader: LineReader) -> Iterator[tuple[Row, Segment]]:
    """Yield each row below the preamble with its sentence."""
    rows = table.rows
    if mapping.preamble:
        last_line = mapping.preamble[-1].line.number
        rows = dropwhile(lambda row: row.line.number <= last_line or not row.line.stripped.strip(",;"), rows)
    sentence_columns, answer_columns = mapping.get_indices("sentences"), mapping.get_indices("answers")
    ignored_columns = [column.index for column in mapping.columns if column.values or table.dialect == "jsonl"]
    if answer_columns and reader.detect_language:
        reader = replace(reader, detect_language=_tolerate_isolated_failures(reader.detect_language))
    for row in rows:
        if row.line.overflow or answer_columns and len(row.line.text) > MAX_CHARACTERS and table.dialect != "jsonl":
            yield row, replace(reader, shuffled=True).read_line(row.line)
        elif table.dialect == "jsonl" and row.line.stripped and not row.get_values(sentence_columns):
            message = f"this is not a JSON object with text in {mapping.roles['sentences'][0].header!r}"
            yield row, SkippedLine.from_text(row.line.stripped, row.line.number, DiagnosticCode.MALFORMED_LINE, message)
        else:
            yield row, read_row(row, reader, sentence_columns, answer_columns, ignored_columns)


def _tolerate_isolated_failures(detect_language: Callable[[str], str | None]) -> Callable[[str], str | None]:
    """Return a detector that gives a pair in no known language that of the previous pair, if that one was detected.

    A few foreign words would otherwise remove a sentence from a test set.
    """
    previous_code = None

    def detect_pair_language(text: str) -> str | None:
        nonlocal previous_code
        fallback_code, previous_code = previous_code, detect_language(text)
        return previous_code or fallback_code

    return detect_pair_language


def read_row(
    row: Row,
    reader: LineReader,
    sentence_columns: Sequence[int],
    answer_columns: Sequence[int],
    ignored_columns: Sequence[int] = (),
) -> Segment:
    """Return the sentence of `row`. Text in any column but those given is reported in its diagnostic."""
    if len(sentence_columns) > 1 and not answer_columns and sentence_columns[-1] >= max(ignored_columns, default=0):
        # With one tile per cell and no later columns, the number of tiles may vary between rows.
        sentence_columns = range(sentence_columns[0], len(row.cells))
    text = "\t".join(row.get_cell(column).replace("\n", " ") for column in sentence_columns if row.get_cell(column))
    answers = row.get_values(answer_columns)
    known_columns = {*sentence_columns, *answer_columns, *ignored_columns}
    unused_cells = row.get_values(column for column in range(len(row.cells)) if column not in known_columns)
    if answers and text:
        sentence = _parse_pair(text, answers, row.line.number, reader)
    else:
        sentence = (replace(reader, shuffled=True) if answer_columns else reader)(text, row.line.number)
        unused_cells = answers + unused_cells
    if unused_cells:
        message = f"the row has unexpected cells, so {' '.join(' '.join(unused_cells).split())!r} is ignored"
        sentence = _add_diagnostic(sentence, DiagnosticCode.IGNORED_CONTENT, message)
    return sentence


def _add_diagnostic(segment: Segment, code: DiagnosticCode, message: str) -> Segment:
    """Return `segment` with `message` appended to its diagnostic. A row without a sentence becomes a skipped line."""
    if isinstance(segment, VerbatimLine):
        return SkippedLine.from_text(segment.source_text, segment.line, code, message)
    severity = Severity.WARNING
    if previous := segment.reader_diagnostic:
        code, message, severity = previous.code, f"{previous.message}; {message}", previous.severity
    return replace(segment, reader_diagnostic=Diagnostic(code, message, severity, line=segment.line))


def _parse_pair(text: str, answers: Sequence[str], line_number: int, reader: LineReader) -> Segment:
    """Return the sentence `text`, with the `answers` that have the same words as its reference."""
    language = reader.splitter.resolve_language(f"{text} {answers[0]}")
    if not language:
        return skip_unknown_language(text, line_number)
    code, config = language
    candidates = (
        (segment, [_retokenize_answer(key, segment.words, config) for key in keys])
        for segment, keys in _list_tokenizations(text, answers, reader.style, config)
    )
    segment, keys = min(candidates, key=lambda candidate: _compute_mismatch(*candidate))
    if isinstance(segment, SkippedLine):
        return replace(SkippedLine.from_long_text(text, line_number), language=code)
    differences = [describe_word_difference(segment.words, key) for key in keys]
    valid_keys = [key for key, difference in zip(keys, differences, strict=True) if not difference]
    reference = Reference(valid_keys[0], tuple(valid_keys[1:])) if valid_keys and valid_keys[0] else None
    segment = replace(segment, reference=reference, source_text=text, line=line_number, language=code)
    message = "; ".join(f"the sentence and its answer differ: {difference}" for difference in differences if difference)
    return _add_diagnostic(segment, DiagnosticCode.REFERENCE_MISMATCH, message) if message else segment


def _list_tokenizations(
    text: str, answers: Sequence[str], style: Style, config: LanguageConfig
) -> list[tuple[Segment, list[Words]]]:
    """Return `text` and `answers` split at spaces, as shuffled tiles or as running text, in order of preference."""
    tokenize = get_tokenizer(config).split
    candidates: list[tuple[Segment, list[Words]]] = []
    if style == "tokens" or is_final_mark(answers[0].rpartition(" ")[2]):
        candidates.append((Sentence(tuple(text.split())), [tuple(answer.split()) for answer in answers]))
        if style == "tokens" or not _compute_mismatch(*candidates[0]):
            return candidates
    keys = [
        tuple(tokenize(split_item_number(normalize_text(answer), config, is_running_text=True)[1]))
        for answer in answers
    ]
    as_shuffled, as_running_text = LineReader(config)(text), Sentence(tuple(tokenize(normalize_text(text))))
    # Parsing as shuffled words would move a final mark that precedes a bracket or an emoticon.
    if _have_same_ending(as_running_text.words, keys[0]):
        return [*candidates, (as_running_text, keys), (as_shuffled, keys)]
    return [*candidates, (as_shuffled, keys), (as_running_text, keys)]


def _have_same_ending(words: Words, key: Words) -> bool:
    """Whether tokens follow the last final mark of `key`, and `words` ends with that mark and those tokens."""
    length = next((length for length, token in enumerate(reversed(key), 1) if is_final_mark(token)), 0)
    return length > 1 and words[-length:] == key[-length:]


def _compute_mismatch(segment: Segment, keys: Sequence[Words]) -> int:
    """Return the number of tokens in only one of `segment` and the first key, plus a penalty if any is a word."""
    counts = Counter(map(normalize_token, " ".join(segment.words).split()))
    counts.subtract(map(normalize_token, " ".join(keys[0]).split()))
    unmatched_count = sum(map(abs, counts.values()))
    if unmatched_count and describe_word_difference(segment.words, keys[0]):
        return unmatched_count + WORD_MISMATCH_PENALTY
    return unmatched_count


def _retokenize_answer(key: Words, words: Words, config: LanguageConfig) -> Words:
    """Return `key` with its clitics split off and its words joined into tiles wherever `words` has them so."""
    input_tokens = set(map(normalize_token, words))
    clitics = [clitic for clitic in config.tokenization.clitics if clitic in input_tokens]
    tokens: list[str] = []
    for word in key:
        tokens += [word] if normalize_token(word) in input_tokens else split_suffix(word, clitics)
    for tile in sorted((tile for tile in words if " " in tile), key=len, reverse=True):
        tile_tokens = [normalize_token(token) for token in get_tokenizer(config).split(tile)]
        for start in range(len(tokens)):
            end = start + len(tile_tokens)
            if [normalize_token(token) for token in tokens[start:end]] == tile_tokens:
                tokens[start:end] = [tile]
                break
    return tuple(tokens)
