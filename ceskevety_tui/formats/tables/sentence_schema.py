"""The schema of a table of sentences, with or without their answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.tables.cells import extract_words, is_reordered, is_sentence, is_similar, is_tiled
from ceskevety_tui.formats.tables.columns import Column, Roles, RowKind, Selection, describe_columns, select_best
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.headers import MAX_HEADER_WORDS
from ceskevety_tui.formats.tables.json_lines import TOKEN_FIELDS
from ceskevety_tui.formats.tables.reading import SourceTable

MAX_PAIRED_COLUMNS = 16
MIN_SENTENCE_WORDS = 3
"""The minimum mean word count at which an unnamed column holds sentences, not tiles or names."""
MIN_UNDECLARED_ROWS = 3
"""The minimum row count to infer a table from a file whose type or suffix does not declare one."""
_SENTENCE_PUNCTUATION = re.compile(r"(?:^|\s|\w{4}|\w [^\W\d]+)[.?!](?:\W|$)|[/|].*[/|]| / ")


@dataclass(frozen=True)
class SentenceSchema:
    """Roles: `sentences`, in one column or with one tile per column, and `answers`."""

    is_running_text: bool
    """Whether the lines are prose if they are not a table. Otherwise they are shuffled words."""
    required_format: str = ""
    """`pairs` or `table`, if --format sets one."""
    selectable_roles = ("sentences", "answers")

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        cells = row.filled_cells
        has_pair = any(
            is_similar(*pair) and is_reordered(*pair) for pair in combinations(cells[:MAX_PAIRED_COLUMNS], 2)
        )
        if _SENTENCE_PUNCTUATION.search("\n".join(cells)):
            return "record"
        if has_pair and not all(map(table.vocabulary.is_label, cells)):
            return "record"
        if len(cells) > 1:
            if _is_header(table, row, rows_below):
                return "header"
            return "title" if cells[0].endswith(":") else "record"
        split_rows = [other for other in rows_below if len(other.filled_cells) > 1]
        if not split_rows:
            return "header" if table.vocabulary.is_label(cells[0], "sentence", "shuffled", "original") else "record"
        has_gap = rows_below[0].line.number > row.line.number + 1
        is_punctuated = all(_SENTENCE_PUNCTUATION.search("\n".join(other.cells)) for other in split_rows)
        return "title" if has_gap or is_punctuated else "record"

    def assign_roles(self, table: SourceTable, columns: Sequence[Column], column_selection: Selection) -> list[Roles]:
        if column_selection and column_selection[0]:
            return [
                {
                    "sentences": column_selection[0],
                    "answers": [column for entry in column_selection[1:] for column in entry],
                }
            ]
        if table.dialect == "jsonl" or columns and not columns[0].cells:
            return _assign_by_names(table, columns)
        text_columns = [column for column in columns if column.has_text]
        pairs = self._find_pairs(table, text_columns) if self.required_format != "table" else []
        if self.required_format == "pairs":
            if not pairs and len(columns) > 1:
                return [{"sentences": columns[:1], "answers": columns[1:2]}]
            return pairs
        candidates = pairs or self._find_sentences(table, columns, text_columns)
        is_single_column = table.is_declared and len(columns) == 1
        if not candidates and (self.required_format or is_single_column):
            return [{"sentences": columns[:1]}]
        return candidates

    def could_be_table(self, table: SourceTable) -> bool:
        """Whether lines that are read as plain text all split alike, into a pair or around a sentence."""
        if table.width < 2 or any(len(row.cells) < table.width for row in table.sample):
            return False
        if table.dialect == "tabs":
            return any(len(extract_words(cell)) >= MIN_SENTENCE_WORDS for cell in table.sample[-1].cells)
        return any(is_similar(*pair) for pair in combinations(table.sample[-1].cells[:MAX_PAIRED_COLUMNS], 2))

    def _find_pairs(self, table: SourceTable, text_columns: Sequence[Column]) -> list[Roles]:
        """Return the pairs of columns that have the same words in most of the rows that fill both."""
        splits = select_best(_enumerate_splits(text_columns), _Split.compute_score)
        pairs = [
            roles
            for split in splits
            if self._is_pair(table, split, len(text_columns))
            for roles in _assign_pair_roles(table, split, text_columns)
        ]
        for roles in pairs:
            # Otherwise `evaluate` would take the shuffled sentences for correct ones.
            if self.is_running_text and not roles["answers"] and _get_header_kind(roles["sentences"][0]) == "shuffled":
                message = f"{describe_columns(roles['sentences'])} is shuffled, and no header marks the originals"
                raise InputError(f"{message}; head their column 'original', or use --columns", file=table.name)
        return pairs

    def _is_pair(self, table: SourceTable, split: _Split, text_column_count: int) -> bool:
        is_tabular = table.dialect in ("tabs", "workbook")
        is_tab_pair, row_count = is_tabular and text_column_count == 2, len(split.answer.cells)
        answer_count = sum(is_sentence(answer) and len(extract_words(text)) > 1 for text, answer in split.rows)
        if is_tab_pair and not self.is_running_text and 2 * answer_count > row_count:
            return True  # Rows whose sides have different words are reported individually.
        similar_count, reordered_count, _ = split.compute_score()
        if not similar_count or 2 * similar_count < len(split.rows):
            return False
        if split.answer.header or table.is_declared:
            return True
        if (self.is_running_text or not is_tabular) and 2 * len(split.rows) < row_count - 1:
            return False
        if not is_tabular and 2 * sum(_is_one_sentence(*row) for row in split.rows) >= len(split.rows):
            return False
        duplicate_count = sum(len(extract_words(answer)) >= MIN_SENTENCE_WORDS for _, answer in split.similar_rows)
        return bool(reordered_count) or is_tab_pair or duplicate_count >= MIN_UNDECLARED_ROWS

    def _find_sentences(
        self, table: SourceTable, columns: Sequence[Column], text_columns: Sequence[Column]
    ) -> list[Roles]:
        """Find the column of a table without answers. Unless it is declared or named, its rows have to be regular."""
        if len(columns) < 2 or not text_columns:
            return []
        named_columns = [
            column for column in text_columns if _get_header_kind(column) and _compute_mean_word_count(column) >= 2
        ]
        if named_columns:
            best_columns = select_best(
                named_columns, lambda column: _compute_mean_word_count(column) >= MIN_SENTENCE_WORDS
            )
            return [{"sentences": [column]} for column in select_best(best_columns, self._rank_named_column)]
        row_count = len(columns[0].cells)
        sentence_columns = _find_sentence_columns(text_columns)
        has_row_numbers = list(columns[0].cells) == [str(number + 1) for number in range(row_count)]
        if (
            has_row_numbers
            and row_count > 1
            and len(text_columns) > 1
            and not (self.is_running_text or sentence_columns)
        ):
            return [{"sentences": columns[1:]}]
        is_known_table = table.is_declared or bool(self.required_format)
        if not is_known_table and (
            self.is_running_text or len({len(row.cells) for row in table.sample[-row_count:]}) > 1
        ):
            return []
        if len(text_columns) == 1 and sum(bool(column.values) for column in columns) == 1:
            return [{"sentences": text_columns}]
        has_decimal_commas = any(cell[:1].isdigit() for cell in columns[1].cells)
        is_numbered = columns[0].compute_ratio(str.isdigit) == 1 and not has_decimal_commas
        if (
            len(text_columns) == 1
            and (is_numbered or is_known_table)
            and _compute_mean_word_count(text_columns[0]) >= 2
        ):
            return [{"sentences": text_columns}]
        is_inferred_table = row_count >= MIN_UNDECLARED_ROWS and (len(sentence_columns) == 1 or bool(columns[0].header))
        return [{"sentences": [column]} for column in sentence_columns if is_known_table or is_inferred_table]

    def _rank_named_column(self, column: Column) -> bool:
        """Whether the header of `column` is a preferred one for the input: an answer column is never shuffled."""
        return (
            _get_header_kind(column) == "sentence" if self.is_running_text else _get_header_kind(column) != "original"
        )


def _find_sentence_columns(columns: Sequence[Column]) -> list[Column]:
    """Return the columns that are mostly filled with cells too long for tiles, preferring sentences to notes."""
    long_columns = [
        column
        for column in columns
        if _compute_mean_word_count(column) >= MIN_SENTENCE_WORDS and 4 * len(column.values) >= 3 * len(column.cells)
    ]
    return select_best(
        long_columns,
        lambda column: ("metadata" not in column.kinds, column.compute_ratio(_SENTENCE_PUNCTUATION.search) > 0.5),
    )


class _Split:
    """A candidate assignment of columns: those that form a sentence, and the one that holds its answer."""

    def __init__(self, sentence: Sequence[Column], answer: Column) -> None:
        self.sentence, self.answer = sentence, answer
        texts = (" ".join(cells).strip() for cells in zip(*(column.cells for column in sentence), strict=True))
        self.rows = [(text, cell) for text, cell in zip(texts, answer.cells, strict=True) if text and cell]
        self.similar_rows = [row for row in self.rows if is_similar(*row)]

    def compute_score(self) -> tuple[int, int, bool]:
        """Return a sort key: the similar row count, the reordered row count, and whether `sentence` is one column."""
        return len(self.similar_rows), sum(is_reordered(*row) for row in self.similar_rows), len(self.sentence) == 1


def _enumerate_splits(columns: Sequence[Column]) -> Iterator[_Split]:
    yield from (_Split([first], second) for first, second in combinations(columns[:MAX_PAIRED_COLUMNS], 2))
    if len(columns) > 2:
        yield from (_Split(columns[:-1], columns[-1]), _Split(columns[1:], columns[0]))


def _assign_pair_roles(table: SourceTable, split: _Split, text_columns: Sequence[Column]) -> list[Roles]:
    """Select the shuffled column by header, separators and casing, and its answers among those with its words."""
    if len(split.sentence) > 1:
        return [{"sentences": split.sentence, "answers": [split.answer]}]
    variants = [
        column
        for column in text_columns
        if column is split.answer or 2 * len(_Split(split.sentence, column).similar_rows) >= len(column.values)
    ]
    sentence = max(
        variants,
        key=lambda column: (
            _get_header_kind(column) == "shuffled",
            _get_header_kind(column) != "original",
            "output" not in column.kinds,
            column.compute_ratio(is_tiled) > 0.5,
            not any(map(is_sentence, column.values)),
        ),
    )
    others = [column for column in variants if column is not sentence]
    return [{"sentences": [sentence], "answers": answers} for answers in _select_answers(table, others)]


def _select_answers(table: SourceTable, columns: Sequence[Column]) -> list[Sequence[Column]]:
    """Return the answer columns among `columns`: one selection, or several if the headers are ambiguous.

    A system's output has the words of an answer, so under a header row only the headers can tell the two apart.
    """
    if not any(column.header for column in columns):
        return [columns]

    def is_reference_label(column: Column) -> bool:
        return "original" in column.kinds and table.vocabulary.is_label(column.header, "original", "sentence")

    labeled = [
        column
        for column in columns
        if "output" not in column.kinds
        and _get_header_kind(column) == "original"
        and ("key" in column.kinds or is_reference_label(column))
    ]
    candidates = [column for column in columns if "output" not in column.kinds or is_reference_label(column)]
    if labeled or not candidates:
        return [labeled]
    best_columns = select_best(
        candidates, lambda column: (_get_header_kind(column) == "original", "sentence" in column.kinds)
    )
    return [[column] for column in best_columns]


def _assign_by_names(table: SourceTable, columns: Sequence[Column]) -> list[Roles]:
    """Assign the fields of JSON Lines, or the columns of a table that has only a header."""
    columns = [column for column in columns if column.has_text or not column.cells]
    shuffled, neutral, original = (
        [column for column in columns if _get_header_kind(column) == side]
        for side in ("shuffled", "sentence", "original")
    )
    named = original + (neutral if shuffled else [])
    return [
        {"sentences": [column], "answers": answers}
        for column in (shuffled or neutral or original)[:1] or columns
        if column.cells or original
        for answers in _select_answers(table, [other for other in named if other is not column])
    ]


def _get_header_kind(column: Column) -> str:
    """Return the header's kind: `shuffled`, `original`, `sentence` or `""`, in that precedence (`wrong answer`)."""
    if column.header in TOKEN_FIELDS:
        return "shuffled"
    return next((side for side in ("shuffled", "original", "sentence") if side in column.kinds), "")


def _compute_mean_word_count(column: Column) -> float:
    return fmean([len(extract_words(value)) for value in column.values] or [0])


def _is_header(table: SourceTable, row: Row, rows_below: Sequence[Row]) -> bool:
    """Whether `row` has short cells that differ from each other, and from the cells below in meaning or in form."""
    cells = row.filled_cells
    if any(len(extract_words(cell)) > 2 * MAX_HEADER_WORDS for cell in cells) or cells[0].isdigit():
        return False
    if 2 * sum(len(other.cells) > 1 for other in rows_below) < len(rows_below):
        return False
    if sum(map(table.vocabulary.is_label, cells)) > 1:
        return True
    if len({extract_words(cell) for cell in cells}) < len(cells):
        return False
    return any(
        cell and len(extract_words(cell)) <= MAX_HEADER_WORDS and _is_sentence_column(index, cell, rows_below, table)
        for index, cell in enumerate(row.cells)
    )


def _is_sentence_column(index: int, header: str, rows: Sequence[Row], table: SourceTable) -> bool:
    cells = [row.get_cell(index) for row in rows if row.get_cell(index)]
    has_sentence_header = bool(table.vocabulary.get_kinds(header) & {"shuffled", "original", "sentence"})
    min_word_count = 2 if len(extract_words(header)) == 1 else MIN_SENTENCE_WORDS
    if has_sentence_header and cells and fmean(len(extract_words(cell)) for cell in cells) >= min_word_count:
        return True
    is_short_header = len(extract_words(header)) < MIN_SENTENCE_WORDS
    return (has_sentence_header or is_short_header) and 2 * sum(map(is_sentence, cells)) > len(rows)


def _is_one_sentence(first: str, second: str) -> bool:
    """Whether two cells are the start and the end of one sentence, so that their delimiter may be punctuation."""
    is_continued = not first[0].islower() or second[0].islower() and second.endswith((".", "?", "!"))
    return is_continued and not _SENTENCE_PUNCTUATION.search(first)
