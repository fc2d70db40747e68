"""Marks the file of a class's answers, and defines the output row of each answer."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import mode
from typing import NamedTuple, TypedDict, Unpack

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.answer_keys import read_questions
from ceskevety_tui.exercises.classes.pupil_files import list_pupil_files, read_pupil_files
from ceskevety_tui.exercises.classes.pupils import Response
from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.classes.responses import read_responses
from ceskevety_tui.exercises.grading.marking import Attempt, Mark, mark_attempts
from ceskevety_tui.exercises.items import KeyConstraints
from ceskevety_tui.formats.atomic import check_not_input
from ceskevety_tui.formats.lines import Source
from ceskevety_tui.formats.tables.reading import load_lines
from ceskevety_tui.models.language_detection import LanguageDetector, detect_pack
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.packs.wording import ENGLISH, Wording
from ceskevety_tui.text.display import format_count


class MarkedResponse(NamedTuple):
    response: Response
    mark: Mark | None
    """None where the response has a diagnostic."""

    def to_row(self) -> dict[str, object]:
        """Return the columns of the CSV and Excel output. The JSON output has them too."""
        line, name, item, keys, answer, diagnostic, file = self.response
        row: dict[str, object] = {"line": line, "name": name, "item": item, "key": "".join(keys[:1]), "answer": answer}
        mark = self.mark
        return (
            row
            | {
                "verdict": mark and mark.verdict,
                "points": None if not mark or mark.verdict == "unsure" else int(mark.accepted),
                "better": mark and mark.better or None,
                "note": (mark.note if mark else diagnostic and diagnostic.message) or None,
            }
            | ({"file": file} if file else {})
        )

    def to_json(self) -> dict[str, object]:
        if not self.mark:
            row = self.to_row()
            return row | {"problem": row["note"]}
        details = {"chance": self.mark.chance, "moves": [move.to_dict_without_location() for move in self.mark.moves]}
        return self.to_row() | details | self.mark.difference._asdict() | {"variants": self.mark.variants}


def select_wording(marked: Iterable[MarkedResponse]) -> Wording:
    """Return the wording of most marks. They differ if the keys are in several languages."""
    return mode([row.mark.wording for row in marked if row.mark] or [ENGLISH])


class MarkingOptions(TypedDict, total=False):
    """The keyword parameters of `mark_responses`."""

    strict: bool
    strict_spelling: bool
    wording_code: str | None
    config: OrdererConfig | None
    check_cancelled: CancellationCheck
    prepare_pack: Callable[[Pack], None]


def mark_class(
    answers: Source | Sequence[Path],
    key: Source | Sequence[Question] | None = None,
    language: str | Path | Pack | None = None,
    *,
    encoding: str | None = None,
    columns: str | None = None,
    output_paths: Sequence[Path] = (),
    excluded_paths: Sequence[Path] = (),
    notify: DiagnosticHandler = lambda message: None,
    **options: Unpack[MarkingOptions],
) -> list[MarkedResponse]:
    """Mark the class in `answers`: a table, or a file per pupil, given as their paths or their directory.

    `encoding` applies to whichever file is not UTF-8. Raises OutputError if one of `output_paths` is a pupil's file.
    Neither `key` nor any of `excluded_paths` is read as a pupil's file.
    """
    pack = None if language is None else open_pack(language)
    conventions = pack.conventions if pack else None
    load = partial(load_lines, encoding=encoding, notify=notify, prefer_utf8=True)
    if isinstance(key, Sequence) and not isinstance(key, str):
        questions = key
    else:
        questions = [] if key is None else read_questions(load(key), conventions, notify)
    sources = answers if isinstance(answers, Sequence) and not isinstance(answers, str) else [answers]
    paths = [source for source in sources if isinstance(source, Path)]
    if len(paths) < 2 and not any(map(os.path.isdir, paths)):
        responses = read_responses(load(sources[0]), questions, columns, conventions, notify)
        return mark_responses(responses, questions, pack, **options)

    def read_pupil_file(path: Path) -> list[Response]:
        options.get("check_cancelled", never_cancelled)()
        return read_responses(load(path), questions, columns, conventions, lambda message: None, is_pupil_file=True)

    if not (files := list_pupil_files(paths, [*excluded_paths, *([key] if isinstance(key, Path) else [])])):
        raise InputError("there is no file of answers", file=str(paths[0]))
    for output_path in output_paths:
        check_not_input(output_path, (file.path for file in files))
    responses = read_pupil_files(files, read_pupil_file)
    pupil_count = len({response.name for response in responses if response.keys})
    message = f"Read {format_count(pupil_count, 'pupil')} from {format_count(len(files), 'file')}"
    notify(Diagnostic(DiagnosticCode.INPUT_FORMAT, message, Severity.INFO))
    return mark_responses(responses, questions, pack, **options)


def update_keys(responses: Iterable[Response], questions: Sequence[Question]) -> list[Response]:
    """Return `responses` with the accepted orders that `questions` now have, to mark them again."""
    keys: dict[int | None, tuple[str, ...]] = {question.number: question.keys for question in questions}
    return [response._replace(keys=keys.get(response.item, response.keys)) for response in responses]


def mark_responses(
    responses: Sequence[Response],
    questions: Sequence[Question] = (),
    pack: Pack | None = None,
    *,
    strict: bool = False,
    strict_spelling: bool = False,
    wording_code: str | None = None,
    config: OrdererConfig | None = None,
    check_cancelled: CancellationCheck = never_cancelled,
    prepare_pack: Callable[[Pack], None] = lambda pack: None,
) -> list[MarkedResponse]:
    """Mark `responses` under the constraints of `questions`. Without `pack`, each key's language is detected.

    `prepare_pack` is called for each language before marking starts, so that a command can announce a download.
    """
    responses = list(responses)
    resolve_pack = _create_pack_resolver(pack, (response.keys[0] for response in responses if response.keys))
    constraints: dict[int | None, KeyConstraints] = {question.number: question.constraints for question in questions}
    attempts: dict[int, Attempt] = {}
    for index, response in enumerate(responses):
        try:
            if not response.diagnostic:
                key_pack, key_constraints = resolve_pack(response.keys[0]), constraints.get(response.item)
                attempt = Attempt(response.answer, response.keys, key_pack, key_constraints or KeyConstraints())
                attempts[index] = attempt.validate()
        except InputError as error:
            diagnostic = Diagnostic(DiagnosticCode.INVALID_ANSWER, error.cause, Severity.ERROR, line=response.line)
            responses[index] = response._replace(diagnostic=diagnostic)
    for used_pack in dict.fromkeys(attempt.pack for attempt in attempts.values()):
        prepare_pack(used_pack)
    marks = mark_attempts(
        attempts.values(),
        strict,
        check_cancelled,
        config=config,
        strict_spelling=strict_spelling,
        wording_code=wording_code,
    )
    marks_by_index = dict(zip(attempts, marks, strict=True))
    return [MarkedResponse(response, marks_by_index.get(index)) for index, response in enumerate(responses)]


def _create_pack_resolver(selected_pack: Pack | None, keys: Iterable[str]) -> Callable[[str], Pack]:
    """Return a function from a key to its pack. A key whose language is ambiguous gets the majority language."""
    default_pack = selected_pack or detect_pack(dict.fromkeys(keys))
    detect_language = cache(lambda key: LanguageDetector(default_pack.language)(key))

    def resolve_pack(key: str) -> Pack:
        if not (language := selected_pack or detect_language(key)):
            raise InputError("the key is in an unsupported language (override with -l)")
        return open_pack(language)

    return resolve_pack
