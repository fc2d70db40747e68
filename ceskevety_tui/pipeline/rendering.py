"""Renders orders as text, and merges the results of a passage's sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import prod

from ceskevety_tui.core.changes import Move, apply_moves_to_order
from ceskevety_tui.core.result import Alternative, Correction, Reconstruction, Result, Unchanged
from ceskevety_tui.core.sentence import Order, Passage, Segment, Sentence, Style, Task
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import restore_sentence_case
from ceskevety_tui.text.detokenization import detokenize
from ceskevety_tui.text.source_rewriting import join_fragments
from ceskevety_tui.text.token_alignment import TokenAlignment
from ceskevety_tui.text.tokens import FINAL_MARKS


def render_order(sentence: Sentence, order: Order, task: Task, style: Style, pack: Pack) -> str:
    """Return the words in `order`: space-separated for the style `tokens`, or else cased and detokenized."""
    words: Sequence[str] = sentence.reorder_words(order)
    if style == "tokens":
        return " ".join(words)
    lexicon = pack.get_component(Lexicon)
    if task == "reconstruct" and "".join(words).islower():
        words = lexicon.capitalize_names(words)
    # With constraints, a final mark stays at the end of its sentence, and each sentence has its own capital.
    ends = [index + 1 for index, word in enumerate(words) if sentence.constraint_groups and word in FINAL_MARKS]
    cased_words = [
        word
        for start, end in pairwise([0, *ends, len(words)])
        for word in restore_sentence_case(words[start:end], lexicon.get_capitalization_rate)
    ]
    text = detokenize(cased_words, pack.conventions)
    return f"{sentence.prefix} {text}" if sentence.prefix and not sentence.in_place else text


def assemble_passage_result(passage: Passage, parts: Sequence[Result]) -> Result:
    """Return the result of `passage` from the results of its parts."""
    alternatives = tuple(_join_alternatives(passage, choices) for choices in _rank_combinations(parts))
    scores = [part.naturalness for part in parts if isinstance(part, Correction)]
    if not scores:
        result_class = Reconstruction if any(isinstance(part, Reconstruction) for part in parts) else Unchanged
        return result_class(passage, alternatives, parts=tuple(parts))
    token_starts = list(accumulate((len(part.sentence.words) for part in parts), initial=0))

    def shift_moves(moves_by_part: Iterable[Sequence[Move]]) -> tuple[Move, ...]:
        """Return the moves with their token indices and offsets relative to the passage."""
        return tuple(
            move._replace(
                start=start + move.start,
                order=tuple(start + index for index in move.order),
                offset=offset + (part.get_raw_offset(move.offset) if isinstance(part, Sentence) else move.offset),
            )
            for moves, part, start, offset in zip(
                moves_by_part, passage.parts, token_starts, passage.offsets, strict=False
            )
            for move in moves
        )

    return Correction(
        passage,
        alternatives,
        naturalness=min(scores),
        parts=tuple(parts),
        moves=shift_moves(part.moves for part in parts),
        suggestions=shift_moves(part.suggestions for part in parts),
    )


def _rank_combinations(parts: Sequence[Result]) -> list[list[Alternative]]:
    """Return combinations of one alternative for each part: the best one, then those that differ from it in one part.

    They are ranked by their probability relative to the best, and are as many as the most alternatives of any part.
    """
    best = [part.alternatives[0] for part in parts]
    substitutions = sorted(
        (
            ((alternative.probability or 0) / (part.confidence or 1), index, alternative)
            for index, part in enumerate(parts)
            for alternative in part.alternatives[1:]
        ),
        reverse=True,
    )
    max_count = max(len(part.alternatives) for part in parts)
    return [
        best,
        *([*best[:index], alternative, *best[index + 1 :]] for _, index, alternative in substitutions[: max_count - 1]),
    ]


def _join_alternatives(passage: Passage, choices: Sequence[Alternative]) -> Alternative:
    """Return the alternative of `passage` in which each part is replaced by its entry in `choices`."""
    order: list[int] = []
    fragments: list[str] = []
    previous_end = 0
    for part, offset, choice in zip(passage.parts, passage.offsets, choices, strict=True):
        token_start = len(order)
        order += [token_start + index for index in choice.order]
        if choice.text == part.source_text:
            continue
        text, end = _render_source(part, choice), offset + len(part.raw_text)
        if offset < previous_end:  # A footnote in the last fragment, which an edit leaves at its offset.
            outer_text = fragments.pop()
            outer_start = previous_end - len(outer_text)
            fragments.append(outer_text[: offset - outer_start] + text + outer_text[end - outer_start :])
        else:
            fragments += [passage.source_text[previous_end:offset], text]
            previous_end = end
    fragments.append(passage.source_text[previous_end:])
    probabilities = [choice.probability for choice in choices if choice.probability is not None]
    return Alternative(tuple(order), "".join(fragments), prod(probabilities) if probabilities else None)


def _render_source(part: Segment, alternative: Alternative) -> str:
    """Return the text of `alternative` with the markup of `part`. It is unchanged if the markup would be damaged."""
    if not isinstance(part, Sentence) or not part.source_map:
        return alternative.text
    alignment = TokenAlignment.from_tokens(part.source_text, part.words, part.source_map)
    fragments = alignment.rewrite_source(alternative.order, alternative.text)
    return join_fragments(fragments) if fragments else part.raw_text


def select_moves(result: Correction, moves: Sequence[Move], pack: Pack) -> Correction:
    """Return the correction of a single sentence with only `moves` applied."""
    sentence = result.sentence
    assert isinstance(sentence, Sentence)
    order = apply_moves_to_order(moves, len(sentence.words))
    if sentence.in_place:
        text = sentence.source_text
        for move in moves:
            text = text[: move.offset] + move.after + text[move.offset + len(move.before) :]
    else:
        text = render_order(sentence, order, "repair", "text", pack)
    return replace(result, alternatives=(Alternative(order, text, None),), moves=tuple(moves))
