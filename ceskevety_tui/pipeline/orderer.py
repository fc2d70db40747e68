"""`Orderer`, the public facade of the pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cache, lru_cache
from pathlib import Path
from threading import Event

from ceskevety_tui.core.cancellation import CancellationCheck, never_cancelled
from ceskevety_tui.core.constraints import constrain_ends
from ceskevety_tui.core.errors import ArgumentError, InputError, require_string
from ceskevety_tui.core.result import Correction, Result, Step
from ceskevety_tui.core.sentence import Segment, Sentence, Style, Task, check_length
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.documents.sentences import skip_unknown_language
from ceskevety_tui.models.language_detection import LanguageDetector
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.locations import list_bundled_languages
from ceskevety_tui.packs.pack import Pack, open_pack
from ceskevety_tui.pipeline.batching import Batcher
from ceskevety_tui.pipeline.downloads import iter_required_downloads
from ceskevety_tui.pipeline.engine import Engine, check_task, import_method_class


class Orderer:
    """A loaded method. With `language=None`, it detects each sentence's language. It is thread-safe."""

    def __init__(
        self,
        language: str | Path | Pack | None = "cs",
        method: str | None = None,
        *,
        sources: int | None = None,
        style: Style = "text",
        top: int = 1,
        model: str | None = None,
        effort: str = "normal",
        likely_only: bool = False,
        apply_suggestions: bool = False,
    ) -> None:
        self._detects_language = language is None
        self.pack = open_pack(list_bundled_languages()[0] if language is None else language)
        self._requested_config = OrdererConfig(
            method, sources, style, top, model, effort, likely_only, apply_suggestions
        )
        self.config = self._requested_config.resolve_defaults(self.pack)
        self._get_cached_engine = cache(self._load_engine)
        if language is not None:
            self.get_engine()

    def get_engine(self, language: str = "") -> Engine:
        """Return the engine for a sentence's `language` code, which is ignored if the orderer has a fixed language."""
        return self._get_cached_engine(open_pack(language) if language and self._detects_language else self.pack)

    def _load_engine(self, pack: Pack) -> Engine:
        for download in iter_required_downloads(pack, self._requested_config):
            download.run()
        return Engine(pack, self._requested_config)

    def reconstruct(self, text: str, *, starts_with: str = "", ends_with: str = "") -> Result:
        """Return the best order of shuffled words. Only the thesis's methods depend on their order in `text`."""
        return self._process_text(text, "reconstruct", require_string(starts_with), require_string(ends_with))

    def repair(self, text: str) -> Result:
        """Return the text with its sure changes applied, and with the others too under `apply_suggestions`."""
        return self._process_text(text, "repair")

    def score(self, text: str) -> float:
        """Return the probability that the word order is acceptable: the minimum over the sentences of `text`."""
        result = self._process_text(text, "score")
        if isinstance(result, Correction):
            return result.naturalness
        if reason := result.sentence.sentences[0].skipped:
            raise InputError(f"the text is {reason}")
        if result.sentence.words:
            raise InputError("the text is a heading, a fragment or code, so its word order is not judged")
        return 1.0

    def create_reader(self, task: Task) -> LineReader:
        """Return a reader that parses lines for `task`: as shuffled words, or as running text."""
        detector = LanguageDetector() if self._detects_language else None
        return LineReader(self.pack.conventions, self.config.style, task == "reconstruct", detector)

    def _create_batcher(self, task: Task, stop: Event | None = None) -> Batcher:
        check_task(self.config, task)
        return Batcher(self.get_engine, import_method_class(self.config), task, stop)

    def _process_text(self, text: str, task: Task, starts_with: str = "", ends_with: str = "") -> Result:
        require_string(text, "for several sentences, use `Orderer.run`")
        batcher, read_line = self._create_batcher(task), self.create_reader(task)
        return batcher.process_segment(constrain_ends(check_length(read_line(text)), starts_with, ends_with))

    def run(
        self,
        sentences: Iterable[str | Segment],
        task: Task = "reconstruct",
        *,
        stop: Event | None = None,
        eager: bool = False,
        processes: bool = False,
        live: bool = False,
    ) -> Iterator[Result]:
        """Yield a result for each sentence, in order. A sentence over the length limit is returned unchanged.

        Setting `stop` makes the iterator raise `Cancelled`. `eager` starts with small chunks, for lower latency.
        `processes` lets a long run switch from threads to processes, which is faster but needs the program's
        `if __name__ == "__main__"` guard. `live` reads `sentences` in a thread, and processes the pending ones
        whenever that thread blocks.
        """
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise ArgumentError(
                f"`sentences` must be an iterable of sentences, got one {type(sentences).__name__}; put it in a list"
            )
        read_line = self.create_reader(task)
        segments = (_convert_to_segment(item, line, read_line) for line, item in enumerate(sentences, 1))
        return self._create_batcher(task, stop).iter_results(segments, eager, processes, live)

    def explain(self, result: Result, check_cancelled: CancellationCheck = never_cancelled) -> list[Step]:
        """Return the steps by which the method reaches the order of `result`."""
        if len(result.parts) == 1:
            result = result.parts[0]
        return self.get_engine(result.sentence.language).explain(result, check_cancelled)


def _convert_to_segment(item: object, line: int, read_line: LineReader) -> Segment:
    """Return an item of `Orderer.run` as a segment that is tokenized for the task and has its language detected."""
    if not isinstance(item, Segment):
        return read_line(require_string(item, "each item of `sentences` must be a str or a Sentence"), line)
    if not isinstance(item, Sentence):
        return item
    sentence = _validate_words(item)
    if not sentence.is_processable:
        return sentence
    if sentence.source_text and read_line.splits_sentences and not sentence.in_place:
        # The line was read as shuffled words, but the task needs it as running text.
        segment = read_line(sentence.source_text, sentence.line)
        return replace(segment, reference=sentence.reference, reader_diagnostic=sentence.reader_diagnostic)
    if read_line.detect_language and not sentence.language:
        if code := read_line.detect_language(sentence.text):
            return replace(sentence, language=code)
        return skip_unknown_language(sentence.text, sentence.line)
    return sentence


def _validate_words(sentence: Sentence) -> Sentence:
    """Return a caller's sentence with its lists converted to tuples, or raise `ArgumentError` for invalid words."""
    if not isinstance(sentence.words, tuple):
        if not isinstance(sentence.words, list):
            raise ArgumentError(f"`Sentence.words` must be a sequence of words, got {type(sentence.words).__name__}")
        sentence = replace(sentence, words=tuple(map(require_string, sentence.words)), tags=tuple(sentence.tags))
    if not all(isinstance(word, str) and word.split(" ") == word.split() for word in sentence.words):
        raise ArgumentError(
            f"each word of a Sentence must be non-empty text with no stray whitespace, got {sentence.words!r}"
        )
    return sentence


@lru_cache(maxsize=16)
def get_orderer(pack: Pack | None, config: OrdererConfig) -> Orderer:
    """Return a cached orderer. With `pack=None`, it detects each sentence's language."""
    return Orderer(pack, **asdict(config))
