"""The dialog that selects a topic."""

from collections.abc import Mapping

from textual import on
from textual.app import ComposeResult
from textual.widgets import OptionList

from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import MUTED, style_text


class TopicPicker(Dialog[str]):
    """Returns the topic's title, or an empty string for all sentences."""

    def __init__(self, sentence_counts: Mapping[str, int]) -> None:
        super().__init__()
        self._sentence_counts, self._topics = sentence_counts, ["", *sorted(sentence_counts)]

    def compose(self) -> ComposeResult:
        options = [
            style_text(f"{self._sentence_counts[topic]:>4}  ", MUTED) + style_text(topic) for topic in self._topics[1:]
        ]
        with self.build_frame("Tick the sentences that practise a rule", "Enter chooses · Esc closes", "large"):
            yield OptionList(style_text("      Any: list all sentences"), *options, markup=False, compact=True)

    @on(OptionList.OptionSelected)
    def _accept_dialog(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._topics[event.option_index])
