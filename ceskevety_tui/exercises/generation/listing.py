"""Selects the other orders that a key lists, among those that moves build."""

from collections.abc import Sequence
from heapq import nlargest

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.exercises.generation.tiling import Tiling
from ceskevety_tui.exercises.grading.analyzed_key import MAX_LISTED_COST, AnalyzedKey, Candidate
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier

SHORTLIST_LENGTH, MAX_LISTED_ORDERS = 5, 3


def list_other_orders(
    classifier: AnswerClassifier, items: Sequence[tuple[AnalyzedKey, Tiling]], check_cancelled: CancellationCheck
) -> list[list[Candidate]]:
    """Return the built orders that each tiling allows and the classifier confirms, the likeliest first."""
    requests = [(key, _shortlist_candidates(key, tiling)) for key, tiling in items]
    assessments = classifier.classify(requests, check_cancelled, MAX_LISTED_ORDERS)
    return [[row.candidate for row in rows if row.verdict == "valid"] for rows in assessments]


def _shortlist_candidates(key: AnalyzedKey, tiling: Tiling) -> list[Candidate]:
    """Return the candidates that the 5-gram model prefers, since the networks cost far more per order."""
    candidates = [built for built in key.build_candidates(MAX_LISTED_COST).values() if tiling.allows(built.order)]
    scores = key.punctuated.compute_log_probabilities([candidate.token_order for candidate in candidates])
    return [candidates[index] for index in nlargest(SHORTLIST_LENGTH, range(len(scores)), scores.__getitem__)]
