"""The public functions for single texts and for documents. For many texts, create an `Orderer` and call its `run`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ceskevety_tui.core.errors import require_string
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Sentence, Style, check_length
from ceskevety_tui.core.shuffling import shuffle_sentences
from ceskevety_tui.exercises.items import Item, WorksheetConfig
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.models.language_detection import LanguageDetector, detect_pack
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.pipeline.orderer import Orderer, get_orderer
from ceskevety_tui.text.conventions import LanguageConfig

if TYPE_CHECKING:
    from ceskevety_tui.checking.reports import FileReport
    from ceskevety_tui.exercises.grading.marking import Mark

Language = str | Path | None
"""`cs`, `en`, a pack directory, or None to detect the language from the text."""


def _resolve_orderer(language: Language, config: OrdererConfig) -> Orderer:
    return get_orderer(None if language is None else open_pack(language), config)


def reconstruct(
    text: str,
    language: Language = None,
    method: str | None = None,
    *,
    sources: int | None = None,
    style: Style = "text",
    top: int = 1,
    starts_with: str = "",
    ends_with: str = "",
) -> Result:
    """Return the best order of the shuffled words in `text`, with up to `top` alternatives."""
    orderer = _resolve_orderer(language, OrdererConfig(method, sources, style, top))
    return orderer.reconstruct(text, starts_with=starts_with, ends_with=ends_with)


def repair(
    text: str,
    language: Language = None,
    method: str | None = None,
    *,
    style: Style = "text",
    top: int = 1,
    apply_suggestions: bool = False,
) -> Result:
    """Return the text with its sure word-order changes applied. `apply_suggestions` applies the others too."""
    config = OrdererConfig(method, style=style, top=top, apply_suggestions=apply_suggestions)
    return _resolve_orderer(language, config).repair(text)


def score(text: str, language: Language = None, method: str | None = None) -> float:
    """Return the probability that the word order is acceptable: the minimum over the sentences of `text`.

    Below 0.5, `repair` makes or suggests a change.
    """
    return _resolve_orderer(language, OrdererConfig(method)).score(text)


def check(
    *paths: str | Path,
    language: Language = None,
    include_suggestions: bool = False,
    fix: bool = False,
    ignore: Iterable[str] = (),
) -> list[FileReport]:
    """Return a report for each document in `paths`, which are files or directories, as `ceskevety check` finds them.

    `fix` applies the findings to the files, and `ignore` names rules to suppress. An unreadable file raises nothing:
    its report has an `error`.
    """
    from ceskevety_tui.checking.config import CheckConfig
    from ceskevety_tui.checking.runner import check_sources

    hint = "each of `paths` must be a str or a Path"
    sources = [path if isinstance(path, Path) else Path(require_string(path, hint)) for path in paths]
    ignored_rules = tuple(map(require_string, [ignore] if isinstance(ignore, str) else ignore))
    config = CheckConfig(
        None if language is None else open_pack(language).language, include_suggestions, fix, ignored_rules
    )
    return list(check_sources(sources, config))


def shuffle(text: str, language: Language = None, *, seed: int | None = None, uniform: bool = False) -> str:
    """Return a line of space-separated tokens for each sentence, shuffled by the thesis's procedure or uniformly."""
    conventions = LanguageConfig() if language is None else open_pack(language).conventions
    detector = LanguageDetector() if language is None else None
    read_line = LineReader(conventions, shuffled=False, detect_language=detector)
    passage = check_length(read_line(require_string(text, "`shuffle` takes a single text")))
    shuffled = shuffle_sentences([passage], seed, uniform)
    return "\n".join(
        f"{segment.prefix if isinstance(segment, Sentence) else ''} {segment.text}".lstrip() for segment in shuffled
    )


def worksheet(
    text: str | Path,
    language: Language = None,
    *,
    count: int | None = None,
    shortest: int = WorksheetConfig.shortest,
    longest: int = WorksheetConfig.longest,
    tiles: int = WorksheetConfig.tiles,
    unique: bool = False,
    seed: int = 0,
    trust: bool = False,
    topic: str | None = None,
) -> list[Item]:
    """Return exercise items generated from the sentences of a string, or of the file at a `Path`.

    An edited key is returned as it stands. `topic` is the name of a rule that every item has to practise.
    """
    from ceskevety_tui.exercises.generation.sources import open_worksheet_source
    from ceskevety_tui.exercises.generation.worksheet import generate_worksheet

    config = WorksheetConfig(count, shortest, longest, tiles, unique, seed, topic, reject_shuffled=not trust)
    return generate_worksheet(open_worksheet_source(text, language), config).items


def mark(
    answer: str,
    key: str,
    language: Language = None,
    *,
    also: Iterable[str] = (),
    strict: bool = False,
    strict_spelling: bool = False,
    wording: str | None = "en",
) -> Mark:
    """Return the mark of one answer. `key` and the orders in `also` are accepted and, with `strict`, no others.

    `strict_spelling` fails a misspelling, which otherwise only gets a note.
    `wording` is the language of the feedback: `cs`, `en`, or `None` for that of the key.
    """
    from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts

    keys = tuple(map(require_string, [key, *([also] if isinstance(also, str) else also)]))
    pack = detect_pack(keys) if language is None else open_pack(language)
    return mark_attempts(
        [Attempt(require_string(answer), keys, pack).validate()],
        strict,
        strict_spelling=strict_spelling,
        wording_code=wording,
    )[0]
