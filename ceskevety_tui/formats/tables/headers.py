"""Classifies column headers by the word lists of the language packs."""

import re
from functools import cache

from msgspec.structs import asdict

from ceskevety_tui.formats.tables.cells import extract_words
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig

MAX_HEADER_WORDS = 4


def extract_header_words(cell: str) -> tuple[str, ...]:
    """Return the words of `cell` without numbers. `camelCase` is two words."""
    return extract_words(re.sub(r"\d+|(?<=[a-z])(?=[A-Z])", " ", cell))


class HeaderVocabulary:
    """Maps words to kinds of column: the field names of `HeaderConfig`."""

    def __init__(self, conventions: LanguageConfig | None) -> None:
        self._kinds: dict[str, set[str]] = {}
        for config in filter(None, [conventions, *load_bundled_conventions().values()]):
            for kind, words in asdict(config.headers).items():
                for word in extract_header_words(" ".join(words)):
                    self._kinds.setdefault(word, set()).add(kind)

    def get_kinds(self, cell: str) -> frozenset[str]:
        """Return the kinds of the words of `cell`, or none if it is too long for a header."""
        words = [word for word in extract_header_words(cell) if self._kinds.get(word) != {"modifier"}]
        return frozenset(kind for word in words if len(words) <= MAX_HEADER_WORDS for kind in self._kinds.get(word, ()))

    def is_label(self, cell: str, *kinds: str) -> bool:
        """Whether `cell` has only header words, of `kinds` if any are given, and modifiers such as `first`."""
        word_kinds = [self._kinds.get(word, set()) for word in extract_header_words(cell)]
        specific_kinds = [kind_set for kind_set in word_kinds if kind_set != {"modifier"}]
        return bool(specific_kinds) and all(kind_set.intersection(kinds or kind_set) for kind_set in specific_kinds)


get_header_vocabulary = cache(HeaderVocabulary)
