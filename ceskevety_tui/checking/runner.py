"""Checks many files as one stream of sentences, so that small files share batches and models are loaded once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import IO, NamedTuple

from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.checking.discovery import Target, discover_targets
from ceskevety_tui.checking.file_check import FileCheck
from ceskevety_tui.checking.reports import FileReport
from ceskevety_tui.core.sentence import Segment, VerbatimLine
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.pipeline.orderer import get_orderer

MAX_GROUP_BYTES = 100_000_000
"""Files are read ahead only within a group of about this size, which bounds the memory for those with little prose."""
_END_OF_FILE = VerbatimLine()


class Progress(NamedTuple):
    path: Path
    """The file whose results are arriving."""
    file_number: int
    file_count: int
    completed_bytes: int
    """Summed over the files. Within a file, it is estimated from the line number."""
    total_bytes: int


def check_sources(
    sources: Iterable[Path | IO[bytes]],
    config: CheckConfig,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    processes: bool = False,
) -> Iterator[FileReport]:
    """Yield a report for each document in `sources`, which are files, directories or streams.

    `processes` is the argument of `Orderer.run`.
    """
    targets, walk_errors = discover_targets(sources, config)
    yield from (FileReport(path, error=message) for path, message in walk_errors)
    offsets = [0, *accumulate(path.stat().st_size if os.path.isfile(path) else 0 for path, _, _ in targets)]
    file_number = 1
    for language, group in _group_targets(targets, offsets[1:]):
        orderer = get_orderer(open_pack(language) if language else None, OrdererConfig())
        pending = deque[FileCheck]()
        # Without `eager`, no progress would be reported until the first full chunk is complete.
        for result in orderer.run(_iter_sentences(group, config, pending), "repair", eager=True, processes=processes):
            file_check, is_complete = pending[0], result.sentence is _END_OF_FILE
            fraction = 1.0 if is_complete else file_check.get_completed_fraction(result.sentence.line)
            start, end = offsets[file_number - 1 : file_number + 1]
            completed_bytes = start + int(fraction * (end - start))
            on_progress(Progress(file_check.path, file_number, len(targets), completed_bytes, offsets[-1]))
            if is_complete:
                yield pending.popleft().complete_report()
                file_number += 1
            else:
                file_check.add_result(result)


def _group_targets(targets: Sequence[Target], end_offsets: Sequence[int]) -> Iterator[tuple[str | None, list[Target]]]:
    """Yield the runs of consecutive targets that have the same language setting, split at `MAX_GROUP_BYTES`."""
    pairs = zip(targets, end_offsets, strict=True)
    for (language, _), group in groupby(pairs, lambda pair: (pair[0].settings.language, pair[1] // MAX_GROUP_BYTES)):
        yield language, [target for target, _ in group]


def _iter_sentences(targets: Iterable[Target], config: CheckConfig, pending: deque[FileCheck]) -> Iterator[Segment]:
    """Yield each target's sentences and then `_END_OF_FILE`. Its `FileCheck` is first appended to `pending`."""
    for target in targets:
        pending.append(file_check := FileCheck(target, config))
        yield from file_check.iter_sentences()
        yield _END_OF_FILE
