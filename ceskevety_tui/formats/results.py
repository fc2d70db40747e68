"""Writes results as text, tables, JSON Lines or the thesis's records."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TextIO

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.core.result import Correction, Result, Unchanged
from ceskevety_tui.core.sentence import Segment, Sentence, SkippedLine, Task
from ceskevety_tui.core.similarity import compute_result_similarity
from ceskevety_tui.formats.corpora.conllu_writer import write_conllu
from ceskevety_tui.formats.decoding import TextEncoding
from ceskevety_tui.formats.documents.model import Document
from ceskevety_tui.formats.lines import count_line_breaks
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, SPREADSHEET_FORMATS
from ceskevety_tui.formats.tables.delimited import write_rows
from ceskevety_tui.formats.tables.source_rows import SourceRows

RECORD_SEPARATOR = "_____"
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def _get_chunks(text: str, segment: Segment) -> Iterable[str]:
    """Return `text`, which is that of `segment` or of its result, followed by the overflow of a long line."""
    return chain([text], segment.overflow) if isinstance(segment, SkippedLine) else [text]


def _round_probability(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)


def _format_alternatives(result: Result) -> str:
    """Return the text and the probability of each alternative, separated by tabs."""
    return "\t".join(
        f"{' '.join(alternative.text.splitlines()).expandtabs(1)}\t{alternative.probability:.4f}"
        for alternative in result.alternatives
    )


def write_text(results: Iterable[Result], stream: TextIO, include_alternatives: bool = False) -> None:
    for result in results:
        if include_alternatives and result.confidence is not None:
            stream.write(_format_alternatives(result))
        else:
            stream.writelines(_get_chunks(result.text, result.sentence))
        stream.write("\n" if include_alternatives else result.sentence.line_terminator)


def write_encoded_text(results: Iterable[Result], stream: TextIO, get_encoding: Callable[[], TextEncoding]) -> None:
    """Write text in the input's encoding. `get_encoding` may change while the input is ASCII."""
    for index, result in enumerate(results):
        name, byte_order_mark = get_encoding()
        chunks = chain(_get_chunks(result.text, result.sentence), [result.sentence.line_terminator])
        stream.buffer.write(b"" if index else byte_order_mark)
        stream.buffer.writelines(chunk.encode(name) for chunk in chunks)
        if stream.line_buffering:
            stream.flush()


def write_shuffled(segments: Iterable[Segment], stream: TextIO, output_format: str, include_original: bool) -> None:
    """Write `segments` in one of SHUFFLE_FORMATS. With `include_original`, a line of text is a pair."""
    if output_format == "conllu":
        write_conllu(map(Unchanged.from_segment, segments), stream)
        return
    for segment in segments:
        if isinstance(segment, Sentence) and segment.prefix:
            stream.write(f"{segment.prefix} ")
        stream.writelines(_get_chunks(segment.text, segment))
        stream.write(f"\t{' '.join(segment.original)}\n" if include_original and segment.reference else "\n")


def write_scores(results: Iterable[Result], stream: TextIO, include_alternatives: bool = False) -> None:
    """Write, for each input line, the minimum score of the sentences that overlap it."""
    for result in results:
        min_scores: dict[int, float] = {}
        for part in result.parts or [result]:
            if isinstance(part, Correction):
                first_index = part.sentence.line - result.sentence.line
                for index in range(first_index, first_index + count_line_breaks(part.sentence.raw_text) + 1):
                    min_scores[index] = min(part.naturalness, min_scores.get(index, 1))
        line_count = count_line_breaks(result.sentence.source_text) + 1
        suffix = f"\t{_format_alternatives(result)}" if include_alternatives and result.confidence is not None else ""
        lines = (f"{min_scores[index]:.4f}{suffix}\n" if index in min_scores else "\n" for index in range(line_count))
        stream.writelines(lines if min_scores else ["\n" * line_count])


def format_explanations(result: Result, file_name: str) -> Iterator[str]:
    """Yield a line for each change and suggestion, in text order, with its location as in a compiler's messages."""
    for move in sorted([*result.moves, *result.suggestions], key=lambda move: move.start):
        yield f"{file_name}:{move.line}:{move.column or 1}: {move.describe_change()}: {move.reason}\n"


def _build_json_fields(result: Result) -> dict[str, object]:
    """Return the fields of a result's JSON object, except `input` and `output`."""
    segment = result.sentence
    alternatives = () if segment.skipped else result.alternatives
    fields: dict[str, object] = {
        "confidence": _round_probability(result.confidence),
        "alternatives": [
            {"output": text, "probability": _round_probability(probability)} for _, text, probability in alternatives
        ],
    }
    is_evaluated = bool(segment.reference and not segment.skipped)
    accepted = segment.reference.accepted if segment.reference else ()
    if isinstance(result, Correction):
        fields |= {
            "score": result.naturalness,
            "order": list(result.order),
            "moves": [move._asdict() for move in result.moves],
            "suggestions": [move._asdict() for move in result.suggestions],
        }
    parts = [{"input": part.sentence.text, "output": part.text, **_build_json_fields(part)} for part in result.parts]
    optional_fields = {
        "original": " ".join(segment.original) if is_evaluated else None,
        "accepted": [" ".join(words) for words in accepted] or None,
        "original_score": result.original_naturalness,
        "index": compute_result_similarity(result) if is_evaluated else None,
        "line": segment.line or None,
        "language": segment.language or None,
        "skipped": ("too long" if segment.too_long else segment.skipped) if segment.skipped else None,
        "problem": None if segment.skipped else segment.problem or None,
        "sentences": parts or None,
    }
    return fields | {name: value for name, value in optional_fields.items() if value is not None}


def write_json_lines(results: Iterable[Result], stream: TextIO) -> None:
    for result in results:
        # Written in chunks, since a skipped line may not fit in memory.
        for prefix, text in (('{"input": "', result.sentence.text), ('", "output": "', result.text)):
            stream.write(prefix)
            stream.writelines(_encode_json(chunk)[1:-1] for chunk in _get_chunks(text, result.sentence))
        stream.write(f'", {_encode_json(_build_json_fields(result))[1:]}\n')


def write_table(
    results: Iterable[Result], stream: TextIO, output_format: str, task: Task, source_rows: SourceRows | None
) -> None:
    """Write a row for each result or, for a repaired table, that table with its sentences corrected."""
    if task == "repair" and source_rows and source_rows.is_correctable:
        write_rows(source_rows.build_corrected_rows(results), stream, output_format, source_rows.csv_delimiter)
    else:
        write_rows(_build_result_rows(results, task != "reconstruct", source_rows), stream, output_format)


def _build_result_rows(
    results: Iterable[Result], has_scores: bool, source_rows: SourceRows | None
) -> Iterator[Sequence[object]]:
    extra_headers = source_rows.get_extra_headers() if source_rows else []
    score_headers = ["score"] if has_scores else []
    yield ["input", "output", "original", "index", "confidence", *score_headers, *extra_headers]
    for result in results:
        extra_values = source_rows.get_extra_values(result) if source_rows else []
        if result.sentence.text.strip() or any(extra_values):
            texts = ["".join(_get_chunks(text, result.sentence)) for text in (result.sentence.text, result.text)]
            metrics = [compute_result_similarity(result), _round_probability(result.confidence)]
            if has_scores:
                metrics.append(result.naturalness)
            yield [*texts, " ".join(result.sentence.original), *metrics, *extra_values]


def write_record(lines: Sequence[str], stream: TextIO) -> None:
    stream.writelines(f"{line}\n" for line in (*lines, RECORD_SEPARATOR))


def build_record(result: Result, index: int | None) -> list[str]:
    """Return the lines of a record (thesis 5.1): the original or else the input, the output, and the index."""
    segment = result.sentence
    input_text = " ".join("".join(_get_chunks(segment.text, segment)).splitlines())
    original_text = " ".join(segment.original) if segment.original else input_text
    output_text = " ".join(result.words) if segment.is_processable else input_text
    return [original_text, output_text, "-" if index is None else str(index)]


def write_records(results: Iterable[Result], stream: TextIO) -> None:
    for result in results:
        if result.sentence.text.strip():
            write_record(build_record(result, compute_result_similarity(result)), stream)


def write_results(
    results: Iterable[Result],
    stream: TextIO,
    output_format: str,
    task: Task = "reconstruct",
    include_alternatives: bool = False,
    source_rows: SourceRows | None = None,
    document: Document | None = None,
    get_encoding: Callable[[], TextEncoding] | None = None,
) -> None:
    """Write `results` in one of RESULT_FORMATS, or in the binary format of their `document`.

    `include_alternatives` applies only to text, and `get_encoding` only to repaired text, which is otherwise UTF-8.
    """
    if output_format in DOCUMENT_FORMATS:
        if not document:
            raise OutputError(f"only an input that is read as {output_format} can be written as {output_format}")
        stream.buffer.write(document.apply_findings(document.iter_findings(results, include_suggestions=False)))
    elif output_format == "text" and task == "repair" and get_encoding and not include_alternatives:
        write_encoded_text(results, stream, get_encoding)
    elif output_format == "text":
        (write_scores if task == "score" else write_text)(results, stream, include_alternatives)
    elif output_format in SPREADSHEET_FORMATS:
        write_table(results, stream, output_format, task, source_rows)
    else:
        {"jsonl": write_json_lines, "conllu": write_conllu, "records": write_records}[output_format](results, stream)
