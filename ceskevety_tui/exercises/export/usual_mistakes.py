"""Finds the wrong orders of an item's tiles that a pupil is likely to build, and marks them in advance."""

import math
from collections.abc import Iterator
from itertools import islice, permutations, product
from typing import NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.exercises.generation.tiling import arrange_tiles
from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import open_pack

MAX_MARKED_ORDERS = 120
"""Per item. This covers every order of five tiles."""
MAX_SPAN_LENGTH = 12
OTHER_ORDER_COST_FACTOR = 2
"""A pupil aims at the key more often than at one of its other orders."""


class Mistake(NamedTuple):
    answer: str
    better: str
    """The nearest listed order."""
    reasons: tuple[str, ...]
    """Empty for an order that only the teacher rejects."""


def find_usual_mistakes(
    item: Item, wording_code: str, config: OrdererConfig | None, check_cancelled: CancellationCheck
) -> list[Mistake]:
    """Return the orders that the teacher rejects, and the likely ones that are marked wrong with a rule's reason."""
    answers = dict.fromkeys(" ".join(item.tiles[tile] for tile in order) for order in _iter_likely_orders(item))
    texts, pack = [*item.wrong, *islice(answers, MAX_MARKED_ORDERS)], open_pack(item.language)
    attempts = [Attempt.from_item(text, item, pack) for text in texts]
    marks = mark_attempts(attempts, True, check_cancelled, config=config, wording_code=wording_code)
    mistakes = []
    for text, mark in zip(texts, marks, strict=True):
        reasons = tuple(move.reason for move in mark.moves if move.kind)
        if mark.verdict == "wrong" and (reasons or mark.violation == "rejected"):
            mistakes.append(Mistake(text, mark.better, reasons))
    return mistakes


def _iter_likely_orders(item: Item) -> Iterator[Order]:
    """Yield every tile order if there are few. Otherwise yield the listed orders with one edit, the smallest first."""
    fixed_count = len(item.tiles) - len(item.movable_tiles)
    if math.factorial(len(item.movable_tiles)) <= MAX_MARKED_ORDERS:
        yield from ((*range(fixed_count), *order) for order in permutations(range(fixed_count, len(item.tiles))))
        return
    other_orders = filter(None, (arrange_tiles(item.constraints.prompt, text.split()) for text in item.also))
    targets = [(item.solution, 1), *((order, OTHER_ORDER_COST_FACTOR) for order in other_orders)]
    lengths = range(1, MAX_SPAN_LENGTH + 1)
    edits = [
        (factor * first * second, order, first, second)
        for (order, factor), first, second in product(targets, lengths, lengths)
    ]
    for _, order, first, second in sorted(edits):
        for start in range(fixed_count, len(order) - first - second + 1):
            middle, end = start + first, start + first + second
            yield order[:start] + order[middle:end] + order[start:middle] + order[end:]
