"""The work on a lesson's entries that needs the models: items, shuffles and topics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, groupby

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.exercises.generation.drafts import ItemDraft, create_drafts
from ceskevety_tui.exercises.generation.selection import SelectedSentence, parse_typed_sentence
from ceskevety_tui.exercises.generation.topics import find_topics
from ceskevety_tui.exercises.grading.analyzed_key import analyze_keys
from ceskevety_tui.exercises.grading.classifier import get_classifier
from ceskevety_tui.exercises.items import Item, Prompt, WorksheetConfig
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.lessons.lesson import Entry, Lesson
from ceskevety_tui.models.language_detection import LanguageDetector
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.wording import ENGLISH

BATCH_SIZE = 8


def create_entry(lesson: Lesson, text: str) -> Entry:
    """Return a selected entry for a typed sentence, which may be cut into tiles. Raises InputError if it is invalid."""
    language = "" if lesson.language else LanguageDetector(lesson.detected_language)(text) or ""
    pack = lesson.get_pack(language)
    sentence = parse_typed_sentence(text, pack.conventions)
    key = Key.from_text(sentence.text, pack)
    if len(key.words) < 2:
        raise InputError("a sentence must have at least 2 words")
    return Entry(sentence._replace(text=key.text, language=language), is_selected=True)


def generate_items(lesson: Lesson, check_cancelled: CancellationCheck) -> Iterator[list[Entry]]:
    """Yield the lesson's pending entries in batches, each entry with its item or its `skip_reason`."""
    for pack, entries in _iter_batches(lesson, lesson.pending_entries):
        drafts = _create_drafts(lesson, pack, [entry.sentence for entry in entries], 0, check_cancelled)
        yield [
            replace(entry, skip_reason=draft.skip_reason, is_selected=False)
            if draft.skip_reason
            else replace(
                entry, item=draft.to_item(0), generated_orders=tuple(draft.other_texts[len(entry.sentence.accepted) :])
            )
            for entry, draft in zip(entries, drafts, strict=True)
        ]


def shuffle_item(lesson: Lesson, item: Item, solved: Prompt, seed: int, check_cancelled: CancellationCheck) -> Item:
    """Return `item` with the tiles of `solved`, which are in the key's order, in a shuffle that is not accepted."""
    constraints = item.constraints._replace(prompt=solved)
    sentence = SelectedSentence(item.key, item.also, item.language, item.line, constraints, item.number)
    [draft] = _create_drafts(lesson, lesson.get_pack(item.language), [sentence], seed, check_cancelled)
    if draft.skip_reason or len(draft.shuffle) != len(solved.tiles):
        raise InputError(f"these tiles leave an item {draft.skip_reason or 'that does not spell its key'}")
    tiles = tuple([solved.tiles[tile] for tile in draft.shuffle])
    return replace(item, tiles=tiles, first=solved.first, solution=draft.to_item(item.number).solution)


def regenerate_tiles(lesson: Lesson, entry: Entry, check_cancelled: CancellationCheck) -> Entry:
    """Return `entry` with the tiles of its sentence in its item. The orders and the exported prompt are kept."""
    assert entry.item
    constraints = entry.sentence.constraints._replace(wrong=entry.item.wrong)
    sentence = entry.sentence._replace(accepted=entry.item.also, constraints=constraints)
    [draft] = _create_drafts(lesson, lesson.get_pack(sentence.language), [sentence], 0, check_cancelled)
    if draft.skip_reason:
        return entry
    item = draft.to_item(entry.item.number)
    return replace(entry, item=replace(entry.item, tiles=item.tiles, first=item.first, solution=item.solution))


def iter_topics(lesson: Lesson, check_cancelled: CancellationCheck) -> Iterator[tuple[Entry, list[str]]]:
    """Yield each entry with the titles of the rules that it practises."""
    for pack, entries in _iter_batches(lesson, lesson.entries):
        check_cancelled()
        keys, rules = [Key.from_text(entry.text, pack) for entry in entries], pack.get_component(RuleSet)
        for entry, analyzed_key in zip(entries, analyze_keys(keys, pack), strict=True):
            yield entry, [rules.get_title(name, ENGLISH) for name in find_topics(analyzed_key)]


def _iter_batches(lesson: Lesson, entries: Sequence[Entry]) -> Iterator[tuple[Pack, Sequence[Entry]]]:
    for language, group in groupby(entries, lambda entry: entry.sentence.language):
        for batch in batched(group, BATCH_SIZE, strict=False):
            yield lesson.get_pack(language), batch


def _create_drafts(
    lesson: Lesson, pack: Pack, sentences: Sequence[SelectedSentence], seed: int, check_cancelled: CancellationCheck
) -> list[ItemDraft]:
    classifier = get_classifier(pack, OrdererConfig())
    return create_drafts(classifier, WorksheetConfig(seed=seed), lesson.proper_nouns, check_cancelled, sentences)
