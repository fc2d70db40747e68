"""Evaluates the task `repair` on sentences with reference corrections."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.core.similarity import is_exact_match
from ceskevety_tui.evaluation.charts import Chart
from ceskevety_tui.evaluation.export import ExportableReport
from ceskevety_tui.evaluation.metrics import Estimate, estimate_percentage
from ceskevety_tui.evaluation.report import compute_signature, format_signature_systems
from ceskevety_tui.evaluation.runs import InvalidOutput, Run, System, format_seconds, is_reordered
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.tables.best_cells import mark_best_cells
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.pipeline.orderer import Orderer
from ceskevety_tui.text.display import format_count

METRIC_HEADERS = {
    "restored": "restored",
    "changed_otherwise": "changed otherwise",
    "left": "left",
    "kept": "right kept",
    "corrections_kept": "corrections kept",
    "named": "changes named",
}
"""The table header of each metric, by its JSON key."""
ERROR_METRICS = ("changed_otherwise", "left")


@dataclass(repr=False)
class RepairReport(ExportableReport):
    name: str
    incorrect_count: int
    correct_count: int
    rows: list[dict[str, Any]]
    """For each method, the percentages with their intervals. A metric whose denominator is 0 is omitted."""
    signature: str

    @property
    def title(self) -> str:
        counts = format_count(self.incorrect_count, "error"), format_count(self.correct_count, "right sentence")
        return ": ".join(filter(None, [self.name, f"repair of {' and '.join(counts)}"]))

    def build_tables(self) -> list[Table]:
        def format_cell(row: dict[str, Any], name: str) -> str:
            return Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]).format_cell() if name in row else ""

        columns = {"method": [row["method"] for row in self.rows]}
        for name, header in METRIC_HEADERS.items():
            if any(cells := [format_cell(row, name) for row in self.rows]):
                columns[header] = mark_best_cells(cells, lower_is_better=name in ERROR_METRICS)
        if any("invalid" in row for row in self.rows):
            columns["invalid"] = [str(row.get("invalid", 0)) for row in self.rows]
        columns["seconds"] = [format_seconds(row["seconds"]) for row in self.rows]
        rows = list(zip(*columns.values(), strict=True))
        note = f"In percent, with 95% confidence intervals.\nSignature: {self.signature}"
        return [Table(self.title, list(columns), rows, note, "totals", f"{Path(self.name).stem} repair")]

    def build_charts(self) -> list[Chart]:
        raise SettingError("plots require the task reconstruct")

    def to_json(self) -> dict[str, Any]:
        return self._common_fields | {"systems": self.rows}

    def to_rows(self) -> list[dict[str, object]]:
        return [self._common_fields | row for row in self.rows]

    @property
    def _common_fields(self) -> dict[str, Any]:
        return {
            "file": self.name,
            "errors": self.incorrect_count,
            "right": self.correct_count,
            "signature": self.signature,
        }


def evaluate_repair(
    test_set: TestSet, methods: Iterable[str], config: OrdererConfig, external_runs: Sequence[Run], processes: bool
) -> RepairReport:
    """Repair each sentence and each reference correction. A sentence without a different reference is correct."""
    sentences = test_set.sentences
    is_incorrect = [bool(sentence.reference) and not is_exact_match(sentence, sentence.words) for sentence in sentences]
    language = None if any(sentence.language for sentence in sentences) else test_set.pack
    orderers = [Orderer(language, **asdict(replace(config, method=method))) for method in methods]
    rows = [_evaluate_orderer(orderer, sentences, is_incorrect, processes) for orderer in orderers]
    systems = [*(System(row["method"]) for row in rows), *(run.system for run in external_runs)]
    for run in external_runs:
        fields = _estimate_fields(_compute_masks(run.results, is_incorrect))
        rows.append({"method": run.system.label, **fields, "seconds": None, "invalid": run.invalid_count})
    signature = compute_signature(
        test_set,
        task="repair",
        all="yes" if config.apply_suggestions else None,
        methods=format_signature_systems(systems),
        model=",".join(orderer.config.model for orderer in orderers if orderer.config.model) or None,
    )
    return RepairReport(test_set.name, sum(is_incorrect), is_incorrect.count(False), rows, signature)


def _evaluate_orderer(
    orderer: Orderer, sentences: Sequence[Sentence], is_incorrect: Sequence[bool], processes: bool
) -> dict[str, Any]:
    """Return one of `RepairReport.rows`."""
    references = [Sentence(entry.original, language=entry.language) for entry in compress(sentences, is_incorrect)]
    start_time = time.perf_counter()
    results, reference_results = (
        list(orderer.run(inputs, "repair", processes=processes)) for inputs in (sentences, references)
    )
    masks = _compute_masks(results, is_incorrect) | {
        "corrections_kept": np.array([not is_reordered(result) for result in reference_results]),
        "named": np.array([bool(move.kind) for result in compress(results, is_incorrect) for move in result.moves]),
    }
    seconds = round(time.perf_counter() - start_time, 3)
    return {"method": orderer.config.method, **_estimate_fields(masks), "seconds": seconds}


def _compute_masks(results: Sequence[Result], is_incorrect: Sequence[bool]) -> dict[str, np.ndarray]:
    """Return the outcomes of the incorrect and of the correct sentences. An invalid output is a wrong change."""
    incorrect = np.array(is_incorrect, bool)
    invalid = np.array([isinstance(result, InvalidOutput) for result in results])
    restored = ~invalid & [is_exact_match(result.sentence, result.words) for result in results]
    changed = invalid | list(map(is_reordered, results))
    return {
        "restored": restored[incorrect],
        "changed_otherwise": (changed & ~restored)[incorrect],
        "left": ~changed[incorrect],
        "kept": ~changed[~incorrect],
    }


def _estimate_fields(masks: dict[str, np.ndarray]) -> dict[str, float]:
    return {
        key: value
        for name, mask in masks.items()
        if mask.size
        for key, value in estimate_percentage(mask).to_fields(name).items()
    }
