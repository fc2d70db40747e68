"""Builds the other orders of a key from its dependency tree."""

from collections.abc import Iterator, Sequence

from ceskevety_tui.exercises.moves.move_set import Domain, Phrases
from ceskevety_tui.exercises.moves.schema import SPLIT_COST
from ceskevety_tui.exercises.moves.segmentation import Segmentation
from ceskevety_tui.text.tokens import is_punctuation

type TokenOrder = tuple[int, ...]
"""Indices into the key's tokens. Commas may be missing, and `INSERTED_COMMA` may occur."""

MAX_ORDERS = 600
"""The limit on the orders of one domain, and of one sentence. The cheapest are kept."""


def build_orders(tokens: Sequence[str], segmentations: Sequence[Segmentation], max_cost: int) -> dict[TokenOrder, int]:
    """Return the cost of each order that moves build for at most `max_cost`, cheapest first.

    The first is the identity order, at cost 0. It is the only one if the key has inner punctuation besides commas,
    since a move could separate a quotation mark or a bracket from its text.
    """
    costs = {tuple(range(len(tokens))): 0}
    if any(is_punctuation(token) and token != "," for token in tokens[:-1]):
        return costs
    commas = {index for index, token in enumerate(tokens) if token == ","}
    subtrees = [(_flatten_phrases(segmentation.phrases), segmentation) for segmentation in segmentations]
    # Outer subtrees come first, since their orders keep each inner subtree as a block.
    for block, segmentation in sorted(subtrees, key=lambda pair: -len(pair[0])):
        variants = _list_variants(segmentation, set(block) - commas, max_cost)
        for order, cost in list(costs.items()):
            start = order.index(block[0])
            if order[start : start + len(block)] != block:
                continue
            for variant, variant_cost in variants:
                if (total := cost + variant_cost) > max_cost:
                    break
                result = order[:start] + variant + order[start + len(block) :]
                costs[result] = min(total, costs.get(result, total))
        costs = dict(sorted(costs.items(), key=lambda item: item[1])[:MAX_ORDERS])
    return costs


def _list_variants(segmentation: Segmentation, words: set[int], max_cost: int) -> list[tuple[TokenOrder, int]]:
    """Return the other orders of a subtree with their costs, cheapest first."""
    domain, phrases, joined_phrases = segmentation
    results = list(_apply_moves(joined_phrases, domain, 0, max_cost))
    if joined_phrases != phrases:
        results += _apply_moves(phrases, domain, SPLIT_COST, max_cost)
    variants = [(_flatten_phrases(result), cost) for result, cost in sorted(results, key=lambda pair: pair[1])]
    # An unlabeled slot between labeled ones is deleted, which only a comma may be.
    return [(order, cost) for order, cost in variants if words.issubset(order)]


def _apply_moves(phrases: Phrases, domain: Domain, base_cost: int, max_cost: int) -> Iterator[tuple[Phrases, int]]:
    """Yield the other orders of `phrases` by uniform-cost search, each with its cost including penalties."""
    key_masks = [phrase.mask for phrase in phrases]
    moves = [move for move in domain.moves if base_cost + move.spec.cost <= max_cost and move.is_applicable(key_masks)]
    if not moves:
        return
    penalties = [
        (pattern, penalty)
        for pattern, penalty in domain.penalties
        if pattern.may_match(key_masks) and not pattern.find_matches(key_masks)
    ]
    queues: list[list[tuple[Phrases, bool]]] = [[(phrases, False)], *([] for _ in range(base_cost, max_cost))]
    visited = set[Phrases]()
    for cost, queue in enumerate(queues, base_cost):
        for state, is_final in queue:
            if state in visited or len(visited) > MAX_ORDERS:
                continue
            visited.add(state)
            masks = [phrase.mask for phrase in state]
            if cost > base_cost:
                yield state, cost + sum(penalty for pattern, penalty in penalties if pattern.find_matches(masks))
            for move in () if is_final else moves:
                if cost + move.spec.cost <= max_cost:
                    results = move.iterate_results(state, masks)
                    queues[cost - base_cost + move.spec.cost] += [(result, move.spec.final) for result in results]


def _flatten_phrases(phrases: Phrases) -> TokenOrder:
    return tuple([index for phrase in phrases for index in phrase.tokens])
