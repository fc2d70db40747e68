"""The interface of an ordering method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.result import Step
from ceskevety_tui.core.sentence import ConstraintGroups, Order
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack

Ranking = list[tuple[Order, float | None]]
"""Orders, best first, with their probabilities if the method estimates them."""


class Request(NamedTuple):
    """A method's input for one sentence. It excludes the original order and the dependency heads."""

    tokens: tuple[str, ...]
    tags: tuple[str, ...] = ()
    constraint_groups: ConstraintGroups = ()

    def reorder_tokens(self, order: Order) -> Request:
        """Return the request with every non-empty field permuted by `order`."""
        return Request._make(tuple([values[index] for index in order]) if values else () for values in self)

    def enforce_constraints(self, order: Sequence[int]) -> Order:
        """Return `order` with each constraint group's tokens moved to that group's positions, in the same sequence."""
        groups = self.constraint_groups
        if not groups:
            return tuple(order)
        queues = {group: iter([index for index in order if groups[index] == group]) for group in set(groups)}
        return tuple([next(queues[group]) for group in groups])


class Method(ABC):
    """An algorithm that orders tokens, loaded for one pack."""

    batch_token_count = 1_000
    """The preferred number of tokens per batch."""
    max_thread_count = 1
    """How many threads can run in parallel before the GIL limits them. Processes are used for more cores."""
    uses_all_cores = False
    """Whether a single call already uses every core."""

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        self.pack, self.config = pack, config

    @abstractmethod
    def reconstruct(self, batch: Sequence[Request], top: int, check_cancelled: CancellationCheck) -> list[Ranking]:
        """Return up to `top` orders per request. The requests have the same word count, counting words in tiles."""

    @abstractmethod
    def explain(self, request: Request, order: Order, check_cancelled: CancellationCheck) -> list[Step]:
        """Return the steps by which the method reaches `order`."""
