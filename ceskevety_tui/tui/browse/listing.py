"""The results of a run, with the user's filters, sort order and edits."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.result import Correction, Result
from ceskevety_tui.core.sentence import Passage, Task
from ceskevety_tui.core.similarity import ReferenceAlignment, align_with_reference, classify_match
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize
from ceskevety_tui.tui.base.listing import Listing, ListingOptions, normalize_search_text
from ceskevety_tui.tui.formatting.grades import grade_moves, list_moves

RECONSTRUCTION_CATEGORIES = ("exact", "partial", "different")
CORRECTION_CATEGORIES = {"wrong": "doubted", "suggested": "suggested", "exact": "fine"}
"""The category for each return value of `grade_moves`."""

type Decision = Literal["accepted", "rejected", "undecided"]
type EditState = tuple[str, frozenset[int]] | None


@dataclass(slots=True)
class ResultEntry:
    """One sentence's row in the table."""

    number: int
    result: Result
    """The result with the user's edits."""
    method_result: Result
    """The result as the method returned it."""
    match: ReferenceAlignment | None
    """The alignment with the original. None for a correction, and if there is no original."""
    category: str
    """The name of the filter that selects the entry, or an empty string."""
    search_text: str
    original_text: str
    validity: str | None = None
    """Whether a miss is a valid order; see `describe_miss`. Computed when the row is first selected."""
    decided_indices: frozenset[int] = frozenset()
    """The indices of the `moves` that have been accepted or rejected in a review."""

    @classmethod
    def from_result(
        cls, number: int, result: Result, conventions: LanguageConfig, method_result: Result | None = None
    ) -> ResultEntry:
        """Create an entry. Aligning a reconstruction with its original can be slow, and belongs in a worker."""
        sentence, method_result = result.sentence, method_result or result
        if isinstance(result, Correction):
            match, category = None, CORRECTION_CATEGORIES[grade_moves(list_moves(method_result))]
        else:
            match = align_with_reference(sentence, result.words)
            category = classify_match(match.similarity_index) if match else ""
        original_text = detokenize(sentence.original, load_bundled_conventions().get(sentence.language, conventions))
        search_text = normalize_search_text("\n".join([result.text, sentence.text, " ".join(sentence.original)]))
        return cls(number, result, method_result, match, category, search_text, original_text)

    @property
    def similarity_index(self) -> int | None:
        return self.match.similarity_index if self.match else None

    @property
    def moves(self) -> list[Move]:
        """The sure changes and suggestions that the user can accept or reject."""
        return list_moves(self.method_result)

    @property
    def is_edited(self) -> bool:
        return self.result.selected_index != 0 or self.result.moves != self.method_result.moves

    @property
    def edit_state(self) -> EditState:
        """A value that identifies the user's edits and decisions, or None if there are none."""
        return (self.result.text, self.decided_indices) if self.is_edited or self.decided_indices else None

    def get_decision(self, move_index: int) -> Decision:
        """Return the user's decision about a move. An undecided one is applied if it is sure."""
        move = self.moves[move_index]
        is_applied = move in self.result.moves
        if move_index not in self.decided_indices and is_applied == (move in self.method_result.moves):
            return "undecided"
        return "accepted" if is_applied else "rejected"

    @property
    def is_miss(self) -> bool:
        return bool(self.similarity_index or self.moves)


class SegmentResult(NamedTuple):
    """The method's result for one input segment, and the numbers of its entries. A blank line has no entries."""

    result: Result
    entry_numbers: range


def _has_category(category: str, entry: ResultEntry) -> bool:
    return category in ("all", entry.category)


def _get_score(entry: ResultEntry) -> float:
    return entry.result.naturalness if isinstance(entry.result, Correction) else 1


def get_listing_options(task: Task) -> ListingOptions[ResultEntry]:
    sort_keys: dict[str, Callable[[ResultEntry], float]] = {
        "number": lambda entry: entry.number,
        "index": lambda entry: entry.similarity_index or 0,
        "length": lambda entry: len(entry.result.sentence.words),
        "confidence": lambda entry: entry.result.confidence or 0,
        "score": _get_score,
    }
    if task == "reconstruct":
        categories = list(RECONSTRUCTION_CATEGORIES)
        del sort_keys["score"]
    else:
        categories = list(CORRECTION_CATEGORIES.values())
        del sort_keys["index"], sort_keys["confidence"]
    filters = {category: partial(_has_category, category) for category in ("all", *categories)}
    return ListingOptions(filters, sort_keys)


class ResultListing(Listing[ResultEntry]):
    def __init__(self) -> None:
        super().__init__(get_listing_options("reconstruct"))
        self.segment_results: list[SegmentResult] = []
        self.category_counts: Counter[str] = Counter()
        self.unsaved_numbers: set[int] = set()
        """The numbers of the entries that are edited and not yet exported."""
        self._saved_states: dict[int, EditState] = {}
        self._undo_history: list[list[ResultEntry]] = []

    def clear(self) -> None:
        self.segment_results, self.category_counts, self.unsaved_numbers = [], Counter(), set()
        self._saved_states, self._undo_history = {}, []
        super().clear()

    def snapshot_results(self) -> Iterator[Result]:
        """Return a lazy iterator of each segment's result, with the edits made before this call."""
        entries = self.entries.copy()

        def apply_edits(segment_result: SegmentResult) -> Result:
            from ceskevety_tui.pipeline.rendering import assemble_passage_result

            segment = segment_result.result.sentence
            results = [entries[number - 1].result for number in segment_result.entry_numbers]
            if isinstance(segment, Passage):
                return assemble_passage_result(segment, results)
            return results[0] if results else segment_result.result

        return map(apply_edits, self.segment_results.copy())

    def add_results(self, entries: list[ResultEntry], segment_results: list[SegmentResult]) -> None:
        self.segment_results += segment_results
        self.category_counts.update(entry.category for entry in entries)
        self.add_entries(entries)

    def edit_entries(self, new_entries: Iterable[ResultEntry]) -> None:
        """Replace entries with their edited versions, as one step of the undo history.

        An entry is ignored if a later run has replaced its original.
        """
        changed_entries = [
            entry
            for entry in new_entries
            if self._is_current(entry) and entry.edit_state != self.entries[entry.number - 1].edit_state
        ]
        if changed_entries:
            self._undo_history.append([self.entries[entry.number - 1] for entry in changed_entries])
            self._replace_entries(changed_entries)

    def undo_edit(self) -> list[ResultEntry]:
        """Undo the last call of `edit_entries`. Returns the restored entries, or none if there is nothing to undo."""
        restored_entries = self._undo_history.pop() if self._undo_history else []
        self._replace_entries(restored_entries)
        return restored_entries

    def mark_as_saved(self, saved_entries: Iterable[ResultEntry]) -> None:
        """Record that `saved_entries` are exported. An entry that has been edited since remains unsaved."""
        for entry in filter(self._is_current, saved_entries):
            if entry.edit_state or entry.number in self._saved_states:
                self._saved_states[entry.number] = entry.edit_state
                self._update_unsaved_numbers(self.entries[entry.number - 1])

    def _is_current(self, entry: ResultEntry) -> bool:
        """Whether `entry` is a version of the listed entry of its number."""
        if entry.number > len(self.entries):
            return False
        listed_result, result = self.entries[entry.number - 1].method_result, entry.method_result
        return (
            listed_result is result or listed_result.sentence is result.sentence and listed_result.order == result.order
        )

    def _replace_entries(self, new_entries: Sequence[ResultEntry]) -> None:
        for entry in new_entries:
            self.category_counts[self.entries[entry.number - 1].category] -= 1
            self.category_counts[entry.category] += 1
            self.entries[entry.number - 1] = entry
            self._update_unsaved_numbers(entry)
        self.visible_entries = [self.entries[entry.number - 1] for entry in self.visible_entries]

    def _update_unsaved_numbers(self, entry: ResultEntry) -> None:
        if entry.edit_state == self._saved_states.get(entry.number):
            self.unsaved_numbers.discard(entry.number)
        else:
            self.unsaved_numbers.add(entry.number)
