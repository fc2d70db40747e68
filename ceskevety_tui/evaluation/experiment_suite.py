"""Runs all experiments of the thesis's chapter 5, and writes their report, plots and records."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

from ceskevety_tui.evaluation.evaluator import ProgressHandler
from ceskevety_tui.evaluation.experiments import ExperimentResults, run_experiments
from ceskevety_tui.evaluation.export import write_reports
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.evaluation.translator import Translation, run_translator_experiment
from ceskevety_tui.formats.registry import TEXT_TABLE_FORMATS
from ceskevety_tui.formats.results import write_record
from ceskevety_tui.formats.tables.writing import Table, write_tables
from ceskevety_tui.models.language_detection import detect_pack
from ceskevety_tui.packs.locations import list_bundled_languages
from ceskevety_tui.packs.pack import open_pack


@dataclass(frozen=True)
class ExperimentSuite:
    results_by_name: dict[str, ExperimentResults]
    """By the prefix of their file names, which is empty for the translator experiment."""

    @classmethod
    def run_all(
        cls,
        test_sets: Sequence[TestSet],
        translations: Sequence[Translation],
        language: str | None,
        on_progress: ProgressHandler,
    ) -> ExperimentSuite:
        results_by_name: dict[str, ExperimentResults] = {}
        for number, test_set in enumerate(test_sets, 1):
            stem = Path(test_set.name).stem
            name = f"{stem}-{number}" if stem in results_by_name else stem
            results_by_name[name] = run_experiments(test_set, partial(on_progress, test_set))
        results_by_name[""] = _evaluate_translations(translations, language)
        return cls(results_by_name)

    @property
    def tables(self) -> list[Table]:
        return [table for results in self.results_by_name.values() for table in results.tables]

    def write_files(
        self, open_file: Callable[[str], AbstractContextManager[TextIO]], table_format: str, plot_format: str | None
    ) -> None:
        """Write the report in Markdown and `table_format`, the plots and the records. `open_file` takes a file name."""
        for report_format in {"markdown", table_format} - {"table"}:
            with open_file(f"report{TEXT_TABLE_FORMATS[report_format].suffixes[0]}") as stream:
                write_tables(self.tables, stream, report_format)
        for name, results in self.results_by_name.items():
            if plot_format and results.report:
                with open_file(f"{name}.{plot_format}") as stream:
                    write_reports([results.report], stream, plot_format)
            for kind, records in results.records.items():
                with open_file(f"{name}-{kind}.txt".lstrip("-")) as stream:
                    for record in records:
                        write_record(record, stream)


def _evaluate_translations(translations: Sequence[Translation], language: str | None) -> ExperimentResults:
    if not translations:
        note = "The translator experiment needs a translator's output: --translations."
        return ExperimentResults([Table("Section 5.3", [], [], note)])
    # The translations need not be in the language of the test sets, so only a custom pack overrides detection.
    if language and language not in list_bundled_languages():
        pack = open_pack(language)
    else:
        pack = detect_pack(translation.output for translation in translations)
    return run_translator_experiment(pack, translations)
