"""The data of a report's two charts: exact matches by source count, and by sentence length."""

from collections.abc import Sequence
from itertools import chain, cycle, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ceskevety_tui.evaluation.metrics import (
    MAX_LENGTH_BUCKET,
    Estimate,
    SystemMetrics,
    estimate_percentage,
    format_length_bucket,
)
from ceskevety_tui.evaluation.runs import abbreviate_count
from ceskevety_tui.evaluation.system_names import BASELINE_NAME
from ceskevety_tui.ordering.registry import METHODS

DODGE_RATIO = 0.6
MIN_BUCKET_SIZE, SUFFICIENT_BUCKET_SIZE, MIN_BUCKET_RATIO = 3, 30, 0.04
"""A plotted range of lengths has this ratio of the sentences, within these bounds on their number."""


class CurveStyle(NamedTuple):
    color: str
    """For a light background. The palette is colorblind-safe."""
    dark_theme_color: str
    marker: str
    """The marker's code in matplotlib."""
    symbol: str
    """The marker as a character."""


CURVE_STYLES = [
    CurveStyle("#777777", "#999999", "x", "×"),
    CurveStyle("#0072B2", "#4DA6E8", "o", "●"),
    CurveStyle("#D55E00", "#FF7F50", "s", "■"),
    CurveStyle("#009E73", "#2ECC9A", "^", "▲"),
    CurveStyle("#AA4499", "#E07BD0", "D", "◆"),
    CurveStyle("#E69F00", "#F0C020", "v", "▼"),
]
"""The style of the unchanged input, and then of each method."""
EXTERNAL_CURVE_STYLES = [
    CurveStyle("#000000", "#FFFFFF", "*", "★"),
    CurveStyle("#999933", "#C8E060", "P", "✚"),
    CurveStyle("#3BB4D0", "#80E8F0", "<", "◄"),
    CurveStyle("#882255", "#FF9FB0", ">", "►"),
    CurveStyle("#332288", "#A098FF", "p", "♠"),
    CurveStyle("#8B5A2B", "#D2A679", "h", "♣"),
]


class Curve(NamedTuple):
    label: str
    style: CurveStyle
    points: dict[float, Estimate]
    """The percentage of exact matches at each x value."""
    is_constant: bool = False
    """Whether the system does not depend on the x value."""


class Chart(NamedTuple):
    x_label: str
    ticks: dict[float, str]
    """The label of each x value."""
    curves: list[Curve]

    @property
    def dodge_width(self) -> float:
        """The range of x over which the curves' points at one tick are spread, so that equal values stay visible."""
        return DODGE_RATIO * min((second - first for first, second in pairwise(self.ticks)), default=1)


def spread_offsets(count: int, width: float) -> list[float]:
    """Return `count` evenly spaced offsets within `width`, centered on 0."""
    return [width * ((index + 0.5) / count - 0.5) for index in range(count)]


def build_charts(metrics: Sequence[SystemMetrics], sweep_metrics: Sequence[SystemMetrics] = ()) -> list[Chart]:
    """Return the chart by source count, if there are several counts, and the chart by length at the largest count.

    In the chart by source count, a method's `sweep_metrics` replace its `metrics`.
    """
    groups, styles = _group_by_method(metrics), _assign_styles(metrics)
    source_counts = sorted(
        {count for entry in (*metrics, *sweep_metrics) if (count := entry.system.sources) is not None}
    )
    charts = []
    if len(source_counts) > 1:
        sweeps = groups | _group_by_method(sweep_metrics)
        curves = [_build_source_curve(group, styles[method], source_counts) for method, group in sweeps.items()]
        charts.append(Chart("source sentences", {count: abbreviate_count(count) for count in source_counts}, curves))
    buckets = _merge_lengths(metrics[0])
    curves = [_build_length_curve(group[-1], styles[method], buckets) for method, group in groups.items()]
    ticks = {
        fmean(lengths): format_length_bucket(lengths[0]) + (f"–{lengths[-1]}" if len(lengths) > 1 else "")
        for lengths in buckets
    }
    charts.append(Chart("tokens in the sentence", ticks, curves))
    return charts


def _group_by_method(metrics: Sequence[SystemMetrics]) -> dict[str, list[SystemMetrics]]:
    """Return each method's metrics by increasing source count, with the methods in the order of `metrics`."""
    groups: dict[str, list[SystemMetrics]] = {entry.system.method: [] for entry in metrics}
    for entry in sorted(metrics, key=lambda entry: entry.system.sources or 0):
        groups[entry.system.method].append(entry)
    return groups


def _assign_styles(metrics: Sequence[SystemMetrics]) -> dict[str, CurveStyle]:
    """Return each system's style by its name. A method has the same style in every chart."""
    external_names = [entry.system.method for entry in metrics if entry.system.is_external]
    styles = dict(zip([BASELINE_NAME, *METHODS], cycle(CURVE_STYLES)))
    return styles | dict(zip(external_names, cycle(EXTERNAL_CURVE_STYLES)))


def _build_source_curve(group: Sequence[SystemMetrics], style: CurveStyle, source_counts: Sequence[int]) -> Curve:
    """`group` has one method's metrics at each of its source counts."""
    system = group[-1].system
    if system.sources is None:
        estimate = estimate_percentage(group[-1].get_match_mask("exact"))
        return Curve(system.method, style, dict.fromkeys(source_counts, estimate), is_constant=True)
    return Curve(
        system.method,
        style,
        {entry.system.sources or 0: estimate_percentage(entry.get_match_mask("exact")) for entry in group},
    )


def _build_length_curve(metrics: SystemMetrics, style: CurveStyle, buckets: Sequence[Sequence[int]]) -> Curve:
    mask = metrics.get_match_mask("exact")
    points = {fmean(lengths): estimate_percentage(mask[np.isin(metrics.lengths, lengths)]) for lengths in buckets}
    return Curve(metrics.system.method, style, points)


def _merge_lengths(metrics: SystemMetrics) -> list[list[int]]:
    """Return runs of adjacent lengths, so that no point rests on a few sentences. The last length stays apart."""
    counts = metrics.count_lengths()
    min_size = min(max(MIN_BUCKET_RATIO * metrics.sentence_count, MIN_BUCKET_SIZE), SUFFICIENT_BUCKET_SIZE)
    buckets: list[list[int]] = []
    pending: list[int] = []
    for length in sorted(counts.keys() - {MAX_LENGTH_BUCKET}):
        pending.append(length)
        if sum(map(counts.__getitem__, pending)) >= min_size:
            buckets.append(pending)
            pending = []
    if pending:
        buckets[-1:] = [[*chain(*buckets[-1:]), *pending]]
    return [*buckets, [MAX_LENGTH_BUCKET]] if MAX_LENGTH_BUCKET in counts else buckets
