"""The structure of `moves.json`. A test is an expression over class names, such as `A&!B/C`."""

from typing import Annotated

from msgspec import Meta, Struct, field

from ceskevety_tui.correction.rules.schema import ClassSpec

SPLIT_COST = 2

type Cost = Annotated[int, Meta(ge=1)]


class MoveSpec(Struct, forbid_unknown_fields=True):
    name: str
    source: str = field(name="from")
    """A pattern over phrases."""
    targets: list[str] = field(name="to")
    """The alternative orders of the pattern's labels. A `,` inserts a comma."""
    cost: Cost = 1
    requires: list[str] = []
    """Tests that some phrase of the domain must pass."""
    excludes: list[str] = []
    """Tests that no phrase of the domain may pass."""
    final: bool = False
    """Whether the move changes the phrases' relations, so that no move of the domain may follow it."""


class DomainSpec(Struct, forbid_unknown_fields=True):
    """A kind of subtree, such as a clause, whose phrases can be reordered."""

    head: str
    """The test for the subtree's head token."""
    boundaries: list[tuple[str, str]]
    """Tests for a head and its dependent. The dependent of such an arc starts a new phrase."""
    moves: list[MoveSpec]
    joins: list[str] = []
    """Patterns whose labeled phrases are merged into one before any move applies."""
    optional_joins: list[str] = []
    """Further joins. An order that separates their phrases costs `SPLIT_COST` more."""
    penalties: dict[str, Cost] = {}
    """The additional cost of an order that matches the pattern, unless the key matches it too."""


class MoveSetSpec(Struct, forbid_unknown_fields=True):
    classes: dict[str, ClassSpec | str] = {}
    """Token classes, as in `grammar.json`. A phrase has the classes of its topmost token."""
    phrase_classes: dict[str, str] = {}
    """Tests over the token classes, the built-in phrase classes and the phrase classes defined before."""
    anchored: str = "START"
    """The test for dependents, such as objects, that must stay in their head's clause. No token is `START`."""
    domains: dict[str, DomainSpec] = {}
