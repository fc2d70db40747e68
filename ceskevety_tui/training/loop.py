"""The training loop that both networks share: it runs for a duration or a token count, and saves checkpoints."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import torch

from ceskevety_tui.core.errors import MessageHandler

CHECKPOINT_INTERVAL_SECONDS = 240


@dataclass
class RunCounters:
    step_count: int = 0
    token_count: int = 0
    elapsed_seconds: float = 0.0
    is_finished: bool = False


class RunLength(NamedTuple):
    minutes: float
    token_count: int | None
    """If given, it overrides `minutes`."""

    def compute_progress(self, counters: RunCounters) -> float:
        """Return the completed ratio of the run, from 0 to 1."""
        if self.token_count:
            return min(1, counters.token_count / self.token_count)
        return min(1, counters.elapsed_seconds / (self.minutes * 60)) if self.minutes else 1


class Trainer(ABC):
    counters: RunCounters

    @abstractmethod
    def run_step(self, progress: float) -> int:
        """Make one update at `progress`, from 0 to 1, and return the number of tokens that it read."""

    @abstractmethod
    def compute_held_out_loss(self) -> float | None:
        """Return the loss on the held-out sentences, or None if there are none."""

    @abstractmethod
    def get_state(self) -> dict[str, Any]:
        """Return the content of a checkpoint."""

    def run_loop(self, name: str, length: RunLength, checkpoint_path: Path, report: MessageHandler) -> None:
        """Train until `counters` reach `length`. `name` is the network's name in progress messages."""
        counters = self.counters
        checkpoint_seconds, start_time = counters.elapsed_seconds, monotonic() - counters.elapsed_seconds
        progress = length.compute_progress(counters)
        while progress < 1:
            counters.token_count += self.run_step(progress)
            counters.step_count += 1
            counters.elapsed_seconds = monotonic() - start_time
            progress = length.compute_progress(counters)
            counters.is_finished = progress == 1
            if counters.is_finished or counters.elapsed_seconds >= checkpoint_seconds + CHECKPOINT_INTERVAL_SECONDS:
                checkpoint_seconds = counters.elapsed_seconds
                temporary_path = checkpoint_path.with_name(f"{checkpoint_path.name}.partial")
                torch.save(self.get_state(), temporary_path)
                temporary_path.replace(checkpoint_path)
                loss = self.compute_held_out_loss()
                status = f"{progress:.0%}, {counters.elapsed_seconds / 60:.0f} min, {counters.token_count:,} tokens"
                report(f"{name}: {status}" + ("" if loss is None else f", held-out loss {loss:.4f}"))
