"""The default method: left-to-right search with the pointer network and the 5-gram model; right-to-left reranking."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import BeamConfig, Scorer, force_decode
from ceskevety_tui.decoding.ensemble import Ensemble, Reranker
from ceskevety_tui.models.ngram import NgramScorer
from ceskevety_tui.models.pointer.model import PointerModel
from ceskevety_tui.models.pointer.scorer import EncodedBags, PointerScorer
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.ngram import NgramMethod
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.tuning import EnsembleTuning

BEAM = BeamConfig(14, margin=7)
MAX_RERANKED_ORDERS, RERANKING_MARGIN = 6, 3.5
BACKWARD_RECOMBINATION_LENGTH = 3
"""Right to left, orders share a decoder state again once they agree on the used words and the newest this many."""


class NeuralMethod(NgramMethod):
    max_thread_count = 4
    scorer_names = ("forward", "ngram", "backward")
    tuning = EnsembleTuning(
        search={"forward": 1.0, "ngram": 0.4},
        final={"forward": 0.45, "ngram": 0.23, "backward": 0.39},
        coverage=(22.0, -8.0),
    )

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        # The network and the n-gram model load in parallel.
        with ThreadPoolExecutor(1) as executor:
            network_future = executor.submit(pack.get_component, PointerModel)
            super().__init__(pack, config)
            network_future.result()

    def create_ensemble(self, bags: Sequence[Bag]) -> Ensemble:
        encoded, ngram_scorer = EncodedBags(bags, self.pack), NgramScorer(bags, self.pack)

        def score_backward(orders: np.ndarray, check_cancelled: CancellationCheck, mask: np.ndarray) -> np.ndarray:
            """Score right to left, which evaluates the last words; left to right, they have almost no alternatives."""
            scorer = PointerScorer(encoded, backward=True)
            return force_decode(scorer, orders[:, :, ::-1], check_cancelled, mask, BACKWARD_RECOMBINATION_LENGTH).sum(2)

        scorers: dict[str, Callable[[], Scorer]] = {
            "forward": partial(PointerScorer, encoded),
            "ngram": ngram_scorer.reset_states,
        }
        reranker = Reranker(score_backward, self.tuning.final["backward"], MAX_RERANKED_ORDERS, RERANKING_MARGIN)
        estimator = ngram_scorer.create_future_estimator()
        return Ensemble(self.apply_tuned_weights(scorers), BEAM, [reranker], estimate_future=estimator)
