"""Runs one method, loaded for one pack, on a batch of sentences."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import takewhile
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, get_args

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.changes import split_order
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.core.result import Alternative, Correction, Reconstruction, Result, Step
from ceskevety_tui.core.sentence import Order, Segment, Sentence, Task
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.tag_descriptions import TagDescriptions
from ceskevety_tui.models.tagger import Tagger
from ceskevety_tui.ordering.base import Method, Ranking, Request
from ceskevety_tui.ordering.config import OrdererConfig, validate_choice
from ceskevety_tui.ordering.registry import list_methods_with
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.pipeline.rendering import render_order
from ceskevety_tui.text.token_alignment import TokenAlignment

if TYPE_CHECKING:  # `correction` is imported late, since `reconstruct` does not need it.
    from ceskevety_tui.correction.corrector import EditChain
    from ceskevety_tui.correction.detector import ErrorDetector

type ResultFactory = Callable[[Segment], Result]
"""Creates a result from its sentence, so that a worker process need not send the sentence back."""


def import_method_class(config: OrdererConfig) -> type[Method]:
    return resolve_name(f"ceskevety_tui.ordering.{config.method_info.implementation}")


def check_task(config: OrdererConfig, task: Task) -> None:
    """Raise `SettingError` if `task` is unknown or the configured method does not support it."""
    validate_choice("task", task, get_args(Task))
    if task != "reconstruct" and not config.method_info.searches:
        *names, last_name = list_methods_with("searches")
        raise SettingError(f"the {config.method} method cannot {task}; use {', '.join(names)} or {last_name}")


class _PreparedSentence(NamedTuple):
    sentence: Sentence
    request: Request
    """The method's input. It excludes the reference and the heads, which would leak the correct order."""
    alignment: TokenAlignment | None
    """Set if the sentence is corrected in its source text. The tokens of `request` are then its units."""


class Engine:
    """Converts sentences to a method's requests, and the method's orders to results."""

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        self.pack, self.config = pack, config.resolve_defaults(pack)
        self.method = import_method_class(self.config)(pack, self.config)

    def process_batch(
        self, batch: Sequence[Sentence], task: Task, check_cancelled: CancellationCheck
    ) -> list[ResultFactory]:
        """Return a result factory for each sentence. All must be processable and have the same word count."""
        check_cancelled()
        items = [self._prepare_sentence(sentence, task) for sentence in batch]
        requests = [item.request for item in items]
        if task == "reconstruct":
            rankings = self.method.reconstruct(requests, self.config.top, check_cancelled)
            return [
                partial(Reconstruction, alternatives=self._render_ranking(item, ranking, task), tags=item.request.tags)
                for item, ranking in zip(items, rankings, strict=True)
            ]
        from ceskevety_tui.correction.corrector import correct_sentences

        chains = correct_sentences(requests, self.detector, check_cancelled)
        return [self._build_correction(item, chain, task) for item, chain in zip(items, chains, strict=True)]

    def _build_correction(self, item: _PreparedSentence, chain: EditChain, task: Task) -> ResultFactory:
        from ceskevety_tui.correction.moves import list_changes

        apply_suggestions = self.config.apply_suggestions
        chain.steps = list(takewhile(lambda step: self._keeps_markup(item, step.order), chain.steps))
        moves, suggestions = list_changes(item.sentence, item.alignment, chain, apply_suggestions, self.pack)
        return partial(
            Correction,
            alternatives=self._render_ranking(item, chain.get_ranking(apply_suggestions)[: self.config.top], task),
            naturalness=round(chain.detection.acceptable_probability, 4),
            moves=moves,
            suggestions=suggestions,
        )

    @cached_property
    def detector(self) -> ErrorDetector:
        from ceskevety_tui.correction.detector import ErrorDetector

        assert isinstance(self.method, SearchMethod)
        return ErrorDetector(self.method)

    def _prepare_sentence(self, sentence: Sentence, task: Task) -> _PreparedSentence:
        if not sentence.in_place or task == "reconstruct" and not sentence.source_map:
            return _PreparedSentence(sentence, self._create_request(sentence), None)
        alignment = TokenAlignment.from_tokens(sentence.source_text, sentence.words, sentence.source_map)
        tags = self.get_tags(Sentence(alignment.tiles)) if self.config.method_info.reads_tags else ()
        return _PreparedSentence(sentence, Request(alignment.tiles, tags, alignment.constraint_groups), alignment)

    def _create_request(self, sentence: Sentence) -> Request:
        tags = self.get_tags(sentence) if self.config.method_info.reads_tags else ()
        return Request(sentence.words, tags, sentence.constraint_groups)

    def _keeps_markup(self, item: _PreparedSentence, order: Order) -> bool:
        """Whether `order`, and each of its changes alone, can be applied to the source of the sentence."""
        alignment = item.alignment
        if not alignment or not alignment.source_map or not (changes := split_order(order)):
            return True
        get_capitalization_rate = self.pack.get_component(Lexicon).get_capitalization_rate
        return all(
            alignment.rewrite_source(
                alignment.to_token_order(change), alignment.rewrite_text(change, get_capitalization_rate)
            )
            for change in {order, *changes}
        )

    def _render_ranking(self, item: _PreparedSentence, ranking: Ranking, task: Task) -> tuple[Alternative, ...]:
        if alignment := item.alignment:
            ranking = [entry for entry in ranking if self._keeps_markup(item, entry[0])]
            ranking = ranking or [(tuple(range(len(alignment.units))), None)]
            get_capitalization_rate = self.pack.get_component(Lexicon).get_capitalization_rate
            return tuple(
                Alternative(
                    alignment.to_token_order(order), alignment.rewrite_text(order, get_capitalization_rate), probability
                )
                for order, probability in ranking
            )
        return tuple(
            Alternative(order, render_order(item.sentence, order, task, self.config.style, self.pack), probability)
            for order, probability in ranking
        )

    def get_tags(self, sentence: Sentence) -> tuple[str, ...]:
        """Return the sentence's tags, with missing ones predicted by the pack's tagger if it has one."""
        if (sentence.tags and all(sentence.tags)) or not sentence.is_processable or not self.pack.source_count:
            return sentence.tags
        predictions = self.pack.get_component(Tagger).tag_bag(sentence.words)
        return tuple(
            tag or prediction for tag, prediction in zip(sentence.tags or predictions, predictions, strict=True)
        )

    def describe_tags(self, sentence: Segment) -> list[str]:
        """Return a human-readable description of each tag from `get_tags`."""
        if not isinstance(sentence, Sentence):
            return []
        return list(map(self.pack.get_component(TagDescriptions), self.get_tags(sentence)))

    def explain(self, result: Result, check_cancelled: CancellationCheck) -> list[Step]:
        """Return the steps by which the method reaches the order of `result`."""
        sentence = result.sentence
        if not sentence.is_processable:
            return []
        if not isinstance(sentence, Sentence):
            sentence = Sentence(sentence.words)  # A passage is explained as one sequence of words.
        return self.method.explain(self._create_request(sentence), result.order, check_cancelled)
