"""Word shape features, with which the models back off for rare words. Stored packs depend on their values."""

import re

_DIGIT = re.compile(r"\d")


def classify_word_shape(key: str, is_capitalized: bool) -> str:
    """Return `0` for a number, `^` for a capitalized word, `a` for any other word, and `.` for a symbol."""
    if key[:1].isdigit():
        return "0"
    if is_capitalized:
        return "^"
    return "a" if key[:1].isalpha() else "."


def mask_digits(word: str) -> str:
    """Return `word` with every digit replaced by `0`."""
    return _DIGIT.sub("0", word)
