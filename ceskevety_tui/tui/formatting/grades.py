"""The symbols and colors of grades. Each grade has a symbol, so that it is readable without color."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from textual.content import Content

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.result import Result
from ceskevety_tui.tui.formatting.text import MUTED, join_words, style_text

if TYPE_CHECKING:
    from ceskevety_tui.core.similarity import ReferenceAlignment

GRADE_SYMBOLS = {"exact": "✓", "partial": "≈", "different": "≠", "wrong": "✗", "suggested": "?"}
GRADE_COLORS = {
    "exact": "$text-success",
    "partial": "$text-warning",
    "different": "$text-error",
    "wrong": "$text-error",
    "suggested": "$text-warning",
}
SPAN_COLORS = ("$text-primary", "$text-accent", "$text-success", "$text-secondary", "$text-error")
BREAK_SYMBOL = "┃"


def format_similarity_index(similarity_index: int | None) -> tuple[str, str]:
    """Return the text and the grade of an index, such as `("≈ 2", "partial")`, or two empty strings for None."""
    from ceskevety_tui.core.similarity import classify_match

    if similarity_index is None:
        return "", ""
    grade_name = classify_match(similarity_index)
    return f"{GRADE_SYMBOLS[grade_name]} {similarity_index}", grade_name


def list_moves(result: Result) -> list[Move]:
    """Return the applied moves and the suggestions, in sentence order."""
    return sorted([*result.moves, *result.suggestions], key=attrgetter("start"))


def grade_moves(moves: Sequence[Move]) -> str:
    """Return `wrong` if any move is sure, `suggested` if there are only suggestions, and `exact` for no moves."""
    if any(move.is_sure for move in moves):
        return "wrong"
    return "suggested" if moves else "exact"


def format_match(match: ReferenceAlignment) -> tuple[Content, Content]:
    """Return the result and the original. Each correctly ordered span has one color, and each break is marked."""
    original, words, original_indices = match
    colors: dict[int, str] = {}
    parts: list[Content] = []
    break_count = 0
    for index, (word, original_index) in enumerate(zip(words, original_indices, strict=True)):
        if index > 0 and original_index != original_indices[index - 1] + 1:
            break_count += 1
            parts.append(style_text(BREAK_SYMBOL, MUTED))
        colors[original_index] = SPAN_COLORS[break_count % len(SPAN_COLORS)]
        parts.append(style_text(word, colors[original_index]))
    return join_words(parts), join_words(style_text(word, colors[index]) for index, word in enumerate(original))
