"""Descriptions of a result that several views display."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.result import Result
from ceskevety_tui.tui.formatting.grades import GRADE_COLORS, GRADE_SYMBOLS, grade_moves, list_moves
from ceskevety_tui.tui.formatting.text import MUTED, format_percent, style_text

if TYPE_CHECKING:
    from ceskevety_tui.core.similarity import ReferenceAlignment

VERDICT_MESSAGES = {
    "exact": "the order looks right",
    "suggested": "the order may be wrong",
    "wrong": "the order is probably wrong",
}


def describe_miss(result: Result, match: ReferenceAlignment | None, validity: str | None) -> str:
    """Return whether a miss is a valid order, and the rank of the original. Empty if `result` is not a miss.

    A miss is a result that differs from the original. `validity` is its label from `classify_results`.
    """
    from ceskevety_tui.core.similarity import find_reference_rank

    if not match or not match.similarity_index:
        return ""
    notes = ["probably another valid order"] if validity == "good" else []
    if rank := find_reference_rank(result):
        notes.append(f"the original ranks no. {rank}")
    return "; ".join(notes)


def format_verdict(result: Result) -> Content:
    """Return the grade and the score of a correction."""
    grade_name = grade_moves(list_moves(result))
    score = style_text(f" · acceptable {format_percent(result.naturalness)}", MUTED)
    return style_text(f"{GRADE_SYMBOLS[grade_name]} {VERDICT_MESSAGES[grade_name]}", GRADE_COLORS[grade_name]) + score


def format_move(move: Move, is_rejected: bool = False) -> Content:
    prefix = style_text("" if move.is_sure else "? suggestion: ", GRADE_COLORS["suggested"])
    change = " ".join(f"{move.before} → {move.after}".split())
    return prefix + style_text(change, f"strike {MUTED}" if is_rejected else "bold") + style_text(f"  {move.reason}")


def underline_moves(text: str, moves: Sequence[Move], is_applied: bool, style: str = "") -> Content:
    """Return `text` with the spans of `moves` underlined. `is_applied` says whether `text` is the corrected one."""
    content = style_text(text.replace("\r", " ").replace("\n", " "))
    for move in moves:
        span_text = move.after if is_applied else move.before
        if text.startswith(span_text, move.offset):
            color = GRADE_COLORS["exact" if is_applied else grade_moves([move])]
            content = content.stylize(f"underline {color} {style}".strip(), move.offset, move.offset + len(span_text))
    return content
