"""Distinguishes ordinary prose from lines of shuffled words."""

import re
from collections.abc import Iterable

from ceskevety_tui.core.sentence import Segment

MIN_WELL_FORMED_RATIO = 0.8
_TERMINATED = re.compile(r"[.?!…]\W*$")
_WELL_FORMED = re.compile(r"(?!.*\s[/|,.?!](?:\s|$))\W*(?P<initial>\w).*[.?!…]\W*", re.DOTALL)
"""Matches text that ends in a sentence terminator and has no detached punctuation or tile separator."""


def is_ordinary_prose(sentences: Iterable[Segment]) -> bool:
    """Return whether the text consists mostly of capitalized sentences with attached punctuation.

    Titles and other unterminated lines may hold up to half of the words.
    """
    word_count = terminated_count = well_formed_count = 0
    for sentence in sentences:
        word_count += len(sentence.words)
        if _TERMINATED.search(sentence.text):
            terminated_count += len(sentence.words)
        match = _WELL_FORMED.fullmatch(sentence.text)
        if match and not match["initial"].islower():
            well_formed_count += len(sentence.words)
    return 2 * well_formed_count > word_count and well_formed_count >= MIN_WELL_FORMED_RATIO * terminated_count
