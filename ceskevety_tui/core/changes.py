"""The independent changes of which a corrected order consists."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Move(NamedTuple):
    """One change that `repair` makes to a sentence. It can be undone independently of the others."""

    start: int
    """The index of the first changed token."""
    order: tuple[int, ...]
    """The input indices of the tokens that occupy the changed span, in their new order."""
    before: str
    after: str
    kind: str
    """The name of the grammar rule that explains the change, or an empty string."""
    reason: str
    offset: int = 0
    """The character offset of `before` in the `source_text` of its sentence or passage."""
    line: int = 0
    column: int = 0
    """The 1-based character column of `before`, or 0 if it is unknown."""
    is_sure: bool = True
    """False for a suggestion, which `repair` applies only with `apply_suggestions`."""

    def describe_change(self) -> str:
        """Return the words before and after the change on one line, with a label if it is a suggestion."""
        before, after = (" ".join(words.split()) for words in (self.before, self.after))
        return f"{'' if self.is_sure else 'suggestion: '}{before} → {after}"

    def to_dict_without_location(self) -> dict[str, object]:
        return {
            name: value for name, value in self._asdict().items() if name not in ("offset", "line", "column", "is_sure")
        }


def find_changed_spans(order: Sequence[int]) -> list[range]:
    """Return the minimal spans of two or more tokens that `order` permutes within themselves."""
    spans, start, max_source_index = [], 0, -1
    for index, source_index in enumerate(order):
        max_source_index = max(max_source_index, source_index)
        if max_source_index == index:
            if index > start:
                spans.append(range(start, index + 1))
            start = index + 1
    return spans


def isolate_change(order: Sequence[int], span: range) -> tuple[int, ...]:
    """Return the permutation that applies only the change of `order` in `span`, one of its changed spans."""
    return (*range(span.start), *order[span.start : span.stop], *range(span.stop, len(order)))


def split_order(order: Sequence[int]) -> list[tuple[int, ...]]:
    """Return a permutation for each independent change of `order`."""
    return [isolate_change(order, span) for span in find_changed_spans(order)]


def apply_moves_to_order(moves: Iterable[Move], token_count: int) -> tuple[int, ...]:
    """Return the permutation of `token_count` tokens that applies exactly `moves`."""
    order = list(range(token_count))
    for move in moves:
        order[move.start : move.start + len(move.order)] = move.order
    return tuple(order)
