"""The local change to an order that correction considers."""

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """Exchanges the adjacent token spans `start:middle` and `middle:end`."""

    start: int
    middle: int
    end: int

    def apply[Item](self, items: Sequence[Item]) -> tuple[Item, ...]:
        start, middle, end = self
        return (*items[:start], *items[middle:end], *items[start:middle], *items[end:])

    def invert(self) -> Edit:
        """Return the edit that undoes this one."""
        return Edit(self.start, self.start + self.end - self.middle, self.end)


def find_edit(order: Sequence[int], span: range) -> Edit | None:
    """Return the edit that permutes `span` as `order` does, or None if no single edit does."""
    edit = Edit(span.start, order[span.start], span.stop)
    return edit if edit.apply(range(span.stop))[span.start :] == tuple(order[span.start : span.stop]) else None
