"""Evaluates methods and external systems on test sets, for `evaluate` and `compare`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, product

from ceskevety_tui.core.diagnostics import DiagnosticHandler
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.evaluation.comparison import SentenceComparison, build_comparison_rows
from ceskevety_tui.evaluation.external.systems import ExternalSystem, load_external_run
from ceskevety_tui.evaluation.metrics import BleuScorer, SystemMetrics
from ceskevety_tui.evaluation.relations import ReferenceTrees
from ceskevety_tui.evaluation.repair_report import RepairReport, evaluate_repair
from ceskevety_tui.evaluation.report import Report, create_report
from ceskevety_tui.evaluation.runs import Run, System, create_systems, list_missing_sweep_systems, run_systems
from ceskevety_tui.evaluation.system_names import validate_system_names
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.registry import list_methods_with
from ceskevety_tui.packs.pack import Pack

type ProgressHandler = Callable[[TestSet, System, int], None]
"""Receives the test set, the running system and its number of completed sentences."""


@dataclass(frozen=True)
class Evaluator:
    methods: Sequence[str]
    """Method names. `all` selects those of the pack."""
    source_counts: Sequence[int]
    """The values of -c: the numbers of training sentences with which each of the thesis's methods is run."""
    config: OrdererConfig
    by_relation: bool = False
    download_models: Callable[[Pack, OrdererConfig], None] = lambda pack, config: None
    """Called for each method and pack before a test set is processed."""
    on_progress: ProgressHandler = lambda test_set, system, completed_count: None
    processes: bool = False
    """As in `Orderer.run`."""

    def load_external_runs(
        self, test_set: TestSet, systems: Sequence[ExternalSystem], encoding: str | None, notify: DiagnosticHandler
    ) -> list[Run]:
        """Return the run of each of `systems`. It is called before any method runs, so that an error comes early."""
        method_systems = self._create_systems(test_set)
        if not method_systems and not systems:
            raise SettingError("there is nothing to evaluate: select a method, or add a system")
        labels = (label for system in method_systems for label in (system.method, system.label))
        validate_system_names((system.name for system in systems), labels)
        return [load_external_run(system, test_set, encoding, notify) for system in systems]

    def evaluate(self, test_set: TestSet, external_runs: Sequence[Run] = (), for_plots: bool = False) -> Report:
        """Return the report on the task `reconstruct`. `for_plots` adds the source sweep, which no table shows."""
        trees = ReferenceTrees.from_test_set(test_set) if self.by_relation else None
        systems = self._create_systems(test_set)
        report = self._create_report(test_set, chain(self._run_systems(test_set, systems), external_runs), trees)
        if for_plots and (sweep_systems := list_missing_sweep_systems(test_set.pack, systems)):
            scorer, sweep_runs = BleuScorer(), self._run_systems(test_set, sweep_systems)
            next(sweep_runs)  # The unchanged input.
            report.sweep_metrics = [SystemMetrics.from_run(run, scorer) for run in sweep_runs]
        return report

    def compare(
        self, test_set: TestSet, external_runs: Sequence[Run], only_disagreements: bool, mark: bool
    ) -> SentenceComparison:
        """Return every system's result for each sentence. With `mark`, each inexact result has a validity label."""
        trees = ReferenceTrees.from_test_set(test_set) if self.by_relation else None
        runs = [*self._run_systems(test_set, self._create_systems(test_set)), *external_runs]
        rows = build_comparison_rows(runs, only_disagreements, test_set.pack if mark else None, trees)

        def build_summary() -> list[Table]:
            return self._create_report(test_set, runs, trees).build_summary_tables() if test_set.has_originals else []

        return SentenceComparison(rows, runs, build_summary)

    def evaluate_repair(self, test_set: TestSet, external_runs: Sequence[Run] = ()) -> RepairReport:
        """Return the report on the task `repair`. `all` selects only the methods that support it."""
        if self.by_relation:
            raise SettingError("accuracy by relation requires the task reconstruct")
        requested_methods = self._list_methods()
        allowed_methods = {*requested_methods, *list_methods_with("searches")}
        systems = create_systems(test_set.pack, requested_methods)
        methods = [system.method for system in systems if system.method in allowed_methods]
        self._download_method_models(methods, test_set)
        return evaluate_repair(test_set, methods, self.config, external_runs, self.processes)

    def _create_systems(self, test_set: TestSet) -> list[System]:
        return create_systems(test_set.pack, self._list_methods(), self.source_counts)

    def _run_systems(self, test_set: TestSet, systems: Sequence[System]) -> Iterator[Run]:
        """Return the runs of the unchanged input, and then of each of `systems`."""
        self._download_method_models([system.method for system in systems], test_set)
        return run_systems(
            test_set.pack,
            test_set.sentences,
            systems,
            replace(self.config, style="tokens"),
            processes=self.processes,
            on_progress=partial(self.on_progress, test_set),
        )

    def _create_report(self, test_set: TestSet, runs: Iterable[Run], trees: ReferenceTrees | None) -> Report:
        """Return the report of `runs`. If an external model is used, the signature names it."""
        if set(self._list_methods()).isdisjoint(list_methods_with("external_model")):
            return create_report(test_set, runs, trees)
        model = self.config.model or ",".join(pack.conventions.pretrained.model for pack in test_set.packs)
        return create_report(test_set, runs, trees, model=model, effort=self.config.effort)

    def _list_methods(self) -> list[str]:
        """Return the requested methods, and the one that runs `config.model` if that is set."""
        return [*self.methods, *(list_methods_with("external_model")[-1:] if self.config.model else ())]

    def _download_method_models(self, methods: Iterable[str], test_set: TestSet) -> None:
        for method, pack in product(methods, test_set.packs):
            self.download_models(pack, replace(self.config, method=method))
