"""Marks answers against their keys. The entry point of grading."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Literal, NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Order
from ceskevety_tui.exercises.grading.analyzed_key import analyze_keys
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier, get_classifier
from ceskevety_tui.exercises.grading.feedback import RejectedAnswer, create_feedback
from ceskevety_tui.exercises.grading.key_constraints import ConstraintChecker, Violation
from ceskevety_tui.exercises.grading.spelling import CorrectedAnswer, compute_word_difference, correct_spelling
from ceskevety_tui.exercises.items import Item, KeyConstraints
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.matching import (
    Replacement,
    WordDifference,
    find_word_order,
    normalize_spelling,
)
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.wording import ENGLISH, Wording

Verdict = Literal["exact", "valid", "unsure", "wrong", "other-words"]


class Attempt(NamedTuple):
    """An answer to mark."""

    answer: str
    keys: tuple[str, ...]
    """The key, followed by the other orders that the teacher lists."""
    pack: Pack
    constraints: KeyConstraints = KeyConstraints()

    @classmethod
    def from_item(cls, answer: str, item: Item, pack: Pack) -> Attempt:
        return cls(answer, item.keys, pack, item.constraints)

    def validate(self) -> Attempt:
        """Return the attempt. Raises InputError if a text is too long, or a key has no words."""
        if len(self.answer) > MAX_CHARACTERS:
            raise InputError(f"the answer is longer than {MAX_CHARACTERS:,} characters")
        for text in self.keys:
            try:
                _parse_key(text, self.pack)
            except InputError as error:
                raise InputError(error.cause.replace("the sentence", "the key")) from None
        return self


@dataclass(frozen=True)
class Mark:
    """The verdict on an answer, with feedback."""

    verdict: Verdict
    chance: float | None = None
    """The probability that the order is valid, or `None` if the verdict needed no classifier."""
    better: str = ""
    """For a wrong or unsure answer, the nearest accepted order."""
    moves: tuple[Move, ...] = ()
    """The changes that turn the answer into `better`. Their indices refer to the words of `corrected_answer`,
    or without one to the answer's."""
    difference: WordDifference = WordDifference()
    is_blank: bool = False
    wording: Wording = ENGLISH
    """The language of `note` and of the moves' reasons."""
    violation: Violation | None = None
    """The constraint of the key that overrides the classifier's verdict, if one does."""
    variants: tuple[Replacement, ...] = ()
    """The words and phrases that are spelt correctly, but not as in the key, such as a contraction written out."""
    corrected_answer: str = ""
    """The answer in the key's spelling, if that differs from how it is typed."""
    language: str = ""
    """The code or the directory of the pack that marked the answer."""

    @property
    def accepted(self) -> bool:
        return self.verdict in ("exact", "valid")

    @property
    def is_spelling_failure(self) -> bool:
        """Whether the answer has the key's words, and fails by how they are written."""
        return self.verdict == "other-words" and not (self.difference.missing or self.difference.added)

    @property
    def note(self) -> str:
        """The feedback as one line."""
        changes = [f"{move.before} → {move.after}: {move.reason}" for move in self.moves]
        return "; ".join(filter(None, [self.violation_note, *changes, self.word_note]))

    @property
    def violation_note(self) -> str:
        return self.wording.format_message(f"violation.{self.violation}") if self.violation else ""

    @property
    def word_note(self) -> str:
        """The feedback on the answer's words and their spelling, without that on their order."""
        format_message, quote = self.wording.format_message, self.wording.quote_text
        if self.is_blank:
            return format_message("note.blank")

        def format_replacement(replacement: Replacement) -> str:
            return format_message("note.replacement", actual=quote(replacement[0]), expected=quote(replacement[1]))

        parts = {
            "note.missing": list(map(quote, self.difference.missing)),
            "note.added": list(map(quote, self.difference.added)),
            "note.misspelt": list(map(format_replacement, self.difference.misspelt)),
            "note.variants": list(map(format_replacement, self.variants)),
        }
        return "; ".join(format_message(name, words=", ".join(words)) for name, words in parts.items() if words)


class _UnlistedOrder(NamedTuple):
    """An answer that has a key's words in an order that is not listed, and so needs the classifier."""

    key: Key
    order: Order
    listed_texts: tuple[str, ...]
    constraints: KeyConstraints


_parse_key = lru_cache(maxsize=4096)(Key.from_text)


def mark_attempts(
    attempts: Iterable[Attempt],
    strict: bool = False,
    check_cancelled: CancellationCheck = never_cancelled,
    include_feedback: bool = True,
    config: OrdererConfig | None = None,
    *,
    strict_spelling: bool = False,
    wording_code: str | None = None,
) -> list[Mark]:
    """Return a mark for each attempt.

    With `strict`, an order that the teacher does not list is at best unsure. Without `include_feedback`, `better` and
    `moves` are empty. A `config` of the pretrained method adds its model to the classifier. Without
    `wording_code`, feedback is in the language of each attempt's pack. With `strict_spelling`, a misspelling or
    another form of a contraction makes the verdict `other-words`.
    """
    attempts = list(attempts)
    wordings = {attempt.pack: Wording.for_language(attempt.pack.conventions.code, wording_code) for attempt in attempts}
    corrections = list(map(cache(_correct_attempt), attempts))
    matches = list(map(cache(_match_listed_orders), map(_apply_correction, attempts, corrections, strict=True)))
    unlisted = list(dict.fromkeys(match for match in matches if isinstance(match, _UnlistedOrder)))
    marks: dict[_UnlistedOrder, Mark] = {}
    for pack in {answer.key.pack for answer in unlisted}:
        answers = [answer for answer in unlisted if answer.key.pack is pack]
        classifier = get_classifier(pack, config or OrdererConfig())
        marks |= _classify_answers(classifier, answers, strict, include_feedback, wordings[pack], check_cancelled)
    return [
        replace(
            _add_spelling(marks[match] if isinstance(match, _UnlistedOrder) else match, corrected, strict_spelling),
            wording=wordings[attempt.pack],
            language=attempt.pack.language,
        )
        for attempt, corrected, match in zip(attempts, corrections, matches, strict=True)
    ]


def _correct_attempt(attempt: Attempt) -> CorrectedAnswer:
    return correct_spelling(attempt.answer, (_parse_key(text, attempt.pack) for text in attempt.keys))


def _apply_correction(attempt: Attempt, corrected: CorrectedAnswer) -> Attempt:
    return attempt._replace(
        answer=corrected.text, keys=(corrected.expanded_key,) if corrected.expanded_key else attempt.keys
    )


def _add_spelling(mark: Mark, corrected: CorrectedAnswer, is_strict: bool) -> Mark:
    """Return the `mark` of `corrected.text` as that of the typed answer."""
    if not (corrected.misspelt or corrected.variants):
        return mark
    difference = mark.difference._replace(misspelt=corrected.misspelt + mark.difference.misspelt)
    mark = Mark("other-words") if is_strict else mark
    return replace(mark, difference=difference, variants=corrected.variants, corrected_answer=corrected.text)


def _match_listed_orders(attempt: Attempt) -> Mark | _UnlistedOrder:
    """Return the mark if comparing the answer with the listed texts decides it."""
    answer, texts, pack, constraints = attempt
    main_key = _parse_key(texts[0], pack)
    if not normalize_spelling(answer):
        return Mark("other-words", difference=WordDifference(main_key.words), is_blank=True)
    order = find_word_order(answer, main_key)
    spelling = normalize_spelling(answer if order is None else "".join(main_key.get_spelling(order)))
    if order == main_key.identity_order or spelling == normalize_spelling(texts[0]):
        return Mark("exact")
    if spelling in map(normalize_spelling, texts[1:]):
        return Mark("valid")
    for key in (_parse_key(text, pack) for text in texts):
        if order := find_word_order(answer, key):
            return Mark("valid") if order == key.identity_order else _UnlistedOrder(key, order, texts, constraints)
    return Mark("other-words", difference=compute_word_difference(answer, main_key))


def _classify_answers(
    classifier: AnswerClassifier,
    answers: Sequence[_UnlistedOrder],
    strict: bool,
    include_feedback: bool,
    wording: Wording,
    check_cancelled: CancellationCheck,
) -> dict[_UnlistedOrder, Mark]:
    by_key: dict[Key, list[_UnlistedOrder]] = {}
    for answer in answers:
        by_key.setdefault(answer.key, []).append(answer)
    keys = analyze_keys(list(by_key), classifier.pack)
    requests = [(key, key.create_candidates([answer.order for answer in by_key[key.key]])) for key in keys]
    marks: dict[_UnlistedOrder, Mark] = {}
    rejected: dict[_UnlistedOrder, RejectedAnswer] = {}
    for key, assessments in zip(keys, classifier.classify(requests, check_cancelled), strict=True):
        get_checker = cache(partial(ConstraintChecker, classifier, key))
        for answer, (candidate, log_odds, verdict) in zip(by_key[key.key], assessments, strict=True):
            probability = round((1 + math.tanh(log_odds / 2)) / 2, 4)  # The logistic function, without overflow.
            marks[answer] = Mark("unsure" if strict and verdict == "valid" else verdict, probability)
            checker = get_checker(answer.constraints)
            if checker.is_rejected(answer.order):
                marks[answer] = Mark("wrong", violation="rejected")
            elif verdict == "valid" and (violation := checker.find_violation(answer.order)):
                marks[answer] = Mark("unsure", probability, violation=violation)
            if include_feedback and not marks[answer].accepted:
                listed_orders = _find_listed_orders(key.key, answer.listed_texts)
                rejected[answer] = RejectedAnswer(key, candidate, listed_orders, checker)
    feedback = create_feedback(classifier, list(rejected.values()), strict, wording, check_cancelled)
    for answer, (better, moves) in zip(rejected, feedback, strict=True):
        marks[answer] = replace(marks[answer], better=better, moves=moves)
    return marks


@lru_cache(maxsize=4096)
def _find_listed_orders(key: Key, texts: tuple[str, ...]) -> dict[Order, str]:
    """Return the order of each text that has the words of `key`, with the first such text."""
    orders: dict[Order, str] = {}
    for text in texts:
        if order := find_word_order(text, key):
            orders.setdefault(order, text)
    return orders
