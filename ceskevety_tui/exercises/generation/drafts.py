"""Creates each sentence's item: its tiles, its other valid orders, and a shuffle that is not a valid order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from random import Random

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.exercises.generation.competing_orders import find_competing_orders
from ceskevety_tui.exercises.generation.listing import list_other_orders
from ceskevety_tui.exercises.generation.selection import SelectedSentence
from ceskevety_tui.exercises.generation.tiling import (
    BoundaryScores,
    Tiling,
    arrange_tiles,
    find_excluding_tiling,
    limit_tile_count,
)
from ceskevety_tui.exercises.generation.topics import find_topics
from ceskevety_tui.exercises.grading.analyzed_key import MAX_BUILT_COST, MAX_LISTED_COST, AnalyzedKey, analyze_keys
from ceskevety_tui.exercises.grading.classifier import AnswerClassifier
from ceskevety_tui.exercises.items import Item, WorksheetConfig
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.exercises.matching import find_word_order, normalize_spelling
from ceskevety_tui.text.casing import capitalize_word

MAX_UNIQUENESS_ITERATIONS = 6
SAMPLED_SHUFFLE_COUNT, MAX_CLASSIFIED_SHUFFLES = 40, 6
TOPIC_COHESION = -10.0
"""Added to the cohesion of the boundaries at which a pupil can break the topic's rule, so that they merge last."""
_NOT_UNIQUE_REASON = "with another valid order however it is cut"


@dataclass
class ItemDraft:
    """The mutable state of an item during generation."""

    sentence: SelectedSentence
    analyzed_key: AnalyzedKey
    tiling: Tiling
    boundaries: BoundaryScores
    accepted_orders: list[Order]
    """The word orders of those texts in `sentence.accepted` that have the key's words."""
    own_tiling: Tiling | None
    """The teacher's tiles, if she gives any and they spell the key."""
    other_texts: list[str] = field(default_factory=list)
    """The value of `Item.also`."""
    shuffle: Order = ()
    """The tile indices in the order that the pupil sees."""
    skip_reason: str = ""
    """Why the sentence cannot become an item, or an empty string."""

    @property
    def is_from_key(self) -> bool:
        return self.sentence.number is not None

    def find_given_shuffle(self) -> Order | None:
        """Return the order of the tiles in an edited key, unless they have been merged or spell an accepted order."""
        prompt, key = self.sentence.constraints.prompt, self.tiling.key
        solution = arrange_tiles(prompt, key.words) if self.is_from_key and self.tiling == self.own_tiling else None
        if not solution or len(solution) != len(self.tiling.tiles):
            return None
        is_solved = normalize_spelling(" ".join(prompt.tiles)) in map(normalize_spelling, [key.text, *self.other_texts])
        return None if is_solved else tuple(map(solution.index, range(len(solution))))

    def to_item(self, number: int) -> Item:
        key, texts, first, constraints = self.tiling.key, self.tiling.texts, "", self.sentence.constraints
        if given_shuffle := self.find_given_shuffle():
            texts = [text for _, text in sorted(zip(given_shuffle, constraints.prompt.tiles, strict=True))]
        if self.tiling.has_fixed_start:
            first = texts[0] = capitalize_word(texts[0])
        return Item(
            number=number,
            tiles=tuple([texts[tile] for tile in self.shuffle]),
            first=first,
            mark=key.final_mark,
            key=key.text,
            also=tuple(self.other_texts),
            solution=tuple(map(self.shuffle.index, range(len(texts)))),
            language=key.pack.language,
            line=self.sentence.line,
            wrong=constraints.wrong,
            is_listing_unknown=constraints.is_listing_unknown,
        )


def create_drafts(
    classifier: AnswerClassifier,
    config: WorksheetConfig,
    proper_nouns: Mapping[str, bool],
    check_cancelled: CancellationCheck,
    sentences: Sequence[SelectedSentence],
) -> list[ItemDraft]:
    """Return a draft for each sentence. It is either complete or has a `skip_reason`."""
    keys = [Key.from_text(sentence.text, classifier.pack, proper_nouns) for sentence in sentences]
    drafts = list(map(partial(_create_draft, config), sentences, analyze_keys(keys, classifier.pack), strict=True))
    if config.unique:
        _enforce_uniqueness(classifier, _filter_usable(drafts), check_cancelled)
    else:
        _add_other_orders(classifier, _filter_usable(drafts), check_cancelled)
    for draft in drafts if config.seed == 0 else ():
        draft.shuffle = draft.find_given_shuffle() or ()
    unshuffled = [draft for draft in _filter_usable(drafts) if not draft.shuffle]
    _select_shuffles(classifier, unshuffled, config.seed, check_cancelled)
    return drafts


def _create_draft(config: WorksheetConfig, sentence: SelectedSentence, analyzed_key: AnalyzedKey) -> ItemDraft:
    """Return a draft with its initial tiling. The teacher's tiles are merged only for a non-default `config.tiles`."""
    key, boundaries = analyzed_key.key, BoundaryScores.from_key(analyzed_key)
    topic_edit = find_topics(analyzed_key, config.topic).get(config.topic) if config.topic else None
    if topic_edit:
        boundaries.cohesion[[index for index in topic_edit if index < len(key.words)]] += TOPIC_COHESION
    own_tiling = Tiling.from_prompt(key, sentence.constraints.prompt)
    max_tiles = len(key.words) if own_tiling and config.tiles == WorksheetConfig.tiles else config.tiles
    tiling = limit_tile_count(own_tiling or Tiling(key, key.tiles), boundaries, max_tiles)
    if len(tiling.tiles) < tiling.fixed_count + 2:
        tiling = tiling._replace(has_fixed_start=False)
    accepted_orders = [order for text in sentence.accepted if (order := find_word_order(text, key))]
    draft = ItemDraft(sentence, analyzed_key, tiling, boundaries, accepted_orders, own_tiling)
    if config.topic and not topic_edit:
        draft.skip_reason = f"not practising {config.topic}"
    elif len(tiling.tiles) < 2:
        draft.skip_reason = "with nothing to shuffle"
    elif config.distinct_tiles and tiling.has_duplicates:
        _exclude_orders(draft, tiling, [], allow_fixed_start=False)
    return draft


def _filter_usable(drafts: Iterable[ItemDraft]) -> list[ItemDraft]:
    return [draft for draft in drafts if not draft.skip_reason]


def _add_other_orders(
    classifier: AnswerClassifier, drafts: Sequence[ItemDraft], check_cancelled: CancellationCheck
) -> None:
    """Set `other_texts`. An edited key gets no new orders, except for a sentence that was added without tiles."""
    for draft in drafts:
        draft.other_texts = list(draft.sentence.accepted)
    drafts = [draft for draft in drafts if not (draft.is_from_key and draft.sentence.constraints.prompt.tiles)]
    orders = list_other_orders(classifier, [(draft.analyzed_key, draft.tiling) for draft in drafts], check_cancelled)
    for draft, candidates in zip(drafts, orders, strict=True):
        known_spellings = set(map(normalize_spelling, [*draft.sentence.accepted, *draft.sentence.constraints.wrong]))
        texts = (draft.analyzed_key.punctuated.render(candidate.token_order) for candidate in candidates)
        draft.other_texts += [text for text in texts if normalize_spelling(text) not in known_spellings]


def _exclude_orders(draft: ItemDraft, initial_tiling: Tiling, orders: Sequence[Order], allow_fixed_start: bool) -> None:
    """Set the draft's tiling to a merge of `initial_tiling` that allows none of `orders`, or set its `skip_reason`."""
    if tiling := find_excluding_tiling(orders, initial_tiling, draft.boundaries, allow_fixed_start):
        draft.tiling = tiling
    else:
        draft.skip_reason = _NOT_UNIQUE_REASON


def _enforce_uniqueness(
    classifier: AnswerClassifier, drafts: Sequence[ItemDraft], check_cancelled: CancellationCheck
) -> None:
    """Merge tiles until no competing order is found. Each new tiling is searched again, since it may allow others."""
    pending = [(draft, draft.tiling, list(draft.accepted_orders)) for draft in drafts]
    for iteration in range(MAX_UNIQUENESS_ITERATIONS):
        if not pending:
            return
        competing = find_competing_orders(
            classifier, [(draft.analyzed_key, draft.tiling) for draft, *_ in pending], check_cancelled
        )
        changed = []
        for (draft, initial_tiling, excluded_orders), new_orders in zip(pending, competing, strict=True):
            new_orders = [order for order in new_orders if not _is_rejected(draft, order)]
            needs_initial_merge = iteration == 0 and (excluded_orders or initial_tiling.has_duplicates)
            if new_orders or needs_initial_merge:
                excluded_orders += new_orders
                _exclude_orders(draft, initial_tiling, excluded_orders, allow_fixed_start=True)
                if not draft.skip_reason:
                    changed.append((draft, initial_tiling, excluded_orders))
        pending = changed
    for draft, *_ in pending:
        draft.skip_reason = _NOT_UNIQUE_REASON


def _is_rejected(draft: ItemDraft, order: Order) -> bool:
    spelling = normalize_spelling(" ".join(draft.tiling.key.get_spelling(order)))
    return spelling in map(normalize_spelling, draft.sentence.constraints.wrong)


def _select_shuffles(
    classifier: AnswerClassifier, drafts: Sequence[ItemDraft], seed: int, check_cancelled: CancellationCheck
) -> None:
    """Give each draft its first shuffle that is classified as wrong, or else the first unsure one that no moves build.

    Building orders up to `MAX_BUILT_COST` is slow, so it is done only for a shuffle that is not wrong without them.
    """
    pending = [(draft, _iter_shuffles(draft, Random(f"{seed} {draft.sentence.text}"))) for draft in drafts]
    for _ in range(MAX_CLASSIFIED_SHUFFLES):
        trials = [(draft, shuffles, shuffle) for draft, shuffles in pending if (shuffle := next(shuffles, None))]
        requests = [
            (
                draft.analyzed_key,
                draft.analyzed_key.create_candidates([draft.tiling.get_word_order(shuffle)], MAX_LISTED_COST),
            )
            for draft, _, shuffle in trials
        ]
        pending = []
        for (draft, shuffles, shuffle), [assessment] in zip(
            trials, classifier.classify(requests, check_cancelled), strict=True
        ):
            if assessment.verdict == "wrong":
                draft.shuffle = shuffle
                continue
            pending.append((draft, shuffles))
            if assessment.verdict == "unsure" and not draft.shuffle:
                spelling = draft.tiling.key.get_spelling(assessment.candidate.order)
                if spelling not in draft.analyzed_key.build_candidates(MAX_BUILT_COST):
                    draft.shuffle = shuffle
    for draft in drafts:
        if not draft.shuffle and draft.own_tiling:  # The teacher's item is kept, although any shuffle may be valid.
            unlisted_shuffles = _iter_shuffles(draft, Random(f"{seed} {draft.sentence.text}"))
            draft.shuffle = next(unlisted_shuffles, ())
        if not draft.shuffle:
            draft.skip_reason = "right in every order"


def _iter_shuffles(draft: ItemDraft, random: Random) -> Iterator[Order]:
    """Yield random tile orders with distinct spellings, those that keep the fewest adjacent pairs of the key first."""
    tiling, key, tile_count = draft.tiling, draft.tiling.key, len(draft.tiling.tiles)
    fixed_tiles, movable_tiles = range(tiling.fixed_count), range(tiling.fixed_count, tile_count)

    def count_kept_pairs(order: Order) -> int:
        return sum(second == first + 1 for first, second in pairwise([-1, *order, tile_count]))

    orders = [(*fixed_tiles, *random.sample(movable_tiles, len(movable_tiles))) for _ in range(SAMPLED_SHUFFLE_COUNT)]
    listed_orders = filter(None, (find_word_order(text, key) for text in draft.other_texts))
    seen_spellings = set(map(key.get_spelling, [key.identity_order, *draft.accepted_orders, *listed_orders]))
    for order in sorted(orders, key=count_kept_pairs):
        if (spelling := key.get_spelling(tiling.get_word_order(order))) not in seen_spellings:
            seen_spellings.add(spelling)
            yield order
