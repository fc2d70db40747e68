"""Renders charts with their 95% intervals as SVG, PNG or PDF. Requires the extra `plots`."""

import io
import math
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, TextIO

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.evaluation.charts import Chart, spread_offsets
from ceskevety_tui.text.display import escape_control_characters

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEGEND_COLUMN_WIDTH, LEGEND_CHARACTER_WIDTH, LEGEND_ROW_HEIGHT = 0.7, 0.08, 0.22
"""In inches. The column width is without the label."""
CHART_SIZE = 5.0, 3.8
RC_PARAMS = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "ceskevety", "svg.fonttype": "none"}
REPRODUCIBLE_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def require_matplotlib() -> None:
    """Raise OutputError if matplotlib is not installed."""
    if not find_spec("matplotlib"):
        raise OutputError("plots need the extra [plots]: use `uv run --extra plots ceskevety ...`")


def write_plots(rows: Sequence[tuple[str, Sequence[Chart]]], stream: TextIO, output_format: str) -> None:
    """Write one figure to the binary buffer of `stream`. Each of `rows` is a test set's title and charts."""
    require_matplotlib()
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    buffer = io.BytesIO()
    with rc_context(RC_PARAMS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # The font may lack the script of a file name.
        width = CHART_SIZE[0] * max(len(charts) for _, charts in rows)
        labels = list(dict.fromkeys(curve.label for _, charts in rows for curve in charts[0].curves))
        column_count = max(1, int(width / (LEGEND_COLUMN_WIDTH + LEGEND_CHARACTER_WIDTH * max(map(len, labels)))))
        legend_row_count = math.ceil(len(labels) / column_count)
        height = CHART_SIZE[1] + LEGEND_ROW_HEIGHT * legend_row_count
        figure = Figure((width, height * len(rows)), layout="constrained")
        for subfigure, (title, charts) in zip(figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
            subfigure.suptitle(escape_control_characters(title))
            all_axes = subfigure.subplots(1, len(charts), sharey=True, squeeze=False).flat
            for axes, chart in zip(all_axes, charts, strict=True):
                _draw_chart(chart, axes)
            subfigure.axes[0].set_ylabel("exact matches (%), with 95% intervals")
            # Explicit handles, since matplotlib omits a label that starts with an underscore.
            subfigure.legend(
                [container[0] for container in subfigure.axes[-1].containers],
                [curve.label for curve in charts[-1].curves],
                loc="outside lower center",
                ncols=math.ceil(len(labels) / legend_row_count),
                frameon=False,
            )
        figure.savefig(buffer, format=output_format, dpi=200, metadata=REPRODUCIBLE_METADATA.get(output_format))
    stream.buffer.write(buffer.getvalue())


def _draw_chart(chart: Chart, axes: Axes) -> None:
    constant_count = sum(curve.is_constant for curve in chart.curves)
    varying_offsets = iter(spread_offsets(len(chart.curves) - constant_count, chart.dodge_width))
    first_tick, last_tick = min(chart.ticks), max(chart.ticks)
    constant_offsets = iter(spread_offsets(constant_count, 0.8 * (last_tick - first_tick)))
    for _, style, points, is_constant in chart.curves:
        if is_constant:
            # A horizontal line, with its interval drawn once.
            estimate = points[first_tick]
            axes.hlines(estimate.value, first_tick, last_tick, style.color, "dashed", linewidth=1.2)
            points, offset = {(first_tick + last_tick) / 2: estimate}, next(constant_offsets)
        else:
            offset = next(varying_offsets)
        errors = [(max(0, value - low), max(0, high - value)) for value, low, high in points.values()]
        axes.errorbar(
            [x + offset for x in points],
            [estimate.value for estimate in points.values()],
            list(zip(*errors, strict=True)),
            color=style.color,
            marker=style.marker,
            markersize=8 if style.marker == "*" else 5,
            linewidth=1.4,
            ecolor=(style.color, 0.45),
            elinewidth=0.8,
        )
    rotation = 45 if max(chart.ticks) >= 1000 else 0
    axes.set_xticks(list(chart.ticks), list(chart.ticks.values()), fontsize=8, rotation=rotation)
    axes.set(xlabel=chart.x_label, ylim=(-2, 103))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
