"""Compare's summary pane."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import set_cell_size
from textual.content import Content
from textual.widgets import Static

from ceskevety_tui.tui.formatting.grades import GRADE_COLORS
from ceskevety_tui.tui.formatting.text import MUTED, format_bar, style_text

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.metrics import SystemMetrics

VALUE_WIDTH, MIN_BAR_WIDTH, MIN_LABEL_WIDTH = 7, 4, 15


class Summary(Static):
    """A row for each method, with exact and partial matches, BLEU and time. Bars are added where they fit."""

    BORDER_TITLE = "Summary"
    _system_metrics: Sequence[SystemMetrics] = ()

    def set_metrics(self, system_metrics: Sequence[SystemMetrics]) -> None:
        """`system_metrics` holds the metrics of the unchanged input, then those of each method."""
        self._system_metrics = system_metrics
        self.on_resize()

    def on_resize(self) -> None:
        if self._system_metrics:
            self.update(_format_summary(self._system_metrics, self.size.width))


def _format_summary(system_metrics: Sequence[SystemMetrics], width: int) -> Content:
    has_originals = len(system_metrics[0].similarity_indexes) > 0
    label_width = min(
        max(len(metrics.system.label) for metrics in system_metrics), max(MIN_LABEL_WIDTH, width - 4 * VALUE_WIDTH)
    )
    bar_width = (width - label_width) // 4 - VALUE_WIDTH - 1
    has_bars = bar_width >= MIN_BAR_WIDTH
    max_seconds = max(metrics.seconds or 0 for metrics in system_metrics) or 1
    if has_bars:
        titles = ["exact %", "partial %", "BLEU", "seconds"]
        headers = [f"  {title}".ljust(VALUE_WIDTH + bar_width + 1) for title in titles]
    else:
        headers = [title.rjust(VALUE_WIDTH) for title in ("exact%", "part.%", "BLEU", "secs")]
    if not has_originals:
        # Only the time can be measured, and the unchanged input has none.
        headers, system_metrics = headers[-1:], system_metrics[1:]
    lines = [style_text((" " * label_width + "".join(headers)).rstrip(), MUTED)]
    for metrics in system_metrics:
        cells = _get_accuracy_cells(metrics) if has_originals else []
        if metrics.seconds is not None:
            cells.append((f"{metrics.seconds:.2f}", metrics.seconds / max_seconds, "$text-secondary"))
        line = style_text(set_cell_size(metrics.system.label, label_width))
        for text, ratio, color in cells:
            if has_bars:
                line += style_text(f"{text:>{VALUE_WIDTH}} ") + format_bar(ratio, bar_width, color)
            else:
                line += style_text(text.rjust(VALUE_WIDTH), color)
        if metrics.invalid_lines:
            # An external system has no time, so the column is free.
            line += style_text(f"✗ {len(metrics.invalid_lines):,}".rjust(VALUE_WIDTH), GRADE_COLORS["wrong"])
        lines.append(line)
    if not has_originals:
        lines.append(style_text("No originals: x shuffles, to score.", MUTED))
    return Content("\n").join(lines)


def _get_accuracy_cells(metrics: SystemMetrics) -> list[tuple[str, float, str]]:
    """Return (text, bar ratio, color) for exact matches, partial matches and BLEU."""
    ratios = {grade_name: float(metrics.get_match_mask(grade_name).mean()) for grade_name in ("exact", "partial")}
    cells = [(f"{100 * ratio:.1f}", ratio, GRADE_COLORS[grade_name]) for grade_name, ratio in ratios.items()]
    return [*cells, (f"{metrics.bleu:.1f}", metrics.bleu / 100, "$text-primary")]
