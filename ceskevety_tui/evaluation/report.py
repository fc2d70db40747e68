"""The report on the task `reconstruct`: totals, matches by length and relation, paired tests and a signature."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import sacrebleu

from ceskevety_tui import __version__
from ceskevety_tui.evaluation import report_tables
from ceskevety_tui.evaluation.charts import Chart, build_charts
from ceskevety_tui.evaluation.export import ExportableReport
from ceskevety_tui.evaluation.metrics import BleuScorer, SystemMetrics, format_length_bucket
from ceskevety_tui.evaluation.relations import CRITERIA, ReferenceTrees
from ceskevety_tui.evaluation.runs import Run, System
from ceskevety_tui.evaluation.significance import PairedTest, compare_systems
from ceskevety_tui.evaluation.table_names import MATCH_CATEGORIES
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.text.display import format_count

MAX_SYSTEMS_FOR_ALL_PAIRS = 6
LEAK_WARNING = "Tags come from the unshuffled sentences, which helps the thesis's methods as no real input would."


@dataclass(repr=False)
class Report(ExportableReport):
    name: str
    metrics: Sequence[SystemMetrics]
    """The metrics of the unchanged input, followed by those of each system."""
    signature: str
    leaks_tags: bool = False
    multiple_reference_count: int = 0
    """The number of sentences that have several references."""
    trees: ReferenceTrees | None = None
    """Set if accuracy by relation is measured."""
    sweep_metrics: Sequence[SystemMetrics] = ()
    """Further runs of the thesis's methods, which only the chart by source count shows."""

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [self.name, format_count(self.metrics[0].sentence_count, "sentence")]))

    def run_paired_tests(self) -> list[PairedTest]:
        """Test every pair or, above `MAX_SYSTEMS_FOR_ALL_PAIRS`, those with the best system or an external one."""
        ranked = sorted(self.metrics, key=lambda entry: -entry.get_match_mask("exact").mean())
        return [
            compare_systems(first, second)
            for first, second in combinations(ranked, 2)
            if len(ranked) <= MAX_SYSTEMS_FOR_ALL_PAIRS
            or first is ranked[0]
            or first.system.is_external
            or second.system.is_external
        ]

    def build_tables(self) -> list[Table]:
        """Return the totals, the matches by length, the source sweeps, the relations and the paired tests."""
        run_counts = Counter(entry.system.method for entry in self.metrics)
        swept = [entry for entry in self.metrics if run_counts[entry.system.method] > 1]
        unswept = [entry for entry in self.metrics if run_counts[entry.system.method] == 1]
        totals, *relation_tables = self.build_summary_tables()
        tables = [
            totals,
            *(report_tables.build_length_tables(unswept) if len(unswept) > 1 else ()),
            *report_tables.build_sweep_tables([self.metrics[0], *swept]).values(),
            *relation_tables,
            report_tables.build_differences_table(self.run_paired_tests(), self.signature),
        ]
        return self._set_scope(tables)

    def build_summary_tables(self) -> list[Table]:
        """Return the totals and any tables by relation."""
        notes = [LEAK_WARNING] if self.leaks_tags else []
        if self.multiple_reference_count:
            sentence_count = format_count(self.multiple_reference_count, "sentence")
            notes.append(
                f"There are several references for {sentence_count}; a result is measured against the nearest."
            )
        tables = [report_tables.build_totals_table(self.title, self.metrics, notes)]
        if self.trees:
            tables += [report_tables.build_relation_table(self.trees, self.metrics, name) for name in CRITERIA]
        return self._set_scope(tables)

    def _set_scope(self, tables: Iterable[Table]) -> list[Table]:
        return [replace(table, scope=Path(self.name).stem) for table in tables]

    def build_charts(self) -> list[Chart]:
        return build_charts(self.metrics, self.sweep_metrics)

    def to_json(self) -> dict[str, Any]:
        systems = []
        for entry in self.metrics:
            fields = _build_total_fields(entry) | {"by_length": _build_length_rows(entry)}
            if entry.system.is_external:
                fields["invalid_lines"] = list(entry.invalid_lines)
            if self.trees:
                fields["by_relation"] = _build_relation_rows(entry, self.trees)
            systems.append(fields)
        return {
            "file": self.name,
            "sentences": self.metrics[0].sentence_count,
            "signature": self.signature,
            "tags_from_originals": self.leaks_tags,
            "systems": systems,
            "differences": [test._asdict() for test in self.run_paired_tests()],
        }

    def to_rows(self) -> list[dict[str, object]]:
        """Return each system's totals with p-values against the unchanged input, and a row per length and relation."""
        rows: list[dict[str, object]] = []
        for entry in self.metrics:
            common_fields = {"file": self.name, "method": entry.system.method, "sources": entry.system.sources}
            test = compare_systems(entry, self.metrics[0])
            total = {"length": "total", "sentences": entry.sentence_count, **_build_total_fields(entry)}
            total |= {"exact_p": test.exact_p, "bleu_p": test.bleu_p, "signature": self.signature}
            relation_rows = _build_relation_rows(entry, self.trees) if self.trees else []
            rows += [common_fields | row for row in (total, *_build_length_rows(entry), *relation_rows)]
        return rows


def create_report(
    test_set: TestSet, runs: Iterable[Run], trees: ReferenceTrees | None = None, **settings: object
) -> Report:
    """Consume `runs` one at a time, so that only one run's results are in memory. `settings` go in the signature."""
    scorer = BleuScorer()
    metrics = [SystemMetrics.from_run(run, scorer, trees) for run in runs]
    return create_report_from_metrics(test_set, metrics, trees, **settings)


def create_report_from_metrics(
    test_set: TestSet, metrics: Sequence[SystemMetrics], trees: ReferenceTrees | None = None, **settings: object
) -> Report:
    methods = format_signature_systems(entry.system for entry in metrics[1:])
    if trees:
        settings["trees"] = "parsed" if trees.is_parsed else "given"
    signature = compute_signature(test_set, **test_set.get_shuffle_settings(), methods=methods, **settings)
    multiple_reference_count = sum(bool(entry.reference and entry.reference.accepted) for entry in test_set.sentences)
    return Report(test_set.name, metrics, signature, test_set.leaks_tags, multiple_reference_count, trees)


def format_signature_systems(systems: Iterable[System]) -> str:
    """Return each method with its source count, and each external system with the hash of its outputs."""
    return ",".join(
        f"{system.method}@{system.fingerprint}" if system.is_external else system.label.replace(" ", "@")
        for system in systems
    )


def compute_signature(test_set: TestSet, **settings: object) -> str:
    """Return a string that identifies the version, packs, data and `settings` needed to reproduce the metrics."""
    data = [
        (sentence.words, sentence.tags, *(sentence.reference or (None, ())), sentence.constraint_groups)
        for sentence in test_set.sentences
    ]
    packs = test_set.packs
    fields = {
        "version": __version__,
        "language": ",".join(pack.language for pack in packs),
        "pack": ",".join(pack.fingerprint for pack in packs),
        "data": hashlib.sha256(repr(data).encode()).hexdigest()[:12],
        **{name: str(value) for name, value in settings.items() if value is not None},
        "bleu": f"sacrebleu-{sacrebleu.__version__},case-lc,tok-13a,smooth-exp",
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def _build_total_fields(metrics: SystemMetrics) -> dict[str, Any]:
    fields: dict[str, Any] = {"method": metrics.system.method, "sources": metrics.system.sources}
    for name, estimate in metrics.compute_estimates().items():
        fields |= estimate.to_fields(name)
    if metrics.seconds is None:
        return fields | {"seconds": None, "invalid": len(metrics.invalid_lines)}
    return fields | {"seconds": round(metrics.seconds, 3)}


def _build_length_rows(metrics: SystemMetrics) -> list[dict[str, Any]]:
    percentages = {category: metrics.compute_percentages_by_length(category) for category in MATCH_CATEGORIES}
    return [
        {"length": format_length_bucket(length), "sentences": count}
        | {category: round(percentages[category][length], 2) for category in MATCH_CATEGORIES}
        for length, count in metrics.count_lengths().items()
    ]


def _build_relation_rows(metrics: SystemMetrics, trees: ReferenceTrees) -> list[dict[str, Any]]:
    return [
        {"relation": relation, "words": count}
        | {
            name: round(100 * float(mask[trees.relations == relation].mean()), 2)
            for name, mask in metrics.arc_masks.items()
        }
        for relation, count in trees.relation_counts.items()
    ]
