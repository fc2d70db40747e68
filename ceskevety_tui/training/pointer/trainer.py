"""The pointer network's training steps: their batches and learning rate."""

from pathlib import Path
from typing import Any

import numpy as np
from torch.nn.attention import SDPBackend, sdpa_kernel

from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.training.config import PointerTrainingConfig
from ceskevety_tui.training.corpus import Corpus
from ceskevety_tui.training.loop import RunLength, Trainer
from ceskevety_tui.training.pointer.batches import BatchBuilder
from ceskevety_tui.training.pointer.checkpoint import TrainingRun
from ceskevety_tui.training.pointer.learner import Learner
from ceskevety_tui.training.pointer.sampling import MAX_LENGTH, MIN_LENGTH
from ceskevety_tui.training.pointer.schedule import compute_rate_scale

BATCH_TOKENS, BATCHES_PER_STEP = 2_000, 5
INITIAL_STEP_COUNT, INITIAL_BATCHES_PER_STEP = 1_000, 2
"""A new network's first steps accumulate fewer batches: it gains more from many updates than from precise ones."""
WARM_UP_STEPS = 60
FINE_TUNING_RATE_SCALE = 0.7
ATTENTION_BACKENDS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]
"""In order of speed on short sequences. cuDNN is excluded because it builds a new plan for every shape."""


class PointerTrainer(Trainer):
    def __init__(self, run: TrainingRun, corpus: Corpus, roles: np.ndarray, config: PointerTrainingConfig) -> None:
        self.counters = self._run = run
        self._length, weights = RunLength(config.minutes, config.token_count), run.weights
        self._builder = BatchBuilder(corpus, roles, weights.vocabulary, weights.dimensions.buckets, run.step_count)
        if not self._builder.sampler.token_count:
            raise InputError(
                f"the network needs sentences of {MIN_LENGTH} to {MAX_LENGTH} tokens, and the corpus has none"
            )
        self._held_out_batches = self._builder.build_held_out_batches(BATCH_TOKENS)
        self._learner = Learner(weights)
        for optimizer, state in zip(self._learner.optimizers, run.optimizer_states, strict=False):
            optimizer.load_state_dict(state)

    def train_network(self, checkpoint_path: Path, report: MessageHandler) -> None:
        """Update the run's weights until it reaches the configured duration or token count."""
        if self._length.compute_progress(self._run) == 1:
            report("The network's training is already complete; to train longer, raise --minutes or --tokens")
            return
        report(f"Training on the {self._learner.device.type.upper()}; the same command resumes from {checkpoint_path}")
        with sdpa_kernel(ATTENTION_BACKENDS, set_priority=True):
            self.run_loop("Network", self._length, checkpoint_path, report)

    def compute_held_out_loss(self) -> float | None:
        return self._learner.evaluate_loss(self._held_out_batches) if self._held_out_batches else None

    def get_state(self) -> dict[str, Any]:
        self._run.optimizer_states = [optimizer.state_dict() for optimizer in self._learner.optimizers]
        return self._run.get_state()

    def run_step(self, progress: float) -> int:
        run = self._run
        is_initial_step = not run.is_fine_tuning and run.step_count < INITIAL_STEP_COUNT
        batch_count = INITIAL_BATCHES_PER_STEP if is_initial_step else BATCHES_PER_STEP
        batches = [self._builder.sample_batch(BATCH_TOKENS, progress) for _ in range(batch_count)]
        rate_scale = compute_rate_scale(run.step_count, WARM_UP_STEPS, progress)
        if run.is_fine_tuning:
            rate_scale *= FINE_TUNING_RATE_SCALE
        # The auxiliary layers may be random, so their gradients are kept from a trained encoder during the warm-up.
        detach_auxiliary = run.is_fine_tuning and run.step_count < WARM_UP_STEPS
        self._learner.update_weights(batches, rate_scale, detach_auxiliary)
        return sum(batch.tags.size for batch in batches)
