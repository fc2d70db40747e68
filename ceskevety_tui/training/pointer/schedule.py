"""The learning rate schedule of the networks."""

DECAY_RATIO = 0.8


def compute_rate_scale(step: int, warm_up_steps: int, progress: float) -> float:
    """Linear warm-up, then linear decay to almost 0 over the last `DECAY_RATIO` of the run."""
    return min(1, (step + 1) / warm_up_steps) * min(1, (1 - progress) / DECAY_RATIO + 0.01)
