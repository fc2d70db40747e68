"""The teacher's decisions on orders: each one is accepted or wrong for every pupil, and is stored in the key."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.questions import Question, QuestionIndex, build_word_bag, rank_question
from ceskevety_tui.exercises.grading.punctuation import PunctuatedKey
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.matching import find_word_order, normalize_spelling
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import split_item_number

Status = Literal["accepted", "wrong", "unlisted"]


class Decision(NamedTuple):
    number: int
    """The item's number."""
    text: str
    status: Status
    """`unlisted` withdraws an earlier decision."""


def get_status(question: Question, text: str) -> Status:
    spelling = normalize_spelling(text)
    if spelling in map(normalize_spelling, question.keys):
        return "accepted"
    return "wrong" if spelling in map(normalize_spelling, question.constraints.wrong) else "unlisted"


def apply_decision(question: Question, text: str, status: Status) -> Question:
    """Return `question` with the order `text` in `status`. Raises InputError if that would remove the key itself."""
    spelling, (key, *others) = normalize_spelling(text), question.keys
    if get_status(question, text) == status:
        return question
    if spelling == normalize_spelling(key):
        raise InputError(f"“{text}” is the key, which is always accepted")
    orders = {
        name: [order for order in texts if normalize_spelling(order) != spelling] + [text] * (name == status)
        for name, texts in (("accepted", others), ("wrong", question.constraints.wrong))
    }
    constraints = question.constraints._replace(wrong=tuple(orders["wrong"]))
    return Question(question.number, (key, *orders["accepted"]), constraints)


def find_decisions(old: Question, new: Question) -> Iterator[Decision]:
    """Yield the decisions that turn the orders of `old` into those of `new`."""
    texts = [*old.keys, *old.constraints.wrong, *new.keys, *new.constraints.wrong]
    for text in {normalize_spelling(text): text for text in texts}.values():
        if (status := get_status(new, text)) != get_status(old, text):
            yield Decision(old.number, text, status)


def format_answer(answer: str, key: Key) -> str:
    """Return `answer` as a sentence for the key: with the key's casing and punctuation, if it has the key's words."""
    if not (order := find_word_order(answer, key)):
        return " ".join(answer.split())
    punctuated = PunctuatedKey(key)
    return punctuated.render(punctuated.punctuate([order])[0])


def parse_decisions(texts: Iterable[str], status: Status, questions: Sequence[Question]) -> Iterator[Decision]:
    """Yield a decision for each text, on the item that has its words or, for `3. text`, its number.

    Raises InputError if there is no such item, or several.
    """
    question_index = QuestionIndex(questions)
    for text in texts:
        candidates = question_index.groups.get(build_word_bag(text), [])
        label, unnumbered_text = split_item_number(text.strip(), LanguageConfig())
        if not candidates and label:
            text, candidates = unnumbered_text, [item for item in questions if rank_question(item, label, [])[0]]
        # The final mark distinguishes a question from a statement with the same words.
        candidates = [question for question in candidates if question.keys[0][-1] == text[-1:]] or candidates
        if len(candidates) != 1:
            cause = "several items have" if candidates else "no item has"
            raise InputError(f"{cause} the words of “{text}”; put the item's number before it, as in “3. {text}”")
        yield Decision(candidates[0].number, " ".join(text.split()), status)
