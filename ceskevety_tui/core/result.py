"""The result of each task, and the steps that explain one."""

from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.sentence import Order, Segment


class Alternative(NamedTuple):
    """One candidate order with its rendered text."""

    order: Order
    text: str
    probability: float | None


@dataclass(frozen=True, slots=True)
class Result:
    """A permutation of a segment's words: a `Reconstruction`, a `Correction` or `Unchanged`.

    The public attributes of each subclass can be read on any result, and are empty where they do not apply.
    """

    sentence: Segment
    alternatives: tuple[Alternative, ...]
    """The best distinct orders, best first."""
    _: KW_ONLY
    selected_index: int = 0
    """The index of the selected alternative."""
    parts: tuple[Result, ...] = ()
    """For a passage, the result of each part."""

    @property
    def tags(self) -> tuple[str, ...]:
        return ()

    @property
    def naturalness(self) -> float | None:
        return None

    @property
    def original_naturalness(self) -> float | None:
        return None

    @property
    def moves(self) -> tuple[Move, ...]:
        return ()

    @property
    def suggestions(self) -> tuple[Move, ...]:
        return ()

    @property
    def order(self) -> Order:
        return self.alternatives[self.selected_index].order

    @property
    def text(self) -> str:
        return self.alternatives[self.selected_index].text

    @property
    def confidence(self) -> float | None:
        """The probability that the selected order is the original one, or None for the thesis's methods."""
        return self.alternatives[self.selected_index].probability

    @property
    def words(self) -> tuple[str, ...]:
        return self.sentence.reorder_words(self.order)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, kw_only=True)
class Reconstruction(Result):
    """The result of the task `reconstruct`."""

    tags: tuple[str, ...] = ()
    """The tags that the method used, if any."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction(Result):
    """The result of the tasks `repair` and `score`."""

    naturalness: float = field()
    """The probability that the input order is acceptable."""
    original_naturalness: float | None = None
    """For a test pair under `score`, the same probability for its original."""
    moves: tuple[Move, ...] = ()
    """The changes that the best order applies, each with its reason."""
    suggestions: tuple[Move, ...] = ()
    """The less certain changes, which the best order does not apply."""


@dataclass(frozen=True, slots=True)
class Unchanged(Result):
    """The result of a segment that no method has processed."""

    @classmethod
    def from_segment(cls, segment: Segment, text: str | None = None) -> Unchanged:
        return cls(segment, (Alternative(tuple(range(len(segment.words))), text or segment.text, None),))


class TagLabel(NamedTuple):
    """The human-readable description of a token's tag."""

    token_index: int | None
    """None for a tag of a source sentence that matches no input token."""
    description: str


class Step(NamedTuple):
    """One step in the trace of a method, as `Orderer.explain` returns it."""

    description: str
    parts: tuple[Order, ...]
    """The ordered token indices after the step. Only the syntactic method has several parts."""
    affected_indices: frozenset[int]
    tag_labels: tuple[TagLabel, ...] = ()
    """The tags on which the step is based."""
