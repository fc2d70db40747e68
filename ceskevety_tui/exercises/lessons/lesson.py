"""The immutable state of a lesson, and the edits that need no model."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.decisions import Decision, Status, apply_decision, find_decisions
from ceskevety_tui.exercises.generation.selection import SelectedSentence
from ceskevety_tui.exercises.generation.tiling import arrange_tiles
from ceskevety_tui.exercises.items import Item, Prompt
from ceskevety_tui.exercises.matching import normalize_spelling
from ceskevety_tui.packs.pack import Pack, open_pack

type FileVersion = tuple[int, int]
"""A file's modification time in nanoseconds, and its size."""


@dataclass(frozen=True)
class Entry:
    """A sentence that may be on the sheet."""

    sentence: SelectedSentence
    is_selected: bool = False
    item: Item | None = None
    """Generated when the entry is first selected. Its number is set by `Lesson.items`."""
    skip_reason: str = ""
    """Why the sentence cannot become an item, or an empty string."""
    generated_orders: tuple[str, ...] = ()
    """The orders in `item.also` that the teacher has not decided on. They are listed only if the tiles allow them."""
    exported_number: int | None = None
    """The item's number on the last exported sheet, if it is on it."""
    exported_prompt: Prompt = Prompt()

    @property
    def text(self) -> str:
        """The sentence, which identifies the entry in its lesson."""
        return self.sentence.text

    @property
    def exported_question(self) -> Question | None:
        """The item as the pupils have it, with its current orders."""
        if not self.item or self.exported_number is None:
            return None
        constraints = self.item.constraints._replace(prompt=self.exported_prompt)
        return Question(self.exported_number, (self.item.key, *self.list_orders(self.exported_prompt)), constraints)

    def list_orders(self, prompt: Prompt) -> tuple[str, ...]:
        """Return the item's other accepted orders, without the generated ones that `prompt` cannot spell."""
        orders = self.item.also if self.item else ()
        return tuple([order for order in orders if order not in self.generated_orders or _can_spell(prompt, order)])


@dataclass(frozen=True)
class Lesson:
    """The field names are the keys of the stored file. Paths are absolute, or empty if there is no such file."""

    source_path: str
    language: str = ""
    """The selected language or pack directory, or an empty string for language detection."""
    detected_language: str = ""
    entries: tuple[Entry, ...] = ()
    proper_nouns: Mapping[str, bool] = field(default_factory=dict)
    title: str = ""
    wording_code: str | None = None
    key_path: str = ""
    """The key file, which receives every decision. Its edits are read back."""
    answers_path: str = ""
    answer_columns: str = ""
    """As in `mark --columns`."""
    strict_spelling: bool = False
    file_versions: Mapping[str, FileVersion] = field(default_factory=dict)
    """The last read version of the source and of the key."""
    unsaved_decisions: tuple[Decision, ...] = ()
    """The decisions that are not in the key file yet."""

    @property
    def items(self) -> list[Item]:
        """The items of the next sheet. They are numbered from 1, unless the teacher has numbered them in the key."""
        exported_numbers = [entry.exported_number for entry in self.entries if entry.exported_number is not None]
        keeps_numbers = exported_numbers != list(range(1, len(exported_numbers) + 1))
        new_numbers, items = count(1 + max(exported_numbers) if keeps_numbers else 1), []
        for entry in self.entries:
            if entry.is_selected and entry.item:
                number = entry.exported_number if keeps_numbers else None
                orders = entry.list_orders(entry.item.constraints.prompt)
                items.append(replace(entry.item, number=next(new_numbers) if number is None else number, also=orders))
        return sorted(items, key=lambda item: item.number)

    @property
    def questions(self) -> list[Question]:
        """The key for marking: that of the last exported sheet or, without one, of the current items."""
        exported = sorted(filter(None, (entry.exported_question for entry in self.entries)))
        return exported or list(map(Question.from_item, self.items))

    @property
    def pending_entries(self) -> list[Entry]:
        """The selected entries whose items have not been generated."""
        return [entry for entry in self.entries if entry.is_selected and not entry.item]

    @property
    def is_exported(self) -> bool:
        return any(entry.exported_number is not None for entry in self.entries)

    @property
    def is_sheet_current(self) -> bool:
        """Whether the last exported sheet has the current items, numbers and tiles."""
        return self.is_exported and self.questions == list(map(Question.from_item, self.items))

    @property
    def is_key_file_current(self) -> bool:
        """Whether the key file exists, and has exactly `questions`."""
        version = get_file_version(self.key_path)
        return bool(version) and version == self.file_versions.get(self.key_path) and not self.unsaved_decisions

    def get_pack(self, sentence_language: str = "") -> Pack:
        return open_pack(self.language or sentence_language or self.detected_language)

    def find_entry(self, text: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.text == text), None)

    def with_entries(self, changed_entries: Iterable[Entry]) -> Lesson:
        """Return the lesson with each entry in place of the one that has its text, or else appended."""
        entries = {entry.text: entry for entry in (*self.entries, *changed_entries)}
        return replace(self, entries=tuple(entries.values()))

    def with_selection(self, texts: Collection[str]) -> Lesson:
        """Return the lesson in which exactly the usable entries with these `texts` are selected."""
        return self.with_entries(
            replace(entry, is_selected=entry.text in texts and not entry.skip_reason) for entry in self.entries
        )

    def with_order_status(self, key: str, text: str, status: Status) -> Lesson:
        """Return the lesson in which the item whose sentence is `key` has the order `text` in `status`."""
        entry = self.find_entry(key)
        assert entry and entry.item
        question = apply_decision(Question.from_item(entry.item), text, status)
        generated_orders = [
            order for order in entry.generated_orders if normalize_spelling(order) != normalize_spelling(text)
        ]
        item = replace(entry.item, also=question.keys[1:], wrong=question.constraints.wrong)
        return self.with_entries(
            [replace(entry, item=item, generated_orders=tuple(generated_orders))]
        ).with_decisions_since(self)

    def with_decisions_since(self, previous: Lesson) -> Lesson:
        """Return the lesson with the orders that differ from `previous` added to its `unsaved_decisions`."""
        old_questions = {question.number: question for question in previous.questions if previous.key_path}
        decisions = [
            decision
            for question in self.questions
            if question.number in old_questions
            for decision in find_decisions(old_questions[question.number], question)
        ]
        return replace(self, unsaved_decisions=(*previous.unsaved_decisions, *decisions))

    def with_exported_items(self, items: Sequence[Item]) -> Lesson:
        """Return the lesson in which `items` are the last exported sheet."""
        by_text = {item.key: item for item in items}
        return self.with_entries(
            replace(entry, exported_number=item.number, exported_prompt=item.constraints.prompt)
            if (item := by_text.get(entry.text))
            else replace(entry, exported_number=None, exported_prompt=Prompt())
            for entry in self.entries
        )

    def has_file_changed(self, path: str) -> bool:
        """Return whether the file exists in another version than was last read."""
        return get_file_version(path) not in (None, self.file_versions.get(path))

    def with_file_version(self, path: str, version: FileVersion | None) -> Lesson:
        return replace(self, file_versions={**self.file_versions, path: version}) if version else self


@lru_cache(maxsize=1 << 13)
def _can_spell(prompt: Prompt, order: str) -> bool:
    return arrange_tiles(prompt, order.split()) is not None


def get_file_version(path: str) -> FileVersion | None:
    try:
        stat = Path(path).stat() if path else None
    except OSError, ValueError:
        return None
    return (stat.st_mtime_ns, stat.st_size) if stat else None
