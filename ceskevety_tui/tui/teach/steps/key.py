"""The second step: edits each item's tiles, and its accepted and wrong orders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual import on
from textual.binding import Binding

from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.decisions import Status, format_answer, get_status
from ceskevety_tui.exercises.generation.tiling import arrange_tiles
from ceskevety_tui.exercises.items import Item, Prompt
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.matching import find_word_order, normalize_spelling
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.dialogs.base import request_confirmation
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.teach.order_dialog import OrderDialog
from ceskevety_tui.tui.teach.steps.base import Step
from ceskevety_tui.tui.teach.tile_editor import TileEditor
from ceskevety_tui.tui.widgets.table import Cell, Column, VirtualTable


class KeyRow(NamedTuple):
    item: Item
    order: str = ""
    """One of the item's other orders, or an empty string for the item's own row."""


class KeyStep(Step):
    TITLE = "Key"
    COLUMNS = (Column("No.", 3, align_right=True), Column("Tiles in order, and the other orders"))
    KEY_HINTS = "w add a wrong order · x shuffle again · u undo"
    BINDINGS = [
        Binding("space", "toggle_order", "Strike"),
        Binding("a", "add_order('accepted')", "Add"),
        Binding("t", "edit_tiles", "Tiles"),
        Binding("e", "export", "Export"),
        Binding("w", "add_order('wrong')", show=False),
        Binding("x", "shuffle_tiles", show=False),
    ]
    _rows: Sequence[KeyRow] = ()

    @property
    def _cursor_row(self) -> KeyRow:
        return self._rows[self.table.cursor_row]

    def _parse_key(self, item: Item) -> Key:
        return Key.from_text(item.key, self.lesson.get_pack(item.language), self.lesson.proper_nouns)

    def build_rows(self) -> int:
        # An order keeps its row when it is struck, so that the cursor stays on it.
        indices = {(item.key, order): index for index, (item, order) in enumerate(self._rows)}
        self._rows = [KeyRow(item, order) for item in self.lesson.items for order in ["", *_sort_orders(item, indices)]]
        is_pending = bool(self.lesson.pending_entries)
        self.table.empty_message = "Making the items…" if is_pending else "Tick some sentences in step 1 first."
        return len(self._rows)

    def get_cells(self, index: int) -> Sequence[Cell]:
        item, order = self._rows[index]
        if not order:
            return (str(item.number), ""), (str(item.solved_prompt._replace(mark="")) + item.mark, "")
        return ("", ""), (f"✗ {order}", "wrong") if order in item.wrong else (f"✓ {order}", "exact")

    def get_details(self, index: int) -> Rows:
        item, order = self._rows[index]
        rows: Rows = [("Pupils see", style_text(item.prompt)), ("Key", style_text(item.key, "bold"))]
        if order in item.wrong:
            rows.append(("Wrong", style_text(order, "strike") + style_text("  earns no point", MUTED)))
        elif order:
            note = "" if arrange_tiles(item.constraints.prompt, order.split()) else "  the tiles cannot make this"
            rows.append(("Also right", style_text(order) + style_text(note, MUTED)))
        return rows

    def get_status_message(self) -> str:
        lesson = self.lesson
        if pending_count := len(lesson.pending_entries):
            return f"Making {format_count(pending_count, 'item')}…"
        if not lesson.is_sheet_current:
            state = "changed since the export: e exports again" if lesson.is_exported else "e exports sheet and key"
        else:
            state = f"orders are saved in {Path(lesson.key_path).name}" if lesson.key_path else "exported"
        return f"{format_count(len(lesson.items), 'item')} · {state}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._rows)

    def refresh_rows(self) -> None:
        super().refresh_rows()
        self.refresh_bindings()

    def action_toggle_order(self) -> None:
        item, order = self._cursor_row
        if order:
            self._set_status(item, order, "accepted" if order in item.wrong else "wrong")
        else:
            self.view.show_info("This is the key. Space strikes the other orders, which are listed below it.")

    def action_add_order(self, status: Status) -> None:
        item = self._cursor_row.item
        title = f"{'Another right' if status == 'accepted' else 'A wrong'} order of item {item.number}"
        self.app.push_screen(OrderDialog(title, item), partial(self._add_order, item, status))

    def _add_order(self, item: Item, status: Status, text: str | None) -> None:
        if not text:
            return
        key = self._parse_key(item)
        order = text if "," in text else format_answer(text, key)  # The teacher's own commas are kept.
        if get_status(Question.from_item(item), order) == status:
            self.view.show_info("The key has this order already.")
        elif find_word_order(text, key):
            self._set_status(item, order, status)
        else:
            message = f"“{text}” has other words than the key."
            request_confirmation(self.app, message, "Add", partial(self._set_status, item, order, status))

    def _set_status(self, item: Item, order: str, status: Status) -> None:
        self.session.set_order_status(item.key, order, status)
        rows = [(row.item.key, row.order) for row in self._rows]
        if (item.key, order) in rows:
            self.table.set_cursor_row(rows.index((item.key, order)))
        if status == "accepted" and normalize_spelling(order) == normalize_spelling(" ".join(item.tiles)):
            self.action_shuffle_tiles()

    @on(VirtualTable.RowActivated)
    def action_edit_tiles(self) -> None:
        item = self._cursor_row.item

        def apply_tiles(solved: Prompt | None) -> None:
            if solved and solved != item.solved_prompt:
                self.session.shuffle_tiles(item, solved)

        self.app.push_screen(TileEditor(item, self._parse_key(item).words[0]), apply_tiles)

    def action_shuffle_tiles(self) -> None:
        item = self._cursor_row.item
        self.session.shuffle_tiles(item, item.solved_prompt)


def _sort_orders(item: Item, row_indices: dict[tuple[str, str], int]) -> list[str]:
    return sorted([*item.also, *item.wrong], key=lambda order: row_indices.get((item.key, order), len(row_indices)))
