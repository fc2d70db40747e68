"""The content of Compare's table and detail pane."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from ceskevety_tui.evaluation.runs import InvalidOutput, Run, get_order_key
from ceskevety_tui.tui.compare.listing import ComparisonEntry, RelationErrors
from ceskevety_tui.tui.formatting.grades import GRADE_COLORS, GRADE_SYMBOLS, format_match, format_similarity_index
from ceskevety_tui.tui.formatting.results import describe_miss
from ceskevety_tui.tui.formatting.text import MUTED, Rows, join_words, style_text
from ceskevety_tui.tui.widgets.table import CELL_PADDING, Cell, Column

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.relations import Arc
    from ceskevety_tui.tui.compare.comparison import Comparison

MIN_TEXT_WIDTH, INDEX_WIDTH, MIN_INDEX_WIDTH = 34, 6, 4


def build_columns(comparison: Comparison, width: int) -> list[Column]:
    """Return the columns for a screen of `width` cells. Methods get text columns only if all of them fit."""
    labels = comparison.labels
    if width >= (len(labels) + 1) * MIN_TEXT_WIDTH:
        method_columns = [Column(label) for label in labels]
    elif width - sum(len(label) + CELL_PADDING for label in labels) >= MIN_TEXT_WIDTH + 10:
        method_columns = [Column(label, max(INDEX_WIDTH, len(label))) for label in labels]
    else:
        column_width = min(INDEX_WIDTH, (width - MIN_TEXT_WIDTH) // len(labels) - CELL_PADDING)
        method_columns = [Column(label, max(MIN_INDEX_WIDTH, column_width)) for label in labels]
    number_column = Column("#", len(str(len(comparison.test_set.sentences))), align_right=True)
    return [number_column, Column("Original" if comparison.test_set.has_originals else "Input"), *method_columns]


def build_cells(comparison: Comparison, entry: ComparisonEntry, columns: Sequence[Column]) -> list[Cell]:
    row = entry.number - 1
    sentence = comparison.test_set.sentences[row]
    results = [run.results[row] for run in comparison.system_runs]
    cells = [_format_grade(run, row) for run in comparison.system_runs]
    has_text_columns = columns[-1].width == 0
    if has_text_columns:
        cells = [
            (f"{prefix} {result.text}".lstrip(), style) for (prefix, style), result in zip(cells, results, strict=True)
        ]
    elif not sentence.original:
        # Each distinct order gets a letter, so equal letters mark the systems that agree.
        keys = list(map(get_order_key, results))
        letters = {key: chr(ord("A") + index) for index, key in enumerate(dict.fromkeys(keys))}
        cells = [cell if cell[0] else (letters[key], "") for cell, key in zip(cells, keys, strict=True)]
    return [(str(entry.number), "muted"), (" ".join(sentence.original or sentence.words), ""), *cells]


def _format_grade(run: Run, row: int) -> Cell:
    if isinstance(run.results[row], InvalidOutput):
        return GRADE_SYMBOLS["wrong"], "wrong"
    return format_similarity_index(run.similarity_indexes[row])


def build_detail_rows(comparison: Comparison, entry: ComparisonEntry, errors: RelationErrors | None = None) -> Rows:
    """Return the original, each system's result and the input. The system of `errors` is first, with its errors."""
    row = entry.number - 1
    sentence, label_width = comparison.test_set.sentences[row], 1 + max(map(len, comparison.labels))
    validities = entry.validities or [""] * len(comparison.labels)
    rows: Rows = []
    for run, validity in zip(comparison.system_runs, validities, strict=True):
        result, match = run.results[row], run.matches[row]
        index_text, grade_name = _format_grade(run, row)
        label = style_text(run.system.label.ljust(label_width), MUTED)
        label += style_text(index_text, GRADE_COLORS.get(grade_name, ""))
        text = format_match(match)[0] if match else style_text(result.text)
        if note := result.reason if isinstance(result, InvalidOutput) else describe_miss(result, match, validity):
            text += style_text(f"  ({note})" if result.text else f"({note})", MUTED)
        rows.insert(0 if errors and run.system.label == errors.label else len(rows), (label, text))
    original = style_text(" ".join(sentence.original), "bold")
    if errors and comparison.trees and (arcs := errors.arcs_by_number.get(entry.number)):
        original = format_arcs(comparison.trees.sentences[row].words, arcs)
    return [
        *([("original", original)] if sentence.original else []),
        *rows,
        ("input", style_text(sentence.text, MUTED)),
    ]


def format_arcs(words: Sequence[str], arcs: Sequence[Arc]) -> Content:
    """Return `words` with the dependent of each arc in reverse video, and its head underlined."""
    styles = {arc.head: "bold underline" for arc in arcs} | {arc.dependent: "bold reverse" for arc in arcs}
    return join_words(style_text(word, styles.get(index, "")) for index, word in enumerate(words))
