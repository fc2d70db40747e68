"""The progress log pane."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ceskevety_tui.tui.formatting.text import style_text

MAX_LOG_LINES = 1_000
INDENT = "  "


class ProgressLog(ScrollView, can_focus=True):
    """Plain-text log that wraps to its current width. Textual's `Log` crops lines, and `RichLog` never rewraps them."""

    BORDER_TITLE = "Log"

    def __init__(self) -> None:
        super().__init__()
        self.lines: deque[str] = deque(maxlen=MAX_LOG_LINES)
        self._rows: list[str] = []

    def write_lines(self, lines: Iterable[str]) -> None:
        self.lines.extend(lines)
        self.on_resize()

    def on_resize(self) -> None:
        # Auto-scrolling pauses while the log has the focus and is scrolled up.
        should_scroll_to_end = not self.has_focus or self.is_vertical_scroll_end
        width = max(10, self.content_size.width - self.styles.scrollbar_size_vertical)
        self._rows = [row for line in self.lines for row in _wrap_line(line, width)]
        self.virtual_size = Size(0, len(self._rows))
        if should_scroll_to_end:
            self.scroll_end(animate=False, x_axis=False)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y
        row = self._rows[index] if index < len(self._rows) else ""
        return Strip([Segment(row, self.rich_style)]).adjust_cell_length(self.size.width, self.rich_style)


@lru_cache(maxsize=MAX_LOG_LINES)
def _wrap_line(line: str, width: int) -> list[str]:
    """Return the rows of `line`, with continuation rows indented."""
    if line.isprintable() and cell_len(line) <= width:
        return [line]
    rows = [row.plain.rstrip() for row in style_text(line).wrap(width - len(INDENT))]
    return rows[:1] + [INDENT + row for row in rows[1:]]
