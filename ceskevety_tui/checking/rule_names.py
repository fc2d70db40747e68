"""The names by which findings are reported and suppressed."""

from collections.abc import Collection
from difflib import get_close_matches

from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.packs.locations import list_bundled_languages
from ceskevety_tui.packs.pack import open_pack

FALLBACK_RULE = "unusual-order"
"""The name of a finding that no grammar rule explains."""
MAX_LISTED_NAMES = 10


def validate_rule_names(names: Collection[str], language: str | None) -> None:
    """Raise ValueError for a name that is neither a rule of a bundled pack nor one of the pack `language`."""
    valid_names = {FALLBACK_RULE}
    for code in (*filter(None, [language]), *list_bundled_languages()):
        if valid_names.issuperset(names):
            return
        valid_names.update(open_pack(code).get_component(RuleSet).names)
    if unknown_names := set(names) - valid_names:
        raise ValueError(describe_unknown_name("rule", min(unknown_names), valid_names))


def describe_unknown_name(noun: str, name: str, valid_names: Collection[str]) -> str:
    """Return an error message for `name`, with the most similar of `valid_names` or else a short list of them."""
    if matches := get_close_matches(name, valid_names, 1):
        return f"unknown {noun} {name!r}; did you mean {matches[0]!r}?"
    choices = f"; choose from {', '.join(valid_names)}" if len(valid_names) <= MAX_LISTED_NAMES else ""
    return f"unknown {noun} {name!r}{choices}"
