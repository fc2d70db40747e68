"""Table rows with the user's text search, filter and sort order applied."""

from collections.abc import Callable, Iterable, Mapping
from threading import Thread
from typing import NamedTuple, Protocol

from ceskevety_tui.text.tokens import strip_accents


class ListingEntry(Protocol):
    number: int
    """The one-based position in the input."""
    search_text: str
    """Normalized by `normalize_search_text`."""

    @property
    def is_miss(self) -> bool:
        """Whether a result differs from the original, or has a correction."""


class ListingOptions[Entry](NamedTuple):
    """Predicates and sort keys by display name. The first of each is the default."""

    filters: Mapping[str, Callable[[Entry], bool]]
    sort_keys: Mapping[str, Callable[[Entry], float]]


def normalize_search_text(text: str) -> str:
    return strip_accents(text.casefold())


def _release_entries(entries: list[object]) -> None:
    while entries:
        entries.pop()


class Listing[Entry: ListingEntry]:
    def __init__(self, options: ListingOptions[Entry]) -> None:
        self.options = options
        self.entries: list[Entry] = []
        """All entries, in input order."""
        self.visible_entries: list[Entry] = []
        """The entries that match the query and the filter, in display order."""
        self.query = ""
        self.filter_name = "all"
        self.sort_name = "number"
        self.is_descending = False

    @property
    def is_in_input_order(self) -> bool:
        return self.sort_name == "number" and not self.is_descending

    @property
    def is_filtered(self) -> bool:
        return bool(self.query) or self.filter_name != "all"

    def clear(self) -> None:
        # Deallocating many results at once would block the event loop, so a thread releases them one by one.
        old_entries, self.entries, self.visible_entries = self.entries, [], []
        Thread(target=_release_entries, args=(old_entries,), daemon=True).start()

    def add_entries(self, entries: list[Entry]) -> None:
        self.entries += entries
        self._add_visible_entries(entries)

    def apply_filters(self) -> None:
        self.visible_entries = []
        self._add_visible_entries(self.entries)

    def _add_visible_entries(self, entries: Iterable[Entry]) -> None:
        query, predicate = normalize_search_text(self.query.strip()), self.options.filters[self.filter_name]
        self.visible_entries += [entry for entry in entries if query in entry.search_text and predicate(entry)]
        if not self.is_in_input_order:
            self.visible_entries.sort(key=self.options.sort_keys[self.sort_name], reverse=self.is_descending)

    def find_next_miss(self, row: int) -> int | None:
        """Return the index of the first visible miss after `row`, wrapping around."""
        row_count = len(self.visible_entries)
        indices = ((row + offset) % row_count for offset in range(1, row_count + 1))
        return next((index for index in indices if self.visible_entries[index].is_miss), None)
