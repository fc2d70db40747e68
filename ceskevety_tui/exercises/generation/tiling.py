"""Merges a key's adjacent tiles, to limit their number or to exclude other orders."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.sentence import Order
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.exercises.grading.analyzed_key import AnalyzedKey
from ceskevety_tui.exercises.items import Prompt
from ceskevety_tui.exercises.keys import Key, Tile, create_tiles
from ceskevety_tui.exercises.matching import normalize_spelling, segment_text

MAX_SEARCHED_TILES = 14
"""The maximum tile count for the exhaustive search over all subsets of boundaries."""
BINDING_WEIGHT, PUNCTUATION_WEIGHT, ASSOCIATION_WEIGHT = 1.4, -2.0, 0.08
"""The weights of a boundary's cohesion score."""
TILE_LENGTH_WEIGHT = -0.25
"""Added to the cohesion for each word of the merged tile, so that short tiles merge first."""
BOUNDARY_REWARD, FIXED_START_PENALTY, SPLIT_BINDING_PENALTY = 2.0, 1.2, 2.5
"""The terms of a tiling's score."""


class Tiling(NamedTuple):
    """A partition of a key's words into tiles."""

    key: Key
    tiles: tuple[Tile, ...]
    """The tiles in the key's order."""
    has_fixed_start: bool = False
    """Whether the first tile is given to the pupil as the start."""

    @classmethod
    def from_prompt(cls, key: Key, prompt: Prompt) -> Tiling | None:
        """Return the partition of `key` into the tiles of `prompt`, or `None` if they do not spell it."""
        if not (solution := arrange_tiles(prompt, key.words)):
            return None
        tile_ends = set(accumulate(len(normalize_spelling(prompt.tiles[tile])) for tile in solution))
        word_ends = accumulate(len(normalize_spelling(word)) for word in key.words[:-1])
        starts = [index for index, end in enumerate(word_ends, 1) if end in tile_ends]
        return cls(key, create_tiles(starts, len(key.words)), bool(prompt.first))

    @property
    def texts(self) -> list[str]:
        return list(map(self.key.get_tile_text, self.tiles))

    @property
    def fixed_count(self) -> int:
        """The number of leading tiles that cannot move."""
        return 1 if self.has_fixed_start else 0

    @property
    def has_duplicates(self) -> bool:
        """Whether two movable tiles have the same spelling."""
        movable_tiles = self.tiles[self.fixed_count :]
        return len(set(map(self.key.get_spelling, movable_tiles))) < len(movable_tiles)

    def get_word_order(self, tile_order: Iterable[int]) -> Order:
        return tuple([word for tile in tile_order for word in self.tiles[tile]])

    def allows(self, order: Order) -> bool:
        """Return whether the tiles can be arranged in this order of the words."""
        starts = {tile[0] for tile in self.tiles}
        keeps_tiles = all(word in starts or word == previous + 1 for previous, word in pairwise([-1, *order]))
        return keeps_tiles and not (self.has_fixed_start and order[0])

    def with_boundaries(self, starts: Iterable[int], has_fixed_start: bool) -> Tiling:
        return Tiling(self.key, create_tiles(starts, len(self.key.words)), has_fixed_start)


def arrange_tiles(prompt: Prompt, words: Sequence[str]) -> Order | None:
    """Return the indices into `prompt.tiles` that spell `words`, or `None`. A fixed start has to be first."""
    tiles, text = list(map(normalize_spelling, prompt.tiles)), "".join(map(normalize_spelling, words))
    fixed_tiles = tiles[:1] if prompt.first else []
    movable_tiles, prefix = tiles[len(fixed_tiles) :], "".join(fixed_tiles)
    if not text.startswith(prefix) or not (segments := segment_text(text[len(prefix) :], Counter(movable_tiles))):
        return None
    return (*range(len(fixed_tiles)), *(len(fixed_tiles) + tile for tile in align_tokens(movable_tiles, segments)))


class BoundaryScores(NamedTuple):
    """Properties of the boundary before each word of a key. Both arrays have shape (words,)."""

    is_bound: np.ndarray
    """Whether the previous word, such as a preposition, belongs with this one."""
    cohesion: np.ndarray
    """The preference for having the two words in one tile."""

    @classmethod
    def from_key(cls, analyzed_key: AnalyzedKey) -> BoundaryScores:
        is_bound = np.array([False, *analyzed_key.binds_next[:-1]])
        has_mark = np.isin(analyzed_key.key.identity_order, analyzed_key.key.gaps)
        associations = np.clip(analyzed_key.punctuated.compute_associations(), -4, 4)
        cohesion = BINDING_WEIGHT * is_bound + PUNCTUATION_WEIGHT * has_mark + ASSOCIATION_WEIGHT * associations
        return cls(is_bound & ~has_mark, cohesion)


def limit_tile_count(tiling: Tiling, boundaries: BoundaryScores, max_tiles: int) -> Tiling:
    """Greedily merge the most cohesive pair of adjacent tiles until at most `max_tiles` remain."""

    def score_merge(pair: tuple[Tile, Tile]) -> float:
        first, second = pair
        return boundaries.cohesion[second[0]] + TILE_LENGTH_WEIGHT * (len(first) + len(second))

    while len(tiling.tiles) > max_tiles:
        _, merged_tile = max(pairwise(tiling.tiles), key=score_merge)
        starts = (tile[0] for tile in tiling.tiles[1:] if tile != merged_tile)
        tiling = tiling.with_boundaries(starts, tiling.has_fixed_start)
    return tiling


def find_excluding_tiling(
    excluded_orders: Sequence[Order], tiling: Tiling, boundaries: BoundaryScores, allow_fixed_start: bool
) -> Tiling | None:
    """Return the best merge of `tiling` that has no duplicate tiles and allows none of `excluded_orders`, if any."""
    tiling = limit_tile_count(tiling, boundaries, MAX_SEARCHED_TILES)
    starts = np.array([tile[0] for tile in tiling.tiles[1:]])
    # Shape (subsets, boundaries): 1 where a subset keeps a boundary.
    subsets = (np.arange(1 << len(starts))[:, None] >> np.arange(len(starts))) & 1
    # Shape (orders, words): 1 where an order requires a boundary before a word.
    required = np.zeros((len(excluded_orders), len(tiling.key.words)), int)
    for row, order in enumerate(excluded_orders):
        required[row, [word for previous, word in pairwise([-2, *order]) if word and word != previous + 1]] = 1
    allows_order = subsets @ required[:, starts].T == required.sum(1)
    keeps_first_word = np.array([order[0] == 0 for order in excluded_orders], bool)
    # Splitting a bound pair is penalized for each side that is a merged tile: `know the` is worse than `the`.
    padded = np.pad(subsets, ((0, 0), (1, 1)), constant_values=1)
    split_binding_counts = (subsets * (2 - padded[:, :-2] - padded[:, 2:])) @ boundaries.is_bound[starts]
    scores = subsets @ (BOUNDARY_REWARD - boundaries.cohesion[starts]) - SPLIT_BINDING_PENALTY * split_binding_counts
    boundary_counts = subsets.sum(1)
    rows = np.flatnonzero(~allows_order.any(1) & (boundary_counts > 0)).tolist()
    options = [(scores[row], row, False) for row in rows]
    if allow_fixed_start:
        rows = np.flatnonzero(~(allows_order & keeps_first_word).any(1) & (boundary_counts > 1)).tolist()
        options += [(scores[row] - FIXED_START_PENALTY, row, True) for row in rows]
    for _, row, has_fixed_start in sorted(options, reverse=True):
        has_fixed_start = has_fixed_start or tiling.has_fixed_start and boundary_counts[row] > 1
        candidate = tiling.with_boundaries(starts[subsets[row] == 1].tolist(), bool(has_fixed_start))
        if not candidate.has_duplicates:
            return candidate
    return None
