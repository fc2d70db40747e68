"""Turns an external system's output into a `Run` on a test set."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.result import Alternative, Reconstruction, Result
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Sentence
from ceskevety_tui.evaluation.external.matching import describe_difference, find_order
from ceskevety_tui.evaluation.external.pairing import pair_lines
from ceskevety_tui.evaluation.external.reading import OutputLine, read_output_lines
from ceskevety_tui.evaluation.runs import ALTERNATIVE_COUNT, InvalidOutput, Run, System
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.lines import Source
from ceskevety_tui.formats.tables.cells import is_similar
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.display import format_count

MIN_RELATED_RATIO = 0.1
"""The fraction of lines that must resemble their sentences. A file with fewer belongs to another test set."""


class ExternalSystem(NamedTuple):
    name: str
    source: Source | Sequence[str]
    """A file, a stream, a string of lines, or a sequence with each sentence's output."""


def load_external_run(
    system: ExternalSystem,
    test_set: TestSet,
    encoding: str | None = None,
    notify: DiagnosticHandler = lambda diagnostic: None,
    check_cancelled: CancellationCheck = never_cancelled,
) -> Run:
    """Return the system's result for each test sentence: a permutation, or else an `InvalidOutput`.

    `notify` receives an error for each invalid output, and a warning for each line that belongs to no sentence.
    """
    source, sentences = system.source, test_set.sentences
    file_name = str(source) if isinstance(source, Path) else system.name
    if isinstance(source, Sequence) and not isinstance(source, str):
        lines = [OutputLine(number, " ".join(text.split())) for number, text in enumerate(source, 1)]
    else:
        lines = read_output_lines(source, system.name, sentences, test_set.pack.conventions, encoding, notify)
    inputs = [f"{sentence.prefix} {' '.join(sentence.words)}".lstrip() for sentence in sentences]
    line_indices = pair_lines(inputs, [line.text for line in lines])
    results = []
    for index, sentence in enumerate(sentences):
        check_cancelled()
        line = lines[line_indices[index]] if index in line_indices else OutputLine(0, "")
        results.append(_create_result(line, sentence, open_pack(sentence.language or test_set.pack).conventions))
    related_count = sum(
        not isinstance(result, InvalidOutput) or is_similar(result.text, result.sentence.text) for result in results
    )
    if related_count < max(1, MIN_RELATED_RATIO * min(len(lines), len(sentences))):
        message = f"this is not an output for {test_set.name or 'the test set'}: its sentences have other words"
        raise InputError(message, file=file_name)
    for diagnostic in _iter_diagnostics(results, lines, set(line_indices.values()), test_set):
        notify(diagnostic.with_file(file_name))
    outputs = [[alternative.order or alternative.text for alternative in result.alternatives] for result in results]
    fingerprint = hashlib.sha256(repr(outputs).encode()).hexdigest()[:12]
    return Run(System(system.name, fingerprint=fingerprint), results, None)


def _create_result(line: OutputLine, sentence: Sentence, config: LanguageConfig) -> Result:
    if not line.text:
        return InvalidOutput.from_text(sentence, "", line.number, "no output")
    if (best_order := find_order(line.text, sentence, config)) is None:
        reason = describe_difference(line.text, sentence, config)
        return InvalidOutput.from_text(sentence, line.text[:MAX_CHARACTERS], line.number, reason)
    texts = {best_order: line.text}
    for text in line.alternatives[:ALTERNATIVE_COUNT]:
        if text != line.text and len(texts) < ALTERNATIVE_COUNT and (order := find_order(text, sentence, config)):
            texts.setdefault(order, text)
    return Reconstruction(sentence, tuple(Alternative(order, text, None) for order, text in texts.items()))


def _iter_diagnostics(
    results: Sequence[Result], lines: Sequence[OutputLine], paired_indices: set[int], test_set: TestSet
) -> Iterator[Diagnostic]:
    code = DiagnosticCode.REFERENCE_MISMATCH
    for result in results:
        if isinstance(result, InvalidOutput):
            sentence = f"line {result.sentence.line} of {test_set.name or 'the test set'}"
            problem = (
                f"not a permutation of {sentence}: {result.reason}" if result.text else f"no output for {sentence}"
            )
            yield Diagnostic(code, problem, Severity.ERROR, line=result.line)
    if unpaired := [line for index, line in enumerate(lines) if line.text and index not in paired_indices]:
        message = (
            f"ignored {format_count(len(unpaired), 'line')} without a test sentence, from {unpaired[0].text[:60]!r}"
        )
        yield Diagnostic(DiagnosticCode.IGNORED_CONTENT, message, line=unpaired[0].number)
