"""Applies a key's constraints to the orders that it does not list. They take precedence over the classifier."""

from functools import cached_property
from typing import Literal

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.exercises.generation.listing import list_other_orders
from ceskevety_tui.exercises.generation.tiling import BoundaryScores, Tiling, arrange_tiles, limit_tile_count
from ceskevety_tui.exercises.grading.analyzed_key import AnalyzedKey
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier
from ceskevety_tui.exercises.items import KeyConstraints, WorksheetConfig
from ceskevety_tui.exercises.matching import normalize_spelling
from ceskevety_tui.text.tokens import strip_accents

Violation = Literal["rejected", "tiles", "maybe-deleted"]
"""`rejected`: the order is in `KeyConstraints.wrong`. `tiles`: no permutation of the item's tiles produces it.
`maybe-deleted`: `worksheet` would list it, but the key omits it and has no listing record."""


class ConstraintChecker:
    """Checks orders of one key's words."""

    def __init__(self, classifier: AnswerClassifier, analyzed_key: AnalyzedKey, constraints: KeyConstraints) -> None:
        self._classifier, self._analyzed_key, self._constraints = classifier, analyzed_key, constraints
        self._rejected_spellings = {strip_accents(normalize_spelling(text)) for text in constraints.wrong}
        self._tiling = Tiling.from_prompt(analyzed_key.key, constraints.prompt)

    def is_rejected(self, order: Order) -> bool:
        """Return whether the key declares `order` wrong, with or without its accents."""
        return strip_accents(self._get_spelling(order)) in self._rejected_spellings

    def find_violation(self, order: Order) -> Violation | None:
        if self.is_rejected(order):
            return "rejected"
        if self._tiling and not arrange_tiles(
            self._constraints.prompt, [self._analyzed_key.key.words[i] for i in order]
        ):
            return "tiles"
        if self._constraints.is_listing_unknown and self._get_spelling(order) in self._listable_spellings:
            return "maybe-deleted"
        return None

    def _get_spelling(self, order: Order) -> str:
        return normalize_spelling(" ".join(self._analyzed_key.key.get_spelling(order)))

    @cached_property
    def _listable_spellings(self) -> set[str]:
        """The orders that `worksheet` lists for this key."""
        analyzed_key, key = self._analyzed_key, self._analyzed_key.key
        tiling = self._tiling or limit_tile_count(
            Tiling(key, key.tiles), BoundaryScores.from_key(analyzed_key), WorksheetConfig.tiles
        )
        [candidates] = list_other_orders(self._classifier, [(analyzed_key, tiling)], never_cancelled)
        return {self._get_spelling(candidate.order) for candidate in candidates}
