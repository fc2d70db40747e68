"""Classification and normalization of single tokens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

FINAL_MARKS = frozenset(".?!")
QUOTES = frozenset(['"', "„", "“", "”", "«", "»", "``", "''"])
BRACKET_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PUNCTUATION = frozenset(",.;:!?…\"'„“”‘’‚«»()[]{}*_—–-|/`<>=")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_PUNCTUATION = str.maketrans("’‘‚´ʼ„“”«»–—−", "'''''\"\"\"\"\"---")
_ALIASES = {"``": '"', "''": '"', "…": "...", "--": "-", "`": "'"}
_ALIASES |= {escape.lower(): bracket for escape, bracket in BRACKET_ESCAPES.items()}


@lru_cache(maxsize=1 << 16)
def normalize_token(word: str) -> str:
    """Return the key by which models look the token up: lowercase, NFC, and with ASCII quotes and dashes."""
    key = word.lower()
    if not key.isascii():
        key = unicodedata.normalize("NFC", key).translate(_ASCII_PUNCTUATION)
    return _ALIASES.get(key, key)


def strip_accents(word: str) -> str:
    if word.isascii():
        return word
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word))


def is_word(token: str) -> bool:
    """Whether the token contains a letter or a digit, unlike punctuation and symbols."""
    return token.isalnum() or any(character.isalnum() for character in token)


def find_first_word(tokens: Sequence[str]) -> int | None:
    """Return the index of the first token that is a word, or None."""
    return next((index for index, token in enumerate(tokens) if is_word(token)), None)


def is_final_mark(token: str) -> bool:
    """Whether the token can end a sentence: `.`, `?`, `!`, or a run such as `?!`."""
    return not token.strip(".?!…")


def unescape_treebank_token(word: str, quotes: tuple[str, str] = ('"', '"')) -> str:
    """Return the text of a Penn Treebank token. `quotes` are the opening and the closing quote."""
    if word in ("``", "''"):
        return quotes[0] if word == "``" else quotes[1]
    return BRACKET_ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*")


def split_suffix(word: str, suffixes: list[str]) -> list[str]:
    """Return the stem and the first matching suffix, as in `do`, `n't`, or `[word]`. Alphabetic words stay whole."""
    if not word.isalpha():
        for suffix in suffixes:
            if len(word) > len(suffix) and normalize_token(word).endswith(suffix):
                return [word[: -len(suffix)], word[-len(suffix) :]]
    return [word]


def is_punctuation(token: str) -> bool:
    """Whether the token is punctuation. Symbols that are read as words, such as `%`, are not."""
    return _PUNCTUATION.issuperset(token) or token in BRACKET_ESCAPES
