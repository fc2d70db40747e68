"""The Why dialog, which displays the steps by which methods ordered a sentence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Tab, Tabs

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.result import Result, Step
from ceskevety_tui.evaluation.divergence import find_first_divergence
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import MUTED, Rows, join_words, style_text
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer

AFFECTED_WORD_STYLE = "bold underline $text-accent"
LABEL_WIDTH = 16


class Trace(NamedTuple):
    """The steps that produced one result."""

    label: str
    result: Result
    steps: Sequence[Step]
    divergence_index: int | None
    """The index of the step at which the result diverges from the original, if it does."""


def compute_trace(orderer: Orderer, result: Result, check_cancelled: CancellationCheck, label: str = "") -> Trace:
    """Return the trace of `result`. `label` defaults to the method's name."""
    steps = orderer.explain(result, check_cancelled)
    return Trace(
        label or str(orderer.config.method), result, steps, find_first_divergence(result, steps) if steps else None
    )


class TraceDialog(Dialog[None]):
    BINDINGS = [
        Binding("left", "move_step(-1)", "Previous step"),
        Binding("right,space", "move_step(1)", "Next step"),
        Binding("m", "show_next_trace", "Method"),
        Binding("w", "dismiss"),
    ]
    AUTO_FOCUS = "OptionList"

    def __init__(self, traces: Sequence[Trace]) -> None:
        super().__init__()
        self._traces, self._active_trace = traces, traces[0]

    def compose(self) -> ComposeResult:
        has_tabs = len(self._traces) > 1
        title = "Why: what each method did" if has_tabs else f"Why: what {self._active_trace.label} did"
        key_hint = "↑↓ step · m next method · Esc closes" if has_tabs else "↑↓ step · Esc closes"
        with self.build_frame(title, key_hint, "large"):
            if has_tabs:
                yield Tabs(
                    *(Tab(style_text(trace.label), id=f"trace-{index}") for index, trace in enumerate(self._traces))
                )
            yield OptionList(markup=False, compact=True, id="trace-steps")
            yield VerticalScroll(LabeledRows(LABEL_WIDTH), id="step-detail")

    def on_mount(self) -> None:
        self._show_steps()

    def action_show_next_trace(self) -> None:
        for tabs in self.query(Tabs):
            tabs.action_next_tab()

    @on(Tabs.TabActivated)
    def _activate_trace(self, event: Tabs.TabActivated) -> None:
        event.stop()
        self._active_trace = self._traces[int(str(event.tab.id).removeprefix("trace-"))]
        self._show_steps()

    def _show_steps(self) -> None:
        option_list, trace = self.query_one(OptionList), self._active_trace
        option_list.set_options(
            style_text(f"{index + 1:>2} ", MUTED)
            + style_text("✗ " if index == trace.divergence_index else "  ", "$text-error")
            + style_text(step.description)
            for index, step in enumerate(trace.steps)
        )
        option_list.highlighted = trace.divergence_index or 0
        option_list.focus()
        self._show_step_detail()

    def action_move_step(self, offset: int) -> None:
        option_list = self.query_one(OptionList)
        last_index = len(self._active_trace.steps) - 1
        option_list.highlighted = max(0, min(last_index, (option_list.highlighted or 0) + offset))

    @on(OptionList.OptionHighlighted)
    def _show_step_detail(self) -> None:
        step_index = self.query_one(OptionList).highlighted or 0
        self.query_one(LabeledRows).set_rows(_build_step_rows(self._active_trace, step_index))
        self.query_one("#step-detail").scroll_home(animate=False)


def _build_step_rows(trace: Trace, step_index: int) -> Rows:
    step, sentence = trace.steps[step_index], trace.result.sentence

    def format_word(index: int) -> Content:
        return style_text(sentence.words[index], AFFECTED_WORD_STYLE if index in step.affected_indices else "")

    ordered_indices = {index for part in step.parts for index in part}
    remaining_words = [word for index, word in enumerate(sentence.words) if index not in ordered_indices]
    rows: Rows = [("Now", style_text("  ┃  ", MUTED).join(join_words(map(format_word, part)) for part in step.parts))]
    if remaining_words:
        rows.append(("Left", style_text(" ".join(remaining_words), MUTED)))
    if sentence.original:
        rows.append(("Original", style_text(" ".join(sentence.original), MUTED)))
    if step_index == trace.divergence_index:
        if step_index == 0 and not remaining_words:
            message = "✗ No step corrects this error of the input's order."
        else:
            message = "✗ Here the result diverges from the original."
        rows.append(("", style_text(message, "$text-error")))
    if step.tag_labels:
        rows.append(("", Content("")))
    for index, description in step.tag_labels:
        if index is None:
            rows.append((style_text("·", MUTED), style_text(f"{description}, in the source only", MUTED)))
        else:
            rows.append((format_word(index).truncate(LABEL_WIDTH - 1, ellipsis=True), style_text(description)))
    return rows
