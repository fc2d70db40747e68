"""Hard constraints on the next word of a hypothesis."""

from collections.abc import Sequence

import numpy as np

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import get_paired_delimiters
from ceskevety_tui.text.tokens import FINAL_MARKS

PENN_CLOSING_QUOTE = "''"
"""The only token that may follow the final mark, as it does in Penn Treebank text."""
APOSTROPHES = "’‘"

type Precedence = tuple[int, int]
"""A slot, and the slot that must precede it."""


class SearchConstraints:
    """The constraints for a batch of bags of equal size.

    A token stays at the positions of its constraint group, a tile stays contiguous, an opening delimiter precedes its
    closing one, and a final mark is last. Duplicate tokens keep their slot order, so that equivalent hypotheses do not
    fill the beam.
    """

    def __init__(self, bags: Sequence[Bag], conventions: LanguageConfig) -> None:
        self.shape: tuple[int, int] = len(bags), len(bags[0].words)
        """(bags, slots)"""
        self._first_bag = bags[0]
        # The masks have shape (bags, 1, slots), and broadcast over hypotheses.
        token_indices = np.array([bag.token_indices for bag in bags])
        self._continues_tile = np.pad(token_indices[:, 1:] == token_indices[:, :-1], ((0, 0), (1, 0)))[:, None]
        ends_in_mark = np.array([[token.rpartition(" ")[2] in FINAL_MARKS for token in bag.tokens] for bag in bags])
        self._is_final_mark = ends_in_mark[:, None] & ~self._continues_tile
        is_closing_quote = np.array([[token == PENN_CLOSING_QUOTE for token in bag.tokens] for bag in bags])
        self._cannot_follow_mark = ~is_closing_quote[:, None] & ~self._continues_tile
        self._slot_groups = np.array([bag.constraint_groups for bag in bags])
        self._has_groups = bool(self._slot_groups.any())
        self._position_groups = np.array([_list_position_groups(bag) for bag in bags] if self._has_groups else [])
        pairs = get_paired_delimiters(conventions)
        openers = {closer: opener for opener, closer in pairs.items() if closer not in APOSTROPHES}
        # One table per kind, because a slot may occur only once in a fancy-indexed assignment.
        tables = (
            _stack_precedences([_list_delimiter_precedences(bag, openers) for bag in bags]),
            _stack_precedences([_list_duplicate_precedences(bag) for bag in bags]),
        )
        self._precedence_tables = [table for table in tables if table.size]

    def compute_allowed_mask(self, is_unused: np.ndarray) -> np.ndarray:
        """Return a mask of the slots that may come next. It and `is_unused` have shape (bags, hypotheses, slots)."""
        is_allowed = is_unused.copy()
        for bags, slots, predecessors in self._precedence_tables:
            is_allowed[bags, :, slots] &= ~is_unused[bags, :, predecessors]
        has_one_mark_left = np.count_nonzero(is_unused & self._is_final_mark, axis=2) == 1
        has_other_tokens_left = np.count_nonzero(is_unused & self._cannot_follow_mark, axis=2) > 1
        is_allowed &= ~((has_one_mark_left & has_other_tokens_left)[:, :, None] & self._is_final_mark)
        if self._has_groups:
            next_positions = np.count_nonzero(~is_unused & ~self._continues_tile, axis=2)
            next_groups = np.take_along_axis(self._position_groups, next_positions, 1)
            is_in_group = next_groups[:, :, None] == self._slot_groups[:, None]
            # The constraints above are relaxed if they exclude every token of the required group.
            is_satisfiable = (is_allowed & is_in_group & ~self._continues_tile).any(2, keepdims=True)
            is_allowed = np.where(is_satisfiable, is_allowed, is_unused) & is_in_group
        if self._continues_tile.any():
            is_forced = self._continues_tile & is_unused & ~np.roll(is_unused, 1, 2)
            is_allowed = np.where(is_forced.any(2, keepdims=True), is_forced, is_allowed & ~self._continues_tile)
        return is_allowed

    def compute_valid_mask(self, orders: np.ndarray) -> np.ndarray:
        """Return a mask of the `orders` (orders, slots) that satisfy the constraints. The batch must be one bag."""
        positions, rows = orders.argsort(1), np.arange(len(orders))
        is_valid_step = [
            self.compute_allowed_mask((positions >= step)[None])[0, rows, slots] for step, slots in enumerate(orders.T)
        ]
        return np.all(is_valid_step, 0)

    def canonicalize_orders(self, orders: np.ndarray) -> np.ndarray:
        """Return `orders` (orders, slots) with duplicate words in slot order. The batch must be one bag."""
        keys = list(zip(self._first_bag.tokens, self._first_bag.constraint_groups, strict=True))
        first_duplicates = np.array([slot if " " in key[0] else keys.index(key) for slot, key in enumerate(keys)])
        return first_duplicates[orders].argsort(1, kind="stable").argsort(1)


def _list_position_groups(bag: Bag) -> list[int]:
    """Return the constraint group of each output token position, padded to the slot count plus one."""
    groups = [group for _, group in sorted(set(zip(bag.token_indices, bag.constraint_groups, strict=True)))]
    return groups + groups[-1:] * (len(bag.words) + 1 - len(groups))


def _stack_precedences(precedences_by_bag: Sequence[Sequence[Precedence]]) -> np.ndarray:
    """Return the bag indices, slots and predecessors, with shape (3, precedences)."""
    return np.array([(bag, *pair) for bag, precedences in enumerate(precedences_by_bag) for pair in precedences]).T


def _list_duplicate_precedences(bag: Bag) -> list[Precedence]:
    return [
        (slot, slot - 1)
        for slot in range(1, len(bag.tokens))
        if bag.tokens[slot] == bag.tokens[slot - 1]
        and bag.token_indices[slot] != bag.token_indices[slot - 1]
        and bag.constraint_groups[slot] == bag.constraint_groups[slot - 1]
    ]


def _list_delimiter_precedences(bag: Bag, openers: dict[str, str]) -> list[Precedence]:
    """Pair each closing delimiter's slot with an opening one's. `openers` is keyed by closing delimiter."""
    precedences: list[Precedence] = []
    for closer in openers.keys() & bag.tokens:
        closer_slots = [slot for slot, token in enumerate(bag.tokens) if token == closer]
        opener_slots = [slot for slot, token in enumerate(bag.tokens) if token == openers[closer]]
        precedences += zip(reversed(closer_slots), reversed(opener_slots), strict=False)
    return precedences
