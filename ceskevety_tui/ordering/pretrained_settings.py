"""Hyperparameters of the pretrained method, by effort level and by kind of model."""

from typing import NamedTuple

from ceskevety_tui.decoding.beam import BeamConfig

MIN_GUIDED_WIDTH = 8
GUIDED_WIDTH_EXPONENT = 1.7
"""Below `full_effort_length`, the guided beam's width is proportional to the sentence length to this power."""
BUNDLED_SEARCH_WEIGHT = 0.8
"""Multiplies the bundled scorers' search weights in a guided search."""
BUNDLED_RERANKING_MARGIN = 6.0


class EffortSettings(NamedTuple):
    """The compute budget. In a guided search a causal model is a step scorer; otherwise the model only reranks."""

    early_exit_confidence: float
    """If the bundled method's confidence is at least this, its result is returned and the model does not run."""
    full_effort_length: int
    """Above this many words the budget is scaled down, which limits the growth of time and memory."""
    min_guided_length: int
    """Below this many words, the bundled search rarely prunes the original, so the search is not guided."""
    guided_beam: BeamConfig
    local_search_iterations_per_word: float
    unguided_beam: BeamConfig
    max_reranked_orders: int
    mask_stride: int
    max_rescored_orders: int = 0
    """How many orders the larger rescoring model scores."""


def _create_guided_beam(width: int, margin: float) -> BeamConfig:
    return BeamConfig(width, recombination_length=3, margin=margin, min_width=MIN_GUIDED_WIDTH)


SETTINGS_BY_EFFORT = {
    "fast": EffortSettings(
        early_exit_confidence=0.8,
        full_effort_length=22,
        min_guided_length=13,
        guided_beam=_create_guided_beam(20, margin=8),
        local_search_iterations_per_word=0.06,
        unguided_beam=BeamConfig(48, margin=9),
        max_reranked_orders=6,
        mask_stride=5,
    ),
    "normal": EffortSettings(
        early_exit_confidence=0.9,
        full_effort_length=22,
        min_guided_length=11,
        guided_beam=_create_guided_beam(100, margin=8),
        local_search_iterations_per_word=0.3,
        unguided_beam=BeamConfig(256, margin=12),
        max_reranked_orders=20,
        mask_stride=9,
    ),
    "best": EffortSettings(
        early_exit_confidence=0.99,
        full_effort_length=30,
        min_guided_length=9,
        guided_beam=_create_guided_beam(350, margin=12),
        local_search_iterations_per_word=1.6,
        unguided_beam=BeamConfig(1024, margin=14),
        max_reranked_orders=48,
        mask_stride=20,
        max_rescored_orders=48,
    ),
}


class ScoreWeights(NamedTuple):
    """The weights in an order's final score, and the margins within which orders are reranked."""

    bundled: float
    model: float
    rescoring_model: float
    model_discount: float
    """Subtracted from `model` when the rescoring model is used."""
    reranking_margin: float
    rescoring_margin: float


CAUSAL_WEIGHTS = ScoreWeights(
    bundled=0.55, model=0.5, rescoring_model=0.5, model_discount=0.3, reranking_margin=4.0, rescoring_margin=6.0
)
MASKED_WEIGHTS = ScoreWeights(
    bundled=0.85, model=0.18, rescoring_model=0.16, model_discount=0.1, reranking_margin=3.0, rescoring_margin=1.5
)
