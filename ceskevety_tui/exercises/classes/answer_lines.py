"""Reads answers that are typed one per line: a numbered list, a filled-in sheet, or the practice page's file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.exercises.classes.pupils import Response, group_by_pupil
from ceskevety_tui.exercises.classes.questions import (
    MIN_UNNUMBERED_ANSWER_OVERLAP,
    Question,
    QuestionIndex,
    split_answer_number,
)
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.items import Prompt
from ceskevety_tui.formats.lines import Line, LineStream
from ceskevety_tui.formats.tables.cells import MIN_SAME_SENTENCE_OVERLAP, extract_words, is_tiled
from ceskevety_tui.formats.tables.headers import HeaderVocabulary
from ceskevety_tui.packs.locations import load_bundled_conventions

MAX_NAME_LINE_LENGTH = 200
_NAME_FIELD = re.compile(r"(?:^|\t)([^\t:]{1,40}):[\s_.…]*(.*?)[\s_…]*(?:\t.*|   .*)?$")
_ANSWER_AFTER_PROMPT = re.compile(r"/ [.?!](?:\s*(?:→|-+>|[-–=:]))?\s+(?=\w)")
_CELL_DELIMITER = re.compile(r"\t|;\S|,\S.*,\S")
"""What shows a line to be a row of a table. A single comma without a space may be a pupil's."""
_WORD_TILE_SEPARATOR = "\u00a0 \u00a0"
"""What stands between two tiles of a sheet in Word."""


class TypedAnswers(NamedTuple):
    pupils: list[list[Response]]
    ignored_lines: list[Line]
    """Titles and instructions."""


@dataclass
class _Entry:
    line: Line
    question: Question | None
    answer: str
    is_prompt: bool = False
    """Whether `answer` is written as tiles, so that a later line may be the real answer."""
    error: str = ""


@dataclass
class _Block:
    """The lines of one pupil."""

    name: str = ""
    line_number: int = 1
    entries: list[_Entry] = field(default_factory=list)


def is_answer_list(stream: LineStream, vocabulary: HeaderVocabulary) -> bool:
    """Return whether `stream` is a document or a numbered list, in which a comma or a tab separates no columns."""
    if stream.sheet or stream.suffix in (".csv", ".tsv"):
        return False
    texts = [line.stripped for line in stream.sample if line.stripped]
    numbered_count = sum(
        bool(label) and not _CELL_DELIMITER.search(text) for label, text in map(split_answer_number, texts)
    )
    is_mostly_numbered = 2 * numbered_count > len(texts)
    has_name = any(_parse_name(text, vocabulary) for text in texts)
    return stream.suffix == ".docx" or is_mostly_numbered or has_name and numbered_count > 0


def read_answer_list(
    lines: Iterable[Line], question_index: QuestionIndex, vocabulary: HeaderVocabulary, is_one_pupil: bool
) -> TypedAnswers:
    """Return each pupil's responses. A line such as `Name: Ava` starts a pupil.

    Without such a line, a second answer to an item is another pupil's, unless the file `is_one_pupil`'s.
    """
    reader = _ListReader(question_index, vocabulary)
    for line in lines:
        if not reader.read_line(line):
            break
    pupils = []
    for block in reader.list_blocks():
        _assign_by_position(block.entries, question_index)
        has_one_pupil = is_one_pupil or bool(block.name)
        entries = reader.drop_superseded(block.entries, has_one_pupil)
        responses = [_create_response(entry, block.name) for entry in entries]
        if has_one_pupil:
            pupils.append(responses or [Response(block.line_number, block.name, None, (), "")])
        elif responses:
            pupils += group_by_pupil([(("",), response) for response in responses])
    return TypedAnswers(pupils, sorted(reader.ignored_lines))


class _ListReader:
    def __init__(self, question_index: QuestionIndex, vocabulary: HeaderVocabulary) -> None:
        self._question_index, self._vocabulary = question_index, vocabulary
        self._blocks = [_Block()]
        self._key_headings = {
            WorksheetLabels.from_language(config).key for config in load_bundled_conventions().values()
        }
        self.ignored_lines: list[Line] = []

    def read_line(self, line: Line) -> bool:
        """Add `line` to the current pupil, and return whether more answers may follow."""
        block, text = self._blocks[-1], line.stripped
        name = _parse_name(text, self._vocabulary)
        if name is not None and not self._question_index.find_group(text):
            continues_name = not block.entries and block.line_number == line.number - 1
            if any(map(_is_answer, block.entries)) or block.name and not continues_name:
                self._blocks.append(_Block(name, line.number))
            else:
                block.name, block.line_number = f"{block.name} {name}".strip(), line.number
        elif text.lstrip("# ") in self._key_headings and block.entries:
            block.entries.append(_Entry(line, None, text, error="the sheet's key starts here"))
            return False
        elif extract_words(text):
            self._read_answer(line, text, block.entries)
        return True

    def _read_answer(self, line: Line, text: str, entries: list[_Entry]) -> None:
        previous = entries[-1] if entries else None
        label, answer = split_answer_number(text)
        answer = _ANSWER_AFTER_PROMPT.split(answer)[-1]
        used_questions = {entry.question for entry in entries if not entry.is_prompt}
        question = self._question_index.find_question(answer, label, used_questions)
        if previous and previous.question and not label:
            overlap = question.compute_overlap(answer) if question else 0
            is_open = previous.is_prompt or not extract_words(previous.answer)
            joined = answer if is_open else f"{previous.answer} {answer}"
            joined_overlap = previous.question.compute_overlap(joined)
            if (
                is_open
                and not _is_prompt(answer)
                and (overlap < MIN_SAME_SENTENCE_OVERLAP or overlap <= joined_overlap)
            ):
                previous.answer, previous.is_prompt = answer, False
                return
            if not is_open and joined_overlap > max(overlap, previous.question.compute_overlap(previous.answer)):
                previous.answer = joined
                return
        if question:
            answer = question.restore_number(label, answer)
            entries.append(_Entry(line, question, answer, _is_prompt(answer)))
        elif entries and (answer or not label):
            entries.append(_Entry(line, None, text, error="the line answers none of the key's items"))
        else:
            self.ignored_lines.append(line)

    def list_blocks(self) -> list[_Block]:
        """Return the pupils. A single name below the answers is their signature."""
        first, last = self._blocks[0], self._blocks[-1]
        if len(self._blocks) == 2 and not first.name and not last.entries:
            return [_Block(last.name, first.line_number, first.entries)]
        return self._blocks

    def drop_superseded(self, entries: list[_Entry], has_one_pupil: bool) -> Iterator[_Entry]:
        """Yield the entries without the prompts and the numbered titles. Of one pupil's answers, the last counts."""
        answers = {entry.question: entry for entry in sorted(entries, key=_is_answer)}
        for entry in entries:
            question, last = entry.question, answers[entry.question]
            if not question or entry is last:
                yield _Entry(entry.line, question, "") if _is_unchanged_prompt(entry) else entry
            elif not _is_answer(entry):
                self.ignored_lines += [entry.line] if extract_words(entry.answer) and not entry.is_prompt else []
            elif not has_one_pupil:
                yield entry
            elif extract_words(entry.answer) != extract_words(last.answer):
                error = f"item {question.number} is answered again on line {last.line.number}"
                yield _Entry(entry.line, None, entry.answer, error=error)


def _parse_name(text: str, vocabulary: HeaderVocabulary) -> str | None:
    """Return the value of a field such as `Name: Ava`, which may be empty, or `None` if `text` has no such field."""
    match = _NAME_FIELD.search(text[:MAX_NAME_LINE_LENGTH])
    return " ".join(match[2].split()) if match and vocabulary.is_label(match[1], "name") else None


def _is_prompt(text: str) -> bool:
    return is_tiled(text) or _WORD_TILE_SEPARATOR in text


def _is_answer(entry: _Entry) -> bool:
    """Return whether `entry` has its item's words, and is not written as tiles."""
    overlap = entry.question.compute_overlap(entry.answer) if entry.question else 0
    return overlap >= MIN_UNNUMBERED_ANSWER_OVERLAP and not entry.is_prompt


def _is_unchanged_prompt(entry: _Entry) -> bool:
    """Return whether `entry` has only what the sheet prints: the tiles, or the given start."""
    prompt = entry.question.constraints.prompt if entry.question else Prompt()
    if entry.is_prompt:
        return _WORD_TILE_SEPARATOR in entry.answer or entry.answer == str(prompt)
    return bool(prompt.first) and extract_words(entry.answer) == extract_words(prompt.first)


def _assign_by_position(entries: list[_Entry], question_index: QuestionIndex) -> None:
    """Give an unnumbered line that resembles no item to the next item, if that has no answer and a later one does."""
    next_questions = dict(pairwise(question_index.by_number.values()))
    answered = {entry.question for entry in entries}
    for previous, entry in pairwise(entries[:-1]):
        question = next_questions.get(previous.question) if previous.question else None
        if question and question not in answered and not entry.question and not split_answer_number(entry.answer)[0]:
            entry.question, entry.error = question, ""
            answered.add(question)


def _create_response(entry: _Entry, name: str) -> Response:
    if entry.question:
        return Response(entry.line.number, name, entry.question.number, entry.question.keys, entry.answer)
    diagnostic = Diagnostic(DiagnosticCode.MISSING_REFERENCE, entry.error, Severity.ERROR, line=entry.line.number)
    return Response(entry.line.number, name, None, (), entry.answer, diagnostic)
