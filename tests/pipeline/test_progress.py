from types import SimpleNamespace

import pytest

from ceskevety_tui.cli.console import ProgressLine
from ceskevety_tui.cli.inputs import InputMonitor
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.pipeline.progress import RemainingTimeEstimator


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=0.0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr("ceskevety_tui.pipeline.progress.time", clock)
    return clock


@pytest.mark.parametrize(
    ("seconds", "completed", "total", "expected"),
    [
        (2, 50, 100, ""),
        (60, 2, 1000, ""),
        (60, 100, 100, ""),
        (10, 25, 100, ", about 30 s left"),
        (60, 20, 1000, ", about 49 min left"),
        (1000, 1, 10, ", about 2 h 30 min left"),
    ],
)
def test_remaining_time_extrapolates_the_mean_rate(clock, seconds, completed, total, expected):
    estimator = RemainingTimeEstimator()
    clock.seconds = seconds
    assert estimator.format_suffix(completed, total) == expected


def test_a_lower_count_restarts_the_estimate(clock):
    estimator = RemainingTimeEstimator()
    for clock.seconds, completed in ((500, 100), (501, 1)):
        estimator.format_suffix(completed, 100)
    clock.seconds = 511
    assert estimator.format_suffix(50, 100) == ", about 10 s left"


@pytest.mark.parametrize(
    ("read_ahead_count", "expected"),
    [(10, "1 of 4 sentences, about 3 min left"), (2, "1 sentence")],
)
def test_a_run_shows_the_remaining_time_once_its_input_is_read(clock, monkeypatch, read_ahead_count, expected):
    monkeypatch.setattr("ceskevety_tui.cli.inputs.READ_AHEAD_COUNT", read_ahead_count)
    progress, messages = ProgressLine(), []
    progress.is_enabled, progress.set_message = True, messages.append
    sentences = [Sentence((word,)) for word in "abcd"]

    def run_slowly(segments):
        for segment in segments:
            clock.seconds += 60
            yield segment

    assert list(InputMonitor("input", progress).track_run(sentences, run_slowly)) == sentences
    assert messages[-4] == expected
    assert messages[-1] == "4 of 4 sentences"
