"""Turns the rows of a class's table into each pupil's responses."""

from collections.abc import Collection, Iterator, Sequence
from statistics import mode

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.exercises.classes.answer_columns import ColumnProfile
from ceskevety_tui.exercises.classes.name_columns import MAX_NAME_WORDS
from ceskevety_tui.exercises.classes.pupils import Identity, Response, group_by_pupil
from ceskevety_tui.exercises.classes.questions import Question, QuestionIndex, rank_question, split_answer_number
from ceskevety_tui.formats.tables.cells import extract_words, is_similar, parse_item_number
from ceskevety_tui.formats.tables.columns import Column, ColumnMapping
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import SourceTable


class ResponseReader:
    """Reads one table. `question_index` has the questions of --key; without it, the keys are in the table."""

    def __init__(self, table: SourceTable, mapping: ColumnMapping, question_index: QuestionIndex | None) -> None:
        self._table, self._mapping, self._question_index = table, mapping, question_index
        self._answer_columns = mapping.roles.get("answers") or mapping.roles["pupils"]
        self._name_indices, self._item_indices = mapping.get_indices("names"), mapping.get_indices("items")
        self._width = mode(len(row.cells) for row in ([mapping.header] if mapping.header else mapping.records))
        self._inline_numbers: dict[str, int] = {}
        self._inline_questions: dict[int | None, Question] = {}
        self._rows: list[Row] = []
        self.ignored_rows: list[Row] = []
        for row in mapping.records:
            (self._rows if self._is_response_row(row) else self.ignored_rows).append(row)

    def read_pupils(self) -> list[list[Response]]:
        if "pupils" in self._mapping.roles:
            return self._read_column_per_pupil()
        question_index, vocabulary = self._question_index, self._table.vocabulary
        profiles = (
            [ColumnProfile(column, question_index, vocabulary) for column in self._answer_columns]
            if question_index
            else []
        )
        if len(self._answer_columns) == 1:
            prompt_columns = self._find_prompt_columns()
            if (
                not question_index
                or self._item_indices
                or prompt_columns
                or len(profiles[0].groups) > 1
                or self._table.width == 1
            ):
                return group_by_pupil(list(self._read_row_per_answer(prompt_columns)))
        questions = _match_columns(profiles)
        return list(filter(None, (self._read_pupil_row(row, questions) for row in self._rows)))

    def _find_prompt_columns(self) -> list[int]:
        """Return the columns of keys or prompts that show which of several items each row answers."""
        if not (question_index := self._question_index):
            return []
        columns = [*self._mapping.roles["keys"], *self._mapping.ignored_columns]
        profiles = (ColumnProfile(column, question_index, self._table.vocabulary) for column in columns)
        return [profile.column.index for profile in profiles if len(profile.groups) > 1 and not profile.is_varying]

    def _get_name(self, row: Row) -> str:
        return " ".join(dict.fromkeys(row.get_values(self._name_indices)))

    def _is_response_row(self, row: Row) -> bool:
        """Whether `row` is a pupil's, and not a repeated header, a teacher's row of keys, a total or a footnote."""
        vocabulary, header, name = self._table.vocabulary, self._mapping.header, self._get_name(row)
        if header and name and name == self._get_name(header) or not any(map(extract_words, row.cells)):
            return False
        if vocabulary.is_label(name, "key", "answer") and "key" in vocabulary.get_kinds(name):
            return False
        label, answers = name or row.filled_cells[0], row.get_values(column.index for column in self._answer_columns)
        is_note = len(row.filled_cells) == 1 and (len(extract_words(label)) > MAX_NAME_WORDS or ":" in label)
        is_total = vocabulary.is_label(label, "metadata") and not any(len(answer.split()) > 1 for answer in answers)
        return not (is_total or is_note and not answers)

    def _read_column_per_pupil(self) -> list[list[Response]]:
        pupils: list[list[Response]] = [[] for _ in self._answer_columns]
        used_questions: set[Question | None] = set()
        for row in self._rows:
            answers = [row.get_cell(column.index) for column in self._answer_columns]
            keys = row.get_values(self._mapping.get_indices("keys"))
            question = next(
                filter(None, (self._find_question(row, answer, keys, used_questions) for answer in answers)), None
            )
            used_questions.add(question)
            for pupil, column, answer in zip(pupils, self._answer_columns, answers, strict=True):
                pupil.append(self._build_response(row, column.header, question, answer))
        return pupils

    def _read_row_per_answer(self, prompt_columns: Sequence[int]) -> Iterator[tuple[Identity, Response]]:
        # A column of numbers that are all distinct identifies rows, and not pupils.
        identifier_columns = [
            column.index
            for column in self._mapping.ignored_columns
            if column.kinds & {"identifier", "name"}
            if len(set(column.values)) < len(column.values) or "@" in column.values[0]
        ]
        used_questions: dict[Identity, set[Question | None]] = {}
        for row in self._rows:
            identity = (self._get_name(row), *map(row.get_cell, identifier_columns))
            answer, keys = (
                row.get_cell(self._answer_columns[0].index),
                row.get_values(self._mapping.get_indices("keys")),
            )
            prompts = keys or row.get_values(prompt_columns)
            question = self._find_question(row, answer, prompts, used_questions.setdefault(identity, set()))
            used_questions[identity].add(question)
            if question and self._question_index:
                extra_keys = (key for key in keys if is_similar(key, question.keys[0]))
                question = question._replace(keys=tuple(dict.fromkeys([*question.keys, *extra_keys])))
            yield identity, self._build_response(row, identity[0], question, answer)

    def _read_pupil_row(self, row: Row, column_questions: dict[Column, Question]) -> list[Response]:
        name = self._get_name(row)
        if diagnostic := self._find_overflow(row):
            return [Response(row.line.number, name, None, (), "", diagnostic)]
        answers: dict[Question, str] = {}
        unmatched: list[str] = []
        for column in sorted(self._answer_columns, key=lambda column: column not in column_questions):
            answer, keys = row.get_cell(column.index), row.get_values(self._find_key_columns(column))
            question = None if keys else column_questions.get(column)
            question = question or self._find_question(row, answer, keys, answers)
            if question and question not in answers:
                answers[question] = answer
            else:
                unmatched.append(answer)
        if self._question_index and unmatched:
            # A text that resembles no item is still an answer, to one of the remaining items.
            remaining = [question for question in self._question_index.by_number.values() if question not in answers]
            answers.update(zip(remaining, unmatched, strict=False))
        return [self._build_response(row, name, question, answer) for question, answer in answers.items()]

    def _find_key_columns(self, answers: Column) -> list[int]:
        """Return the column of right answers that has the number of `answers` or, without numbers, its position."""
        keys, number = self._mapping.roles["keys"], parse_item_number(answers.header) if answers.kinds else None
        if numbered_keys := [key.index for key in keys if number and parse_item_number(key.header) == number]:
            return numbered_keys
        is_aligned = not self._question_index and len(keys) == len(self._answer_columns)
        return [keys[self._answer_columns.index(answers)].index] if is_aligned else []

    def _find_question(
        self, row: Row, answer: str, keys: Sequence[str], used_questions: Collection[Question | None]
    ) -> Question | None:
        """Find the question of `answer` by the row's item number, by `keys`, or by the answer's number and words."""
        number = parse_item_number("".join(row.get_values(self._item_indices)))
        if not self._question_index:
            if not keys:
                return self._inline_questions.get(number) if number else None
            number = number or self._inline_numbers.setdefault(keys[0], len(self._inline_numbers) + 1)
            self._inline_questions[number] = Question(number, tuple(keys))
            return self._inline_questions[number]
        if number is not None:
            return self._question_index.by_number.get(number)
        label, text = split_answer_number(answer)
        return self._question_index.find_question(keys[0] if keys else text, label, used_questions)

    def _find_overflow(self, row: Row) -> Diagnostic | None:
        if not any(row.cells[self._width :]) or self._table.dialect not in ("commas", "semicolons"):
            return None
        message = "the row has more cells than the others; put a text with a comma in quotes"
        return Diagnostic(DiagnosticCode.MALFORMED_LINE, message, Severity.ERROR, line=row.line.number)

    def _build_response(self, row: Row, name: str, question: Question | None, answer: str) -> Response:
        """An item number before `answer` is removed, unless it is a word of the key."""
        if not question:
            item = "".join(row.get_values(self._item_indices))
            if self._question_index and not (item or extract_words(answer)):
                return Response(row.line.number, name, None, (), "")
            message = f"the key has no item {item}" if item else "the line answers none of the key's items"
            message = message if self._question_index else "there is no key"
            diagnostic = Diagnostic(DiagnosticCode.MISSING_REFERENCE, message, Severity.ERROR, line=row.line.number)
            return Response(row.line.number, name, None, (), answer, diagnostic)
        answer = question.restore_number(*split_answer_number(answer))
        return Response(row.line.number, name, question.number, question.keys, answer, self._find_overflow(row))


def _match_columns(profiles: Sequence[ColumnProfile]) -> dict[Column, Question]:
    """Return the question of each column that has only one. Columns with answers choose first."""
    pairs = [
        (profile, question)
        for profile in profiles
        for question in profile.question_index.groups.get(profile.group or (), ())
    ]
    pairs.sort(
        key=lambda pair: (bool(pair[0].groups), rank_question(pair[1], pair[0].column.header, pair[0].column.values)),
        reverse=True,
    )
    questions: dict[Column, Question] = {}
    for profile, question in pairs:
        if profile.column not in questions and question not in questions.values():
            questions[profile.column] = question
    return questions
