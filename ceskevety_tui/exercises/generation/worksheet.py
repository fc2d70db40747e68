"""Generates a worksheet: samples an input's sentences, and turns them into items in batches."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from random import Random

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.result import Correction
from ceskevety_tui.exercises.generation.drafts import ItemDraft, create_drafts
from ceskevety_tui.exercises.generation.selection import (
    SelectedSentence,
    SentenceSelection,
    format_skip_counts,
    select_sentences,
)
from ceskevety_tui.exercises.generation.sources import EditedKey
from ceskevety_tui.exercises.generation.topics import check_topic
from ceskevety_tui.exercises.grading.classifier import get_classifier
from ceskevety_tui.exercises.items import Item, WorksheetConfig
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.pipeline.inputs import Input
from ceskevety_tui.pipeline.orderer import get_orderer
from ceskevety_tui.pipeline.workers import map_in_threads

BATCH_SIZE, UNIQUE_BATCH_SIZE = 48, 4
"""Sentences per batch, without and with `WorksheetConfig.unique`."""
MAX_THREADS = 4
MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE, MIN_SHUFFLED_RATIO = 4, 12, 0.6
"""An input is rejected as shuffled if this ratio of a sample of its first sentences scores below 0.5."""
MAX_SHUFFLED_TILES_SCORE = 0.2
"""A line of tiles that scores below this is a prompt, and not a sentence with the teacher's own tiles."""


@dataclass
class Worksheet:
    items: list[Item]
    skip_counts: Counter[str]
    """The number of sentences that did not become items, by reason."""

    @property
    def skip_summary(self) -> str:
        return format_skip_counts(self.skip_counts)


def generate_worksheet(
    source: Input | EditedKey,
    worksheet_config: WorksheetConfig,
    check_cancelled: CancellationCheck = never_cancelled,
    on_progress: Callable[[int, int], None] = lambda completed, total: None,
    config: OrdererConfig | None = None,
) -> Worksheet:
    """Return the items in the input's order. A `config` of the pretrained method adds its model to the classifier."""
    selection = read_sentences(source, worksheet_config)
    if worksheet_config.topic:
        packs = dict.fromkeys(open_pack(sentence.language or source.pack) for sentence in selection.sentences)
        check_topic(worksheet_config.topic, packs or [source.pack])
    drafts = _sample_drafts(selection, source.pack, worksheet_config, check_cancelled, on_progress, config)
    numbers = (
        number if draft.sentence.number is None else draft.sentence.number for number, draft in enumerate(drafts, 1)
    )
    worksheet = Worksheet(list(map(ItemDraft.to_item, drafts, numbers, strict=True)), selection.skip_counts)
    if not drafts:
        details = f" (left out: {worksheet.skip_summary})" if selection.skip_counts else ""
        raise InputError(f"no sentence can become an item{details}", file=source.name)
    return worksheet


def read_sentences(source: Input | EditedKey, worksheet_config: WorksheetConfig) -> SentenceSelection:
    """Return the sentences that can become items: all of an edited key, and those of a text that pass the checks."""
    if isinstance(source, EditedKey):
        return SentenceSelection(source.sentences, Counter(), {})
    selection = select_sentences(source.sentences, source.pack.conventions, worksheet_config)
    if not worksheet_config.reject_shuffled:
        return selection
    _check_not_shuffled(selection.sentences[:MAX_SAMPLE_SIZE], source)
    tiled = [sentence for sentence in selection.sentences if sentence.constraints.prompt.tiles]
    shuffled = set(_find_shuffled(tiled, source, MAX_SHUFFLED_TILES_SCORE))
    selection.skip_counts.update("cut into tiles that look shuffled (--trust keeps them)" for _ in shuffled)
    return selection._replace(sentences=[sentence for sentence in selection.sentences if sentence not in shuffled])


def _sample_drafts(
    selection: SentenceSelection,
    default_pack: Pack,
    worksheet_config: WorksheetConfig,
    check_cancelled: CancellationCheck,
    on_progress: Callable[[int, int], None],
    config: OrdererConfig | None,
) -> list[ItemDraft]:
    """Return the complete drafts of a random sample, in the input's order. Updates `selection.skip_counts`."""
    sentences, skip_counts, proper_nouns = selection
    pending = Random(worksheet_config.seed).sample(range(len(sentences)), len(sentences))
    item_count = min(worksheet_config.count or len(pending), len(pending))
    batch_size = UNIQUE_BATCH_SIZE if worksheet_config.unique else BATCH_SIZE
    completed: dict[int, ItemDraft] = {}
    while pending and len(completed) < item_count:
        on_progress(len(completed), item_count)
        sample_size = min(batch_size * MAX_THREADS, item_count - len(completed), len(pending))
        sample = [pending.pop() for _ in range(sample_size)]
        for language in dict.fromkeys(sentences[index].language for index in sample):
            indices = [index for index in sample if sentences[index].language == language]
            classifier = get_classifier(open_pack(language or default_pack), config or OrdererConfig())
            process_batch = partial(create_drafts, classifier, worksheet_config, proper_nouns, check_cancelled)
            batches = list(batched((sentences[index] for index in indices), batch_size, strict=False))
            drafts = [draft for batch in map_in_threads(process_batch, batches, MAX_THREADS) for draft in batch]
            skip_counts.update(draft.skip_reason for draft in drafts if draft.skip_reason)
            completed |= {index: draft for index, draft in zip(indices, drafts, strict=True) if not draft.skip_reason}
    return [completed[index] for index in sorted(completed)]


def _find_shuffled(sentences: Sequence[SelectedSentence], source: Input, max_score: float) -> list[SelectedSentence]:
    results = get_orderer(source.language, OrdererConfig()).run([sentence.text for sentence in sentences], "score")
    pairs = zip(sentences, results, strict=True)
    return [sentence for sentence, result in pairs if isinstance(result, Correction) and result.naturalness < max_score]


def _check_not_shuffled(sample: Sequence[SelectedSentence], source: Input) -> None:
    shuffled_count = len(_find_shuffled(sample, source, 0.5))
    if len(sample) >= MIN_SAMPLE_SIZE and shuffled_count >= MIN_SHUFFLED_RATIO * len(sample):
        raise InputError(
            f"{shuffled_count} of the first {len(sample)} sentences look shuffled, but a worksheet requires correct "
            "ones; `worksheet --trust` skips this check",
            file=source.name,
        )
