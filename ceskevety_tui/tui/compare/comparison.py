"""The results of a comparison, and their exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TextIO

from ceskevety_tui.evaluation.comparison import SentenceComparison, build_comparison_rows
from ceskevety_tui.evaluation.export import write_comparison, write_reports
from ceskevety_tui.evaluation.metrics import BleuScorer, SystemMetrics
from ceskevety_tui.evaluation.relations import ReferenceTrees
from ceskevety_tui.evaluation.report import Report, create_report_from_metrics
from ceskevety_tui.evaluation.report_tables import build_sweep_tables
from ceskevety_tui.evaluation.runs import (
    InvalidOutput,
    Run,
    have_different_orders,
)
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.registry import PLOT_FORMATS, REPORT_FORMATS, SPREADSHEET_FORMATS, TEXT_TABLE_FORMATS
from ceskevety_tui.formats.tables.writing import Table, write_tables
from ceskevety_tui.tui.base.exports import ExportContent
from ceskevety_tui.tui.base.listing import normalize_search_text
from ceskevety_tui.tui.compare.listing import ComparisonEntry
from ceskevety_tui.tui.compare.request import ComparisonRequest
from ceskevety_tui.tui.jobs import Job


@dataclass(frozen=True)
class Comparison:
    """The results of the systems that have finished so far."""

    request: ComparisonRequest
    test_set: TestSet
    runs: list[Run] = field(default_factory=list)
    """The unchanged input, then each method and external system. Kept only in the mode `sentences`."""
    system_metrics: list[SystemMetrics] = field(default_factory=list)
    trees: ReferenceTrees | None = None
    """The dependency trees of the original sentences. None until `score_relations` is called."""

    @property
    def system_runs(self) -> list[Run]:
        return self.runs[1:]

    @property
    def labels(self) -> list[str]:
        return [run.system.label for run in self.system_runs]

    def add_run(self, run: Run, scorer: BleuScorer, job: Job) -> Comparison:
        runs = [*self.runs, run] if self.request.mode == "sentences" else []
        metrics = SystemMetrics.from_run(run, scorer, check_cancelled=job.check_cancelled)
        return replace(self, runs=runs, system_metrics=[*self.system_metrics, metrics])

    def score_relations(self, job: Job) -> Comparison:
        """Return a copy that has the trees, and each system's accuracy by relation."""
        trees = ReferenceTrees.from_test_set(self.test_set, job.check_cancelled)
        system_metrics = [
            replace(metrics, arc_masks=trees.score_results(run.results, job.check_cancelled))
            for run, metrics in zip(self.runs, self.system_metrics, strict=True)
        ]
        return replace(self, system_metrics=system_metrics, trees=trees)

    def build_report(self) -> Report:
        return create_report_from_metrics(self.test_set, self.system_metrics, self.trees)

    def build_entries(self) -> list[ComparisonEntry]:
        entries, system_runs = [], self.system_runs
        for row, sentence in enumerate(self.test_set.sentences):
            results = [run.results[row] for run in system_runs]
            similarity_indexes = [index for run in system_runs if (index := run.similarity_indexes[row]) is not None]
            texts = [sentence.text, " ".join(sentence.original), *(result.text for result in results)]
            search_text = normalize_search_text("\n".join(texts))
            is_invalid = any(isinstance(result, InvalidOutput) for result in results)
            entries.append(
                ComparisonEntry(
                    row + 1,
                    len(sentence.words),
                    similarity_indexes,
                    have_different_orders(results),
                    is_invalid,
                    search_text,
                )
            )
        return entries

    def can_export(self, mode: str) -> bool:
        return self.trees is not None if mode == "relations" else mode == "sentences" or self.test_set.has_originals

    def build_export_content(self, mode: str, visible_entries: Sequence[ComparisonEntry]) -> ExportContent:
        """Return the export of what `mode` displays."""

        def build_summary() -> list[Table]:
            return self.build_report().build_summary_tables()[:1] if self.test_set.has_originals else []

        def write_output(stream: TextIO, output_format: str) -> None:
            if mode == "sentences":
                all_rows = build_comparison_rows(self.runs)
                rows = [all_rows[entry.number - 1] for entry in visible_entries]
                write_comparison(SentenceComparison(rows, self.runs, build_summary), stream, output_format)
            elif mode == "heat" and output_format in TEXT_TABLE_FORMATS:
                write_tables(build_sweep_tables(self.system_metrics).values(), stream, output_format)
            else:
                write_reports([self.build_report()], stream, output_format, ["relation"] if mode == "relations" else ())

        is_filtered = len(visible_entries) < len(self.test_set.sentences)
        description, stem, formats = {
            "sentences": ("the rows shown" if is_filtered else "the comparison", "comparison", REPORT_FORMATS),
            "report": ("the report", "report", REPORT_FORMATS),
            "relations": ("the accuracy by relation", "relations", REPORT_FORMATS),
            "heat": ("the heat map", "heat-map", REPORT_FORMATS),
            "plots": ("the plots", "plots", PLOT_FORMATS | SPREADSHEET_FORMATS),
        }[mode]
        system_paths = [system_file.path for system_file in self.request.system_files]
        return ExportContent(
            description, stem, formats, write_output, self.request.config.input_path, other_input_paths=system_paths
        )
