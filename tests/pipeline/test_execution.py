from threading import Event

import pytest

from ceskevety_tui import Orderer, open_input
from ceskevety_tui.core.errors import Cancelled
from ceskevety_tui.packs.locations import get_sample_path


def test_stop_event_cancels_a_run():
    stop = Event()
    results = Orderer("cs").run(["se Jak máš ?"] * 5000, stop=stop, eager=True)
    next(results)
    stop.set()
    with pytest.raises(Cancelled):
        list(results)


def test_processes_and_threads_return_equal_results(monkeypatch):
    monkeypatch.setattr("ceskevety_tui.pipeline.batching.PROCESS_POOL_DELAY_SECONDS", -1)
    monkeypatch.setattr("ceskevety_tui.pipeline.batching.get_cpu_count", lambda: 2)
    monkeypatch.setattr("ceskevety_tui.pipeline.batching.MAX_CHUNK_SIZE", 16)
    orderer = Orderer("en", "syntactic", sources=500)
    sentences = list(open_input(get_sample_path("en"), "en").sentences)
    assert list(orderer.run(sentences, processes=True)) == list(orderer.run(sentences))
