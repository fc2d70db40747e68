"""The reader of vertical text: one token per line, with its lemma and tag in either order, separated by tabs."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.formats.corpora.sentence_builder import SentenceBuilder, strip_lines
from ceskevety_tui.formats.lines import Line
from ceskevety_tui.text.tokens import FINAL_MARKS, is_word, normalize_token

MAX_TAG_COLUMN_LEMMA_RATIO = 0.8
"""If `compute_lemma_ratio` is at least this, the second column of a two-column file holds lemmas, not tags."""
_STRUCTURE_TAG = re.compile(r"</?([A-Za-z][\w:.-]*)(?:\s[^\t]*)?/?>")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos);")


class VerticalColumns(NamedTuple):
    word_index: int
    tag_index: int | None
    splits_at_final_marks: bool
    """Whether the file has no explicit sentence boundaries, as in TreeTagger's output."""

    @classmethod
    def infer(cls, sample: Sequence[str]) -> VerticalColumns:
        """Infer the columns. Of the second and the third, the tag column is the one with the lower lemma ratio."""
        rows = split_token_rows(sample)
        candidates = range(1, min(3, max(map(len, rows), default=0)))
        lemma_ratios = {index: compute_lemma_ratio(rows, index) for index in candidates}
        tag_index = min(reversed(candidates), key=lemma_ratios.__getitem__, default=None)
        if len(candidates) == 1 and lemma_ratios[1] >= MAX_TAG_COLUMN_LEMMA_RATIO:
            tag_index = None
        has_boundaries = re.search("\n\n|</?s[ >]", "\n".join(sample).strip())
        return cls(0, tag_index, splits_at_final_marks=not has_boundaries)


def split_token_rows(lines: Sequence[str]) -> list[list[str]]:
    """Return the cells of each line that is neither blank nor a structure tag."""
    return [line.split("\t") for line in lines if line and not _STRUCTURE_TAG.fullmatch(line)]


def compute_lemma_ratio(rows: Sequence[Sequence[str]], column: int) -> float:
    """Return the fraction of the cells in `column` that could be the lemma of their row's word."""
    pairs = [(row[0], row[column]) for row in rows if len(row) > column and is_word(row[0])]
    return sum(_could_be_lemma(word, cell) for word, cell in pairs) / max(1, len(pairs))


def _could_be_lemma(word: str, cell: str) -> bool:
    has_same_initial = normalize_token(word[:1]) == normalize_token(cell[:1])
    return cell == "<unknown>" or has_same_initial and (cell == word or not cell[:2].isupper())


def read_vertical(lines: Iterable[Line], columns: VerticalColumns) -> Iterator[Sentence]:
    builder, first_line = SentenceBuilder(), 0
    for line_number, line in strip_lines(lines):
        structure = _STRUCTURE_TAG.fullmatch(line) if line.startswith("<") else None
        is_sentence_end = not line or bool(structure and structure[1] == "s")
        if structure and structure[1] == "g":
            builder.set_no_space_after()
        elif line and not structure:
            cells = dict(enumerate(map(str.strip, line.split("\t"))))
            word = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cells.get(columns.word_index) or cells[0])
            first_line = first_line if builder.forms else line_number
            builder.add_token(word, "" if columns.tag_index is None else cells.get(columns.tag_index, ""))
            is_sentence_end = columns.splits_at_final_marks and word in FINAL_MARKS
        if is_sentence_end and builder.forms:
            yield builder.build_sentence(first_line)
            builder = SentenceBuilder()
    if builder.forms:
        yield builder.build_sentence(first_line)
