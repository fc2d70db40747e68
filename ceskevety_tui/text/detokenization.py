"""Joins tokens into text, with punctuation attached and quotes paired."""

import re
from collections.abc import Sequence

from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tokens import QUOTES, is_final_mark, is_word, normalize_token

BRACKETS = {"(": ")", "[": "]", "{": "}", "``": "''", "-LRB-": "-RRB-", "-LSB-": "-RSB-", "-LCB-": "-RCB-"}
_NO_SPACE_BEFORE = frozenset([",", ";", ":", *BRACKETS.values()])
_NO_SPACE_AFTER = frozenset(["¿", "¡", "„", "‚", *BRACKETS])
_TILE_WITH_PUNCTUATION = re.compile(r"((?:[,;:] )*)(.+?)((?: [,;:.?!…]+)*)", re.DOTALL)
_QUOTE_FAMILIES = (QUOTES - {"``", "''"}, frozenset("'‘’‚`"))


def get_paired_delimiters(conventions: LanguageConfig) -> dict[str, str]:
    """Return the closing token of each opening bracket or quote, except where the two are the same."""
    quotes = dict([conventions.tokenization.quotes, conventions.tokenization.inner_quotes])
    return {opening: closing for opening, closing in (BRACKETS | quotes).items() if opening != closing}


def attaches_to_previous(word: str, conventions: LanguageConfig) -> bool:
    return (
        word in _NO_SPACE_BEFORE
        or is_final_mark(word)
        or word in conventions.tokenization.joined_before
        or normalize_token(word) in conventions.tokenization.clitics
    )


def attaches_to_next(word: str, conventions: LanguageConfig) -> bool:
    return word in _NO_SPACE_AFTER or word in conventions.tokenization.joined_after


def detokenize(words: Sequence[str], conventions: LanguageConfig) -> str:
    """Return the tokens and tiles as text, spaced by the conventions of the language."""
    words = [part for word in words for part in (_split_tile_punctuation(word) if " " in word else [word])]
    fragments: list[str] = []
    is_quote_open = [False] * len(_QUOTE_FAMILIES)
    needs_space = False
    for index, word in enumerate(words):
        if word.isalpha() and word not in conventions.tokenization.clitics:
            attaches_left = attaches_right = False
        else:
            attaches_left, attaches_right = attaches_to_previous(word, conventions), attaches_to_next(word, conventions)
            for family, quotes in enumerate(_QUOTE_FAMILIES):
                if word in quotes:
                    is_closed_later = not quotes.isdisjoint(words[index + 1 :])
                    can_open = attaches_right or is_closed_later or index == 0 or _is_opening_quote(word, conventions)
                    is_quote_open[family] = can_open and not is_quote_open[family]
                    attaches_left, attaches_right = not is_quote_open[family], is_quote_open[family]
        is_final_period = word == "." and index == len(words) - 1
        if is_final_period and fragments and fragments[-1].endswith(".") and is_word(fragments[-1]):
            break  # The period of an abbreviation also ends the sentence.
        fragments.append(" " + word if needs_space and not attaches_left else word)
        needs_space = not attaches_right
    return "".join(fragments)


def _split_tile_punctuation(tile: str) -> list[str]:
    """Return the tile's leading punctuation tokens, its unchanged inner text, and its trailing punctuation tokens."""
    match = _TILE_WITH_PUNCTUATION.fullmatch(tile)
    return [*match[1].split(), match[2], *match[3].split()] if match else [tile]


def _is_opening_quote(quote: str, conventions: LanguageConfig) -> bool:
    return quote in (conventions.tokenization.quotes[0], conventions.tokenization.inner_quotes[0])
