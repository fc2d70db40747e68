"""The base class of the beam search methods: ranking with calibrated probabilities, and scoring of given orders."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.result import Step
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import Scorer
from ceskevety_tui.decoding.constraints import SearchConstraints
from ceskevety_tui.decoding.ensemble import Ensemble, StepScorer
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.log_linear import FeatureSchema
from ceskevety_tui.ordering.base import Method, Ranking, Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.tuning import TUNING_FILE, EnsembleTuning, decode_tunings
from ceskevety_tui.text.casing import remove_sentence_case
from ceskevety_tui.text.tokens import normalize_token

MAX_RANKED_ORDERS = 24
"""How many orders the probabilities are normalized over, unless `top` requires more."""
MAX_EXPLAINED_ALTERNATIVES, MIN_EXPLAINED_PROBABILITY = 3, 0.005


class SearchMethod(Method):
    """A method defined by an `Ensemble`. A subclass needs to implement only `create_ensemble`."""

    scorer_names: tuple[str, ...] = ("first",)
    """The names of the ensemble's first components. Only named components become features for error detection."""
    tuning = EnsembleTuning()
    """The default, for a pack that stores no tuning for the method."""

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        super().__init__(pack, config)
        self.tuning = _load_tuning(pack, str(config.method), self.tuning)

    @abstractmethod
    def create_ensemble(self, bags: Sequence[Bag]) -> Ensemble:
        """Return the scorers and beam configuration for a batch of bags of equal size."""

    def apply_tuned_weights(self, scorer_factories: Mapping[str, Callable[[], Scorer]]) -> list[StepScorer]:
        """Return a step scorer for each factory, with the weights that its name has in `tuning`."""
        search, final = self.tuning.search, self.tuning.final
        return [StepScorer(factory, search[name], final[name]) for name, factory in scorer_factories.items()]

    def reconstruct(self, batch: Sequence[Request], top: int, check_cancelled: CancellationCheck) -> list[Ranking]:
        bags = self.create_bags(batch)
        constraints = SearchConstraints(bags, self.pack.conventions)
        search_top = 1 if self.config.likely_only else top
        n_best = self.create_ensemble(bags).search_n_best(constraints, search_top, check_cancelled)
        return [
            _rank_orders(bag, orders, scores, coverage, top)
            for bag, orders, scores, coverage in zip(bags, *n_best, self._estimate_coverage(bags), strict=True)
        ]

    def score_by_scorer(
        self, batch: Sequence[Request], orders: Sequence[Sequence[Order]], check_cancelled: CancellationCheck
    ) -> list[dict[str, np.ndarray]]:
        """Return, for each request, each named scorer's log probabilities of its `orders`.

        The arrays are padded to the largest number of orders in the batch.
        """
        bags, order_count = list(map(self.create_scoring_bag, batch)), max(map(len, orders))
        slots = [
            np.resize(list(map(bag.order_to_slots, bag_orders)), (order_count, len(bag.words)))
            for bag, bag_orders in zip(bags, orders, strict=True)
        ]
        scores = self.create_ensemble(bags).compute_component_scores(np.array(slots), check_cancelled)
        return [dict(zip(self.scorer_names, components, strict=False)) for components in scores.swapaxes(0, 1)]

    def get_scorer_weights(self) -> dict[str, float]:
        """Return each named scorer's weight in an order's final score."""
        return {name: self.tuning.final.get(name, 1.0) for name in self.scorer_names}

    def explain(self, request: Request, order: Order, check_cancelled: CancellationCheck) -> list[Step]:
        """Return one step per word, with its probability among the remaining words under the search weights."""
        [bag] = self.create_bags([Request(tuple(request.tokens[index] for index in order))])
        scorers = [
            (scorer.create_scorer(), scorer.search_weight) for scorer in self.create_ensemble([bag]).step_scorers
        ]
        slots = bag.input_slots
        positions = np.zeros((1, 1, len(slots)), np.int16)
        steps = []
        for step, slot in enumerate(slots):
            check_cancelled()
            scores = np.sum([weight * scorer.score_next(positions, step)[0, 0] for scorer, weight in scorers], 0)
            scores_by_word = {bag.words[remaining_slot]: scores[remaining_slot] for remaining_slot in slots[step:]}
            description = _describe_choice(bag.words[slot], scores_by_word)
            prefix = order[: len(bag.slots_to_order(slots[: step + 1]))]
            steps.append(Step(description, (prefix,), frozenset([order[bag.token_indices[slot]]])))
            positions[0, 0, slot] = step + 1
            for scorer, _ in scorers:
                scorer.advance_states(np.zeros((1, 1), np.intp), np.array([[slot]]), step == len(slots) - 1)
        return steps

    def create_bag(self, request: Request, clitics: Mapping[int, int] | None = None) -> Bag:
        normalize_words = self.pack.get_component(Lexicon).normalize_words
        return Bag.from_tokens(
            request.tokens, self.pack.conventions, normalize_words, request.constraint_groups, clitics
        )

    def create_scoring_bag(self, request: Request) -> Bag:
        """Return a bag without the sentence-initial capital, which would bias scores toward the input order."""
        tokens = remove_sentence_case(request.tokens, self.pack.get_component(Lexicon).get_capitalization_rate)
        return self.create_bag(request._replace(tokens=tokens))

    def create_bags(self, batch: Sequence[Request]) -> list[Bag]:
        """Return the bags to search. Each can represent its request's order."""
        return [self.create_bag(request) for request in batch]

    def _estimate_coverage(self, bags: Sequence[Bag]) -> list[float]:
        """Return, for each bag, the probability that the original order is in the n-best list."""
        intercept, slope = self.tuning.coverage
        log_token_counts = np.log([bag.movable_token_count for bag in bags])
        coverages: list[float] = (1 / (1 + np.exp(-intercept - slope * log_token_counts))).tolist()
        return coverages


def _load_tuning(pack: Pack, method: str, default: EnsembleTuning) -> EnsembleTuning:
    """Return `default` with the weights that `pack` stores for `method`. Raises PackError for an unknown scorer."""
    tunings = decode_tunings(pack.read_file(TUNING_FILE)) if pack.has_file(TUNING_FILE) else {}
    stored = tunings.get(method, default)
    FeatureSchema(default.search).validate_names(stored.search, pack.directory / TUNING_FILE)
    FeatureSchema(default.final).validate_names(stored.final, pack.directory / TUNING_FILE)
    return EnsembleTuning({**default.search, **stored.search}, {**default.final, **stored.final}, stored.coverage)


def _compute_softmax(scores: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(scores - scores.max())
    return weights / float(weights.sum())


def _describe_choice(word: str, scores_by_word: Mapping[str, float]) -> str:
    """Return `word` and its likeliest alternatives, with their probabilities."""
    softmax = _compute_softmax(np.array(list(scores_by_word.values())))
    probabilities = dict(zip(scores_by_word, softmax.tolist(), strict=True))
    description = f"{word} {probabilities.pop(word):.0%}"
    alternatives = [
        f"{alternative} {probability:.0%}"
        for alternative, probability in Counter(probabilities).most_common(MAX_EXPLAINED_ALTERNATIVES)
        if probability >= MIN_EXPLAINED_PROBABILITY
    ]
    return f"{description}; instead: {', '.join(alternatives)}" if alternatives else description


def select_distinct_orders(bag: Bag, orders: np.ndarray, scores: np.ndarray, top: int) -> list[int]:
    """Return the row indices of the best `orders` (orders, slots), best first, one per normalized word sequence."""
    word_ids: dict[str, int] = {}
    sequences = np.array([word_ids.setdefault(normalize_token(word), len(word_ids)) for word in bag.words])[orders]
    count = min(np.isfinite(scores).sum(), max(2 * top, MAX_RANKED_ORDERS))
    rows_by_sequence: dict[bytes, int] = {}
    for row in np.argsort(-scores, kind="stable")[:count].tolist():
        rows_by_sequence.setdefault(sequences[row].tobytes(), row)
    return list(rows_by_sequence.values())


def _rank_orders(bag: Bag, orders: np.ndarray, scores: np.ndarray, coverage: float, top: int) -> Ranking:
    """Return the `top` distinct orders, with their softmax probabilities multiplied by `coverage`."""
    rows = select_distinct_orders(bag, orders, scores, top)
    probabilities = _compute_softmax(scores[rows])
    if bag.movable_token_count > 2:  # Otherwise the search is exhaustive.
        probabilities *= coverage
    return [
        (bag.slots_to_order(orders[row].tolist()), probability)
        for row, probability in zip(rows[:top], probabilities.tolist(), strict=False)
    ]
