"""An exercise's key: a correct sentence, split into words without sentence case, punctuation marks and tiles."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import MAX_CHARACTERS, MAX_TOKENS, TOO_LONG_MESSAGE, Order
from ceskevety_tui.models.lexicon import CONFIDENT_NAME_RATE, Lexicon
from ceskevety_tui.models.ngram import NgramModel
from ceskevety_tui.models.tagger import Tagger
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import MIN_PROPER_NOUN_RATE, capitalize_word, decapitalize_word
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.detokenization import detokenize
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.token_alignment import TokenAlignment
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import QUOTES, is_final_mark, is_punctuation, is_word, normalize_token

CERTAIN_NAME_RATE = 0.9
"""The minimum capitalization rate at which a word is a proper noun regardless of its tag."""
_MARKUP_CHARACTERS = frozenset("*_`|<>=")
_OPENING_MARKS = frozenset([*QUOTES, *":‚‘("])
"""The marks, besides final ones, after which a word may be in sentence case."""
_NUMBER = re.compile(r"\W?\d[\d.,:]*")

Tile = tuple[int, ...]
"""The indices of consecutive words that move as a unit."""


@dataclass(frozen=True)
class Key:
    text: str
    words: tuple[str, ...]
    """The words in their mid-sentence casing, so that no capital reveals the first one."""
    punctuation_marks: tuple[str, ...]
    """The punctuation marks, in order."""
    gaps: tuple[int, ...]
    """The number of words before each mark."""
    tiles: tuple[Tile, ...]
    """The minimal tiles: single words, multiword names, and numbers with their units."""
    pack: Pack

    @classmethod
    def from_text(cls, text: str, pack: Pack, proper_nouns: Mapping[str, bool] | None = None) -> Key:
        """Parse a sentence. `proper_nouns` overrides the lexicon on whether a normalized word keeps its capital."""
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"the sentence is {TOO_LONG_MESSAGE}")
        text = " ".join(normalize_text(text).split())
        words, punctuation_marks, gaps = split_words_and_marks(text, pack.conventions)
        if len(words) + len(punctuation_marks) > MAX_TOKENS:
            raise InputError(f"the sentence is {TOO_LONG_MESSAGE}")
        if not words:
            raise InputError("the sentence has no words")
        starts = (
            gap
            for mark, gap in zip(punctuation_marks, gaps, strict=True)
            if mark in _OPENING_MARKS or is_final_mark(mark)
        )
        for index in {0, *starts} - {len(words)}:
            words[index] = _truecase_first_word(words[index : index + 2], pack, proper_nouns or {})
        return cls(
            text, tuple(words), tuple(punctuation_marks), tuple(gaps), _find_minimal_tiles(words, gaps, pack), pack
        )

    @property
    def identity_order(self) -> Order:
        return tuple(range(len(self.words)))

    @property
    def final_mark(self) -> str:
        trailing_marks = (
            mark for mark, gap in zip(self.punctuation_marks, self.gaps, strict=True) if gap == len(self.words)
        )
        return next(filter(is_final_mark, trailing_marks), "")

    def get_spelling(self, order: Sequence[int]) -> tuple[str, ...]:
        """Return the normalized words in `order`. Orders that only exchange equal words have the same spelling."""
        return tuple([normalize_token(self.words[index]) for index in order])

    def get_tile_text(self, tile: Tile) -> str:
        return " ".join(self.words[index] for index in tile)

    def format_sentence(self, tokens: Sequence[str]) -> str:
        """Detokenize `tokens`, and capitalize the first word."""
        first = next((index for index, token in enumerate(tokens) if is_word(token)), 0)
        cased_tokens = [*tokens[:first], capitalize_word(tokens[first]), *tokens[first + 1 :]]
        return detokenize(cased_tokens, self.pack.conventions)


def split_words_and_marks(text: str, conventions: LanguageConfig) -> tuple[list[str], list[str], list[int]]:
    """Return the words, the marks, and the word count before each mark. Tokens written together form one word."""
    text = " ".join(normalize_text(text).split())
    alignment = TokenAlignment.from_tokens(text, get_tokenizer(conventions).split(text))
    words: list[str] = []
    punctuation_marks: list[str] = []
    gaps: list[int] = []
    for unit in (text[start:end] for start, end in alignment.spans):
        if words and normalize_token(unit) in conventions.tokenization.clitics:
            words[-1] += unit
        elif not is_punctuation(unit):
            words.append(unit)
        elif _MARKUP_CHARACTERS.isdisjoint(unit):
            punctuation_marks.append(unit)
            gaps.append(len(words))
    return words, punctuation_marks, gaps


def _truecase_first_word(words: Sequence[str], pack: Pack, proper_nouns: Mapping[str, bool]) -> str:
    """Return the first of a sentence's first one or two `words`, decapitalized unless it is a name."""
    word, normalized, lexicon = words[0], normalize_token(words[0]), pack.get_component(Lexicon)
    if normalized in proper_nouns:
        is_name = proper_nouns[normalized]
    elif lexicon.get_rank(normalized) is None:
        # An unknown word is a name if its suffix class is more frequent capitalized than in lowercase.
        model = pack.get_component(NgramModel)
        costs = model.unigram_costs
        is_name = costs[model.get_word_id(normalized, True)] <= costs[model.get_word_id(normalized, False)]
        is_name = is_name and _may_be_name(normalized, pack)
    else:
        # A capital on a common word reveals the first tile, so a word that is often either one is lowercased.
        rate, precedes_capital = lexicon.get_capitalization_rate(word), len(words) > 1 and words[1][0].isupper()
        is_name = rate >= (MIN_PROPER_NOUN_RATE if precedes_capital else CONFIDENT_NAME_RATE)
        is_name = is_name and (rate >= CERTAIN_NAME_RATE or _may_be_name(normalized, pack))
    if len(words) > 1 and words[1][0].isupper() and lexicon.capitalize_names(list(map(str.lower, words)))[0] == word:
        is_name = True
    return word if is_name or not word[0].isupper() else decapitalize_word(word, lambda _: 0)


def _may_be_name(normalized: str, pack: Pack) -> bool:
    """Return whether the likeliest tag of the lowercase word is one that a name can have."""
    pattern = pack.conventions.exercises.name_tags if pack.source_count else ""
    return not pattern or all(
        re.match(pattern, tag) for tag in pack.get_component(Tagger).list_likely_tags(normalized)[:1]
    )


def _are_separate_names(first: str, second: str, pack: Pack) -> bool:
    """Return whether two adjacent words are certainly different names, as in `On Monday Peter left`."""

    def matches_name_pattern(pattern: str, word: str) -> bool:
        tags = pack.get_component(Tagger).list_likely_tags(word)
        is_name = pack.get_component(Lexicon).get_capitalization_rate(word) >= CONFIDENT_NAME_RATE
        return is_name and all(re.match(pattern, f"{tag} {word}") for tag in tags or [""])

    pattern_pairs = pack.conventions.exercises.separate_names if pack.source_count else ()
    return any(
        matches_name_pattern(first_pattern, first) and matches_name_pattern(second_pattern, second)
        for first_pattern, second_pattern in pattern_pairs
    )


def _find_minimal_tiles(words: Sequence[str], gaps: Sequence[int], pack: Pack) -> tuple[Tile, ...]:
    config, is_all_uppercase = pack.conventions.exercises, "".join(words).isupper()

    def is_name(index: int) -> bool:
        """Return whether the word is capitalized. A single capital, as in `I` and `I'm`, does not count."""
        word = words[index] if 0 <= index < len(words) and not is_all_uppercase else ""
        return word[:1].isupper() and word[1:2] not in ("", "'", "’")

    def continues_tile(index: int) -> bool:
        """Return whether the word shares a tile with the previous word."""
        previous, word = words[index - 1], words[index]
        if _NUMBER.fullmatch(previous):
            is_ordinal = previous.endswith(".") and not is_name(index - 2)
            return is_ordinal or bool(re.fullmatch(rf"\d{{3}}|{config.units or '(?!)'}", normalize_token(word)))
        if word[0].isdigit():
            is_numbered_name = is_name(index - 1) and word.rstrip(".").isdigit()
            return is_numbered_name or previous in pack.conventions.tokenization.joined_after
        if is_name(index - 1) and is_name(index):
            return not _are_separate_names(previous, word, pack)
        if is_name(index - 1):
            return word in config.name_links and is_name(index + 1) and index + 1 not in gaps
        return is_name(index) and previous in config.name_links and is_name(index - 2) and index - 1 not in gaps

    starts = [index for index in range(1, len(words)) if index in gaps or not continues_tile(index)]
    return create_tiles(starts, len(words))


def create_tiles(starts: Iterable[int], word_count: int) -> tuple[Tile, ...]:
    """Return the tiles that partition `word_count` words, given the first index of each tile after the first."""
    return tuple(tuple(range(*span)) for span in pairwise([0, *starts, word_count]))
