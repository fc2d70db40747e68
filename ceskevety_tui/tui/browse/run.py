"""One run of a method over the input, as executed in a worker thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ceskevety_tui.tui.browse.listing import ResultEntry, SegmentResult
from ceskevety_tui.tui.cached_input import CachedInput
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.run_config import RunConfig

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer

UNBATCHED_ENTRY_COUNT = 32
"""The first entries are posted one by one, so that the first screen fills without delay."""


@dataclass(frozen=True)
class BrowseRun:
    config: RunConfig
    input: CachedInput
    orderer: Orderer

    @classmethod
    def from_config(cls, config: RunConfig) -> BrowseRun:
        cached_input = config.load_input()
        orderer = config.get_orderer(cached_input.source.language, config.settings.method, likely_only=True)
        return cls(config, cached_input, orderer)

    @property
    def has_originals(self) -> bool:
        return self.config.should_shuffle or self.input.source.format == "pairs"

    def stream_results(self, job: Job, on_batch: Callable[[list[ResultEntry], list[SegmentResult]], None]) -> int:
        """Run the method, post its results to `on_batch` on the UI thread, and return the number of entries."""
        segments = self.config.iter_segments(self.input, job.check_cancelled)
        entries: list[ResultEntry] = []
        segment_results: list[SegmentResult] = []
        entry_count = 0
        try:
            for result in self.orderer.run(segments, self.config.task, stop=job.stop_event, eager=True):
                parts = [part for part in result.parts or [result] if part.sentence.has_prose]
                numbers = range(entry_count + 1, entry_count + len(parts) + 1)
                segment_results.append(SegmentResult(result, numbers))
                for number, part in zip(numbers, parts, strict=True):
                    entries.append(ResultEntry.from_result(number, part, self.orderer.pack.conventions))
                entry_count += len(parts)
                if job.should_report_progress() or (parts and entry_count < UNBATCHED_ENTRY_COUNT):
                    job.post(on_batch, entries, segment_results)
                    entries, segment_results = [], []
        finally:
            job.post(on_batch, entries, segment_results)
        return entry_count
