"""The columns and cells of Browse's table, and the totals in its status line."""

from collections.abc import Sequence

from textual.content import Content

from ceskevety_tui.core.result import Correction
from ceskevety_tui.core.sentence import Segment, Task
from ceskevety_tui.tui.browse.listing import RECONSTRUCTION_CATEGORIES, ResultEntry, ResultListing
from ceskevety_tui.tui.formatting.grades import (
    GRADE_COLORS,
    GRADE_SYMBOLS,
    format_similarity_index,
    grade_moves,
    list_moves,
)
from ceskevety_tui.tui.formatting.text import format_percent, style_text
from ceskevety_tui.tui.widgets.table import Cell, Column


def build_preview_columns(has_originals: bool) -> list[Column]:
    columns = [Column("#", 3, align_right=True), Column("Input")]
    return [*columns, Column("Original")] if has_originals else columns


def build_preview_cells(row: int, sentence: Segment, columns: Sequence[Column]) -> list[Cell]:
    cells = [(str(row + 1), "muted"), (sentence.text, ""), (" ".join(sentence.original), "muted")]
    return cells[: len(columns)]


def build_columns(task: Task, row_count: int, has_originals: bool, has_confidence: bool) -> list[Column]:
    columns = [Column("#", len(str(row_count)), align_right=True)]
    if task != "reconstruct":
        return [*columns, Column("Score", 6), Column("Repaired" if task == "repair" else "Sentence"), Column("Why")]
    if has_originals:
        columns += [Column("Index", 5), Column("Reconstruction"), Column("Original")]
    else:
        columns += [Column("Reconstruction"), Column("Input")]
    if has_confidence:
        columns.append(Column("Sure", 4, align_right=True))
    return columns


def build_cells(entry: ResultEntry, columns: Sequence[Column]) -> list[Cell]:
    result, sentence = entry.result, entry.result.sentence
    result_text = _format_markers(entry) + result.text
    correction_style = "" if entry.moves else "muted"
    grade_name = grade_moves(entry.moves)
    score = ""
    if isinstance(result, Correction):
        score = f"{GRADE_SYMBOLS[grade_name]} {format_percent(result.naturalness):>4}"
    reasons = (move.reason if move.is_sure else f"? {move.reason}" for move in list_moves(result))
    cells_by_title = {
        "#": (str(entry.number), "muted"),
        "Index": format_similarity_index(entry.similarity_index),
        "Reconstruction": (result_text, ""),
        "Original": (entry.original_text, "muted"),
        "Input": (sentence.text, "muted"),
        "Sure": (format_percent(result.confidence), "muted"),
        "Score": (score, grade_name),
        "Repaired": (result_text, correction_style),
        "Sentence": (sentence.text, correction_style),
        "Why": ("; ".join(reasons) or sentence.skipped or ("" if sentence.is_judged else "not judged"), "muted"),
    }
    return [cells_by_title[column.title] for column in columns]


def _format_markers(entry: ResultEntry) -> str:
    """Return the prefix that marks an edited result, a skipped sentence or a sentence with a diagnostic."""
    markers = "✎ " if entry.is_edited else ""
    if entry.result.sentence.skipped:
        markers += "(skipped) "
    elif entry.result.sentence.diagnostic:
        markers += "(!) "
    return markers


def format_category_counts(listing: ResultListing, task: Task) -> list[Content]:
    counts = listing.category_counts
    parts = []
    if task != "reconstruct":
        label = "changed" if task == "repair" else "doubted"
        parts.append(style_text(f"✗ {counts['doubted']:,} {label}", GRADE_COLORS["wrong"]))
        if counts["suggested"]:
            parts.append(style_text(f"? {counts['suggested']:,} with suggestions only", GRADE_COLORS["suggested"]))
    elif graded_count := sum(counts[category] for category in RECONSTRUCTION_CATEGORIES):
        for category in RECONSTRUCTION_CATEGORIES:
            text = f"{GRADE_SYMBOLS[category]} {counts[category]:,} {category}"
            if category == "exact":
                text += f" ({counts[category] / graded_count:.0%})"
            parts.append(style_text(text, GRADE_COLORS[category]))
    return parts
