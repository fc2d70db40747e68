"""Finds the accepted order that is nearest to a rejected answer, and explains the moves that lead there."""

from bisect import bisect
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.changes import Move, find_changed_spans
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.correction.explanations import describe_move, explain_edit
from ceskevety_tui.exercises.grading.analyzed_key import MAX_BUILT_COST, AnalyzedKey, Candidate
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier
from ceskevety_tui.exercises.grading.features import count_inversions
from ceskevety_tui.exercises.grading.key_constraints import ConstraintChecker
from ceskevety_tui.packs.wording import Wording

MAX_TRIED_TARGETS = 3


class RejectedAnswer(NamedTuple):
    key: AnalyzedKey
    candidate: Candidate
    listed_orders: dict[Order, str]
    """The key and the other orders that the teacher lists, with their texts."""
    checker: ConstraintChecker


class Feedback(NamedTuple):
    better: str
    moves: tuple[Move, ...]


def create_feedback(
    classifier: AnswerClassifier,
    answers: Sequence[RejectedAnswer],
    listed_only: bool,
    wording: Wording,
    check_cancelled: CancellationCheck,
) -> list[Feedback]:
    """Return each answer's nearest listed order or, unless `listed_only`, a nearer valid built one, with the moves."""
    listed = [min(orders, key=partial(_compute_distance, key, answer)) for key, answer, orders, _ in answers]
    requests = [
        (key, [] if listed_only else _find_nearer_candidates(key, answer, target, checker))
        for (key, answer, _, checker), target in zip(answers, listed, strict=True)
    ]
    feedback = []
    for (key, answer, texts, _), target, rows in zip(
        answers, listed, classifier.classify(requests, check_cancelled), strict=True
    ):
        text = texts[target]
        if nearer := next((row for row in rows if row.verdict == "valid"), None):
            target, text = nearer.candidate.order, key.punctuated.render(nearer.candidate.token_order)
        feedback.append(Feedback(text, _explain_moves(key, answer, target, wording)))
    return feedback


def _find_nearer_candidates(
    key: AnalyzedKey, answer: Candidate, target: Order, checker: ConstraintChecker
) -> list[Candidate]:
    moved_count, _ = _compute_distance(key, answer, target)
    if moved_count < 2:
        return []
    distances = {
        built: _compute_distance(key, answer, built.order) for built in key.build_candidates(MAX_BUILT_COST).values()
    }
    nearer = [built for built, (count, _) in distances.items() if 0 < count < moved_count]
    nearest = sorted(nearer, key=distances.__getitem__)[:MAX_TRIED_TARGETS]
    return [built for built in nearest if not checker.find_violation(built.order)]


def _align_orders(key: AnalyzedKey, answer: Candidate, target: Order) -> list[int]:
    """Return the index in `answer` of each word of `target`."""
    return align_tokens(key.key.get_spelling(answer.order), key.key.get_spelling(target))


def _compute_distance(key: AnalyzedKey, answer: Candidate, target: Order) -> tuple[int, int]:
    """Return how many words have to move, and then the number of inversions."""
    alignment, subsequence_ends = _align_orders(key, answer, target), list[int]()
    for index in alignment:
        length = bisect(subsequence_ends, index)
        subsequence_ends[length : length + 1] = [index]
    return len(alignment) - len(subsequence_ends), count_inversions(alignment)


def _explain_moves(key: AnalyzedKey, answer: Candidate, target: Order, wording: Wording) -> tuple[Move, ...]:
    """Return the moves from `answer` to `target`. Rules use the key's tree, as the answer's is less reliable."""
    parse, pack, alignment = key.tree.reorder(answer.token_order), key.key.pack, _align_orders(key, answer, target)
    word_tokens = set(key.punctuated.word_indices)
    indices = [index for index, token in enumerate(answer.token_order) if token in word_tokens]
    words, moves = [parse.words[index] for index in indices], []
    for span in find_changed_spans(alignment):
        edit = list(range(len(parse.words)))
        for word in span:
            edit[indices[word]] = indices[alignment[word]]
        order = tuple(alignment[span.start : span.stop])
        before, after = (" ".join(words[word] for word in part) for part in (span, order))
        kind, reason = explain_edit(parse, edit, range(indices[span.start], indices[span.stop - 1] + 1), pack, wording)
        reason = reason if kind else describe_move(words, alignment, span, pack, wording)
        moves.append(Move(span.start, order, before, after, kind, reason))
    return tuple(moves)
