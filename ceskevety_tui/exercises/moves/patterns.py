"""Patterns over a sequence of phrases. Unlike a regular expression, a pattern yields every way in which it matches."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

type MaskTest = Callable[[int], bool]
"""A predicate on the bit mask of a phrase's classes."""

_SLOT = re.compile(r"(?:(?P<label>[a-z]+):)?(?P<test>[^:*+?]+)(?P<quantifier>[*+?]?)")


class _Slot(NamedTuple):
    accepts: MaskTest
    is_optional: bool
    is_repeated: bool


class PhrasePattern:
    """Space-separated slots, each a test with an optional label and quantifier: `START s:SUBJECT v:VERB+`."""

    def __init__(self, text: str, compile_test: Callable[[str], MaskTest]) -> None:
        self._slots: list[_Slot] = []
        self.labels: dict[str, int] = {}
        """The index of each labeled slot."""
        for index, slot in enumerate(text.split()):
            if not (match := _SLOT.fullmatch(slot)) or match["label"] in self.labels:
                raise ValueError(f"slot {slot!r} of {text!r} is not of the form label:TEST* with a distinct label")
            quantifier = match["quantifier"]
            self._slots.append(_Slot(compile_test(match["test"]), quantifier in ("*", "?"), quantifier in ("*", "+")))
            if match["label"]:
                self.labels[match["label"]] = index

    def may_match(self, masks: Sequence[int]) -> bool:
        """Return whether every required slot accepts one of `masks`, as it must for any order of them to match."""
        return all(is_optional or any(map(accepts, masks)) for accepts, is_optional, _ in self._slots)

    def find_matches(self, masks: Sequence[int]) -> list[tuple[int, ...]]:
        """Return the boundaries of each match: slot `i` matched `masks[boundaries[i] : boundaries[i + 1]]`."""
        matches: list[tuple[int, ...]] = [(start,) for start in range(len(masks))]
        for accepts, is_optional, is_repeated in self._slots:
            extended = [(*match, match[-1]) for match in matches] if is_optional else []
            for match in matches:
                end = match[-1]
                while end < len(masks) and accepts(masks[end]):
                    end += 1
                    extended.append((*match, end))
                    if not is_repeated:
                        break
            if not (matches := extended):
                break
        return matches

    def get_labeled_range(self, match: Sequence[int]) -> tuple[int, int]:
        """Return the start of the first labeled slot and the end of the last one. Other slots are context."""
        return match[min(self.labels.values())], match[max(self.labels.values()) + 1]
