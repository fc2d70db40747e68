"""A virtual table. It renders only the visible rows, whereas Textual's `DataTable` measures every cell."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ceskevety_tui.text.display import escape_control_characters

CELL_STYLES = ("exact", "partial", "different", "wrong", "suggested", "muted")
CELL_PADDING = 2

type Cell = tuple[str, str]
"""The text and the style name, which is in `CELL_STYLES` or empty."""


class Column(NamedTuple):
    title: str
    width: int = 0
    """The width in terminal cells. Columns of width 0 divide the remaining space equally."""
    align_right: bool = False


class VirtualTable(ScrollView, can_focus=True):
    COMPONENT_CLASSES = {f"table--{name}" for name in ("header", "cursor", *CELL_STYLES)}
    BINDINGS = [
        Binding("up,k", "move_cursor(-1)", "Up", show=False),
        Binding("down,j", "move_cursor(1)", "Down", show=False),
        Binding("pageup", "move_page(-1)", "Page up", show=False),
        Binding("pagedown", "move_page(1)", "Page down", show=False),
        Binding("home,g", "move_cursor(-1_000_000_000)", "First row", show=False),
        Binding("end,G", "move_cursor(1_000_000_000)", "Last row", show=False),
        Binding("enter", "activate_row", "Open the row", show=False),
    ]

    class CursorMoved(Message):
        """The cursor row was set."""

    class RowActivated(Message):
        """Enter was pressed, or a row was double-clicked."""

    class HeaderClicked(Message):
        def __init__(self, title: str) -> None:
            super().__init__()
            self.title = title

    def __init__(self, get_cells: Callable[[int], Sequence[Cell]], id: str) -> None:
        """`get_cells` receives a row index and returns one cell for each column."""
        super().__init__(id=id)
        self._get_cells = get_cells
        self.columns: Sequence[Column] = ()
        self.row_count = self.cursor_row = 0
        self.empty_message = ""
        """Displayed while `row_count` is 0."""

    def set_row_count(self, row_count: int, cursor_row: int | None = None) -> None:
        """Resize the table. If `cursor_row` is None, the cursor stays on its row as long as that row exists."""
        self.row_count = row_count
        self.virtual_size = Size(0, row_count + 1)
        if cursor_row is not None or self.cursor_row >= row_count:
            self.set_cursor_row(cursor_row or 0)
        self.refresh()

    def set_cursor_row(self, row: int) -> None:
        self.cursor_row = max(0, min(row, self.row_count - 1))
        visible_row_count = max(1, self.size.height - 1)
        top_row = min(max(self.scroll_offset.y, self.cursor_row - visible_row_count + 1), self.cursor_row)
        self.scroll_to(y=top_row, animate=False)
        self.refresh()
        self.post_message(self.CursorMoved())

    def action_move_cursor(self, row_offset: int) -> None:
        self.set_cursor_row(self.cursor_row + row_offset)

    def action_move_page(self, page_offset: int) -> None:
        self.action_move_cursor(page_offset * max(1, self.size.height - 2))

    def action_activate_row(self) -> None:
        if self.row_count:
            self.post_message(self.RowActivated())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        if offset.y == 0:
            column_start = 0
            for column, width in zip(self.columns, self._compute_column_widths(), strict=True):
                if column_start <= offset.x < column_start + width + CELL_PADDING:
                    self.post_message(self.HeaderClicked(column.title))
                column_start += width + CELL_PADDING
        elif (row := self.scroll_offset.y + offset.y - 1) < self.row_count:
            self.set_cursor_row(row)
            if event.chain == 2:
                self.action_activate_row()

    def _compute_column_widths(self) -> list[int]:
        fixed_width = sum(column.width + CELL_PADDING for column in self.columns)
        remaining_width = self.scrollable_content_region.width - fixed_width
        flexible_count = sum(1 for column in self.columns if not column.width)
        return [column.width or max(4, remaining_width // flexible_count) for column in self.columns]

    def render_line(self, y: int) -> Strip:
        style, row = self.rich_style, self.scroll_offset.y + y - 1
        if not self.row_count:
            lines = ["", *textwrap.wrap(escape_control_characters(self.empty_message), max(10, self.size.width - 4))]
            segments = [Segment(f"  {lines[y]}", style)] if y < len(lines) else []
        elif y == 0:
            style += self.get_component_rich_style("table--header")
            segments = self._render_cells([(column.title, "") for column in self.columns], style)
        elif row == self.cursor_row:
            style += self.get_component_rich_style("table--cursor")
            segments = self._render_cells(self._get_cells(row), style, marker="▌")
        else:
            segments = self._render_cells(self._get_cells(row), style) if row < self.row_count else []
        return Strip(segments).adjust_cell_length(self.size.width, style)

    def _render_cells(self, cells: Sequence[Cell], row_style: Style, marker: str = " ") -> list[Segment]:
        """Return a segment for each cell. `marker` replaces the left padding of the first cell."""
        segments: list[Segment] = []
        for (text, style_name), column, width in zip(cells, self.columns, self._compute_column_widths(), strict=True):
            style = row_style
            if style_name:
                style += Style(color=self.get_component_rich_style(f"table--{style_name}").color)
            left_padding = " " if segments else marker
            segments.append(Segment(f"{left_padding}{_fit_text(text, width, column.align_right)} ", style))
        return segments


def _fit_text(text: str, width: int, align_right: bool) -> str:
    """Return `text` on one line, padded or truncated to `width` terminal cells."""
    text = escape_control_characters(" ".join(text[: width * 4].splitlines())).replace("\t", " ")
    if cell_len(text) > width:
        return set_cell_size(text, width - 1) + "…"
    return text.rjust(width) if align_right else set_cell_size(text, width)
