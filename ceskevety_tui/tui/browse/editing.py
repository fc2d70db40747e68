"""The user's edits of a result: selecting another order, and accepting or rejecting moves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.result import Alternative, Correction, Result
from ceskevety_tui.tui.browse.listing import ResultEntry

if TYPE_CHECKING:
    from ceskevety_tui.pipeline.orderer import Orderer


def select_alternative(entry: ResultEntry, alternative: Alternative) -> Result:
    """Return the entry's result with `alternative` selected. It is appended if the method did not return its text."""
    alternatives = entry.method_result.alternatives
    if all(candidate.text != alternative.text for candidate in alternatives):
        alternatives += (alternative,)
    index = [candidate.text for candidate in alternatives].index(alternative.text)
    return replace(entry.result, alternatives=alternatives, selected_index=index)


def toggle_move(entry: ResultEntry, index: int) -> list[Move]:
    """Return the accepted moves after accepting or rejecting `entry.moves[index]`."""
    accepted_indices = {move_index for move_index, move in enumerate(entry.moves) if move in entry.result.moves}
    return [entry.moves[move_index] for move_index in sorted(accepted_indices ^ {index})]


def toggle_all_moves(entry: ResultEntry) -> list[Move]:
    """Return all moves of `entry`, or none if all are accepted already."""
    return [] if len(entry.result.moves) == len(entry.moves) else entry.moves


def apply_moves(entry: ResultEntry, accepted_moves: Sequence[Move], orderer: Orderer) -> ResultEntry:
    """Return a copy of `entry` whose result has exactly `accepted_moves` applied."""
    from ceskevety_tui.pipeline.rendering import select_moves

    correction = entry.method_result
    assert isinstance(correction, Correction)
    pack = orderer.get_engine(correction.sentence.language).pack
    suggestions = tuple(move for move in correction.suggestions if move not in accepted_moves)
    result = replace(select_moves(correction, accepted_moves, pack), suggestions=suggestions)
    new_entry = ResultEntry.from_result(entry.number, result, pack.conventions, correction)
    return replace(new_entry, decided_indices=entry.decided_indices)


def decide_moves(entry: ResultEntry, move_indices: set[int], is_accepted: bool, orderer: Orderer) -> ResultEntry:
    """Return a copy of `entry` in which the moves at `move_indices` are accepted or rejected."""
    accepted_moves = [
        move
        for index, move in enumerate(entry.moves)
        if (is_accepted if index in move_indices else move in entry.result.moves)
    ]
    return replace(apply_moves(entry, accepted_moves, orderer), decided_indices=entry.decided_indices | move_indices)
