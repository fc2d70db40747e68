"""Turns a stream of segments into a stream of results in the same order, in parallel batches of equal length."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from threading import Event

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import create_cancellation_check, never_cancelled
from ceskevety_tui.core.result import Correction, Result, Unchanged
from ceskevety_tui.core.sentence import Passage, Segment, Sentence, Task
from ceskevety_tui.ordering.base import Method
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.pipeline.engine import Engine, ResultFactory
from ceskevety_tui.pipeline.rendering import assemble_passage_result
from ceskevety_tui.pipeline.workers import create_process_pool, get_cpu_count, iter_growing_chunks, iter_live_chunks

FIRST_EAGER_CHUNK_SIZE, MAX_CHUNK_SIZE = 8, 1024
CORRECTION_SIZE_FACTOR = 4
"""Chunks and batches of `repair` and `score` are this many times larger, since few sentences pass their screening."""
PROCESS_POOL_DELAY_SECONDS = 1.5
"""The duration after which a run may switch from threads to processes, which are slow to start."""

type EngineProvider = Callable[[str], Engine]
"""Returns the engine for a language code."""


@dataclass
class _Batch:
    engine: Engine
    sentences: list[Sentence]
    future: Future[list[ResultFactory]] | None = None
    result_factories: list[ResultFactory] | None = None


class Batcher:
    """Executes one run. It reads the input in chunks, and splits each chunk into batches by language and length."""

    def __init__(self, get_engine: EngineProvider, method_class: type[Method], task: Task, stop: Event | None) -> None:
        self._get_engine, self._method_class, self._task = get_engine, method_class, task
        size_factor = 1 if task == "reconstruct" else CORRECTION_SIZE_FACTOR
        self._chunk_size = MAX_CHUNK_SIZE * size_factor
        self._batch_token_count = method_class.batch_token_count * size_factor
        self._finished = Event()
        self._check_cancelled = create_cancellation_check(stop, self._finished)
        self._thread_pool: Executor | None = None
        self._process_pool: Executor | None = None

    def process_segment(self, segment: Segment) -> Result:
        """Return the result of one segment, computed in the caller's thread."""
        return next(self._submit_chunk([segment]))

    def iter_results(self, segments: Iterable[Segment], eager: bool, processes: bool, live: bool) -> Iterator[Result]:
        """Yield the result of each segment, in order. The flags are those of `Orderer.run`."""
        if self._method_class.uses_all_cores:
            # A second thread would get a separate PyTorch thread pool, and run a third slower.
            yield from map(self.process_segment, segments)
            return
        self._thread_pool = ThreadPoolExecutor(min(get_cpu_count(), self._method_class.max_thread_count))
        may_use_processes = processes and get_cpu_count() > self._method_class.max_thread_count
        start_time, chunk_size = time.monotonic(), self._chunk_size
        if live:
            chunks = iter_live_chunks(segments, chunk_size)
        else:
            chunks = iter_growing_chunks(segments, FIRST_EAGER_CHUNK_SIZE if eager else chunk_size, chunk_size)
        try:
            previous_results: Iterator[Result] = iter(())
            for chunk in chunks:
                self._check_cancelled()
                is_long_run = time.monotonic() - start_time > PROCESS_POOL_DELAY_SECONDS and len(chunk) == chunk_size
                if may_use_processes and is_long_run and not self._process_pool:
                    self._process_pool = create_process_pool()
                # Submitting before yielding keeps the workers busy while the caller consumes results.
                chunk_results = self._submit_chunk(chunk)
                yield from previous_results
                previous_results = chunk_results
            yield from previous_results
        finally:
            self._finished.set()
            for executor in filter(None, (self._thread_pool, self._process_pool)):
                executor.shutdown(cancel_futures=True)

    def _scores_original(self, segment: Segment) -> bool:
        return self._task == "score" and segment.reference is not None

    def _split_segment(self, segment: Segment) -> Sequence[Segment]:
        """Return the parts to process: the segment's sentences, followed by its original if that is scored too."""
        parts = segment.sentences
        if self._scores_original(segment):
            return (*parts, Sentence(segment.original, language=parts[0].language))
        return parts

    def _merge_results(self, segment: Segment, part_results: list[Result]) -> Result:
        """Return the result of `segment` from the results of the parts that `_split_segment` returned."""
        original_result = part_results.pop() if self._scores_original(segment) else None
        result = assemble_passage_result(segment, part_results) if isinstance(segment, Passage) else part_results[0]
        if isinstance(result, Correction) and isinstance(original_result, Correction):
            return replace(result, original_naturalness=original_result.naturalness)
        return result

    def _submit_chunk(self, chunk: list[Segment]) -> Iterator[Result]:
        """Submit the chunk's batches immediately, and return an iterator that waits for their results."""
        parts_by_segment = list(map(self._split_segment, chunk))
        sentences_by_language: dict[str, list[Sentence]] = {}
        for part in chain.from_iterable(parts_by_segment):
            if isinstance(part, Sentence) and (part.is_processable if self._task == "reconstruct" else part.is_judged):
                sentences_by_language.setdefault(part.language, []).append(part)
        locations_by_id: dict[int, tuple[_Batch, int]] = {}
        for language, group in sentences_by_language.items():
            for sentences in group_by_size(group, attrgetter("word_count"), self._batch_token_count):
                batch = self._submit_batch(self._get_engine(language), sentences)
                locations_by_id |= {id(sentence): (batch, row) for row, sentence in enumerate(sentences)}

        def wait_for_result(part: Segment) -> Result:
            if id(part) not in locations_by_id:
                return Unchanged.from_segment(part)
            batch, row = locations_by_id[id(part)]
            create_result = self._wait_for_batch(batch)[row]
            return create_result(part)

        return (
            self._merge_results(segment, list(map(wait_for_result, parts)))
            for segment, parts in zip(chunk, parts_by_segment, strict=True)
        )

    def _submit_batch(self, engine: Engine, sentences: list[Sentence]) -> _Batch:
        batch = _Batch(engine, sentences)
        if self._process_pool:
            with suppress(BrokenExecutor):
                batch.future = self._process_pool.submit(
                    _process_batch_in_worker, engine.pack.directory, engine.config, sentences, self._task
                )
        if not batch.future and self._thread_pool:
            batch.future = self._thread_pool.submit(engine.process_batch, sentences, self._task, self._check_cancelled)
        return batch

    def _wait_for_batch(self, batch: _Batch) -> list[ResultFactory]:
        """Return the batch's results. If it was not submitted, or its worker process died, it runs in this thread."""
        if batch.result_factories is None and batch.future:
            with suppress(BrokenExecutor):
                batch.result_factories = batch.future.result()
        if batch.result_factories is None:
            batch.result_factories = batch.engine.process_batch(batch.sentences, self._task, self._check_cancelled)
        return batch.result_factories


@cache
def _get_worker_engine(pack_directory: Path, config: OrdererConfig) -> Engine:
    return Engine(open_pack(pack_directory), config)


def _process_batch_in_worker(
    pack_directory: Path, config: OrdererConfig, batch: list[Sentence], task: Task
) -> list[ResultFactory]:
    """Process a batch in a worker process, which loads each engine once."""
    return _get_worker_engine(pack_directory, config).process_batch(batch, task, never_cancelled)
