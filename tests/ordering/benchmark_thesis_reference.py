"""Times the thesis methods against their reference implementations.

Usage: python -m tests.ordering.benchmark_thesis_reference [FILE]...
"""

import sys
import time
from itertools import islice
from pathlib import Path

from ceskevety_tui import Orderer, open_input
from ceskevety_tui.core.sentence import get_final_mark
from ceskevety_tui.packs.locations import get_sample_path
from tests.ordering.thesis_reference import create_reference_methods, load_sources

SENTENCE_COUNT = 20

for path in map(Path, sys.argv[1:]) if sys.argv[1:] else map(get_sample_path, ("cs", "en")):
    input_file = open_input(path)
    sentences = list(islice(input_file.sentences, SENTENCE_COUNT))
    sources = load_sources(input_file.pack, input_file.pack.source_count)
    for method, compute_reference_order in create_reference_methods(sources).items():
        orderer = Orderer(input_file.pack, method, style="tokens")
        list(orderer.run(sentences))  # Warms the caches.
        start_time = time.perf_counter()
        results = list(orderer.run(sentences))
        optimized_seconds = time.perf_counter() - start_time
        start_time = time.perf_counter()
        expected = [compute_reference_order(result.tags, get_final_mark(result.sentence.words)) for result in results]
        speedup = (time.perf_counter() - start_time) / optimized_seconds
        assert [result.order for result in results] == expected
        milliseconds = 1000 * optimized_seconds / len(results)
        print(
            f"{path.name} {method}: {milliseconds:.2f} ms per sentence, {speedup:.0f} times faster than the reference"
        )
