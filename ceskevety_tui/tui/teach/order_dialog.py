"""The dialog that enters an order of an item."""

from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Static

from ceskevety_tui.exercises.items import Item
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import style_text
from ceskevety_tui.tui.widgets.sentence_builder import SentenceBuilder


class OrderDialog(Dialog[str]):
    def __init__(self, title: str, item: Item) -> None:
        super().__init__()
        self._title, self._item = title, item

    def compose(self) -> ComposeResult:
        with self.build_frame(self._title, "A tile's number places it, or type · Enter adds · Esc closes", "medium"):
            yield Static(style_text(self._item.key, "bold"))
            yield SentenceBuilder()
            yield self.build_buttons("Add")

    def on_mount(self) -> None:
        tiles = self._item.solved_prompt.tiles
        self.query_one(SentenceBuilder).set_item(replace(self._item, tiles=tiles, solution=tuple(range(len(tiles)))))

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        self.dismiss(self.query_one(Input).value.strip())
