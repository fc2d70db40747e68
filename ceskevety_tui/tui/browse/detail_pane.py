"""The pane that displays the current row of Browse's table in full."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.containers import VerticalScroll

from ceskevety_tui.core.result import Alternative, Result
from ceskevety_tui.core.sentence import Segment, Task
from ceskevety_tui.tui.browse.detail_rows import build_correction_rows, build_input_rows, build_reconstruction_rows
from ceskevety_tui.tui.browse.listing import ResultEntry
from ceskevety_tui.tui.formatting.text import Rows
from ceskevety_tui.tui.jobs import Job, JobSlot
from ceskevety_tui.tui.notifications import notify_error
from ceskevety_tui.tui.run_config import MAX_ALTERNATIVES
from ceskevety_tui.tui.widgets.labeled_rows import LabeledRows

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer


class DetailPane(VerticalScroll):
    BORDER_TITLE = "Sentence"

    def __init__(self) -> None:
        self._body = LabeledRows(10)
        super().__init__(self._body, id="detail")
        self._analysis_job = JobSlot(self)

    def show_input(self, sentence: Segment | None) -> None:
        """Display a sentence of the preview, or clear the pane."""
        self._replace_content("Sentence", build_input_rows(sentence) if sentence else [])

    def show_entry(self, entry: ResultEntry, orderer: Orderer, task: Task) -> None:
        """Display a result. A reconstruction's tags and further alternatives are added by a background job."""
        title = f"Sentence {entry.number}"
        if task != "reconstruct" and not entry.result.sentence.skipped:
            can_edit_moves = task == "repair"
            if can_edit_moves and entry.moves:
                title += " · 1-5 or space accepts or rejects · v reviews"
            self._replace_content(title, build_correction_rows(entry, can_edit_moves))
            return
        self._replace_content(f"{title} · {orderer.config.method}", build_reconstruction_rows(entry))
        if entry.result.sentence.is_processable:
            self._analysis_job.start(partial(self._analyze_entry, entry, orderer), partial(notify_error, self.app))

    def _replace_content(self, title: str, rows: Rows) -> None:
        self._analysis_job.cancel()
        self.border_title, self.border_subtitle = title, ""
        self.scroll_home(animate=False)
        self._body.set_rows(rows)

    def _analyze_entry(self, entry: ResultEntry, orderer: Orderer, job: Job) -> None:
        from ceskevety_tui.exercises.grading.result_validity import classify_results

        if entry.similarity_index and entry.validity is None:
            [entry.validity] = classify_results([entry.result], orderer.pack, job.check_cancelled)
        sentence = entry.result.sentence
        tag_descriptions = orderer.get_engine(sentence.language).describe_tags(sentence)
        job.post(self._show_analysis, entry, tag_descriptions, _find_extra_alternatives(orderer, entry.result, job))

    def _show_analysis(
        self, entry: ResultEntry, tag_descriptions: Sequence[str], extra_alternatives: tuple[Alternative, ...]
    ) -> None:
        if extra_alternatives and len(entry.method_result.alternatives) + len(extra_alternatives) <= MAX_ALTERNATIVES:
            alternatives = entry.result.alternatives + extra_alternatives
            entry.result = entry.method_result = replace(entry.result, alternatives=alternatives)
        if len(entry.result.alternatives) > 1:
            self.border_subtitle = "1-5 choose an order"
        self._body.set_rows(build_reconstruction_rows(entry, tag_descriptions))


def _find_extra_alternatives(orderer: Orderer, result: Result, job: Job) -> tuple[Alternative, ...]:
    """Return the low-probability alternatives that a run omits. It sets `likely_only`, which is twice as fast."""
    from ceskevety_tui.pipeline.orderer import get_orderer

    info, missing_count = orderer.config.method_info, MAX_ALTERNATIVES - len(result.alternatives)
    if not info.searches or info.external_model or missing_count <= 0 or result.selected_index:
        return ()
    pack = orderer.get_engine(result.sentence.language).pack
    full_orderer = get_orderer(pack, replace(orderer.config, likely_only=False))
    alternatives = next(full_orderer.run([result.sentence], stop=job.stop_event)).alternatives
    known_texts = {alternative.text for alternative in result.alternatives}
    return tuple(alternative for alternative in alternatives if alternative.text not in known_texts)[:missing_count]
