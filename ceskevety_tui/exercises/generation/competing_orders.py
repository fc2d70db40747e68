"""Finds the orders that compete with a key as an item's only answer. Unlike in listing, an uncertain order counts."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.constraints import pin_tokens
from ceskevety_tui.core.sentence import Order, Sentence
from ceskevety_tui.decoding.swaps import swap_adjacent_spans
from ceskevety_tui.exercises.generation.tiling import Tiling
from ceskevety_tui.exercises.grading.analyzed_key import MAX_LISTED_COST, AnalyzedKey
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.pipeline.orderer import get_orderer
from ceskevety_tui.text.tokens import is_final_mark

SEARCHED_ORDER_COUNT, KEPT_SWAP_COUNT, MAX_SWAPS = 28, 24, 2_000


def find_competing_orders(
    classifier: AnswerClassifier, items: Sequence[tuple[AnalyzedKey, Tiling]], check_cancelled: CancellationCheck
) -> list[list[Order]]:
    """Return the orders that each tiling allows and that could be listed or are closer to valid than to wrong."""
    threshold = (classifier.parameters.valid_threshold + classifier.parameters.wrong_threshold) / 2
    searched = [_search_orders(key, tiling, check_cancelled) for key, tiling in items]
    requests = [(key, key.create_candidates(orders)) for (key, _), orders in zip(items, searched, strict=True)]
    return [
        [built.order for built in key.build_candidates(MAX_LISTED_COST).values() if tiling.allows(built.order)]
        # A built candidate may use other copies of a repeated word than the searched order, and so other boundaries.
        + [order for order, row in zip(orders, rows, strict=True) if row.log_odds >= threshold]
        for (key, tiling), orders, rows in zip(
            items, searched, classifier.classify(requests, check_cancelled), strict=True
        )
    ]


def _search_orders(analyzed_key: AnalyzedKey, tiling: Tiling, check_cancelled: CancellationCheck) -> list[Order]:
    """Return the search's best orders and, since it may fail on a long sentence, the key with two spans swapped."""
    key, tile_count, punctuated = analyzed_key.key, len(tiling.tiles), analyzed_key.punctuated
    marks = [token for token in punctuated.tokens if token == "," or is_final_mark(token)]
    marks = [mark for mark in marks if mark != "," or not key.pack.conventions.exercises.optional_commas]
    sentence = pin_tokens(Sentence((*tiling.texts, *marks)), range(tiling.fixed_count))
    method = get_orderer(key.pack, OrdererConfig()).get_engine().method
    request = Request(sentence.words, constraint_groups=sentence.constraint_groups)
    [ranking] = method.reconstruct([request], SEARCHED_ORDER_COUNT, check_cancelled)
    orders = [tiling.get_word_order(tile for tile in order if tile < tile_count) for order, _ in ranking]
    boundaries = list(combinations(range(tiling.fixed_count, tile_count + 1), 3))
    if 0 < len(boundaries) <= MAX_SWAPS:
        swaps = list(map(tiling.get_word_order, swap_adjacent_spans(np.array(boundaries), tile_count).tolist()))
        scores = np.array(punctuated.compute_log_probabilities(punctuated.punctuate(swaps)))
        orders += [swaps[index] for index in np.argsort(-scores, kind="stable")[:KEPT_SWAP_COUNT].tolist()]
    by_spelling = {key.get_spelling(key.identity_order): key.identity_order}
    for order in orders:
        by_spelling.setdefault(key.get_spelling(order), order)
    return list(by_spelling.values())[1:]
