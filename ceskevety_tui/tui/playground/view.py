"""Try's layout, key bindings and event handling."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Input

from ceskevety_tui.core.errors import CeskeVetyError
from ceskevety_tui.core.result import Alternative, Result
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.tui.base.downloads import ensure_models
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.dialogs.pinning import PinDialog
from ceskevety_tui.tui.dialogs.trace import TraceDialog, compute_trace
from ceskevety_tui.tui.formatting.text import MUTED, Rows, format_error, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.playground.rows import EXAMPLE_ROWS, build_alternative_rows, build_correction_rows, join_sections
from ceskevety_tui.tui.run_config import MAX_ALTERNATIVES, RunConfig
from ceskevety_tui.tui.widgets.fields import TextField
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer

DEBOUNCE_SECONDS, EXTERNAL_MODEL_DEBOUNCE_SECONDS = 0.05, 0.5


class MethodResult(NamedTuple):
    orderer: Orderer
    result: Result


class WordsField(TextField):
    def _on_paste(self, event: events.Paste) -> None:
        """Join the pasted lines. `Input` would keep only the first one."""
        event.text = " ".join(event.text.splitlines())


class TryView(View):
    BINDINGS = [
        Binding("down", "focus_orders", "Why or pin", priority=True),
        Binding("w", "explain", "Why"),
        Binding("p", "pin_words", "Pin"),
        Binding("escape", "focus_words", "Back"),
    ]
    pane_ids = frozenset(["language", "method", "count"])

    def __init__(self, get_run_config: Callable[[], RunConfig]) -> None:
        super().__init__(get_run_config, id="try")
        self.method_results: list[MethodResult] = []
        """The results for the typed text, from the most accurate method to the least."""

    def compose(self) -> ComposeResult:
        yield WordsField(placeholder="Type or paste shuffled words, or a sentence to check", id="words")
        yield VerticalScroll(LabeledRows(27), id="orders")

    def on_mount(self) -> None:
        self.query_one("#words").border_title = "Words"
        self._show_rows(EXAMPLE_ROWS, "For example")

    def focus_content(self) -> None:
        self.query_one("#words").focus()

    def handle_activation(self) -> None:
        self.focus_content()
        if not self.status.is_busy:
            self.status.set_message("Every method answers as you type. Enter copies the best order.")
        self._update_results()

    def handle_settings_change(self) -> None:
        self._update_results()

    def start_run(self) -> None:
        ensure_models(self.status, self.get_run_config(), self._update_results, self.query_one(Input).value)

    @on(Input.Changed)
    def _update_results(self) -> None:
        self.auxiliary_job.cancel()
        text = self.query_one(Input).value
        if not text.strip():
            self._show_rows(EXAMPLE_ROWS, "For example")
        elif self.display:
            self.auxiliary_job.start(partial(self._run_methods, self.get_run_config(), text), self._show_input_error)

    def _run_methods(self, config: RunConfig, text: str, job: Job) -> None:
        from ceskevety_tui.core.sentence import check_length
        from ceskevety_tui.text.line_parsing import has_tiles

        job.sleep(DEBOUNCE_SECONDS)
        pack = config.load_pack(text)
        methods = [method for method in reversed(config.list_methods(pack)) if not METHODS[method].external_model]
        best_orderer = config.get_orderer(pack, methods[0])
        sentence = check_length(best_orderer.create_reader("reconstruct")(text))
        method_results, sections = [], []
        for method in methods:
            orderer = config.get_orderer(pack, method)
            result = next(orderer.run([sentence], stop=job.stop_event))
            method_results.append(MethodResult(orderer, result))
            sections.append(build_alternative_rows(method, result, MAX_ALTERNATIVES if method == methods[0] else 3))
        # Tiles are corrected as a token sequence. Other text is corrected in place, which preserves its formatting.
        correction_input = replace(sentence, source_text="") if has_tiles(text, pack.conventions) else text
        correction = next(best_orderer.run([correction_input], "repair", stop=job.stop_event))
        sections.insert(1, build_correction_rows(correction))

        def post_sections(*extra_sections: Rows) -> None:
            rows = join_sections([*sections, *extra_sections])
            job.post(self._show_rows, rows, f"Orders · {pack.name}", method_results)

        post_sections()
        if config.has_external_model:
            job.sleep(EXTERNAL_MODEL_DEBOUNCE_SECONDS)
            post_sections([(config.settings.method, style_text("running…", MUTED))])
            post_sections(_run_external_model(config, text, job))

    def _show_rows(self, rows: Rows, title: str, method_results: Sequence[MethodResult] = ()) -> None:
        self.method_results = [item for item in method_results if item.result.sentence.is_processable]
        self.refresh_bindings()
        self.query_one("#orders").border_title = style_text(title)
        self.query_one(LabeledRows).set_rows(rows)

    def _show_input_error(self, message: str) -> None:
        self._show_rows([("Cannot order this", format_error(message))], "Orders")

    @on(Input.Submitted)
    def _copy_best_order(self) -> None:
        if self.method_results:
            self.copy_text(self.method_results[0].result.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = self.query_one(Input).has_focus
        if action == "focus_orders":
            return is_typing and bool(self.method_results)
        if action == "focus_words":
            return not is_typing
        return True

    def action_focus_orders(self) -> None:
        self.query_one("#orders").focus()

    def action_focus_words(self) -> None:
        self.focus_content()

    def action_explain(self) -> None:
        method_results = self.method_results

        def show_traces(job: Job) -> None:
            traces = [compute_trace(orderer, result, job.check_cancelled) for orderer, result in method_results]
            job.post(self.app.push_screen, TraceDialog(traces))

        if method_results:
            Job(self, show_traces, self.show_error)

    def action_pin_words(self) -> None:
        def handle_result(alternative: Alternative | None) -> None:
            if alternative:
                self.copy_text(alternative.text)

        if self.method_results:
            orderer, result = self.method_results[0]
            self.app.push_screen(PinDialog(orderer, result, "Copy"), handle_result)


def _run_external_model(config: RunConfig, text: str, job: Job) -> Rows:
    """Return the rows of the selected method's result, or a row that says why it cannot run."""
    from ceskevety_tui.pipeline.downloads import is_available_offline

    pack, method = config.load_pack(text), config.settings.method
    try:
        if not is_available_offline(pack, config.build_method_config(method)):
            return [(method, style_text("Its model is not downloaded yet: ctrl+r offers to.", "$text-warning"))]
        return build_alternative_rows(method, next(config.get_orderer(pack, method).run([text], stop=job.stop_event)))
    except CeskeVetyError as error:
        return [(method, format_error(str(error)))]
