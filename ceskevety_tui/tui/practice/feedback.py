"""The content of Practice's feedback pane."""

from typing import TYPE_CHECKING

from textual.content import Content

from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text

if TYPE_CHECKING:
    from ceskevety_tui.exercises.grading.marking import Mark
    from ceskevety_tui.exercises.items import Item
    from ceskevety_tui.exercises.practice import PracticeRound

INSTRUCTION_ROWS: Rows = [
    ("", style_text("Press a tile's number or click it, or just type the sentence.", MUTED)),
    ("", style_text("Backspace takes a tile back, ↓ gives a hint, Enter checks.", MUTED)),
]
VERDICT_MESSAGES = {
    "exact": ("✓ Right.", "$text-success"),
    "valid": ("✓ Right: this is another good order.", "$text-success"),
    "unsure": ("≈ This may do, but it is unusual.", "$text-warning"),
    "wrong": ("✗ Not in this order.", "$text-error"),
    "other-words": ("Skipped.", "$text-warning"),
}
"""The text and the color for each verdict. `other-words` is displayed only for a blank answer."""


def build_verdict_rows(item: Item, mark: Mark, will_repeat: bool) -> Rows:
    message, color = VERDICT_MESSAGES[mark.verdict]
    verdict = style_text(message, f"bold {color}")
    if will_repeat:
        note = " It will come again without the hint." if mark.accepted else " It will come again."
        verdict += style_text(note, MUTED)
    rows: Rows = [("", verdict)]
    for move in mark.moves:
        rows.append(("Why", style_text(f"{move.before} → {move.after}", "bold") + style_text(f": {move.reason}")))
    if mark.corrected_answer:
        rows.append(("Words", style_text(mark.word_note)))
    if mark.better not in ("", item.key):
        rows.append(("Better", style_text(mark.better, "bold")))
    return [*rows, ("Key", style_text(item.key, "bold"))]


def build_summary_rows(practice_round: PracticeRound) -> Rows:
    """Return the round's score, and the rejected answers to each item that took more than one attempt."""
    records, first_attempt_count = practice_round.records, practice_round.first_attempt_pass_count
    score = f"{first_attempt_count} of {len(records)} right at once"
    if later_attempt_count := sum(record.is_passed for record in records) - first_attempt_count:
        score += f", and {later_attempt_count} more on another try"
    rows: Rows = [("", style_text(f"{score}.", "bold"))]
    for record in records:
        if len(record.attempts) <= 1:
            continue
        label = style_text("✓ later", "$text-success") if record.is_passed else style_text("✗ missed", "$text-error")
        rows += [("", Content("")), (label, style_text(record.item.key, "bold"))]
        marks_by_answer = dict(record.attempts)
        for answer, mark in marks_by_answer.items():
            if not (mark.accepted or mark.is_blank):
                reasons = "; ".join(move.reason for move in mark.moves)
                rows.append(("", style_text(answer.strip(), "strike") + style_text(f"  {reasons}", MUTED)))
    return rows
