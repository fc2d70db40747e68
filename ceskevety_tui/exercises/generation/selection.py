"""Selects the sentences of an input that can become items."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ceskevety_tui.core.sentence import Heading, Segment, Sentence, flatten_passages
from ceskevety_tui.exercises.items import KeyConstraints, Prompt, WorksheetConfig
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.segmentation import ends_with_final_mark
from ceskevety_tui.text.tiles import split_at_separators
from ceskevety_tui.text.tokens import is_final_mark, is_word, normalize_token

_SPEAKER_LABEL = re.compile(r"[*_]*(?P<name>[^\W\d_][\w.'’-]*(?: [\w.'’-]+){0,2})(?: \([^()]*\))?[*_]*:[*_]*\s+(?=\S)")
"""Up to three words, an optional stage direction, and a colon."""


class SelectedSentence(NamedTuple):
    text: str
    accepted: tuple[str, ...]
    """The other valid orders that the input lists."""
    language: str
    line: int
    constraints: KeyConstraints = KeyConstraints()
    """Its `prompt` has the teacher's tiles, if she gives any."""
    number: int | None = None
    """The item's number, if the input is a key."""


class SentenceSelection(NamedTuple):
    sentences: list[SelectedSentence]
    skip_counts: Counter[str]
    """The number of sentences that were not selected, by reason."""
    proper_nouns: dict[str, bool]
    """For each normalized word, whether most of its mid-sentence occurrences are capitalized. Ties are omitted."""


def select_sentences(
    segments: Iterable[Segment], conventions: LanguageConfig, config: WorksheetConfig
) -> SentenceSelection:
    selected: dict[str, SelectedSentence] = {}
    skip_counts, casing_votes = Counter[str](), Counter[str]()
    parts = list(flatten_passages(segments))
    title_indices = _find_titles(parts, conventions)
    for index, segment in enumerate(parts):
        tokens = segment.original or segment.words
        is_title = index in title_indices or isinstance(segment, Heading)
        casing_votes.update(dict(_iter_casing_votes(() if is_title else tokens)))
        text = (
            _strip_speaker_label(segment.source_text) if _is_running_text(segment) else detokenize(tokens, conventions)
        )
        text = " ".join(normalize_text(text).split())
        sentence = parse_typed_sentence(text, conventions)._replace(language=segment.language, line=segment.line)
        reason = segment.skipped or ("a title or code" if is_title else _get_skip_reason(sentence, config))
        if not reason and _has_word_markup(segment):
            reason = "with code, maths or a reference"
        if reason or sentence.text in selected:
            if any(map(is_word, text.split())) or segment.skipped:
                skip_counts[reason or "a repetition"] += 1
            continue
        accepted_orders = segment.reference.accepted if segment.reference else ()
        accepted = tuple(detokenize(words, conventions) for words in accepted_orders)
        selected[sentence.text] = sentence._replace(accepted=accepted)
    proper_nouns = {word: votes > 0 for word, votes in casing_votes.items() if votes}
    return SentenceSelection(list(selected.values()), skip_counts, proper_nouns)


def format_skip_counts(skip_counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in skip_counts.most_common())


def parse_typed_sentence(text: str, conventions: LanguageConfig) -> SelectedSentence:
    """Return the sentence of `text`, in which slashes or bars may separate the teacher's own tiles."""
    if not _has_tile_separators(text, conventions):
        return SelectedSentence(text, (), "", 0)
    prompt = Prompt.from_text(text)
    text = re.sub(r" (?=[,;:])", "", " ".join(prompt.tiles)) + prompt.mark
    return SelectedSentence(text, (), "", 0, KeyConstraints(prompt=prompt))


def _has_tile_separators(text: str, conventions: LanguageConfig) -> bool:
    """Return whether `text` is cut into tiles. Unspaced slashes have to outnumber the spaces, unlike in prose."""
    if text.count(" / ") + text.count(" | ") > 1:
        return not text.startswith("|")  # Otherwise it is a row of a table.
    has_separators = "/ " in text or " /" in text or text.count("/") > text.count(" ")
    return has_separators and bool(split_at_separators(text, conventions, is_bracketed=False))


def _has_word_markup(segment: Segment) -> bool:
    """Return whether `segment` comes from a document, and has markup that stands for a word."""
    source_map = segment.source_map if isinstance(segment, Sentence) else None
    return bool(source_map and not source_map.is_markup_guessed and source_map.list_word_spans())


def _is_running_text(segment: Segment) -> bool:
    return isinstance(segment, Sentence) and segment.in_place and not segment.reference


def _get_speaker(text: str) -> str:
    return match["name"] if (match := _SPEAKER_LABEL.match(text)) else ""


def _strip_speaker_label(text: str) -> str:
    """Return `text` without a leading `Tom:`. A reporting clause, as in `She said: "Go."`, is kept."""
    if not (match := _SPEAKER_LABEL.match(text)) or not match["name"][0].isupper():
        return text
    utterance, name = text[match.end() :], match["name"]
    is_label = name.istitle() or name.isupper() if not utterance[0].isalnum() else not utterance[0].islower()
    return utterance if is_label or len(name) == 1 else text


def _find_titles(parts: Sequence[Segment], conventions: LanguageConfig) -> set[int]:
    """Return the indices of the lines that open a block without a final mark, if most sentences have one.

    A numbered or tiled line is not a title, nor is one with a recurring or one-letter speaker label.
    """
    sentences = {
        index: part
        for index, part in enumerate(parts)
        if isinstance(part, Sentence) and _is_running_text(part) and not isinstance(part, Heading)
    }
    unterminated = {index for index, part in sentences.items() if not ends_with_final_mark(part.text, conventions)}
    speaker_counts = Counter(_get_speaker(part.text) for part in sentences.values())
    speakers = {name for name, count in speaker_counts.items() if name and (count > 1 or len(name) == 1)}
    titles: set[int] = set()
    for index in sorted(unterminated) if 2 * len(unterminated) <= len(sentences) else ():
        text, starts_block = parts[index].text, index - 1 not in sentences or index - 1 in titles
        is_item = (
            bool(sentences[index].prefix) or _has_tile_separators(text, conventions) or _get_speaker(text) in speakers
        )
        if starts_block and not is_item and index < max(sentences):
            titles.add(index)
    return titles


def _get_skip_reason(sentence: SelectedSentence, config: WorksheetConfig) -> str:
    """Return why `sentence` cannot become an item, or an empty string. Own tiles have no maximum length."""
    word_count = sum(map(is_word, sentence.text.split()))
    if word_count < config.shortest:
        return f"shorter than {config.shortest} words"
    if sentence.constraints.prompt.tiles:
        return "cut into tiles, but not starting with a capital" if sentence.text[0].islower() else ""
    if word_count > config.longest:
        return f"longer than {config.longest} words"
    return ""


def _iter_casing_votes(tokens: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Yield normalized words with 1 if capitalized, else -1.

    A word counts only after a lowercase word and before no capital, which excludes sentence case and multiword names.
    """
    for previous, token, following in zip(tokens, tokens[1:], [*tokens[2:], "."], strict=False):
        if previous.islower() and not is_final_mark(previous[-1]) and token[0].isalpha() and not following[0].isupper():
            yield normalize_token(token), 1 if token[0].isupper() else -1
