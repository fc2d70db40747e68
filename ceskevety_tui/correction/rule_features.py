"""An edit's features from the pack's grammar rules."""

from collections.abc import Sequence

from ceskevety_tui.core.parse import Parse
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.models.log_linear import Features

MARKED_ORDER_FEATURE = "undoes marked order"
"""The feature of an edit that only turns a grammatical but marked order into the neutral one."""


def compute_rule_features(parse: Parse, order: Sequence[int], rules: RuleSet) -> Features:
    """Return features of the rules whose error `order` corrects in `parse`, and of the violations that it adds."""
    matches = rules.match_corrections(parse, order)
    added_count = len(rules.find_violations(parse.reorder(order))) - len(rules.find_violations(parse))
    return {f"rule {match.name}": 1.0 for match in matches} | {
        "any rule": bool(matches),
        "rule strength": max((match.strength for match in matches), default=0),
        "violations added": max(0, added_count),
        MARKED_ORDER_FEATURE: rules.undoes_marked_order(parse, order),
    }
