"""Classifies reconstructions against their references, since an order that differs may still be valid."""

from collections.abc import Sequence
from contextlib import suppress

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.result import Result
from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.text.detokenization import detokenize

VALIDITY_LABELS = {"exact": "good", "valid": "good", "unsure": "unsure", "wrong": "bad"}


def classify_results(
    results: Sequence[Result], pack: Pack, check_cancelled: CancellationCheck = never_cancelled
) -> list[str]:
    """Return `good`, `unsure` or `bad` for each result, or an empty string if it has no reference with its words.

    The labels are the classifier's predictions, so no report counts them as accuracy.
    """
    attempts: dict[int, Attempt] = {}
    for index, result in enumerate(results):
        sentence, sentence_pack = result.sentence, open_pack(result.sentence.language or pack)
        if sentence.reference and sentence.is_processable:
            answer, *keys = (
                detokenize(words, sentence_pack.conventions)
                for words in (result.words, sentence.original, *sentence.reference.accepted)
            )
            with suppress(InputError):
                attempts[index] = Attempt(answer, tuple(keys), sentence_pack).validate()
    labels = [""] * len(results)
    for index, mark in zip(
        attempts, mark_attempts(attempts.values(), check_cancelled=check_cancelled, include_feedback=False), strict=True
    ):
        labels[index] = VALIDITY_LABELS.get(mark.verdict, "")
    return labels
