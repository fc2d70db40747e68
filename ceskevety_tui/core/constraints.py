"""Pins tokens to fixed indices, so that a method orders only the rest.

A pinned token is the only member of its constraint group, whose ID is negative.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ceskevety_tui.core.diagnostics import DiagnosticCode
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.sentence import Order, Segment, Sentence, SkippedLine, get_final_mark
from ceskevety_tui.text.tokens import normalize_token


def constrain_ends(sentence: Segment, starts_with: str = "", ends_with: str = "") -> Segment:
    """Return the sentence with the tokens of `starts_with` pinned first and those of `ends_with` pinned last.

    A final mark stays after them. Raises `InputError` if the tokens cannot satisfy a constraint.
    """
    has_constraint = starts_with.strip() or ends_with.strip()
    if not isinstance(sentence, Sentence) or not sentence.is_processable or not has_constraint:
        return sentence
    token_count = len(sentence.words)
    order, groups = list(range(token_count)), list(sentence.constraint_groups or [0] * token_count)
    last_index = token_count - 1
    if get_final_mark(sentence.words) and not ends_with.rstrip().endswith(sentence.words[-1]):
        last_index -= 1
    for phrase, verb, target_indices in (
        (starts_with, "start", range(token_count)),
        (ends_with, "end", range(last_index, -1, -1)),
    ):
        error_prefix = f"the sentence cannot {verb} with {phrase.strip()!r}"
        direction = target_indices.step  # -1 reverses all strings, so that `ends_with` is matched as a prefix.
        unpinned_tokens = {
            index: _normalize_phrase(sentence.words[token_index])[::direction]
            for index, token_index in enumerate(order)
            if groups[index] >= 0
        }
        matched_indices = _match_phrase(_normalize_phrase(phrase)[::direction], unpinned_tokens)
        if matched_indices is None or len(matched_indices) > len(target_indices):
            raise InputError(f"{error_prefix}: no sequence of its unpinned words and tiles matches that text")
        for target, token_index in zip(target_indices, [order[index] for index in matched_indices], strict=False):
            source = order.index(token_index)
            if groups[source] != groups[target]:
                raise InputError(f"{error_prefix}: it conflicts with the constraint at token index {target}")
            order[target], order[source] = token_index, order[target]
            groups[target] = _get_pinned_group(target)
    return _apply_constraints(sentence, order, groups)


def constrain_ends_or_skip(segment: Segment, starts_with: str = "", ends_with: str = "") -> Segment:
    """Like `constrain_ends`, but return a `SkippedLine` if the constraints cannot be satisfied."""
    try:
        return constrain_ends(segment, starts_with, ends_with)
    except InputError as error:
        line = SkippedLine.from_text(segment.text, segment.line, DiagnosticCode.UNSATISFIABLE_CONSTRAINT, error.cause)
        return replace(line, language=segment.language, reference=segment.reference)


def pin_tokens(sentence: Sentence, indices: Collection[int], order: Order | None = None) -> Sentence:
    """Return the sentence permuted by `order`, if given, with the tokens that are then at `indices` pinned."""
    order = order or tuple(range(len(sentence.words)))
    groups = sentence.constraint_groups or (0,) * len(order)
    if any(groups[token_index] != group for token_index, group in zip(order, groups, strict=True)):
        raise InputError("this order moves a word out of its bracket or from its pinned position")
    pinned_groups = [_get_pinned_group(index) if index in indices else group for index, group in enumerate(groups)]
    return _apply_constraints(sentence, order, pinned_groups)


def _get_pinned_group(index: int) -> int:
    return -1 - index


def _apply_constraints(sentence: Sentence, order: Sequence[int], groups: Sequence[int]) -> Sentence:
    """Return the sentence permuted by `order`. `groups` are the constraint groups of the permuted tokens."""
    return replace(
        sentence,
        words=sentence.reorder_words(tuple(order)),
        tags=tuple([sentence.tags[index] for index in order]) if sentence.tags else (),
        heads=(),
        no_space_after=(),
        constraint_groups=tuple(groups),
        source_text=sentence.text,
        source_map=None,
        annotation=sentence.annotation and sentence.annotation.reorder(order),
    )


def _normalize_phrase(text: str) -> str:
    return " ".join(map(normalize_token, text.split()))


def _match_phrase(phrase: str, tokens: dict[int, str]) -> Sequence[int] | None:
    """Return distinct keys of `tokens` whose values, joined with or without spaces, equal `phrase`, or else None."""
    if not (phrase := phrase.lstrip()):
        return []
    # Of equal tokens, the first is used.
    index_by_prefix = {token: index for index, token in reversed(tokens.items()) if phrase.startswith(token)}
    for prefix in sorted(index_by_prefix, key=len, reverse=True):
        remainder = phrase[len(prefix) :]
        if prefix[-1].isalnum() and remainder[:1].isalnum():
            continue  # The token ends inside a word of the phrase.
        unused_tokens = {index: token for index, token in tokens.items() if index != index_by_prefix[prefix]}
        if (remainder_indices := _match_phrase(remainder, unused_tokens)) is not None:
            return [index_by_prefix[prefix], *remainder_indices]
    return None
