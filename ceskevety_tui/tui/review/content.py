"""The text of the review screen: a finding in its context, its description, and the progress."""

from textual.content import Content

from ceskevety_tui.core.sentence import Segment
from ceskevety_tui.formats.lines import count_line_breaks
from ceskevety_tui.tui.browse.listing import Decision
from ceskevety_tui.tui.formatting.grades import GRADE_COLORS, GRADE_SYMBOLS, grade_moves
from ceskevety_tui.tui.formatting.results import underline_moves
from ceskevety_tui.tui.formatting.text import MUTED, Rows, capitalize_message, style_text
from ceskevety_tui.tui.review.session import ReviewSession

CONTEXT_SENTENCE_COUNT = 25
"""On each side of the current sentence."""
DECISION_STYLES: dict[Decision, tuple[str, str]] = {
    "accepted": ("☑", "$text-success"),
    "rejected": ("☒", MUTED),
    "undecided": ("☐", "$foreground"),
}


def format_context(session: ReviewSession) -> tuple[Content, Content]:
    """Return the text before the current finding, and the rest. The other sentences have their accepted changes."""
    current_index, move = session.current_entry.number - 1, session.current_move
    entries = session.entries[
        max(0, current_index - CONTEXT_SENTENCE_COUNT) : current_index + CONTEXT_SENTENCE_COUNT + 1
    ]
    before: list[Content] = []
    after: list[Content] = []
    parts, previous_sentence = before, None
    for entry in entries:
        sentence = entry.result.sentence
        parts.append(Content(_get_separator(previous_sentence, sentence) if previous_sentence else ""))
        if entry is session.current_entry:
            text = underline_moves(sentence.text, [move], is_applied=False, style="bold reverse")
            split_offset = min(move.offset, len(text))
            before.append(text[:split_offset])
            after.append(text[split_offset:])
            parts = after
        else:
            parts.append(underline_moves(entry.result.text, entry.result.moves, is_applied=True).stylize_before(MUTED))
        previous_sentence = sentence
    return Content("").join(before), Content("").join(after)


def _get_separator(previous: Segment, following: Segment) -> str:
    """Return a space, a line break or an empty line, as the source has between two sentences."""
    line_distance = following.line - previous.line - count_line_breaks(previous.raw_text)
    return "\n" * min(line_distance, 2) or " "


def build_finding_rows(session: ReviewSession) -> Rows:
    move, decision = session.current_move, session.get_decision(session.position)
    grade_name = grade_moves([move])
    tier = f"{GRADE_SYMBOLS[grade_name]} {'sure change' if move.is_sure else 'suggestion'}"
    symbol, style = DECISION_STYLES[decision]
    state: str = decision
    if decision == "undecided":
        state = "applied unless you reject it" if move.is_sure else "left out unless you accept it"
    source_text = session.current_entry.result.sentence.text
    corrected_text = source_text[: move.offset] + move.after + source_text[move.offset + len(move.before) :]
    change = " ".join(f"{move.before} → {move.after}".split())
    rows: Rows = [
        (
            f"Line {move.line}",
            style_text(f"{tier}   ", GRADE_COLORS[grade_name]) + style_text(f"{symbol} {state}", style),
        ),
        ("Change", style_text(change, "bold")),
        ("Why", style_text(capitalize_message(move.reason))),
    ]
    if source_text.startswith(move.before, move.offset):
        rows.append(("Becomes", underline_moves(corrected_text, [move], is_applied=True)))
    return rows


def format_progress(session: ReviewSession, width: int) -> Content:
    """Return the counts of the decisions, and a symbol for each finding near the current one that fits in `width`."""
    counts = session.count_decisions()
    totals = Content("  ").join(
        style_text(f"{symbol} {counts[decision]:,} {decision}", style)
        for decision, (symbol, style) in DECISION_STYLES.items()
    )
    visible_count, total_count = max(1, (width - totals.cell_length - 2) // 2), len(session.addresses)
    first = max(0, min(session.position - visible_count // 2, total_count - visible_count))
    symbols = Content("").join(
        _format_symbol(session, position) for position in range(first, min(first + visible_count, total_count))
    )
    return symbols.pad_right(max(0, width - totals.cell_length - symbols.cell_length)) + totals


def _format_symbol(session: ReviewSession, position: int) -> Content:
    decision = session.get_decision(position)
    symbol, style = DECISION_STYLES[decision]
    if decision == "undecided":
        style = GRADE_COLORS[grade_moves([session.get_move(position)])]
    return style_text(symbol, f"reverse {style}" if position == session.position else style) + " "
