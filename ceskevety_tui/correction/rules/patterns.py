"""Compiles the pattern language to regular expressions over an encoded sequence.

A word or constituent is encoded as `<`, a character for its identifier, one for each of its classes, and `>`.
A punctuation token is encoded as its character between two `|`, and a further `|` delimits the sequence.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ceskevety_tui.correction.rules.classes import ClassTest, TokenClasses
from ceskevety_tui.correction.rules.schema import PatternSpec
from ceskevety_tui.correction.rules.sequences import Symbol

type Captures = dict[str, tuple[int, ...]]
"""The identifiers of the items that each name matched."""

CLASS_OFFSET, IDENTIFIER_OFFSET = 0x100, 0x4E00
_TEST = re.compile(r"!?[A-Z][A-Z_]*(?:[&/]!?[A-Z][A-Z_]*)*")
_LEXEME = re.compile(rf"\^\^|\$\$|[a-z]+:\(?|[a-z]+|{_TEST.pattern}|\{{\d*,?\d*\}}|\(\?[!=]|\S")
_OPERATORS = {
    "^^": r"(?<![^\n]\|)(?<=\|)(?:\|[^|<>]?\|)*",
    "^": r"(?<=\|)",
    "$$": r"(?=(?:\|[^|<>]?\|)*\|(?![^\n]))",
    "$": r"(?=\|)",
    ".": "(?:<[^>]*>)",
    ",": r"(?:\|,\|)",
    "~": r"(?:\|[^|<>\n]?\|)",
    "(": "(?:",
}


class Pattern:
    """An error pattern and its correction."""

    def __init__(self, spec: PatternSpec, classes: TokenClasses, phrases: Mapping[str, str]) -> None:
        self._classes, self._phrases = classes, phrases
        head_test, _, error = spec.error.rpartition(">")
        self.head_test = classes.parse_test(head_test.strip()) if head_test else None
        """The heads whose constituents the pattern matches, or `None` if it matches the sentence's tokens."""
        self.required_tests = set(self._find_required_tests(error))
        self.error_regex = re.compile(self._translate(error))
        self._pair_regex = None
        """Matches a sequence with the error and, on the next line, the corrected sequence."""
        if correction := self._translate(spec.correction):
            self._pair_regex = re.compile(f"(?:{self.error_regex.pattern})[^\n]*\n[^\n]*?(?:{correction})")

    def find_errors(self, text: str) -> Iterator[Captures]:
        """Yield the named items of each match, or all its items under an empty name if the pattern names none."""
        for match in self._iterate_matches(text):
            yield _get_captures(match.groupdict("") or {"": match[0]})

    def find_corrected_errors(self, text: str, corrected_text: str) -> Iterator[Captures]:
        """Yield the errors of `text` that `corrected_text` corrects."""
        if self._pair_regex is None:
            remaining = set().union(*(items for error in self.find_errors(corrected_text) for items in error.values()))
            yield from (error for error in self.find_errors(text) if all(map(remaining.isdisjoint, error.values())))
            return
        for error in self._iterate_matches(text):
            match = self._pair_regex.match(f"{text}\n{corrected_text}", error.start())
            if match and not self._pair_regex.match(f"{text}\n{text}", error.start()):
                yield _get_captures(match.groupdict(""))

    def _iterate_matches(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the first match at each start offset, so that matches may overlap."""
        start = 0
        while start <= len(text) and (match := self.error_regex.search(text, start)):
            yield match
            start = match.start() + 1

    def _translate(self, pattern: str) -> str:
        pieces, closing = [], ""
        for lexeme in _LEXEME.findall(pattern):
            if lexeme.endswith((":", ":(")):
                pieces.append(f"(?P<{lexeme.rstrip(':(')}>")
                closing = "" if lexeme.endswith("(") else ")"
                continue
            if lexeme.isalpha() and lexeme.islower():
                pieces.append(f"(?P={lexeme})")
            elif lexeme in self._phrases:
                pieces.append(f"(?:{self._translate(self._phrases[lexeme])})")
            elif _TEST.fullmatch(lexeme):
                pieces.append(_translate_test(self._classes.parse_test(lexeme)))
            else:
                pieces.append(_OPERATORS.get(lexeme, lexeme))
            pieces.append(closing)
            closing = ""
        return "".join(pieces)

    def _find_required_tests(self, pattern: str) -> Iterator[ClassTest]:
        """Yield tests that some item of every matching sequence passes: those outside groups and not optional."""
        depth, tests, lexemes = 0, [], _LEXEME.findall(pattern)
        for lexeme, following in zip(lexemes, [*lexemes[1:], ""], strict=True):
            depth += ("(" in lexeme) - (lexeme == ")")
            if depth == 0 and lexeme == "|":
                return
            is_optional = following.startswith(("?", "*", "{"))
            if depth == 0 and not is_optional and _TEST.fullmatch(lexeme) and lexeme not in self._phrases:
                tests.append(lexeme)
        yield from map(self._classes.parse_test, tests)


def encode_sequence(symbols: Sequence[Symbol], identifiers: Sequence[int]) -> str:
    items = [
        f"|{symbol}|" if isinstance(symbol, str) else f"<{chr(IDENTIFIER_OFFSET + identifier)}{_encode_mask(symbol)}>"
        for symbol, identifier in zip(symbols, identifiers, strict=True)
    ]
    return f"|{''.join(items)}|"


@lru_cache(1 << 14)
def _encode_mask(mask: int) -> str:
    return "".join([chr(CLASS_OFFSET + bit) for bit in range(mask.bit_length()) if mask >> bit & 1])


def _translate_test(test: ClassTest) -> str:
    alternatives = (
        "".join(f"(?=[^>]*{character})" for character in _encode_mask(required))
        + (f"(?![^>]*[{_encode_mask(forbidden)}])" if forbidden else "")
        for required, forbidden in test.alternatives
    )
    return f"(?:<(?>{'|'.join(alternatives)})[^>]*+>)"


def _get_captures(groups: Mapping[str, str]) -> Captures:
    return {
        name: tuple([ord(character) - IDENTIFIER_OFFSET for character in re.findall("<(.)", text)])
        for name, text in groups.items()
    }
