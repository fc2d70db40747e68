"""An item's tiles above a text field. A sentence is typed, or built by the tiles' number keys or by clicks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input

from ceskevety_tui.text.casing import capitalize_word
from ceskevety_tui.tui.formatting.text import FAINT, MUTED, style_text
from ceskevety_tui.tui.widgets.chips import Chips
from ceskevety_tui.tui.widgets.fields import TextField

if TYPE_CHECKING:
    from ceskevety_tui.exercises.items import Item

SHORTCUT_KEYS = "1234567890"


class TileInsertion(NamedTuple):
    """The value of the answer field before and after a tile was appended."""

    old_value: str
    new_value: str


class AnswerField(TextField):
    def __init__(self, intercept_key: Callable[[events.Key], bool]) -> None:
        """`intercept_key` returns whether it has handled a key, which the field then ignores."""
        super().__init__(id="answer")
        self._intercept_key = intercept_key

    async def _on_key(self, event: events.Key) -> None:
        if self._intercept_key(event):
            event.stop()
            event.prevent_default()


class SentenceBuilder(Vertical):
    class Completed(Message):
        """The last tile was placed."""

    def __init__(self) -> None:
        super().__init__()
        self.item: Item | None = None
        self.is_read_only = False
        self.answer_field = AnswerField(self._intercept_key)
        self._undo_stack: list[TileInsertion] = []

    def compose(self) -> ComposeResult:
        yield Chips("tiles")
        yield self.answer_field

    def set_item(self, item: Item | None) -> None:
        """Display the tiles of `item`, and clear the field."""
        self.item = item
        self.set_answer_tiles([])
        self._show_tiles()

    def _get_shortcut_keys(self) -> str:
        """Return the key of each tile. A digit that starts a tile is excluded, so that it can be typed."""
        if not self.item:
            return ""
        initials = {tile[0] for tile in self.item.tiles}
        return "".join(key for key in SHORTCUT_KEYS if key not in initials)

    def _get_used_tile_indices(self) -> list[int]:
        from ceskevety_tui.exercises.practice import find_used_tiles

        return find_used_tiles(self.item, self.answer_field.value) if self.item else []

    @on(Input.Changed)
    def _show_tiles(self) -> None:
        if not self.item:
            return
        used_indices, keys = self._get_used_tile_indices(), self._get_shortcut_keys().ljust(len(self.item.tiles))
        chips = [_format_tile(tile, keys[index], index in used_indices) for index, tile in enumerate(self.item.tiles)]
        self.query_one(Chips).set_chips([*chips, style_text(self.item.mark, "bold")])

    def _intercept_key(self, event: events.Key) -> bool:
        if self.is_read_only:
            # The field is read-only, so editing keys are discarded.
            return event.is_printable or event.key in ("backspace", "delete")
        answer, keys = self.answer_field.value, self._get_shortcut_keys()
        if event.key == "backspace" and self._undo_stack and self._undo_stack[-1].new_value == answer:
            self.answer_field.replace_value(self._undo_stack.pop().old_value)
            return True
        is_at_word_start = not answer or answer.endswith(" ")
        if event.character and event.character in keys and is_at_word_start:
            self._append_tile(keys.index(event.character))
            return True
        return False

    @on(Chips.Clicked)
    def _toggle_tile(self, event: Chips.Clicked) -> None:
        """Append the clicked tile to the answer, or remove it if it is in use."""
        if not self.is_read_only:
            used_indices = self._get_used_tile_indices()
            if event.index in used_indices:
                self.set_answer_tiles([index for index in used_indices if index != event.index])
            else:
                self._append_tile(event.index)
        self.answer_field.focus()

    def _append_tile(self, tile_index: int) -> None:
        """Append a tile if it, or an equal tile, is unused. The last tile completes the sentence."""
        assert self.item
        tiles, used_indices = self.item.tiles, self._get_used_tile_indices()
        unused_tiles = [tile for index, tile in enumerate(tiles) if index not in used_indices]
        if tile_index >= len(tiles) or tiles[tile_index] not in unused_tiles:
            return
        tile, old_value = tiles[tile_index], self.answer_field.value
        answer = f"{old_value.rstrip()} {tile}" if old_value.strip() else capitalize_word(tile)
        self.answer_field.replace_value(f"{answer} ")
        self._undo_stack.append(TileInsertion(old_value, self.answer_field.value))
        if len(unused_tiles) == 1:
            self.answer_field.replace_value(answer + self.item.mark)
            self.post_message(self.Completed())

    def set_answer_tiles(self, tile_indices: Sequence[int]) -> None:
        self._undo_stack, self.answer_field.value = [], ""
        for index in tile_indices:
            self._append_tile(index)


def _format_tile(tile: str, shortcut_key: str, is_used: bool) -> Content:
    if is_used:
        return style_text(f"[· {tile}]", f"strike {FAINT}")
    frame_style = f"{MUTED} on $panel"
    return (
        style_text(f"[{shortcut_key} ", frame_style) + style_text(tile, "bold on $panel") + style_text("]", frame_style)
    )
