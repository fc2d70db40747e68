"""Greedy correction: applies a sentence's best local edit, and runs the detector again on the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.correction.detector import Detection, ErrorDetector, Tier
from ceskevety_tui.ordering.base import Ranking, Request

MAX_EDITS = 5


class _Step(NamedTuple):
    order: Order
    """The permutation of the input's token indices after this edit and all earlier ones."""
    probability: float
    is_sure: bool
    """Whether this edit and all earlier ones have the tier `SURE`."""


@dataclass(eq=False)
class EditChain:
    """A sentence's detection, and the chain of edits that starts from it."""

    detection: Detection
    steps: list[_Step]
    """`steps[0]` is the unedited input."""

    def get_order(self, apply_suggestions: bool) -> Order:
        return self._get_last_step(apply_suggestions).order

    def get_ranking(self, apply_suggestions: bool) -> Ranking:
        """Return the resulting order, and then the input and its other candidates by probability."""
        result, first_steps = self._get_last_step(apply_suggestions), self.steps[:2]
        others = {self.steps[0].order: self.detection.acceptable_probability} | dict(self.detection.candidates)
        probability = others.pop(result.order, None)
        if probability is None:
            # The result has several edits, so its probability is subtracted from that of the first edit alone.
            probability = result.probability
            others[first_steps[-1].order] -= probability
        return [(result.order, probability), *sorted(others.items(), key=lambda pair: -pair[1])]

    def _get_last_step(self, apply_suggestions: bool) -> _Step:
        return next(step for step in reversed(self.steps) if step.is_sure or apply_suggestions)

    def extend(self, detection: Detection) -> bool:
        """Add the edit that `detection` makes to the last order, and return whether that gave a new order."""
        if detection.tier is Tier.NONE:
            return False
        last, (edited, probability) = self.steps[-1], detection.candidates[0]
        order = tuple([last.order[index] for index in edited])
        if any(step.order == order for step in self.steps):
            return False
        self.steps.append(_Step(order, last.probability * probability, last.is_sure and detection.tier is Tier.SURE))
        return True


def correct_sentences(
    requests: Sequence[Request], detector: ErrorDetector, check_cancelled: CancellationCheck
) -> list[EditChain]:
    """Return each request's chain of at most `MAX_EDITS` edits. It ends when `detector` finds no error."""
    detections = detector.detect(requests, check_cancelled)
    chains = [
        EditChain(detection, [_Step(tuple(range(len(request.tokens))), 1.0, True)])
        for request, detection in zip(requests, detections, strict=True)
    ]
    active = list(zip(requests, chains, strict=True))
    for edit_count in range(1, MAX_EDITS + 1):
        active = [pair for pair, detection in zip(active, detections, strict=True) if pair[1].extend(detection)]
        if not active or edit_count == MAX_EDITS:
            break
        detections = detector.detect(
            [detector.reorder_request(request, chain.steps[-1].order) for request, chain in active], check_cancelled
        )
    return chains
