"""The thesis's tables as heat maps."""

from typing import TYPE_CHECKING

from textual.content import Content

from ceskevety_tui.tui.formatting.text import MUTED, style_text

if TYPE_CHECKING:
    from ceskevety_tui.formats.tables.writing import Table

CELL_WIDTH = 4
MAX_OPACITY = 0.7


def get_heat_style(percentage: str) -> str:
    return f"$text on $success {round(MAX_OPACITY * int(percentage))}%"


def format_heat_map(table: Table) -> Content:
    """Return `table` with shaded cells. Each row holds a sentence length, a sentence count, then percentages."""
    header = f"{'length':>6}{'n':>6} " + "".join(f"{title:>{CELL_WIDTH}} " for title in table.headers[2:])
    lines = [style_text(table.title, "bold"), style_text(header, MUTED)]
    for length, sentence_count, *percentages in table.rows:
        line = style_text(f"{length:>6}") + style_text(f"{sentence_count:>6} ", MUTED)
        for percentage in percentages:
            line += style_text(f"{percentage:>{CELL_WIDTH}} ", get_heat_style(percentage))
        lines.append(line.stylize("bold") if length == "total" else line)
    return Content("\n").join(lines)
