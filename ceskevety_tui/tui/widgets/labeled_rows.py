"""A two-column list of labels and wrapped text."""

from textual.content import Content
from textual.widgets import Static

from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text

MIN_TEXT_WIDTH = 20


class LabeledRows(Static):
    def __init__(self, label_width: int | None = None) -> None:
        """If `label_width` is None, the first column fits the longest label."""
        super().__init__(markup=False)
        self._label_width = label_width
        self._rows: Rows = []

    def set_rows(self, rows: Rows) -> None:
        self._rows = rows
        self.on_resize()

    def on_resize(self) -> None:
        label_width = self._label_width or 2 + max((len(label) for label, _ in self._rows), default=0)
        lines = []
        for label, text in self._rows:
            prefix = style_text(label, MUTED) if isinstance(label, str) else label
            for line in text.wrap(max(MIN_TEXT_WIDTH, self.size.width - label_width)) or [Content("")]:
                lines.append(prefix.pad_right(max(0, label_width - prefix.cell_length)) + line.rstrip())
                prefix = Content("")
        self.update(Content("\n").join(lines))
