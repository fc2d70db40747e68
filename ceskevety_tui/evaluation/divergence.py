"""Finds the step at which a method's result diverged from the reference."""

from collections.abc import Sequence
from itertools import combinations, product

from ceskevety_tui.core.result import Result, Step
from ceskevety_tui.core.similarity import align_with_reference
from ceskevety_tui.text.tokens import normalize_token


def find_first_divergence(result: Result, steps: Sequence[Step]) -> int | None:
    """Return the index of the first step that inverts a pair of words that no later step restores.

    It is 0 if all the result's inversions come from the input, and `None` if the result has none.
    """
    reference_indices = _map_to_reference(result)
    inversions = {
        (first, second)
        for first, second in combinations(reference_indices, 2)
        if reference_indices[first] > reference_indices[second]
    }
    if not inversions:
        return None
    first_steps = dict.fromkeys(inversions, len(steps) - 1)
    for index in reversed(range(len(steps))):
        inversions &= _find_ordered_pairs(steps[index], len(result.order))
        first_steps |= dict.fromkeys(inversions, index)
    starts_with_input = len(steps[0].parts[0]) == len(result.order)
    return min((index for index in first_steps.values() if index > 0 or not starts_with_input), default=0)


def _map_to_reference(result: Result) -> dict[int, int]:
    """Map each token's input index to its reference index, in the result's order.

    Punctuation that the reference lacks is omitted, and a tile maps to its first word.
    """
    if not (alignment := align_with_reference(result.sentence, result.words)):
        return {}
    reference_indices, cursor = {}, 0
    for index, token in zip(result.order, result.words, strict=True):
        if cursor >= len(alignment.words):
            break
        if normalize_token(token).startswith(normalize_token(alignment.words[cursor])):
            reference_indices[index] = alignment.original_indices[cursor]
            cursor += 1 if token == alignment.words[cursor] else len(token.split())
    return reference_indices


def _find_ordered_pairs(step: Step, token_count: int) -> set[tuple[int, int]]:
    """Return the pairs whose order `step` determines: those in one part, and each emitted token with a pending one."""
    emitted = {index for part in step.parts for index in part}
    pairs = {pair for part in step.parts for pair in combinations(part, 2)}
    return pairs.union(product(emitted, set(range(token_count)) - emitted))
