"""A flow layout of clickable labels."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widgets import Static


class Chips(Static):
    """Displays a sequence of chips. Lines wrap between chips, never inside one."""

    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self, id: str) -> None:
        super().__init__(markup=False, id=id)
        self._chips: Sequence[Content] = ()

    def set_chips(self, chips: Sequence[Content]) -> None:
        self._chips = [chip.stylize(Style.from_meta({"chip": index})) for index, chip in enumerate(chips)]
        self.on_resize()

    def on_resize(self) -> None:
        lines: list[Content] = []
        for chip in self._chips:
            if lines and lines[-1].cell_length + chip.cell_length < self.size.width:
                lines[-1] += Content(" ") + chip
            else:
                lines.append(chip)
        self.update(Content("\n\n").join(lines))

    def on_click(self, event: events.Click) -> None:
        if (index := event.style.meta.get("chip")) is not None:
            self.post_message(self.Clicked(index))
