"""Aligns tokens with their source text, so that words can be reordered while all other characters are preserved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import regex

from ceskevety_tui.text.casing import CapitalizationRateLookup, capitalize_word, decapitalize_word
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.markup import MarkupKind, SourceMap, Span
from ceskevety_tui.text.source_rewriting import Fragment, SourceRewriter
from ceskevety_tui.text.tokens import QUOTES, find_first_word, is_final_mark, is_punctuation, is_word

_NON_BREAKING_GAP = re.compile(r"[\xa0\u202f\u2060\xad]*")
_ZERO_WIDTH_GAP = re.compile(r"[\u2060\xad]*")
_PICTOGRAPHS = regex.compile(r"(?<![\w\p{So}])\p{So}++(?![\p{L}\p{N}])")
"""Emoji and other symbols that are not part of a word, unlike those of `Java™` and `°C`."""
_SENTENCE_OPENERS = frozenset([*QUOTES, *":'‘‚("])
"""The tokens, besides final marks, after which a word may have a sentence-initial capital."""


@dataclass(frozen=True)
class TokenAlignment:
    """A sentence divided into units, each with its span in the source text.

    A unit is a run of tokens that are written together and so move together. Punctuation marks at the ends of such a
    run are separate units.
    """

    text: str
    tokens: Sequence[str]
    units: list[range]
    """The token indices of each unit."""
    spans: list[tuple[int, int]]
    """The start and end offset of each unit in `text`."""
    constraint_groups: tuple[int, ...]
    """The group of each unit. Punctuation, or a unit with a fixed word, is alone in its group."""
    source_map: SourceMap | None = None
    """Set if `text` is the prose of a source with markup."""

    @classmethod
    def from_tokens(cls, text: str, tokens: Sequence[str], source_map: SourceMap | None = None) -> TokenAlignment:
        try:
            token_spans = find_token_spans(text, tokens)
        except LookupError:  # NFC composed several base characters, as in Hangul. The sentence becomes one unit.
            return cls(text, tokens, [range(len(tokens))], [(0, len(text))], (0,), source_map)
        fixed_spans = _find_fixed_spans(text, tokens, token_spans, source_map)
        is_fixed = list(map(is_punctuation, tokens))
        units = [
            unit for run in _find_unspaced_runs(text, tokens, token_spans) for unit in _split_run(run, tokens, is_fixed)
        ]
        spans = [(token_spans[unit[0]][0], token_spans[unit[-1]][1]) for unit in units]
        is_barrier = [
            is_fixed[unit[0]] or _overlaps_any(span, fixed_spans) for unit, span in zip(units, spans, strict=True)
        ]
        starts_group = (int(previous or current) for previous, current in pairwise([False, *is_barrier]))
        return cls(text, tokens, units, spans, tuple(accumulate(starts_group)), source_map)

    @property
    def tiles(self) -> tuple[str, ...]:
        """The tokens of each unit, joined by spaces."""
        return tuple([" ".join(self.tokens[unit.start : unit.stop]) for unit in self.units])

    def to_token_order(self, order: Sequence[int]) -> tuple[int, ...]:
        """Return the permutation of tokens that corresponds to `order`, a permutation of units."""
        return tuple([token_index for unit_index in order for token_index in self.units[unit_index]])

    def rewrite_text(self, order: Sequence[int], get_capitalization_rate: CapitalizationRateLookup) -> str:
        """Return `text` with its units permuted by `order`. A sentence-initial capital stays at its unit index."""
        old_texts = [self.text[start:end] for start, end in self.spans]
        new_texts = [old_texts[source_index] for source_index in order]
        first_index = find_first_word(old_texts)
        for index, (old_text, source_index) in enumerate(zip(old_texts, order, strict=True)):
            if source_index == index or not old_text[0].isupper():
                continue
            decapitalized = decapitalize_word(old_text, get_capitalization_rate)
            follows_opener = index > 0 and (
                old_texts[index - 1] in _SENTENCE_OPENERS or is_final_mark(old_texts[index - 1])
            )
            if index == first_index or (follows_opener and decapitalized != old_text):
                new_texts[index] = capitalize_word(new_texts[index])
                new_texts[order.index(index)] = decapitalized
        fragments, previous_end = [], 0
        for (start, end), new_text in zip(self.spans, new_texts, strict=True):
            fragments += [self.text[previous_end:start], new_text]
            previous_end = end
        return "".join([*fragments, self.text[previous_end:]])

    def rewrite_source(self, token_order: Sequence[int], new_text: str) -> list[Fragment] | None:
        """Return the source of `new_text`, which `rewrite_text` returned, or None if the markup would be damaged."""
        unit_indices = {unit.start: index for index, unit in enumerate(self.units)}
        order = [unit_indices[token_index] for token_index in token_order if token_index in unit_indices]
        return self._rewriter.rewrite_source(order, new_text)

    @cached_property
    def _rewriter(self) -> SourceRewriter:
        return SourceRewriter(self.source_map or SourceMap.from_plain_text(self.text), self.spans)


def find_token_spans(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Return the span in `text` of each token of `normalize_text(text)`. Raises `LookupError` if one is missing."""
    normalized, source_spans = text, [(offset, offset + 1) for offset in range(len(text))]
    if normalize_text(text) != text:
        clusters = [
            (normalize_text(match.group()), match.span()) for match in regex.finditer(r"\P{M}\p{M}*|\p{M}+", text)
        ]
        normalized = "".join(cluster for cluster, _ in clusters)
        source_spans = [span for cluster, span in clusters for _ in cluster]
    spans, end = [], 0
    for token in tokens:
        if (start := normalized.find(token, end)) < 0:
            raise LookupError(token)
        end = start + len(token)
        spans.append((source_spans[start][0], source_spans[end - 1][1]))
    return spans


def _find_fixed_spans(
    text: str, tokens: Sequence[str], token_spans: Sequence[Span], source_map: SourceMap | None
) -> list[Span]:
    """Return the spans of `text`, besides punctuation, that must not move."""
    spans = [] if text.isascii() else [match.span() for match in _PICTOGRAPHS.finditer(text)]
    if tokens and tokens[-1].endswith(".") and is_word(tokens[-1]):
        spans.append(token_spans[-1])  # The period of the abbreviation also ends the sentence.
    if tokens and source_map:
        # Markup that opens the sentence has no capital to pass on.
        first_word_start = token_spans[find_first_word(tokens) or 0][0]
        spans += [
            span
            for span, kind in source_map.list_word_spans()
            if kind is MarkupKind.FIXED_WORD or span[0] <= first_word_start
        ]
        # The models would read a symbol as a one-letter word, such as a preposition.
        spans += [span for span in source_map.list_symbol_spans() if span in token_spans]
    return spans


def _overlaps_any(span: Span, other_spans: Sequence[Span]) -> bool:
    return bool(other_spans) and any(start < span[1] and span[0] < end for start, end in other_spans)


def _find_unspaced_runs(text: str, tokens: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[range]:
    """Return the runs of tokens that are separated by nothing, a no-break space, or a line break after a hyphen."""
    starts = [0]
    # Text that is pasted from a web page can have no-break spaces in place of all its spaces.
    non_breaking_gap = _NON_BREAKING_GAP if text.count("\xa0") <= 2 * text.count(" ") + 1 else _ZERO_WIDTH_GAP
    for index in range(1, len(tokens)):
        gap = text[spans[index - 1][1] : spans[index][0]]
        is_hyphenated = tokens[index - 1] == "-" and gap[:1] in "\r\n" and starts[-1] < index - 1
        if not (is_hyphenated or non_breaking_gap.fullmatch(gap)):
            starts.append(index)
    return [range(start, end) for start, end in pairwise([*starts, len(tokens)])]


def _split_run(run: range, tokens: Sequence[str], is_fixed: Sequence[bool]) -> list[range]:
    """Return the units of `run`: one from its first to its last movable token, and one for each token outside that."""
    movable_indices = [index for index in run if not is_fixed[index]]
    if not movable_indices:
        return [range(index, index + 1) for index in run]
    start, end = movable_indices[0], movable_indices[-1] + 1
    if end in run and _is_word_final_apostrophe(tokens, end):
        end += 1
    boundaries = [*range(run.start, start + 1), *range(end, run.stop + 1)]
    return [range(unit_start, unit_end) for unit_start, unit_end in pairwise(boundaries)]


def _is_word_final_apostrophe(tokens: Sequence[str], index: int) -> bool:
    """Whether `tokens[index]` is an apostrophe that closes no quote, as in `boys'`."""
    return tokens[index] in "'’" and set("'‘‚").isdisjoint(tokens[:index])
