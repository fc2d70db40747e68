"""Word-order rules: a pack's editable patterns over the tokens and the constituents of a parse."""

from ceskevety_tui.correction.rules.rule_set import RuleMatch, RuleSet, Violation

__all__ = ["RuleMatch", "RuleSet", "Violation"]
