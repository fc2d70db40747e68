"""Thread and process pools, and the division of an input stream into chunks."""

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from queue import Empty, Queue
from threading import Thread
from typing import NamedTuple

IDLE_TIMEOUT_SECONDS, MAX_CHUNK_DELAY_SECONDS = 0.1, 1.0
"""A live chunk ends when no item arrives within the first duration, or its first item is older than the second."""


def get_cpu_count() -> int:
    return os.process_cpu_count() or 1


def map_in_threads[Item, Output](
    function: Callable[[Item], Output], items: Sequence[Item], max_threads: int
) -> list[Output]:
    if len(items) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(min(get_cpu_count(), max_threads)) as executor:
        return list(executor.map(function, items))


def iter_growing_chunks[Item](items: Iterable[Item], initial_size: int, max_size: int) -> Iterator[list[Item]]:
    """Yield chunks whose size doubles up to `max_size`: small ones for low latency, then large ones for throughput."""
    items, size = iter(items), min(initial_size, max_size)
    while chunk := list(islice(items, size)):
        yield chunk
        size = min(size * 2, max_size)


class _EndOfStream(NamedTuple):
    error: BaseException | None
    """The exception that the input raised, if any."""


def iter_live_chunks[Item](items: Iterable[Item], max_size: int) -> Iterator[list[Item]]:
    """Read `items` in a thread, and yield those that have arrived, in chunks.

    An empty chunk is yielded before blocking on the input, so that the consumer flushes its pending results.
    """
    queue: Queue[Item | _EndOfStream] = Queue(2 * max_size)

    def enqueue_items() -> None:
        try:
            for item in items:
                queue.put(item)
            queue.put(_EndOfStream(None))
        except BaseException as error:
            queue.put(_EndOfStream(error))

    Thread(target=enqueue_items, daemon=True).start()
    chunk: list[Item] = []
    timeout: float | None = None
    while True:
        try:
            item = queue.get(timeout=timeout)
        except Empty:
            yield from (chunk, [])
            chunk, timeout = [], None
            continue
        if isinstance(item, _EndOfStream):
            if item.error:
                raise item.error
            yield chunk
            return
        if not chunk:
            chunk_start_time = time.monotonic()
        chunk.append(item)
        timeout = IDLE_TIMEOUT_SECONDS
        if len(chunk) == max_size or time.monotonic() - chunk_start_time > MAX_CHUNK_DELAY_SECONDS:
            yield chunk
            chunk = []


def create_process_pool() -> Executor:
    """Return a pool with a process for each CPU. It uses `spawn`, which behaves the same on all platforms."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(get_cpu_count(), get_context("spawn"), _initialize_worker)


def _initialize_worker() -> None:
    """Ignore SIGINT, which the parent process handles, and exit when the parent terminates for any reason."""
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()
