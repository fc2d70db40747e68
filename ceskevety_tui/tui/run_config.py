"""The configuration of a run, from which workers create the input, the pack and the `Orderer`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.sentence import Segment, Task
from ceskevety_tui.core.shuffling import shuffle_sentences
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.registry import METHODS, list_available_methods
from ceskevety_tui.ordering.thesis.source_count import parse_source_count
from ceskevety_tui.packs.locations import get_essay_path, get_sample_path, list_bundled_languages
from ceskevety_tui.tui.cached_input import CachedInput, ReaderOptions, open_cached_input
from ceskevety_tui.tui.settings import Settings

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack
    from ceskevety_tui.pipeline.orderer import Orderer

MAX_ALTERNATIVES = 5


@dataclass(frozen=True)
class RunConfig:
    """All values that determine a run's results.

    `load_input`, `load_pack` and `get_orderer` block, so they must not be called on the UI thread.
    """

    settings: Settings
    file: str
    """The input path as typed, or an empty string for the bundled sample."""
    reader_options: ReaderOptions
    seed: int

    @property
    def input_path(self) -> Path:
        if self.file:
            return Path(os.path.expanduser(self.file))
        language = self.settings.language if self.settings.language in list_bundled_languages() else "cs"
        return get_essay_path(language) if self.is_correction_task else get_sample_path(language)

    @property
    def source_count(self) -> int | None:
        return parse_source_count(self.settings.count)

    @property
    def task(self) -> Task:
        return cast("Task", self.settings.task)

    @property
    def is_correction_task(self) -> bool:
        """Whether the task is `repair` or `score`."""
        return self.task != "reconstruct"

    @property
    def should_shuffle(self) -> bool:
        return self.settings.shuffle and not self.is_correction_task

    @property
    def has_external_model(self) -> bool:
        return METHODS[self.settings.method].external_model

    def to_comparison_config(self) -> RunConfig:
        """Return Compare's configuration. Its method is the last compared one, which may need a model download."""
        return replace(self, settings=replace(self.settings, task="reconstruct", method=self.settings.compared[-1]))

    def to_practice_config(self) -> RunConfig:
        """Return Practice's configuration, which keeps only the language and reads the input as correct sentences."""
        return replace(self, settings=Settings(language=self.settings.language, shuffle=True))

    def build_method_config(self, method: str) -> OrdererConfig:
        source_count = self.source_count if METHODS[method].counts_sources else None
        return OrdererConfig(
            method, source_count, "text", MAX_ALTERNATIVES, self.settings.model or None, self.settings.effort
        )

    def load_input(self) -> CachedInput:
        from ceskevety_tui.packs.pack import open_pack

        pack = open_pack(self.settings.language) if self.settings.language else None
        is_shuffled = not (self.should_shuffle or self.is_correction_task)
        return open_cached_input(self.input_path, pack, self.reader_options, is_shuffled)

    def get_input_name(self, cached_input: CachedInput) -> str:
        return cached_input.source.name if self.file else f"the {cached_input.source.pack.name} sample"

    def iter_segments(self, cached_input: CachedInput, check_cancelled: CancellationCheck) -> Iterator[Segment]:
        """Return the input's segments, with their words shuffled if `should_shuffle` is true."""
        segments = cached_input.iter_segments(check_cancelled)
        return shuffle_sentences(segments, self.seed) if self.should_shuffle else segments

    def load_pack(self, text: str) -> Pack:
        """Return the pack of the selected language, or else of the language detected in `text`."""
        from ceskevety_tui.models.language_detection import detect_pack
        from ceskevety_tui.packs.pack import open_pack

        return open_pack(self.settings.language) if self.settings.language else detect_pack([text])

    def list_methods(self, pack: Pack) -> list[str]:
        """Return the methods of `pack`. A method with an external model is included only if it is selected."""
        methods = list_available_methods(pack)
        return [*methods, self.settings.method] if self.has_external_model else methods

    def get_orderer(self, pack: Pack | None, method: str, likely_only: bool = False) -> Orderer:
        from ceskevety_tui.pipeline.orderer import get_orderer

        return get_orderer(pack, replace(self.build_method_config(method), likely_only=likely_only))
