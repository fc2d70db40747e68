"""Beam search with a 5-gram model: the baseline that the thesis compares with in section 5.2."""

from collections.abc import Callable, Sequence
from functools import partial

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import BeamConfig, Scorer
from ceskevety_tui.decoding.ensemble import Ensemble
from ceskevety_tui.models.lexicon import CapitalizationScorer, Lexicon
from ceskevety_tui.models.ngram import NgramModel, NgramScorer
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.tuning import EnsembleTuning

BEAM = BeamConfig(96, recombination_length=2)


class NgramMethod(SearchMethod):
    scorer_names: tuple[str, ...] = ("ngram",)
    tuning = EnsembleTuning(
        search={"ngram": 1.0, "capitalization": 1.0},
        final={"ngram": 0.56, "capitalization": 0.56},
        coverage=(26.0, -10.2),
    )

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        super().__init__(pack, config)
        # Loaded now rather than in the first batch.
        pack.get_component(Lexicon)
        pack.get_component(NgramModel)

    def create_ensemble(self, bags: Sequence[Bag]) -> Ensemble:
        scorers: dict[str, Callable[[], Scorer]] = {
            "ngram": NgramScorer(bags, self.pack).reset_states,
            "capitalization": partial(CapitalizationScorer, bags, self.pack),
        }
        return Ensemble(self.apply_tuned_weights(scorers), BEAM)
