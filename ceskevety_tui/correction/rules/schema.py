"""The structure of `grammar.json`."""

from typing import Literal

from msgspec import Struct

from ceskevety_tui.packs.wording import LocalizedText


class ClassSpec(Struct):
    """The conditions that a token must meet to be in a class. `None` imposes no condition."""

    words: str | None = None
    """Space-separated regular expressions, one of which matches the whole normalized token."""
    tags: str = ""
    """A regular expression that matches the start of the tag."""
    relations: str | None = None
    """Space-separated regular expressions, one of which matches the whole dependency relation."""
    has: str | None = None
    """Space-separated class names: a direct dependent is in one of these classes."""


class PatternSpec(Struct, array_like=True, forbid_unknown_fields=True):
    error: str
    correction: str = ""
    """Matches the corrected order. If empty, any order in which `error` no longer matches is a correction."""
    strength: float | Literal["hard", "marked"] = 0


class RuleSpec(Struct):
    name: str
    patterns: list[PatternSpec]
    title: LocalizedText = ""
    """The heading of this kind of error in a class's totals."""
    reason: LocalizedText = ""
    mark: str = ""
    """`?` or `.` restricts the rule to questions or to statements."""


class GrammarSpec(Struct):
    classes: dict[str, ClassSpec | str]
    """A string is a test over the classes defined before it, such as `A&!B/C`."""
    kinds: list[RuleSpec]
    """The rules, most specific first."""
    phrases: dict[str, str] = {}
    """Named subpatterns, which are substituted where a pattern has their name."""
