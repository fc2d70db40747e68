"""Reads a class's answers, and assigns each to a pupil and an item."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.answer_lines import is_answer_list, read_answer_list
from ceskevety_tui.exercises.classes.pupils import Response, complete_responses
from ceskevety_tui.exercises.classes.questions import (
    MIN_UNNUMBERED_ANSWER_OVERLAP,
    Question,
    QuestionIndex,
    build_question_index,
    build_word_bag,
    compute_best_overlap,
)
from ceskevety_tui.exercises.classes.response_rows import ResponseReader
from ceskevety_tui.exercises.classes.schema import ClassSchema
from ceskevety_tui.formats.lines import Line, LineStream
from ceskevety_tui.formats.tables.cells import (
    MIN_SAME_SENTENCE_OVERLAP,
    extract_words,
    parse_item_number,
)
from ceskevety_tui.formats.tables.columns import (
    Column,
    describe_columns,
    describe_roles,
    describe_row,
    format_selection,
    infer_columns,
)
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.headers import HeaderVocabulary, extract_header_words, get_header_vocabulary
from ceskevety_tui.formats.tables.reading import SourceTable, read_table
from ceskevety_tui.text.conventions import LanguageConfig

MIN_BEST_ANSWER_OVERLAP = 0.75
"""A key is that of another exercise if, of several answers, none has this word overlap with its item."""
MAX_CHECKED_ROWS, MAX_CHECKED_RESPONSES = 200, 5_000


class _FileContents(NamedTuple):
    pupils: list[list[Response]]
    """The responses, grouped by pupil."""
    description: str
    """The detected layout, for the `INPUT_FORMAT` diagnostic."""
    ignored: list[str]
    """Descriptions of the rows and columns that were skipped."""
    has_pupils: bool = True
    """False for a list of keys and answers without names, whose rows are independent."""


def read_responses(
    stream: LineStream,
    questions: Sequence[Question],
    column_selection: str | None,
    conventions: LanguageConfig | None,
    notify: DiagnosticHandler,
    is_pupil_file: bool = False,
) -> list[Response]:
    """Read the answers in `stream`, which is fully buffered. `column_selection` is the value of --columns.

    `is_pupil_file` says that the class has other files, so that a list without names is one pupil's.
    """
    question_index, vocabulary = (
        build_question_index(tuple(questions)) if questions else None,
        get_header_vocabulary(conventions),
    )
    if question_index and not column_selection and is_answer_list(stream, vocabulary):
        contents = _read_list_contents(stream.sample, stream.name, question_index, vocabulary, is_pupil_file)
    else:
        table = _read_class_table(stream, question_index, conventions, bool(column_selection))
        if question_index and not column_selection and table.width == 1:
            lines = [row.line._replace(text=row.cells[0]) for row in table.sample]
            contents = _read_list_contents(lines, stream.name, question_index, vocabulary, is_pupil_file)
        else:
            contents = _read_table_contents(table, question_index, column_selection, is_pupil_file)
    description = contents.description + (f"; ignored: {', '.join(contents.ignored)}" if contents.ignored else "")
    notify(Diagnostic(DiagnosticCode.INPUT_FORMAT, description, Severity.INFO, stream.name))
    responses = list(chain(*contents.pupils))
    answered_items = {response.item for response in responses}
    if unanswered_items := [str(question.number) for question in questions if question.number not in answered_items]:
        noun = "items" if len(unanswered_items) > 1 else "item"
        message = f"nobody answers the key's {noun} {', '.join(unanswered_items)}"
        notify(Diagnostic(DiagnosticCode.UNANSWERED_ITEMS, message, file=stream.name))
    if contents.has_pupils:
        return complete_responses(contents.pupils, questions)
    return sorted(responses, key=lambda response: response.line)


def _read_list_contents(
    lines: Sequence[Line],
    file_name: str,
    question_index: QuestionIndex,
    vocabulary: HeaderVocabulary,
    is_pupil_file: bool,
) -> _FileContents:
    pupils, ignored_lines = read_answer_list(lines, question_index, vocabulary, is_pupil_file)
    responses = list(chain(*pupils))
    if not responses or ignored_lines and not any(response.keys for response in responses):
        raise InputError("no line answers the key's items; check that it is this exercise's key", file=file_name)
    if any(extract_words(response.answer) for response in responses):
        _validate_key_matches_answers(file_name, [], question_index, responses, False)
    return _FileContents(pupils, "an answer per line", [describe_row(Row(line, [line.text])) for line in ignored_lines])


def _read_table_contents(
    table: SourceTable, question_index: QuestionIndex | None, column_selection: str | None, is_pupil_file: bool
) -> _FileContents:
    schema = ClassSchema(question_index)
    if not (mapping := infer_columns(table, schema, column_selection)):
        raise InputError(_describe_missing_columns(table, question_index), file=table.name)
    reader = ResponseReader(table, mapping, question_index)
    pupils = reader.read_pupils()
    if not (responses := list(chain(*pupils))):
        raise InputError("there is no answer to mark", file=table.name)
    if question_index and (not is_pupil_file or any(extract_words(response.answer) for response in responses)):
        _validate_key_matches_answers(table.name, mapping.columns, question_index, responses, bool(column_selection))
    description = describe_roles(mapping.roles)
    if mapping.roles.get("answers"):
        if not mapping.roles["names"]:
            description = f"no names, {description}"
        description += f" (--columns {format_selection(mapping.roles, schema)})"
    ignored = [*mapping.describe_ignored(include_header=False), *map(describe_row, reader.ignored_rows)]
    has_pupils = bool(question_index or mapping.roles.get("names")) or len(mapping.roles.get("answers", ())) != 1
    return _FileContents(pupils, description, ignored, has_pupils)


def _read_class_table(
    stream: LineStream,
    question_index: QuestionIndex | None,
    conventions: LanguageConfig | None,
    has_column_selection: bool,
) -> SourceTable:
    """Read the table in the dialect in which most cells have a key's words, since a comma may be in an answer."""
    table = read_table(stream, conventions, split_prose=has_column_selection)
    if not question_index or has_column_selection or table.dialect in ("workbook", "jsonl"):
        return table

    def count_key_cells(table: SourceTable) -> int:
        return sum(
            build_word_bag(cell) in question_index.groups
            for row in table.sample[:MAX_CHECKED_ROWS]
            for cell in row.cells
        )

    other_table = read_table(stream, conventions, None if table.dialect == "tabs" else "tabs", split_prose=True)
    has_header = any(map(table.vocabulary.is_label, table.sample[0].cells[1:])) if table.sample else True
    return table if has_header else max([table, other_table], key=count_key_cells)


def _describe_missing_columns(table: SourceTable, question_index: QuestionIndex | None) -> str:
    if len(table.sample) == 1 and all(map(table.vocabulary.is_label, table.sample[0].filled_cells)):
        return "there is no answer to mark"
    if question_index:
        return "no column holds answers to the key's items; check that it is this exercise's key, or give --columns"
    return "the table has no columns of keys and answers; add the headers key and answer, or pass the key with --key"


def _validate_key_matches_answers(
    file_name: str,
    columns: Sequence[Column],
    question_index: QuestionIndex,
    responses: Sequence[Response],
    has_column_selection: bool,
) -> None:
    """Raise InputError if the answers, or whole columns of them, belong to other sentences than the key's."""
    overlaps = [
        question.compute_overlap(response.answer)
        for response in responses[:MAX_CHECKED_RESPONSES]
        if (question := question_index.by_number.get(response.item or 0)) and extract_words(response.answer)
    ]
    if max(overlaps, default=0) < (MIN_BEST_ANSWER_OVERLAP if len(overlaps) > 1 else MIN_UNNUMBERED_ANSWER_OVERLAP):
        raise InputError("no answer has the words of its item; check that it is this exercise's key", file=file_name)
    answered_items = {
        response.item
        for response in responses
        if response.keys and compute_best_overlap(response.answer, response.keys) >= MIN_SAME_SENTENCE_OVERLAP
    }
    unmatched_responses = [
        response for response in responses if not response.keys and len(extract_words(response.answer)) > 2
    ]
    columns = [column for column in columns if _is_other_exercise_column(column, question_index, len(answered_items))]
    if (
        len(answered_items) < len(question_index.by_number)
        and not has_column_selection
        and (columns or 2 * len(unmatched_responses) > len(responses))
    ):
        subject = f"the sentences in {describe_columns(columns)}" if columns else "most lines"
        advice = "check that it is this exercise's key, or give --columns"
        raise InputError(f"{subject} answer none of the key's items; {advice}", file=file_name)


def _is_other_exercise_column(column: Column, question_index: QuestionIndex, matched_item_count: int) -> bool:
    """Whether `column` has several orders of a sentence that the key lacks, or is a numbered question with one."""
    sentences = [value for value in column.values[:MAX_CHECKED_ROWS] if len(extract_header_words(value)) > 2]
    if not sentences or "metadata" in column.kinds or any(map(question_index.find_group, sentences)):
        return False
    orders = {extract_words(sentence) for sentence in sentences}
    is_reordered = len({tuple(sorted(order)) for order in orders}) < len(orders)
    is_question = parse_item_number(column.header) is not None and len(extract_words(sentences[0])) > 3
    return is_reordered or is_question and 2 * matched_item_count <= len(question_index.by_number)
