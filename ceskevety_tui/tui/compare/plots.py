"""Compare's line plots, drawn with textual-plot."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from ceskevety_tui.evaluation.charts import Chart, CurveStyle, spread_offsets
from ceskevety_tui.tui.formatting.text import MUTED, style_text

TICK_LABEL_WIDTH, MIN_PLOT_WIDTH = 4, 55
UNSELECTED_COLOR = "#707070"


def _get_color(style: CurveStyle, widget: Widget) -> str:
    return style.dark_theme_color if widget.app.current_theme.dark else style.color


class _FixedTickFormatter(NumericAxisFormatter):
    """Labels a fixed set of ticks, omitting those whose labels would overlap."""

    def __init__(self, labels: dict[float, str], get_max_tick_count: Callable[[], float]) -> None:
        self._labels, self._get_max_tick_count = labels, get_max_tick_count

    def get_ticks(self, min_: float, max_: float, max_ticks: int = 8) -> list[float]:
        min_distance = (max_ - min_) / self._get_max_tick_count()
        ticks: list[float] = []
        for tick in sorted(self._labels, reverse=True):
            if not ticks or ticks[-1] - tick >= min_distance:
                ticks.append(tick)
        return ticks[::-1]

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self._labels[tick] for tick in ticks]


class Plot(PlotWidget, can_focus=False):
    def __init__(self, chart: Chart) -> None:
        super().__init__(allow_pan_and_zoom=False)
        self._chart = chart
        self.selected_label: str | None = None
        """The only system that is drawn in color, or None for all."""

    def on_mount(self) -> None:
        self.call_after_refresh(self._configure_axes)

    def _configure_axes(self) -> None:
        self.margin_top, self.margin_left = 0, 5
        ticks = self._chart.ticks
        x_padding = max(0.07 * (max(ticks) - min(ticks)), 1.2 * self._chart.dodge_width)
        self.set_xlimits(min(ticks) - x_padding / 2, max(ticks) + x_padding)
        self.set_ylimits(-2, 102)
        self.set_y_formatter(_FixedTickFormatter({percent: f"{percent}%" for percent in range(0, 101, 25)}, lambda: 9))
        self.set_x_formatter(_FixedTickFormatter(ticks, lambda: max(1, self.size.width - 8) / TICK_LABEL_WIDTH))
        self.set_xlabel(self._chart.x_label)
        self.watch(self.app, "theme", self.draw_curves)

    def draw_curves(self) -> None:
        self.clear()
        chart = self._chart
        offsets = spread_offsets(len(chart.curves), chart.dodge_width)
        lines = [
            (curve, [x + offset for x in curve.points], [estimate.value for estimate in curve.points.values()])
            for curve, offset in zip(chart.curves, offsets, strict=True)
        ]
        if self.selected_label:
            for _, x_values, y_values in lines:
                self.plot(x_values, y_values, UNSELECTED_COLOR, HiResMode.BRAILLE)
            lines = [line for line in lines if line[0].label == self.selected_label]
        for curve, x_values, y_values in lines:
            self.plot(x_values, y_values, _get_color(curve.style, self), HiResMode.BRAILLE)
        # Markers are drawn last, so that no line covers one.
        for curve, x_values, y_values in lines:
            self.scatter(x_values, y_values, curve.style.symbol, _get_color(curve.style, self))


class PlotPanel(Vertical, can_focus=True):
    """A legend above the plots. A narrow screen shows one plot at a time."""

    BINDINGS = [
        Binding("right", "select_curve(1)", "System", key_display="←→"),
        Binding("left", "select_curve(-1)", show=False),
        Binding("up,down", "show_next_plot", "Plot", key_display="↑↓"),
    ]

    def __init__(self, charts: Sequence[Chart]) -> None:
        super().__init__()
        self._curves = charts[0].curves
        self._legend, self._plots = Static(), list(map(Plot, charts))
        self._selected_label: str | None = None
        self._visible_index = len(charts) - 1

    def compose(self) -> ComposeResult:
        self._update_layout()
        yield self._legend
        yield Horizontal(*self._plots)

    def on_mount(self) -> None:
        self.watch(self.app, "theme", self._show_legend)

    def on_resize(self) -> None:
        self._update_layout()
        self.refresh_bindings()

    @property
    def _shows_all_plots(self) -> bool:
        return len(self._plots) == 1 or self.app.size.width >= len(self._plots) * MIN_PLOT_WIDTH

    def _update_layout(self) -> None:
        for index, plot in enumerate(self._plots):
            plot.display = self._shows_all_plots or index == self._visible_index
        self._show_legend()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "show_next_plot" or not self._shows_all_plots

    def action_show_next_plot(self) -> None:
        self._visible_index = (self._visible_index + 1) % len(self._plots)
        self._update_layout()

    def action_select_curve(self, step: int) -> None:
        labels = [None, *(curve.label for curve in self._curves)]
        self._selected_label = labels[(labels.index(self._selected_label) + step) % len(labels)]
        self._show_legend()
        for plot in self._plots:
            plot.selected_label = self._selected_label
            plot.draw_curves()

    def _show_legend(self) -> None:
        """Show each system's marker and label. A line breaks only between two systems."""
        lines = [style_text("Exact matches:", MUTED)]
        for label, style, *_ in self._curves:
            text_style = _get_color(style, self) + (" reverse" if label == self._selected_label else "")
            item = style_text(f"{style.symbol} {label}", text_style)
            extended_line = lines[-1] + "  " + item
            lines[-1:] = [extended_line] if extended_line.cell_length <= self.app.size.width - 3 else [lines[-1], item]
        self._legend.update(Content("\n").join(lines))
