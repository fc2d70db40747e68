"""The content of Try's result pane."""

from collections.abc import Iterable

from textual.content import Content

from ceskevety_tui.core.result import Correction, Result
from ceskevety_tui.tui.formatting.grades import list_moves
from ceskevety_tui.tui.formatting.results import format_move, format_verdict
from ceskevety_tui.tui.formatting.text import MUTED, Rows, format_bar, format_percent, style_text

METHOD_LABEL_WIDTH, BAR_WIDTH = 14, 6
EXAMPLE_ROWS: Rows = [
    ("Shuffled words", style_text("se Jak máš ?")),
    ("A worksheet's line", style_text("3. name / your / what / is / ?")),
    ("A sentence to repair", style_text("She drinks usually tea.")),
]


def build_alternative_rows(method: str, result: Result, max_count: int = 3) -> Rows:
    """Return a row for each of the first `max_count` alternatives, with a bar for its probability."""
    rows: Rows = []
    for index, alternative in enumerate(result.alternatives[:max_count]):
        label = style_text((method if index == 0 else "").ljust(METHOD_LABEL_WIDTH), "bold")
        if alternative.probability is not None:
            label += style_text(f"{format_percent(alternative.probability):>4} ", MUTED)
            label += format_bar(alternative.probability, BAR_WIDTH)
        rows.append((label, style_text(alternative.text, "bold" if index == 0 else MUTED)))
    return rows


def build_correction_rows(result: Result) -> Rows:
    """Return the verdict on the typed order, the corrected text and the moves."""
    if not isinstance(result, Correction):
        return []
    rows: Rows = [(style_text("repair", "bold"), format_verdict(result))]
    if result.moves:
        rows.append(("", style_text(result.text, "bold")))
    return rows + [("", format_move(move)) for move in list_moves(result)]


def join_sections(sections: Iterable[Rows]) -> Rows:
    """Concatenate `sections` with a blank row between them."""
    rows: Rows = []
    for section in sections:
        if rows:
            rows.append(("", Content("")))
        rows += section
    return rows
