"""Token classes. A set of classes is an integer bit mask."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ceskevety_tui.correction.rules.schema import ClassSpec

HEAD, FRAGMENT, FOREIGN, DETACHED = 1, 2, 4, 8
BUILT_IN_CLASSES = {"HEAD": HEAD, "FRAGMENT": FRAGMENT, "FOREIGN": FOREIGN, "DETACHED": DETACHED}
"""The classes that depend on an item's role in a sequence of constituents. docs/rules.md defines them."""


class ClassTest(NamedTuple):
    """A disjunction of (required mask, forbidden mask) pairs."""

    alternatives: tuple[tuple[int, int], ...]

    def accepts(self, mask: int) -> bool:
        for required, forbidden in self.alternatives:  # noqa: SIM110 - Three times as fast as `any` with a generator.
            if mask & (required | forbidden) == required:
                return True
        return False


class TokenClasses:
    """The compiled `classes` of a grammar. It assigns each class a bit, and computes the mask of a token."""

    def __init__(self, specs: Mapping[str, ClassSpec | str]) -> None:
        self._bits = BUILT_IN_CLASSES | {name: 1 << index for index, name in enumerate(specs, len(BUILT_IN_CLASSES))}
        self._conditions: list[tuple[int, re.Pattern[str], re.Pattern[str], re.Pattern[str], int]] = []
        self._derived: list[tuple[int, ClassTest]] = []
        self.dependent_classes = 0
        """The classes that a `has` condition names."""
        for index, (name, spec) in enumerate(specs.items()):
            bit = self._bits[name]
            if isinstance(spec, str):
                for later_name in set(re.findall(r"\w+", spec)).intersection(list(specs)[index:]):
                    raise ValueError(f"class {name} uses {later_name}, which must be defined before it")
                self._derived.append((bit, self.parse_test(spec)))
                continue
            required = sum(map(self._get_bit, set((spec.has or "").split())))
            words, relations = map(_compile_alternatives, (spec.words, spec.relations))
            self._conditions.append((bit, words, re.compile(spec.tags), relations, required))
            self.dependent_classes |= required
        word_lists = [spec.words for spec in specs.values() if isinstance(spec, ClassSpec) and spec.words is not None]
        self._any_listed_word = _compile_alternatives(" ".join(word_lists))
        self._unlisted_word_mask = sum(
            self._bits[name] for name, spec in specs.items() if isinstance(spec, ClassSpec) and spec.words is None
        )
        self.classify_token = lru_cache(1 << 16)(self._classify_token)
        self._match_word = lru_cache(1 << 16)(self._compute_word_mask)
        self._match_syntax = lru_cache(1 << 14)(self._compute_syntax_mask)
        self.add_role = lru_cache(1 << 14)(self._add_role)

    def parse_test(self, text: str) -> ClassTest:
        """Parse a test such as `A&!B/C`, where `&` binds more tightly than `/`."""
        alternatives = []
        for alternative in text.split("/"):
            names = set(alternative.split("&"))
            required = sum(self._get_bit(name) for name in names if not name.startswith("!"))
            alternatives.append((required, sum(self._get_bit(name[1:]) for name in names if name.startswith("!"))))
        return ClassTest(tuple(alternatives))

    def _get_bit(self, name: str) -> int:
        if name not in self._bits:
            raise ValueError(f"class {name!r} is not defined")
        return self._bits[name]

    def _classify_token(self, key: str, tag: str, relation: str, dependents_mask: int) -> int:
        return self.add_role(self._match_word(key) & self._match_syntax(tag, relation, dependents_mask), 0)

    def _compute_word_mask(self, key: str) -> int:
        if not self._any_listed_word.fullmatch(key):
            return self._unlisted_word_mask
        return sum(bit for bit, words, *_ in self._conditions if words.fullmatch(key))

    def _compute_syntax_mask(self, tag: str, relation: str, dependents_mask: int) -> int:
        return sum(
            bit
            for bit, _, tags, relations, required in self._conditions
            if (not required or required & dependents_mask) and tags.match(tag) and relations.fullmatch(relation)
        )

    def _add_role(self, mask: int, role: int) -> int:
        """Return `mask` with the built-in classes `role`, and with the classes that are defined by tests updated."""
        mask |= role
        for bit, test in self._derived:
            mask = mask | bit if test.accepts(mask) else mask & ~bit
        return mask


def _compile_alternatives(expressions: str | None) -> re.Pattern[str]:
    return re.compile(".*" if expressions is None else expressions.replace(" ", "|"))
