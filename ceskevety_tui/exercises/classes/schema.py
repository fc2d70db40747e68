"""The schema of a class's answers: a row per pupil, a row per answer, or a column per pupil."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.answer_columns import ColumnProfile, extract_header_marker, select_answer_columns
from ceskevety_tui.exercises.classes.name_columns import find_names, find_names_by_header, is_name
from ceskevety_tui.exercises.classes.questions import Question, QuestionIndex
from ceskevety_tui.formats.tables.cells import (
    compute_overlap,
    is_item_label,
    is_sentence,
    is_similar,
    is_tiled,
    parse_item_number,
)
from ceskevety_tui.formats.tables.columns import (
    Column,
    Roles,
    RowKind,
    Selection,
    describe_columns,
    format_selection,
    select_best,
)
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.headers import extract_header_words
from ceskevety_tui.formats.tables.reading import SourceTable

MAX_COMPARED_COLUMNS, MAX_COMPARED_ROWS = 16, 200
MIN_MEAN_COLUMN_OVERLAP = 0.35
"""Two columns hold versions of the same sentences if their cells share this much, on average."""


@dataclass(frozen=True)
class ClassSchema:
    """Roles: `names` and `answers`, or `pupils` with a column of answers each; optionally `keys` and `items`."""

    question_index: QuestionIndex | None
    """The questions of --key. Without them the table has to hold its keys."""
    selectable_roles = ("names", "answers")

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        """Neither words nor labels decide alone: a header may be an item's tiles, and an answer `my name is`."""
        vocabulary = table.vocabulary
        new_cells = [
            cell for index, cell in enumerate(row.cells) if cell and not _recurs_below(cell, index, rows_below)
        ]
        if answers := self._find_answers(row):
            has_label = any(vocabulary.is_label(cell, "name", "identifier", "metadata") for cell in new_cells)
            answers_below = [cell for other in rows_below for cell in self._find_answers(other)]
            has_prompts = all(map(_is_prompt, answers)) and not all(map(_is_prompt, answers_below))
            is_header = has_label or has_prompts and table.width > 1
        elif table.width == 1:
            return "header" if vocabulary.is_label(row.cells[0], "answer") else "title"
        elif len(row.filled_cells) == 1:
            return "record" if is_name(row.filled_cells[0]) and len(row.cells) > 1 else "title"
        else:
            has_label = any(vocabulary.is_label(cell) and len(cell) > 2 for cell in new_cells)
            has_contrast = any(_differs_in_type(cell, index, rows_below) for index, cell in enumerate(row.cells))
            is_header = has_label or has_contrast or not row.cells[0]
        return "header" if is_header and rows_below else "record"

    def _find_answers(self, row: Row) -> list[str]:
        if self.question_index:
            return [cell for cell in row.filled_cells if self.question_index.find_group(cell)]
        cells = [cell for cell in row.cells[:MAX_COMPARED_COLUMNS] if len(extract_header_words(cell)) > 1]
        pairs = (pair for pair in combinations(cells, 2) if is_similar(*pair) and any(map(is_sentence, pair)))
        return [cell for pair in pairs for cell in pair]

    def assign_roles(
        self, table: SourceTable, columns: Sequence[Column], column_selection: Selection
    ) -> Iterator[Roles]:
        names, answers = _split_selection(column_selection)
        if table.dialect in ("commas", "semicolons") and any(column.header for column in columns):
            # Cells past the last header are the overflow of rows with unquoted commas.
            columns = columns[: max(column.index for column in columns if column.header) + 1]
        free_columns = _exclude_columns(columns, [*names, *answers])
        named_keys = [column for column in free_columns if _is_key_column(column, table)]
        for keys in [named_keys] if named_keys or self.question_index else _find_unnamed_keys(free_columns, answers):
            yield from self._assign_with_keys(table, free_columns, keys, names, answers)

    def _assign_with_keys(
        self,
        table: SourceTable,
        free_columns: Sequence[Column],
        keys: Sequence[Column],
        selected_names: Sequence[Column],
        selected_answers: Sequence[Column],
    ) -> Iterator[Roles]:
        question_index, columns = self.question_index or _build_inline_index(keys), _exclude_columns(free_columns, keys)
        profiles = [ColumnProfile(column, question_index, table.vocabulary) for column in selected_answers or columns]
        if pupils := _find_pupil_columns(profiles, selected_names or find_names_by_header(columns, table.vocabulary)):
            yield {
                "items": _find_items(columns, (keys or pupils)[0], question_index, keys),
                "pupils": pupils,
                "keys": keys,
            }
            return
        options = select_answer_columns(profiles, question_index, has_column_selection=bool(selected_answers))
        if self.question_index and not options:
            self._check_ambiguous_columns(table, free_columns, question_index)
        for answers in options:
            unused = _exclude_columns(columns, answers)
            items = _find_items(unused, (keys or answers)[0], question_index, keys) if len(answers) == 1 else []
            names = selected_names or find_names(_exclude_columns(unused, items), table.vocabulary)
            yield {"names": names, "items": items, "answers": answers, "keys": keys}

    def _check_ambiguous_columns(
        self, table: SourceTable, columns: Sequence[Column], question_index: QuestionIndex
    ) -> None:
        if answers := [column for column in columns if any(map(question_index.find_group, column.values))]:
            column_selection = format_selection(
                {"names": find_names(columns, table.vocabulary), "answers": answers}, self
            )
            raise InputError(
                f"the key's words are in {describe_columns(answers)}, some headed as prompts, right answers or "
                f"feedback; if those are the pupils' answers, give --columns {column_selection}",
                file=table.name,
            )


def _exclude_columns(columns: Sequence[Column], excluded: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column not in excluded]


def _build_inline_index(key_columns: Sequence[Column]) -> QuestionIndex:
    """Index the first keys of the columns that are headed like the first one, and so hold no alternatives."""
    first_header = extract_header_words(key_columns[0].header)
    keys = {
        key: parse_item_number(column.header)
        for column in key_columns
        if extract_header_words(column.header) == first_header
        for key in column.values[:MAX_COMPARED_ROWS]
    }
    return QuestionIndex(Question(number or position, (key,)) for position, (key, number) in enumerate(keys.items(), 1))


def _recurs_below(cell: str, index: int, rows: Sequence[Row]) -> bool:
    """Whether most cells below have the same words, as `Student 1` and `Student 2` have."""
    words = extract_header_words(cell)
    return 3 * sum(extract_header_words(row.get_cell(index)) == words for row in rows) > len(rows)


def _differs_in_type(cell: str, index: int, rows: Sequence[Row]) -> bool:
    """Whether `cell` is an item's number above sentences, or a word above numbers or times."""
    cells_below = [row.get_cell(index) for row in rows]
    if parse_item_number(cell) is not None:
        return any(
            len(other.split()) > 1 and extract_header_words(cell) != extract_header_words(other)
            for other in cells_below
        )
    return cell.isalpha() and all(other[:1].isdigit() for other in cells_below)


def _is_prompt(cell: str) -> bool:
    return is_tiled(cell) or parse_item_number(cell) is not None


def _split_selection(column_selection: Selection) -> tuple[list[Column], list[Column]]:
    """Return the names and the answers. The first of several entries is the names, as is any column headed so."""
    names = (
        list(column_selection[0])
        if len(column_selection) > 1 and not any(map(_has_sentences, column_selection[0]))
        else []
    )
    remaining = _exclude_columns([column for entry in column_selection for column in entry], names)
    names += [column for column in remaining if "name" in column.kinds and column.compute_ratio(is_name) > 0.5]
    return names, _exclude_columns(remaining, names)


def _has_sentences(column: Column) -> bool:
    return any(is_sentence(value) and not is_name(value) for value in column.values)


def _is_key_column(column: Column, table: SourceTable) -> bool:
    """Whether `column` has a key header and sentences, unlike a yes/no column under `correct?`."""
    has_sentences = column.compute_ratio(lambda value: len(extract_header_words(value)) > 1) >= 0.5
    is_label = table.vocabulary.is_label(extract_header_marker(column.header), "key", "answer", "original", "sentence")
    return has_sentences and "key" in column.kinds and is_label


def _compute_mean_overlap(first: Column, second: Column) -> float:
    pairs = [pair for pair in zip(first.cells[:MAX_COMPARED_ROWS], second.cells, strict=False) if all(pair)]
    total = sum(compute_overlap(*pair) for pair in pairs if len(extract_header_words(pair[0])) > 1)
    return total / max(1, len(pairs))


def _find_unnamed_keys(columns: Sequence[Column], selected_answers: Sequence[Column]) -> list[list[Column]]:
    """Keys have the same words as another column, but fewer distinct values. A first column wins a tie."""
    columns = columns[:MAX_COMPARED_COLUMNS]
    candidates = [
        column
        for column in columns
        if column.compute_ratio(is_tiled) < 0.5
        and column.kinds.isdisjoint(["shuffled", "name", "metadata"])
        and any(
            other is not column and _compute_mean_overlap(column, other) >= MIN_MEAN_COLUMN_OVERLAP
            for other in selected_answers or columns
            if other.compute_ratio(is_tiled) < 0.5 or selected_answers or "answer" in other.kinds
        )
    ]
    best_columns = select_best(
        candidates, lambda column: ("answer" not in column.kinds, -len(set(column.cells)), column.index == 0)
    )
    return [[column] for column in best_columns if "answer" not in column.kinds or selected_answers]


def _find_items(
    columns: Sequence[Column], sentences: Column, question_index: QuestionIndex, keys: Sequence[Column] = ()
) -> list[Column]:
    """Find the column of numbers that agree with the items of `sentences`, unlike a pupil's number or points."""
    groups = [question_index.find_group(cell) for cell in sentences.cells[:MAX_COMPARED_ROWS]]

    def is_consistent(column: Column) -> bool:
        pairs = [(parse_item_number(cell), group) for cell, group in zip(column.cells, groups, strict=False) if group]
        if keys:
            distinct_pairs = {pair for pair in zip(column.cells, sentences.cells, strict=True) if all(pair)}
            return len(distinct_pairs) == len(dict(distinct_pairs)) == len({key for _, key in distinct_pairs})
        agreements = [
            number in [question.number for question in question_index.groups[group]] for number, group in pairs
        ]
        return 3 * sum(agreements) >= 2 * len(agreements)

    candidates = [
        column
        for column in columns
        if column.compute_ratio(is_item_label) > 0.5
        and ("item" in column.kinds or not column.header and len(set(groups) - {None}) > 1)
        and column.kinds.isdisjoint(["name", "metadata"])
        and is_consistent(column)
    ]
    return candidates[-1:]


def _find_pupil_columns(profiles: Sequence[ColumnProfile], names: Sequence[Column]) -> list[Column]:
    """Return the columns of a table that has a row per item, and pupils' names as headers."""
    columns = [
        profile.column
        for profile in profiles
        if profile.column.header and profile.column.kinds <= {"name"} and not profile.is_prompt
        if profile.groups or is_name(profile.column.header)
    ]
    answered = [profile for profile in profiles if profile.column in columns and profile.groups]
    has_row_per_item = all(len(profile.groups) == profile.groups.total() for profile in answered)
    rows = zip(*(profile.column.cells for profile in answered), strict=True)
    group_counts = Counter(len({answered[0].question_index.find_group(cell) for cell in row} - {None}) for row in rows)
    is_transposed = len(answered) > 1 and has_row_per_item and group_counts[1] > max(1, group_counts.total() / 2)
    return columns if is_transposed and not set(names) - set(columns) else []
