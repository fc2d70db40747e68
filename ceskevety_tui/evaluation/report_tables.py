"""The tables of a report on the task `reconstruct`. The best value of each comparison is marked."""

from collections.abc import Iterator, Sequence

import numpy as np

from ceskevety_tui.evaluation.metrics import SystemMetrics, format_length_bucket
from ceskevety_tui.evaluation.relations import CRITERIA, ReferenceTrees
from ceskevety_tui.evaluation.runs import abbreviate_count, format_seconds
from ceskevety_tui.evaluation.significance import PairedTest
from ceskevety_tui.evaluation.table_names import MATCH_CATEGORIES
from ceskevety_tui.formats.tables.best_cells import mark_best_cells
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.text.display import format_count

ESTIMATE_HEADERS = {
    "exact": "exact %",
    "partial": "partial %",
    "top5": "in top 5 %",
    "mean_index": "mean index",
    "bleu": "BLEU",
}
MAX_RELATION_ROWS = 30
MAX_LISTED_LINES = 10


def build_totals_table(title: str, metrics: Sequence[SystemMetrics], extra_notes: Sequence[str] = ()) -> Table:
    estimates = [entry.compute_estimates() for entry in metrics]
    columns = {"method": [entry.system.label for entry in metrics]}
    for name, header in ESTIMATE_HEADERS.items():
        is_index = name == "mean_index"
        cells = [estimate[name].format_cell(2 if is_index else 1) for estimate in estimates]
        columns[header] = mark_best_cells(cells, lower_is_better=is_index)
    if any(entry.system.is_external for entry in metrics):
        columns["invalid"] = [str(len(entry.invalid_lines)) for entry in metrics]
    columns["seconds"] = [format_seconds(entry.seconds) for entry in metrics]
    notes = [
        "Brackets hold 95% confidence intervals. Partial matches include exact ones.",
        *(describe_invalid_lines(entry.system.label, entry.invalid_lines) for entry in metrics if entry.invalid_lines),
        *extra_notes,
    ]
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), "\n".join(notes), "totals")


def describe_invalid_lines(label: str, line_numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, line_numbers[:MAX_LISTED_LINES]))
    remainder = f" and {len(line_numbers) - MAX_LISTED_LINES:,} more" if len(line_numbers) > MAX_LISTED_LINES else ""
    location = f"{'lines' if len(line_numbers) > 1 else 'line'} {listed}{remainder} of the test set"
    return f"{label}: {format_count(len(line_numbers), 'invalid output')} (missing, or no permutation), for {location}."


def build_length_tables(metrics: Sequence[SystemMetrics]) -> Iterator[Table]:
    labels = [entry.system.label for entry in metrics]
    for category in MATCH_CATEGORIES:
        yield _build_length_table(f"{category.title()} matches (%) by length", "length", metrics, labels, category)


def build_sweep_tables(metrics: Sequence[SystemMetrics]) -> dict[tuple[str, str], Table]:
    """Return the thesis's tables 5.4 to 5.11, of matches by length and source count, by (method, match category)."""
    tables = {}
    for method in dict.fromkeys(entry.system.method for entry in metrics if entry.system.sources is not None):
        sweep = [entry for entry in metrics if entry.system.method == method]
        headers = ["input", *(abbreviate_count(entry.system.sources or 0) for entry in sweep)]
        for category in MATCH_CATEGORIES:
            title = f"{method}: {category} matches (%) by length and sources"
            tables[method, category] = _build_length_table(title, method, [metrics[0], *sweep], headers, category)
    return tables


def _build_length_table(
    title: str, name_prefix: str, metrics: Sequence[SystemMetrics], headers: Sequence[str], category: str
) -> Table:
    """Return the percentages of matches, with a row per sentence length and a column per system."""
    lengths = metrics[0].lengths
    groups = {format_length_bucket(length): lengths == length for length in metrics[0].count_lengths()}
    rows = _build_percentage_rows(groups, [entry.get_match_mask(category) for entry in metrics])
    return Table(title, ["length", "sentences", *headers], rows, name=f"{name_prefix}-{category}")


def build_relation_table(
    trees: ReferenceTrees,
    metrics: Sequence[SystemMetrics],
    criterion: str,
    max_row_count: int | None = MAX_RELATION_ROWS,
) -> Table:
    """Return the percentages of correct arcs. Relations past `max_row_count`, the rarest, share the row `other`."""
    relations = list(trees.relation_counts)
    groups = {relation: trees.relations == relation for relation in relations[:max_row_count]}
    if len(groups) < len(relations):
        groups["other"] = np.isin(trees.relations, relations[max_row_count:])
    rows = _build_percentage_rows(groups, [entry.arc_masks[criterion] for entry in metrics]) if groups else []
    headers = ["relation", "words", *(entry.system.label for entry in metrics)]
    origin = "the syntax network's parses of the originals" if trees.is_parsed else "those of the file"
    note = f"The trees are {origin}. Punctuation and roots are not counted."
    if any(entry.invalid_lines for entry in metrics):
        note += " Every word of an invalid output is wrong."
    return Table(f"Words {CRITERIA[criterion]} (%) by relation", headers, rows, note, f"relation-{criterion}")


def _build_percentage_rows(groups: dict[str, np.ndarray], masks: Sequence[np.ndarray]) -> list[list[str]]:
    """Return a row per group and one of totals: the group's size, and the percentage of it in each of `masks`."""
    return [
        [name, str(group.sum()), *mark_best_cells([f"{100 * mask[group].mean():.0f}" for mask in masks])]
        for name, group in [*groups.items(), ("total", np.ones(len(masks[0]), bool))]
    ]


def build_differences_table(tests: Sequence[PairedTest], signature: str) -> Table:
    rows = [
        [first, second, f"{exact:+.1f}", _format_p_value(exact_p), f"{bleu:+.1f}", _format_p_value(bleu_p)]
        for first, second, exact, exact_p, bleu, bleu_p in tests
    ]
    note = f"Paired tests: McNemar's for exact matches, a permutation test for BLEU.\nSignature: {signature}"
    return Table("Differences", ["method", "against", "exact", "p", "BLEU", "p"], rows, note, "differences")


def _format_p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"
