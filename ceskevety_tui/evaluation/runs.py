"""Runs several systems on the same sentences."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from threading import Event
from typing import NamedTuple

from ceskevety_tui.core.cancellation import create_cancellation_check
from ceskevety_tui.core.result import Alternative, Result, Unchanged
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.core.similarity import MAX_PARTIAL_MATCH_INDEX, ReferenceAlignment, align_with_reference
from ceskevety_tui.evaluation.system_names import BASELINE_NAME
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.registry import METHODS, THESIS_SOURCE_COUNTS, list_available_methods
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.pipeline.orderer import Orderer
from ceskevety_tui.text.tokens import normalize_token

ALTERNATIVE_COUNT = 5
DEFAULT_CONFIG = OrdererConfig(style="tokens")


class System(NamedTuple):
    """A method, with its source count if one is specified, or an external system."""

    method: str
    """The name of the method or of the external system."""
    sources: int | None = None
    fingerprint: str = ""
    """For an external system, a hash of its outputs."""

    @property
    def is_external(self) -> bool:
        return bool(self.fingerprint)

    @property
    def label(self) -> str:
        return self.method if self.sources is None else f"{self.method} {abbreviate_count(self.sources)}"


type RunProgressCallback = Callable[[System, int], None]
"""Receives the running system and its number of completed sentences."""


@dataclass(frozen=True, slots=True, kw_only=True)
class InvalidOutput(Result):
    """An external system's output that is missing, or is not a permutation of its sentence. Its order is empty."""

    line: int
    """The line number in the system's file, or 0 if it has no line for the sentence."""
    reason: str

    @classmethod
    def from_text(cls, sentence: Sentence, text: str, line: int, reason: str) -> InvalidOutput:
        return cls(sentence, (Alternative((), text, None),), line=line, reason=reason)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text.split())

    @property
    def similarity_index(self) -> int | None:
        """The worst index for the sentence's length, but never that of a partial match. None without a reference."""
        return max(len(self.sentence.original) - 1, MAX_PARTIAL_MATCH_INDEX + 1) if self.sentence.reference else None


@dataclass
class Run:
    """One system's result for each sentence."""

    system: System
    results: list[Result]
    seconds: float | None
    """None for an external system."""

    @cached_property
    def matches(self) -> list[ReferenceAlignment | None]:
        """Each result's alignment with its nearest reference, or `None` if it has none or is invalid."""
        return [
            None if isinstance(result, InvalidOutput) else align_with_reference(result.sentence, result.words)
            for result in self.results
        ]

    @cached_property
    def similarity_indexes(self) -> list[int | None]:
        return [
            result.similarity_index if isinstance(result, InvalidOutput) else match.similarity_index if match else None
            for result, match in zip(self.results, self.matches, strict=True)
        ]

    @property
    def invalid_count(self) -> int:
        return sum(isinstance(result, InvalidOutput) for result in self.results)


def abbreviate_count(count: int) -> str:
    return f"{count // 1000}K" if count and count % 1000 == 0 else str(count)


def format_seconds(seconds: float | None) -> str:
    return "–" if seconds is None else f"{seconds:.2f}"


def create_systems(pack: Pack, methods: Sequence[str] = ("all",), source_counts: Sequence[int] = ()) -> list[System]:
    """Return a system per method and applicable source count. `all` selects the pack's methods."""
    systems = []
    for name in methods:
        for method in list_available_methods(pack) if name == "all" else [name]:
            if source_counts and method in METHODS and METHODS[method].counts_sources:
                systems += [System(method, count) for count in source_counts]
            else:
                systems.append(System(method))
    return list(dict.fromkeys(systems))


def get_sweep_counts(pack: Pack) -> list[int]:
    """Return the thesis's eight source counts, scaled down for a pack that has fewer sources than the largest."""
    scale = min(1, pack.source_count / THESIS_SOURCE_COUNTS[-1])
    return sorted({round(count * scale) for count in THESIS_SOURCE_COUNTS} - {0})


def create_sweep_systems(pack: Pack) -> list[System]:
    """Return each of the pack's thesis methods at each sweep count."""
    methods = [method for method in list_available_methods(pack) if METHODS[method].counts_sources]
    return create_systems(pack, methods, get_sweep_counts(pack))


def list_missing_sweep_systems(pack: Pack, systems: Iterable[System]) -> list[System]:
    """Return the sweep of each thesis method in `systems` that has no source count, for the chart by source count."""
    methods = [system.method for system in systems if system.sources is None]
    return [system for system in create_sweep_systems(pack) if system.method in methods]


def run_systems(
    pack: Pack,
    sentences: Sequence[Sentence],
    systems: Iterable[System],
    config: OrdererConfig = DEFAULT_CONFIG,
    *,
    stop: Event | None = None,
    processes: bool = False,
    on_progress: RunProgressCallback = lambda system, completed: None,
) -> Iterator[Run]:
    """Yield the run of the unchanged input, and then each system's. `stop` and `processes` are as in `Orderer.run`.

    A run's time excludes model loading, and includes tagging if the method reads tags.
    """
    configs = {
        system: replace(config, method=system.method, sources=system.sources, top=ALTERNATIVE_COUNT)
        for system in systems
    }
    for system_config in configs.values():
        system_config.resolve_defaults(pack)  # Raises for an invalid setting before any system runs.
    unchanged: list[Result] = [Unchanged.from_segment(sentence, " ".join(sentence.words)) for sentence in sentences]
    yield Run(System(BASELINE_NAME), unchanged, 0.0)
    tagged_sentences: list[Sentence] = []
    tagging_seconds, check_cancelled = 0.0, create_cancellation_check(stop)
    languages = {sentence.language for sentence in sentences}
    for system, system_config in configs.items():
        orderer = Orderer(None if any(languages) else pack, **asdict(system_config))
        reads_tags = METHODS[system.method].reads_tags
        list(orderer.run([Sentence(("warm", "up", "."), language=language) for language in languages]))
        if reads_tags and not tagged_sentences:
            start_time = time.perf_counter()
            for sentence in sentences:
                check_cancelled()
                tags = orderer.get_engine(sentence.language).get_tags(sentence)
                tagged_sentences.append(replace(sentence, tags=tags))
            tagging_seconds = time.perf_counter() - start_time
        start_time, results = time.perf_counter(), []
        for result in orderer.run(tagged_sentences if reads_tags else sentences, stop=stop, processes=processes):
            results.append(result)
            on_progress(system, len(results))
        seconds = time.perf_counter() - start_time
        yield Run(system, results, seconds + tagging_seconds if reads_tags else seconds)


def have_different_orders(results: Iterable[Result]) -> bool:
    """Return whether any two results differ in their normalized words."""
    return len(set(map(get_order_key, results))) > 1


def get_order_key(result: Result) -> tuple[str, ...]:
    """Return the result's normalized words, which no difference in spacing or letter case alters."""
    return tuple(map(normalize_token, result.words))


def is_reordered(result: Result) -> bool:
    """Return whether the result's normalized words differ from its input's."""
    return list(map(normalize_token, result.words)) != list(map(normalize_token, result.sentence.words))
