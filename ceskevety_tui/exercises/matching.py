"""Matches an answer's words to a key's, ignoring case, spacing and punctuation."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ceskevety_tui.core.sentence import Order
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.line_parsing import normalize_text, split_item_number
from ceskevety_tui.text.tokens import is_punctuation, normalize_token

MAX_SEGMENTATION_STEPS = 5_000
_CLITICS = "|".join(
    re.escape(clitic) for language in load_bundled_conventions().values() for clitic in language.tokenization.clitics
)
_INNER_MARK = re.compile(rf"((?<=\w)'(?=\w)|(?=(?:{_CLITICS})\b)'|(?<=\d)(?:[.:]|,(?!\d{{3}}))(?=\d))")
"""An apostrophe in a word or before a detached clitic, or a decimal separator."""


type Replacement = tuple[str, str]
"""The answer's spelling of a word or phrase, and the key's."""


class WordDifference(NamedTuple):
    """How an answer's words differ from its key's."""

    missing: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    misspelt: tuple[Replacement, ...] = ()


@lru_cache(maxsize=4096)
def normalize_spelling(text: str) -> str:
    """Return `text` in lowercase, without spaces and punctuation except for apostrophes and decimal separators."""
    pieces = _INNER_MARK.split(normalize_token(normalize_text(text)))
    pieces[::2] = [
        "".join(character for character in piece if not (is_punctuation(character) or character.isspace()))
        for piece in pieces[::2]
    ]
    return "".join(pieces).replace(",", ".")


def split_spellings(text: str) -> list[str]:
    """Return the normalized spelling of each space-separated word of `text`, omitting punctuation."""
    return [spelling for word in text.split() if (spelling := normalize_spelling(word))]


def find_word_order(answer: str, key: Key) -> Order | None:
    """Return the order of the key's words in `answer`, or `None` if the words differ. An item number is ignored."""
    expected = list(map(normalize_spelling, key.words))
    for text in dict.fromkeys([answer, split_item_number(answer.strip(), key.pack.conventions)[1]]):
        actual = split_spellings(text)
        if "".join(actual) == "".join(expected):
            return key.identity_order
        words = actual if Counter(actual) == Counter(expected) else segment_text("".join(actual), Counter(expected))
        if words:
            return tuple(align_tokens(expected, words))
    return None


def segment_text(text: str, words: Counter[str]) -> list[str] | None:
    """Split the unspaced `text` into exactly `words` by depth-first search, or return `None`."""
    if Counter(text) != Counter("".join(words.elements())):
        return None
    stack = [(text, words, list[str]())]
    for _ in range(MAX_SEGMENTATION_STEPS):
        if not stack:
            break
        suffix, remaining_words, segments = stack.pop()
        if not remaining_words:
            return segments
        for word in sorted(filter(suffix.startswith, remaining_words), key=len):
            stack.append((suffix[len(word) :], remaining_words - Counter([word]), [*segments, word]))
    return None
