"""The dialog that joins and splits an item's tiles."""

from itertools import accumulate, pairwise

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Button, Static

from ceskevety_tui.exercises.items import Item, Prompt
from ceskevety_tui.text.casing import capitalize_word
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import FAINT, MUTED, style_text
from ceskevety_tui.tui.widgets.chips import Chips

KEY_HINTS = (
    "←→ move · Space joins or splits · f gives the first tile\nc changes the capital of the word before the cursor"
)


class TileEditor(Dialog[Prompt]):
    """Returns the tiles in the key's order. The cursor is a boundary: the index of the word after it."""

    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("left", "move_cursor(-1)"),
        Binding("right", "move_cursor(1)"),
        Binding("space", "toggle_boundary"),
        Binding("f", "toggle_fixed_start"),
        Binding("c", "toggle_capital"),
        Binding("enter", "accept_dialog"),
    ]

    def __init__(self, item: Item, first_word: str) -> None:
        """`first_word` is the key's first word in mid-sentence casing. It replaces that of a given first tile."""
        super().__init__()
        self._item, tiles = item, item.solved_prompt.tiles
        self._words = " ".join(tiles).split()
        if item.first:
            self._words[0] = first_word
        self._boundaries = set(accumulate(len(tile.split()) for tile in tiles[:-1]))
        self._has_fixed_start = bool(item.first)
        self._cursor = 1

    @property
    def _prompt(self) -> Prompt:
        spans = pairwise([0, *sorted(self._boundaries), len(self._words)])
        first, *others = (" ".join(self._words[start:end]) for start, end in spans)
        given_tile = capitalize_word(first) if self._has_fixed_start else ""
        return Prompt((given_tile or first, *others), given_tile, self._item.mark)

    def compose(self) -> ComposeResult:
        with self.build_frame(f"Tiles of item {self._item.number}", "Enter saves · Esc closes", "medium"):
            yield Chips("boundaries")
            yield Static(id="tile-summary", markup=False)
            yield Static(style_text(KEY_HINTS, MUTED))
            yield self.build_buttons("Save")

    def on_mount(self) -> None:
        self._show_tiles()

    def _show_tiles(self) -> None:
        chips = []
        for boundary, word in enumerate(self._words, 1):
            symbol, style = ("/", "bold $text-accent") if boundary in self._boundaries else ("‿", FAINT)
            separator = (
                style_text(f"[{symbol}]", "bold reverse") if boundary == self._cursor else style_text(symbol, style)
            )
            chips.append(style_text(f"{word} ", "bold") + (separator if boundary < len(self._words) else ""))
        self.query_one(Chips).set_chips(chips)
        summary = (
            style_text(str(self._prompt))
            if self._is_valid()
            else style_text("At least 2 tiles must move.", "$text-error")
        )
        self.query_one("#tile-summary", Static).update(summary)

    def _is_valid(self) -> bool:
        return len(self._boundaries) > self._has_fixed_start

    @on(Chips.Clicked)
    def _handle_click(self, event: Chips.Clicked) -> None:
        self._cursor = min(event.index + 1, len(self._words) - 1)
        self.action_toggle_boundary()

    def action_move_cursor(self, offset: int) -> None:
        self._cursor = max(1, min(self._cursor + offset, len(self._words) - 1))
        self._show_tiles()

    def action_toggle_boundary(self) -> None:
        self._boundaries ^= {self._cursor}
        self._show_tiles()

    def action_toggle_fixed_start(self) -> None:
        self._has_fixed_start = not self._has_fixed_start
        self._show_tiles()

    def action_toggle_capital(self) -> None:
        word = self._words[self._cursor - 1]
        self._words[self._cursor - 1] = word[0].swapcase() + word[1:]
        self._show_tiles()

    @on(Button.Pressed, "#accept")
    def action_accept_dialog(self) -> None:
        if self._is_valid():
            self.dismiss(self._prompt)
