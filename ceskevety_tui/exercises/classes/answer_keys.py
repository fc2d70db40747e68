"""Reads a key: a worksheet in any text format, a table, or a sentence per line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, dropwhile
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.key_schema import has_several_words, infer_key_columns
from ceskevety_tui.exercises.classes.key_sections import keep_key_section
from ceskevety_tui.exercises.classes.questions import Question, build_word_bag
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.items import KeyConstraints, Prompt
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.listing_record import decode_listing
from ceskevety_tui.exercises.matching import find_word_order, normalize_spelling
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.formats.tables.cells import (
    SENTENCE_SEPARATOR,
    extract_words,
    is_sentence,
    is_tiled,
    parse_item_number,
)
from ceskevety_tui.formats.tables.columns import (
    ColumnMapping,
    describe_row,
)
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.json_lines import parse_record
from ceskevety_tui.models.language_detection import detect_pack
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import split_item_number

_GENERATED_HEADER = re.compile(r"also \d+|solution")
"""A header or JSON field that shows that `worksheet` wrote the key."""
_LINE_PREFIX = re.compile(r"^(?:[• ]|[#-](?!\d)|[#-](?=\d+[.)] ))+")
"""Bullets and heading markers. The sign of `-5` or `#1` is part of the sentence."""


@dataclass
class KeyEntry:
    """An item as the file states it."""

    row: Row
    number: int | None
    keys: list[str]
    wrong: list[str]
    prompt: Prompt
    record: str
    """The listing record, or an empty string."""
    last_line: int
    """The number of the last line that has an order of the item."""


class KeyFile(NamedTuple):
    questions: list[Question]
    entries: list[KeyEntry]
    """The source of each question."""
    mapping: ColumnMapping
    dialect: str


def read_questions(stream: LineStream, conventions: LanguageConfig | None, notify: DiagnosticHandler) -> list[Question]:
    """Read the key in `stream`, whose sample is the whole file. Raises InputError if the file is not a key."""
    return read_key_file(stream, conventions, notify).questions


def read_key_file(stream: LineStream, conventions: LanguageConfig | None, notify: DiagnosticHandler) -> KeyFile:
    """Like `read_questions`, but also return the location of each question."""
    languages = [*filter(None, [conventions]), *load_bundled_conventions().values()]
    all_labels = list(map(WorksheetLabels.from_language, languages))
    sheet_prompts = keep_key_section(stream, {labels.key.casefold() for labels in all_labels})
    dialect, mapping = infer_key_columns(stream, conventions)
    also_labels = "|".join(re.escape(labels.also) for labels in all_labels)
    wrong_labels = "|".join(re.escape(label) for language in languages for label in language.headers.rejected)
    order_separator = re.compile(rf"(?:^|\s)(?:{also_labels}): | · |{SENTENCE_SEPARATOR.pattern}")
    wrong_separator = re.compile(rf"(?:^|(?<=[^\w\s])\s+)(?:{wrong_labels}): ", re.IGNORECASE)
    entries = list(_read_entries(mapping, order_separator, wrong_separator, conventions))
    has_generated_header = any(_GENERATED_HEADER.fullmatch(column.header) for column in mapping.columns)
    items = entries if has_generated_header else _drop_titles(entries)
    sentence_count = sum(has_several_words(item.keys[0]) and not is_tiled(item.keys[0]) for item in items)
    if 2 * sentence_count <= len(items):
        raise InputError(
            "the file is not a key: most of its lines are not sentences in the correct order", file=stream.name
        )
    item_lines = {item.row.line.number for item in items}
    if titles := [describe_row(entry.row) for entry in entries if entry.row.line.number not in item_lines]:
        message = f"ignored, since they are not items: {', '.join(titles)}"
        notify(Diagnostic(DiagnosticCode.IGNORED_CONTENT, message, file=stream.name))
    questions = []
    for number, item in zip(_assign_numbers(items), items, strict=True):
        item.prompt = sheet_prompts.get(number, item.prompt)
        is_generated = number in sheet_prompts or has_generated_header and bool(item.prompt.tiles)
        questions.append(_build_question(number, item, is_generated))
        if conflicts := [text for text in item.keys[1:] if text not in questions[-1].keys]:
            message = f"“{conflicts[0]}” is both accepted and wrong, and counts as wrong"
            notify(Diagnostic(DiagnosticCode.IGNORED_CONTENT, message, file=stream.name, line=item.row.line.number))
    return KeyFile(questions, items, mapping, dialect)


def _assign_numbers(entries: Sequence[KeyEntry]) -> list[int]:
    """Return the entries' numbers. One that is missing or repeated is replaced by the next after the highest."""
    unused_numbers = count(1 + max(entry.number or 0 for entry in entries))
    numbers: dict[int, None] = {}
    for entry in entries:
        numbers[next(unused_numbers) if entry.number is None or entry.number in numbers else entry.number] = None
    return list(numbers)


def _build_question(number: int, entry: KeyEntry, is_generated: bool) -> Question:
    """An order that the record has and the entry lacks is wrong. A wrong order overrides `also`, but not the key."""
    key, *others = entry.keys
    listed_orders = decode_listing(entry.record, key)
    spellings = set(map(normalize_spelling, [*entry.keys, *entry.wrong]))
    deleted = [_format_order(words, key) for words in listed_orders or () if "".join(words) not in spellings]
    wrong = {normalize_spelling(text): text for text in [*entry.wrong, *filter(None, deleted)]}
    wrong.pop(normalize_spelling(key), None)
    keys = dict.fromkeys([key, *(text for text in others if normalize_spelling(text) not in wrong)])
    constraints = KeyConstraints(tuple(wrong.values()), entry.prompt, is_generated and listed_orders is None)
    return Question(number, tuple(keys), constraints)


def _format_order(spellings: Sequence[str], key_text: str) -> str:
    """Return the sentence that has the words of `key_text` in the order of `spellings`."""
    key = Key.from_text(key_text, detect_pack([key_text]))
    order = find_word_order(" ".join(spellings), key)
    return (
        key.format_sentence([*(key.words[index] for index in order), *filter(None, [key.final_mark])]) if order else ""
    )


def _read_entries(
    mapping: ColumnMapping,
    separator: re.Pattern[str],
    wrong_separator: re.Pattern[str],
    conventions: LanguageConfig | None,
) -> Iterator[KeyEntry]:
    """Yield each row's entry. A row that only lists another order, or a wrong one, is added to the entry before it."""
    conventions = conventions or detect_pack(mapping.roles["keys"][0].values).conventions

    def get_cells(row: Row, role: str) -> list[str]:
        return row.get_values(mapping.get_indices(role))

    def split_orders(texts: Iterable[str]) -> list[str]:
        return [order.strip() for text in texts for order in separator.split(text) if extract_words(order)]

    previous: KeyEntry | None = None
    for row in mapping.records:
        cells = [wrong_separator.split(_LINE_PREFIX.sub("", text)) for text in get_cells(row, "keys")]
        record = "".join(get_cells(row, "records"))
        keys = split_orders([*(parts[0] for parts in cells), *filter(has_several_words, [record])])
        wrong = split_orders([*(part for parts in cells for part in parts[1:]), *get_cells(row, "wrong orders")])
        label, text = split_item_number(keys[0], conventions, is_running_text=True) if keys else ("", "")
        keys = [text, *keys[1:]] if keys else []
        number = parse_item_number(label or "".join(get_cells(row, "items")))
        is_same_item = previous is not None and previous.number is not None and number in (None, previous.number)
        if keys:
            is_labeled = bool(cells and separator.match(cells[0][0]))
            is_continuation = is_labeled or bool(previous and is_same_item and _has_same_words(text, previous.keys[0]))
        else:
            is_continuation = bool(wrong) and (number is None or is_same_item)
        if previous and is_continuation:
            previous.keys += keys
            previous.wrong += wrong
            previous.last_line = row.line.number
        elif keys:
            prompt = _read_prompt(row, get_cells(row, "tiles"))
            yield (previous := KeyEntry(row, number, keys, wrong, prompt, record, row.line.number))


def _read_prompt(row: Row, tile_cells: Sequence[str]) -> Prompt:
    if (fields := parse_record(row.line.stripped)) and isinstance(tiles := fields.get("tiles"), list):
        return Prompt(tuple(map(str, tiles)), str(fields.get("first") or ""), str(fields.get("mark") or ""))
    return Prompt.from_text(tile_cells[0]) if tile_cells else Prompt()


def _has_same_words(first: str, second: str) -> bool:
    return build_word_bag(first) == build_word_bag(second)


def _drop_titles(entries: Sequence[KeyEntry]) -> list[KeyEntry]:
    """Keep the numbered lines of a numbered list, or else drop the titles before the first sentence."""
    numbered_entries = [entry for entry in entries if entry.number is not None]
    sentence_count = _count_sentences(entries)
    if numbered_entries and 2 * len(numbered_entries) >= sentence_count:
        return numbered_entries
    if 2 * sentence_count < len(entries):
        return list(entries)
    return list(dropwhile(lambda entry: not is_sentence(entry.keys[0]), entries))


def _count_sentences(entries: Iterable[KeyEntry]) -> int:
    return sum(is_sentence(entry.keys[0]) for entry in entries)
