"""Features of a cell's text: its words, its form, and its similarity to another cell."""

import re
from collections import Counter
from functools import lru_cache

from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokens import normalize_token, strip_accents

MIN_SAME_SENTENCE_OVERLAP = 0.6
"""The minimum word overlap at which two cells count as versions of one sentence, with typing errors."""
MAX_COMPARED_CHARACTERS = 2_000
SENTENCE_SEPARATOR = re.compile(r"(?<=\w[.?!]) [/|·] (?=\w\S* \w)")
"""Matches the separator between alternative orders in one cell."""


@lru_cache(maxsize=1 << 14)
def extract_words(cell: str) -> tuple[str, ...]:
    """Return the words of `cell`, in lower case and without accents."""
    return tuple(re.findall(r"[^\W_]+", strip_accents(normalize_token(normalize_text(cell[:MAX_COMPARED_CHARACTERS])))))


def compute_overlap(first: str, second: str) -> float:
    """Return the number of shared words, divided by the word count of the longer cell."""
    first_words, second_words = extract_words(first), extract_words(second)
    return (Counter(first_words) & Counter(second_words)).total() / max(1, len(first_words), len(second_words))


def is_similar(first: str, second: str) -> bool:
    return compute_overlap(first, second) >= MIN_SAME_SENTENCE_OVERLAP


def is_reordered(first: str, second: str) -> bool:
    """Whether the words that both cells have are in different orders."""
    first_words, second_words = extract_words(first), extract_words(second)
    shared_words = [word for word in first_words if word in second_words]
    return shared_words != [word for word in second_words if word in first_words]


def is_sentence(cell: str) -> bool:
    """Whether `cell` is written as a sentence, from a capital to a final mark, without tile separators."""
    match = re.fullmatch(r"\W*([^\W_])\S* .*\S ?[.?!…]\W?", cell[:MAX_COMPARED_CHARACTERS])
    return bool(match and not match[1].islower()) and not is_tiled(cell)


def is_tiled(cell: str) -> bool:
    """Whether slashes or bars separate the words of `cell`, and not only whole sentences."""
    text = SENTENCE_SEPARATOR.sub(" ", cell)
    return len(re.findall(r"(?<![\d:/])[/|]|[/|](?=\s)", text)) > 1 or " / " in text


def is_item_label(cell: str) -> bool:
    """Whether `cell` is only a label such as `3`, `Q3`, `3a)` or `(b)`."""
    return bool(re.fullmatch(r"[^\W\d]{0,8}[-_. ]{0,2}\d{1,7}[a-z]?[.):]?|\(?[a-zA-Z][.)]", cell))


def parse_item_number(cell: str) -> int | None:
    """Return the number of `3`, `Q3`, `3. what / is` or `Right answer 3`, but not of a date, a decimal or a tile."""
    match = re.match(r"\W{0,3}(?:[^\W\d]{1,12}\W{0,2}){0,2}?(\d{1,4})(?!\d|[-/:.,]\d| ?[/|])", cell)
    return int(match[1]) if match else None
