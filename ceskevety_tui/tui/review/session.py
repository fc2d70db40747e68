"""The state of a review: the list of findings, the current one, and the decisions about them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import chain, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from ceskevety_tui.core.changes import Move
from ceskevety_tui.tui.browse.editing import decide_moves
from ceskevety_tui.tui.browse.listing import Decision, ResultEntry, ResultListing

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer


class FindingAddress(NamedTuple):
    entry_index: int
    move_index: int
    """An index into the entry's `moves`."""


class ReviewSession:
    """Covers all entries of `listing`, regardless of its filters."""

    def __init__(self, listing: ResultListing, orderer: Orderer, start_index: int = 0) -> None:
        """The review starts at the first finding from the entry `start_index` on, or else at the first of all."""
        self._listing, self._orderer = listing, orderer
        self.entries = listing.entries
        self.addresses: list[FindingAddress] = []
        self._scanned_count = 0
        self.scan_new_entries()
        self.position = bisect_left(self.addresses, (start_index, 0)) % max(1, len(self.addresses))
        """The index of the current finding in `addresses`."""

    @property
    def is_outdated(self) -> bool:
        """Whether the listing has been cleared, as by a new run."""
        return self.entries is not self._listing.entries

    @property
    def current_entry(self) -> ResultEntry:
        return self.entries[self.addresses[self.position].entry_index]

    @property
    def current_move(self) -> Move:
        return self.get_move(self.position)

    def get_move(self, position: int) -> Move:
        entry_index, move_index = self.addresses[position]
        return self.entries[entry_index].moves[move_index]

    def get_decision(self, position: int) -> Decision:
        entry_index, move_index = self.addresses[position]
        return self.entries[entry_index].get_decision(move_index)

    def count_decisions(self) -> Counter[Decision]:
        return Counter(map(self.get_decision, range(len(self.addresses))))

    def scan_new_entries(self) -> bool:
        """Add the findings of the entries that a running job has appended. Returns whether it has appended any."""
        old_count = self._scanned_count
        for entry_index in range(self._scanned_count, len(self.entries)):
            move_count = len(self.entries[entry_index].moves)
            self.addresses += [FindingAddress(entry_index, move_index) for move_index in range(move_count)]
        self._scanned_count = len(self.entries)
        return self._scanned_count > old_count

    def move_position(self, offset: int) -> None:
        self.position = max(0, min(self.position + offset, len(self.addresses) - 1))

    def decide_current(self, is_accepted: bool) -> None:
        """Accept or reject the current finding, and go to the next undecided one, if there is any."""
        self._decide_findings([self.position], is_accepted)
        positions = chain(range(self.position + 1, len(self.addresses)), range(self.position))
        self.position = next(filter(self._is_undecided, positions), self.position)

    def decide_remaining(self, is_accepted: bool) -> None:
        self._decide_findings(filter(self._is_undecided, range(len(self.addresses))), is_accepted)

    def undo_decision(self) -> bool:
        """Undo the last edit, and go to the first finding that it changed. Returns False if there is none."""
        old_decisions = list(map(self.get_decision, range(len(self.addresses))))
        if not self._listing.undo_edit():
            return False
        changed = (position for position, old in enumerate(old_decisions) if self.get_decision(position) != old)
        self.position = next(changed, self.position)
        return True

    def _is_undecided(self, position: int) -> bool:
        return self.get_decision(position) == "undecided"

    def _decide_findings(self, positions: Iterable[int], is_accepted: bool) -> None:
        groups = groupby((self.addresses[position] for position in positions), attrgetter("entry_index"))
        self._listing.edit_entries(
            [
                decide_moves(self.entries[index], {address.move_index for address in group}, is_accepted, self._orderer)
                for index, group in groups
            ]
        )
