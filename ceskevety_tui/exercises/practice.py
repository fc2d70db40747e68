"""The state of a practice round, and its hints."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from ceskevety_tui.exercises.grading.marking import Mark
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.exercises.matching import normalize_spelling, split_spellings

MAX_ATTEMPTS = 3


@dataclass
class ItemRecord:
    item: Item
    attempts: list[tuple[str, Mark]] = field(default_factory=list)
    """Each answer with its mark."""
    is_passed: bool = False
    """Whether the last attempt passed without a hint."""


class PracticeRound:
    """A queue of items. One that is not passed is queued again, up to `MAX_ATTEMPTS` attempts."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.records = [ItemRecord(item) for item in items]
        self._queue = deque(self.records)

    @property
    def current(self) -> ItemRecord | None:
        return self._queue[0] if self._queue else None

    @property
    def remaining_count(self) -> int:
        return len(self._queue)

    @property
    def first_attempt_pass_count(self) -> int:
        return sum(record.is_passed and len(record.attempts) == 1 for record in self.records)

    def record_answer(self, text: str, mark: Mark, used_hint: bool) -> bool:
        """Return whether the current item is queued again. An unsure answer passes, since no teacher reviews it."""
        record = self._queue.popleft()
        record.attempts.append((text, mark))
        record.is_passed = not used_hint and (mark.accepted or mark.verdict == "unsure")
        is_requeued = not record.is_passed and len(record.attempts) < MAX_ATTEMPTS
        if is_requeued:
            self._queue.append(record)
        return is_requeued


def find_used_tiles(item: Item, text: str) -> list[int]:
    """Return the indices of the tiles in `text`, in order, by longest match. Other words are skipped."""
    words, spellings = split_spellings(text), list(map(normalize_spelling, item.tiles))
    used_tiles: list[int] = []
    while words:
        prefix_lengths = {"".join(words[:length]): length for length in range(1, len(words) + 1)}
        matches = [tile for tile, spelling in enumerate(spellings) if spelling in prefix_lengths]
        if unused_matches := [tile for tile in matches if tile not in used_tiles]:
            used_tiles.append(max(unused_matches, key=lambda tile: len(spellings[tile])))
            del words[: prefix_lengths[spellings[used_tiles[-1]]]]
        else:
            del words[0]
    return used_tiles


def compute_hint_tiles(item: Item, text: str) -> list[int]:
    """Return the tile indices of the longest prefix that `text` shares with an accepted order, and its next tile."""
    spellings = list(map(normalize_spelling, item.tiles))
    used_tiles = find_used_tiles(item, text)

    def count_common_prefix(order: Sequence[int]) -> int:
        matches = [spellings[used] == spellings[tile] for used, tile in zip(used_tiles, order, strict=False)]
        return [*matches, False].index(False)

    other_orders = (order for other in item.also if len(order := find_used_tiles(item, other)) == len(item.tiles))
    best_order = max([list(item.solution), *other_orders], key=count_common_prefix)
    return best_order[: count_common_prefix(best_order) + 1]
