"""Groups items into batches that need no padding."""

from collections.abc import Callable, Iterable, Iterator
from itertools import batched, groupby


def group_by_size[Item](
    items: Iterable[Item], get_size: Callable[[Item], int], max_tokens: int
) -> Iterator[list[Item]]:
    """Yield batches of items of one size, the largest size first, with up to `max_tokens` tokens or one item each."""
    for size, group in groupby(sorted(items, key=get_size, reverse=True), get_size):
        yield from map(list, batched(group, max(1, max_tokens // size), strict=False))
