"""The items of a key, and the lookup of the item that a text answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ceskevety_tui.exercises.items import Item, KeyConstraints
from ceskevety_tui.formats.tables.cells import (
    MIN_SAME_SENTENCE_OVERLAP,
    compute_overlap,
    extract_words,
    parse_item_number,
)
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import split_item_number
from ceskevety_tui.text.tokens import FINAL_MARKS

MAX_CANDIDATES = 500
"""The keys that are tried for each word of a text, which keeps the lookup linear."""
MIN_UNNUMBERED_ANSWER_OVERLAP = 0.35
"""The minimum word overlap at which an answer without a number or column is assigned to an item."""
_NO_LANGUAGE = LanguageConfig()
_PLAIN_NUMBER = re.compile(r"\(?\d{1,3}(?: ?[-–:.)]+)?(?:\s+|$)")
"""An item number that may stand alone, or lack its dot."""

WordBag = tuple[str, ...]
"""A sentence's words, sorted."""


class Question(NamedTuple):
    number: int
    keys: tuple[str, ...]
    """The key, and then the other accepted orders."""
    constraints: KeyConstraints = KeyConstraints()

    @classmethod
    def from_item(cls, item: Item) -> Question:
        return cls(item.number, item.keys, item.constraints)

    def compute_overlap(self, text: str) -> float:
        return compute_best_overlap(text, self.keys)

    def restore_number(self, label: str, answer: str) -> str:
        """Return `answer` with the `label` that `split_answer_number` removed, if the key needs it as a word."""
        missing_words = Counter(extract_words(self.keys[0])) - Counter(extract_words(answer))
        return answer if not answer or missing_words.keys().isdisjoint(extract_words(label)) else f"{label} {answer}"


@lru_cache(maxsize=4096)
def compute_best_overlap(text: str, keys: tuple[str, ...]) -> float:
    bags = set(map(build_word_bag, keys))
    return 1.0 if build_word_bag(text) in bags else max(compute_overlap(text, " ".join(bag)) for bag in bags)


def split_answer_number(text: str) -> tuple[str, str]:
    """Return the item number that `text` starts with, or an empty string, and the rest of `text`."""
    label, answer = split_item_number(text, _NO_LANGUAGE)
    if not label and (match := _PLAIN_NUMBER.match(text)):
        return match[0].strip(), text[match.end() :]
    return label, answer


def build_word_bag(text: str) -> WordBag:
    return tuple(sorted(extract_words(text)))


class QuestionIndex:
    """Groups questions by the words of their keys. Several may have the same words."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self.groups: dict[WordBag, list[Question]] = defaultdict(list)
        self.by_number: dict[int, Question] = {}
        self._group_keys: dict[WordBag, WordBag] = {}
        self._bags_by_word: dict[str, list[WordBag]] = defaultdict(list)
        for question in questions:
            bags = list(map(build_word_bag, question.keys))
            self.groups[bags[0]].append(question)
            self.by_number[question.number] = question
            for bag in bags[1:]:
                self._group_keys.setdefault(bag, bags[0])
            self._group_keys[bags[0]] = bags[0]
        for bag in self._group_keys:
            for word in set(bag):
                self._bags_by_word[word].append(bag)

    def find_group(self, text: str, min_overlap: float = MIN_SAME_SENTENCE_OVERLAP) -> WordBag | None:
        """Return the key in `groups` of the questions whose words `text` shares most, at least `min_overlap`."""
        bag = build_word_bag(text)
        if bag in self._group_keys:
            return self._group_keys[bag]
        postings = (self._bags_by_word.get(word, []) for word in dict.fromkeys(bag))
        counts, words = Counter(chain.from_iterable(posting[:MAX_CANDIDATES] for posting in postings)), Counter(bag)
        overlaps = {key: (Counter(key) & words).total() / max(len(key), len(bag)) for key, _ in counts.most_common(10)}
        best_bag = max(overlaps, key=overlaps.__getitem__, default=None)
        return self._group_keys[best_bag] if best_bag and overlaps[best_bag] >= min_overlap else None

    def find_question(self, text: str, label: str, used_questions: Collection[Question | None]) -> Question | None:
        """Return the question of `text` by its words or, where they are weak evidence, by its number `label`."""
        by_number = self.by_number.get(parse_item_number(label) or -1)
        if by_number and by_number.compute_overlap(text) == 1:
            return by_number
        by_words = max(
            self.groups.get(
                self.find_group(text, MIN_SAME_SENTENCE_OVERLAP if by_number else MIN_UNNUMBERED_ANSWER_OVERLAP) or (),
                [],
            ),
            key=lambda question: (question not in used_questions, rank_question(question, label, [text])),
            default=None,
        )
        if by_number and by_words and by_number.compute_overlap(text) >= by_words.compute_overlap(text):
            return by_number
        return by_words or by_number


build_question_index = lru_cache(maxsize=1)(QuestionIndex)
"""Returns one index for all files of a class."""


def rank_question(question: Question, label: str, answers: Sequence[str]) -> tuple[bool, bool, int, int]:
    """Return a sort key for how well `answers`, under the header or number `label`, match `question`.

    It distinguishes questions that have the same words: by number, by final mark, and then by word order.
    """
    final_mark, orders = question.keys[0][-1], set(map(extract_words, question.keys))
    return (
        parse_item_number(label) == question.number,
        final_mark in FINAL_MARKS and final_mark in label.lstrip("0123456789.) "),
        sum(answer.endswith(final_mark) for answer in answers),
        sum(extract_words(answer) in orders for answer in answers),
    )
