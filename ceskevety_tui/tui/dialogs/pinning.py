"""The dialog that pins words to fixed indices and reorders the remaining words."""

from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Static

from ceskevety_tui.core.constraints import pin_tokens
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.result import Alternative, Result
from ceskevety_tui.core.sentence import Order, Sentence, get_final_mark
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import MUTED, format_error, style_text
from ceskevety_tui.tui.jobs import Job, JobSlot
from ceskevety_tui.tui.widgets.chips import Chips

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer


class PinDialog(Dialog[Alternative]):
    """Returns the best order that satisfies the pins."""

    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("left", "move_cursor(-1)", priority=True),
        Binding("right", "move_cursor(1)", priority=True),
        Binding("shift+left,less_than_sign,comma", "move_word(-1)"),
        Binding("shift+right,greater_than_sign,full_stop", "move_word(1)"),
        Binding("home", "move_word(-1000)", priority=True),
        Binding("end", "move_word(1000)", priority=True),
        Binding("space,p", "toggle_pin"),
        Binding("enter", "accept", priority=True),
    ]

    def __init__(self, orderer: Orderer, result: Result, accept_label: str) -> None:
        super().__init__()
        assert isinstance(result.sentence, Sentence)
        self._orderer, self._sentence, self._accept_label = orderer, result.sentence, accept_label
        self._alternative = result.alternatives[result.selected_index]
        """The latest completed search result."""
        self._order = self._alternative.order
        """The order of the chips. It differs from that of `_alternative` between a move and its search result."""
        self._pinned_indices: set[int] = set()
        self._cursor_index = 0
        self._search_job = JobSlot(self)
        self._is_accepted = False

    def compose(self) -> ComposeResult:
        with self.build_frame("Pin words", "←→ choose · Space pins · < > Home End move · Esc closes", "medium"):
            yield VerticalScroll(Chips("pins"), Static(id="pinned", markup=False), can_focus=False)
            with Horizontal(classes="buttons"):
                yield Button("< Earlier", id="earlier", compact=True)
                yield Button("Later >", id="later", compact=True)
                yield Button("Cancel", id="cancel", compact=True)
                yield Button(self._accept_label, "primary", id="accept", compact=True)

    def on_mount(self) -> None:
        self._update_content()

    def _format_chip(self, index: int, word: str) -> Content:
        if index in self._pinned_indices:
            chip = style_text(f" ▪ {word} ", "bold $text-accent on $panel")
        else:
            chip = style_text(f" {word} ", "on $panel")
        return chip.stylize("reverse") if index == self._cursor_index else chip

    def _update_content(self, error_message: str = "") -> None:
        words = self._sentence.reorder_words(self._order)
        self.query_one(Chips).set_chips([self._format_chip(index, word) for index, word in enumerate(words)])
        text = style_text(self._alternative.text, MUTED if self._search_job.has_job else "bold")
        self.query_one("#pinned", Static).update(format_error(error_message) if error_message else text)

    def action_move_cursor(self, offset: int) -> None:
        self._cursor_index = (self._cursor_index + offset) % len(self._order)
        self._update_content()

    @on(Chips.Clicked)
    def _handle_chip_click(self, event: Chips.Clicked) -> None:
        self._cursor_index = event.index
        self.action_toggle_pin()

    def action_toggle_pin(self) -> None:
        self._start_search(self._order, self._pinned_indices ^ {self._cursor_index}, self._cursor_index)

    def action_move_word(self, offset: int) -> None:
        """Move the word at the cursor by `offset` and pin it. Other pinned words and final punctuation do not move."""
        source_index, movable_count = self._cursor_index, len(self._order)
        if get_final_mark(self._sentence.reorder_words(self._order)):
            movable_count -= 1
        other_pins = self._pinned_indices - {source_index}
        free_indices = [index for index in range(movable_count) if index not in other_pins]
        if source_index in free_indices:
            target_index = free_indices[max(0, min(len(free_indices) - 1, free_indices.index(source_index) + offset))]
            order = list(self._order)
            order[target_index], order[source_index] = order[source_index], order[target_index]
            self._start_search(tuple(order), other_pins | {target_index}, target_index)

    @on(Button.Pressed, "#earlier, #later")
    def _handle_move_button(self, event: Button.Pressed) -> None:
        self.action_move_word(-1 if event.button.id == "earlier" else 1)

    def _start_search(self, order: Order, pinned_indices: set[int], cursor_index: int) -> None:
        """Adopt the new state and reorder the unpinned words, unless a pin conflicts with the input's constraints."""
        try:
            constrained_sentence = pin_tokens(self._sentence, pinned_indices, order)
        except InputError as error:
            self._update_content(error.cause)
            return

        def search(job: Job) -> None:
            result = next(self._orderer.run([constrained_sentence], stop=job.stop_event))
            job.post(self._finish_search, Alternative(tuple(order[index] for index in result.order), result.text, None))

        self._order, self._pinned_indices, self._cursor_index = order, pinned_indices, cursor_index
        self._search_job.start(search, self._update_content)
        self._update_content()

    def _finish_search(self, alternative: Alternative) -> None:
        self._search_job.cancel()
        self._alternative, self._order = alternative, alternative.order
        self._update_content()
        if self._is_accepted:
            self.dismiss(alternative)

    @on(Button.Pressed, "#accept")
    def action_accept(self) -> None:
        """Close the dialog now, or when the running search finishes."""
        self._is_accepted = True
        if not self._search_job.has_job:
            self.dismiss(self._alternative)
