"""Compare's rows, with their filters and sort keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.message import Message

from ceskevety_tui.tui.base.listing import ListingOptions

if TYPE_CHECKING:
    from ceskevety_tui.evaluation.relations import Arc

DISAGREEMENT_FILTER = "disagreements"


class RelationErrors(NamedTuple):
    """The arcs of one relation that one system gets wrong."""

    label: str
    relation: str
    arcs_by_number: Mapping[int, Sequence[Arc]]
    """By the number of their entry."""

    @property
    def filter_name(self) -> str:
        return f"{self.relation} errors of {self.label}"


class RelationExamplesRequested(Message):
    """The user asked for the sentences of a cell in the table by relation."""

    def __init__(self, errors: RelationErrors) -> None:
        super().__init__()
        self.errors = errors


@dataclass
class RelationCursor:
    """The state of the table by relation, which is kept while its examples are shown."""

    criterion: str = "side"
    row: int = 0
    column: int | None = None
    """None selects the last system."""


@dataclass(slots=True)
class ComparisonEntry:
    number: int
    token_count: int
    similarity_indexes: Sequence[int]
    """The similarity index of each method's result. Empty without an original."""
    has_disagreement: bool
    has_invalid_output: bool
    search_text: str
    validities: Sequence[str] | None = None
    """For each method, whether its result is a valid order. Computed when the row is first selected."""

    @property
    def is_miss(self) -> bool:
        return any(self.similarity_indexes)


def _get_similarity_index(method_index: int, entry: ComparisonEntry) -> int:
    return entry.similarity_indexes[method_index]


def get_listing_options(
    graded_labels: Sequence[str] = (), has_invalid_outputs: bool = False, errors: RelationErrors | None = None
) -> ListingOptions[ComparisonEntry]:
    """Return the filters and sort keys. `graded_labels` names the systems, or is empty if there are no originals."""
    filters: dict[str, Callable[[ComparisonEntry], bool]] = {"all": lambda entry: True}
    sort_keys: dict[str, Callable[[ComparisonEntry], float]] = {"number": lambda entry: entry.number}
    if graded_labels:
        filters["one right, one wrong"] = lambda entry: entry.is_miss and 0 in entry.similarity_indexes
        filters["all wrong"] = lambda entry: 0 not in entry.similarity_indexes
        sort_keys["index gap"] = lambda entry: max(entry.similarity_indexes) - min(entry.similarity_indexes)
        for method_index, label in enumerate(graded_labels):
            sort_keys[f"{label} index"] = partial(_get_similarity_index, method_index)
    filters[DISAGREEMENT_FILTER] = lambda entry: entry.has_disagreement
    if has_invalid_outputs:
        filters["invalid outputs"] = lambda entry: entry.has_invalid_output
    if errors:
        filters[errors.filter_name] = lambda entry: entry.number in errors.arcs_by_number
    sort_keys["length"] = lambda entry: entry.token_count
    return ListingOptions(filters, sort_keys)
