"""The experiments of the thesis's sections 5.1 and 5.2: sample statistics, the source sweep, the 5-gram comparison."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from ceskevety_tui.evaluation.metrics import MAX_LENGTH_BUCKET, format_length_bucket
from ceskevety_tui.evaluation.report import Report, create_report
from ceskevety_tui.evaluation.report_tables import build_sweep_tables
from ceskevety_tui.evaluation.runs import (
    Run,
    RunProgressCallback,
    System,
    abbreviate_count,
    create_sweep_systems,
    get_sweep_counts,
    run_systems,
)
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.results import build_record
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.models.sources import SourceCorpus
from ceskevety_tui.ordering.registry import METHODS, list_available_methods
from ceskevety_tui.packs.pack import Pack

EXAMPLE_COUNT = 5
COMPARED_METHODS = ("morphological", "syntactic", "ngram")
"""The systems of table 5.12."""
BAR_WIDTH = 30
_THESIS_TABLE_NUMBERS = {
    ("morphological", "exact"): "5.4 and 5.5",
    ("morphological", "partial"): "5.6 and 5.7",
    ("syntactic", "exact"): "5.8 and 5.9",
    ("syntactic", "partial"): "5.10 and 5.11",
}


@dataclass
class ExperimentResults:
    tables: list[Table] = field(default_factory=list)
    records: dict[str, list[list[str]]] = field(default_factory=dict)
    """For each output file name, a record per sentence in the thesis's format. A record is a list of lines."""
    report: Report | None = None


def build_example_table(
    title: str, name: str, labels: Sequence[str], records: Sequence[Sequence[str]], note: str = ""
) -> Table:
    """Return the first `EXAMPLE_COUNT` records, separated by blank rows. `labels` names the lines of a record."""
    rows = [row for record in records[:EXAMPLE_COUNT] for row in (["", ""], *zip(labels, record, strict=True))]
    return Table(title, ["", "sentence"], rows[1:], note, name)


def build_source_tables(pack: Pack) -> Iterator[Table]:
    """Yield the trie statistics (tables 5.2 and 5.3) and the mean length (figure 5.1) at each source count."""
    corpus = pack.get_component(SourceCorpus)
    tag_bytes, offsets = corpus.tags.tobytes(), (corpus.starts * corpus.tags.itemsize).tolist()
    rows, mean_lengths = [], {}
    for count in get_sweep_counts(pack):
        indices = corpus.trie_order[corpus.trie_order < count].tolist()
        sequences = [tag_bytes[offsets[index] : offsets[index + 1]] for index in indices]
        # The trie is keyed from the end. In depth-first order, a sequence is a leaf unless the next one ends with it.
        leaf_count = 1 + sum(not following.endswith(sequence) for sequence, following in pairwise(sequences))
        label = abbreviate_count(count)
        rows.append([label, f"{len(sequences):,}", f"{count / len(sequences):.2f}", f"{leaf_count:,}"])
        mean_lengths[label] = float(corpus.lengths[:count].mean())
    headers = ["sources", "tag sequences", "sentences a sequence", "root-to-leaf paths"]
    yield Table(f"Tables 5.2 and 5.3, {pack.name}: the source samples", headers, rows, name="sources-trie")
    bar_rows = [
        [label, f"{mean:.2f}", "█" * round(BAR_WIDTH * mean / max(mean_lengths.values()))]
        for label, mean in mean_lengths.items()
    ]
    title = f"Figure 5.1, {pack.name}: mean length of a source sentence"
    yield Table(title, ["sources", "tokens", ""], bar_rows, name="sources-length")


def run_experiments(
    test_set: TestSet, on_progress: RunProgressCallback = lambda system, completed: None
) -> ExperimentResults:
    pack, results = test_set.pack, ExperimentResults([_build_length_histogram(test_set)])
    if pack.source_count:
        results.tables += build_source_tables(pack)
    search_systems = [System(method) for method in list_available_methods(pack) if not METHODS[method].counts_sources]
    systems = [*create_sweep_systems(pack), *search_systems]
    runs = list(run_systems(pack, test_set.sentences, systems, on_progress=on_progress))
    results.report = report = create_report(test_set, runs)
    for key, table in build_sweep_tables(report.metrics).items():
        table.title = f"Tables {_THESIS_TABLE_NUMBERS[key]}, {pack.name}, {table.title}"
        results.tables.append(table)
    for run in runs[1:]:
        records = list(map(build_record, run.results, run.similarity_indexes, strict=True))
        results.records[run.system.label.replace(" ", "-")] = records
    _add_ngram_comparison(test_set, runs, report, results)
    for table in results.tables:
        table.scope = Path(test_set.name).stem
    return results


def _build_length_histogram(test_set: TestSet) -> Table:
    counts = Counter(min(len(sentence.words), MAX_LENGTH_BUCKET) for sentence in test_set.sentences)
    rows = [[format_length_bucket(length), str(count)] for length, count in sorted(counts.items())]
    title = f"Table 5.1, {test_set.pack.name}: lengths in {test_set.name}"
    return Table(title, ["length", "sentences"], [*rows, ["total", str(counts.total())]], name="histogram")


def _add_ngram_comparison(test_set: TestSet, runs: Sequence[Run], report: Report, results: ExperimentResults) -> None:
    """Add section 5.2 to `results`. Each method is represented by its last run, which has the largest source count."""
    last_metrics = {entry.system.method: entry for entry in report.metrics}
    totals, *_, differences = replace(report, metrics=list(last_metrics.values())).build_tables()
    totals.title = f"Section 5.2, {test_set.pack.name}: the comparison with a 5-gram system, on {totals.title}"
    last_runs = {run.system.method: run for run in runs[1:] if run.system.method in COMPARED_METHODS}
    results.records["comparison"] = records = [
        [
            " ".join(sentence.original),
            " ".join(sentence.words),
            *(f"{' '.join(run.results[index].words)} ({run.similarity_indexes[index]})" for run in last_runs.values()),
        ]
        for index, sentence in enumerate(test_set.sentences)
    ]
    title, labels = f"Table 5.12, {test_set.pack.name}: the first records", ["original", "shuffled", *last_runs]
    examples = build_example_table(title, "examples", labels, records, "Brackets hold the similarity index.")
    results.tables += [totals, differences, examples]
