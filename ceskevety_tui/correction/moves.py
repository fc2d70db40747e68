"""Splits a corrected order into `Move`s: one for each changed span, with its source location and reason."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ceskevety_tui.core.changes import Move, find_changed_spans, isolate_change
from ceskevety_tui.core.sentence import Order, Sentence
from ceskevety_tui.correction.candidates import reorder_tokens
from ceskevety_tui.correction.corrector import EditChain
from ceskevety_tui.correction.explanations import describe_move, explain_edit
from ceskevety_tui.correction.ngram_features import parse_without_network
from ceskevety_tui.formats.lines import locate_offset
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.syntax.model import SyntaxModel, has_syntax_network
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.casing import remove_sentence_case
from ceskevety_tui.text.token_alignment import TokenAlignment


def list_changes(
    sentence: Sentence, alignment: TokenAlignment | None, chain: EditChain, apply_suggestions: bool, pack: Pack
) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
    """Return the applied changes and the suggestions. A suggestion that overlaps an applied change is left out."""
    sure_order, full_order = chain.get_order(False), chain.get_order(True)

    def create_move(order: Order, span: range) -> Move:
        is_sure = order[span.start : span.stop] == sure_order[span.start : span.stop]
        return _create_move(sentence, alignment, order, span, pack)._replace(is_sure=is_sure)

    applied_order = full_order if apply_suggestions else sure_order
    suggested_spans = [
        span for span in find_changed_spans(full_order) if applied_order[span.start : span.stop] == tuple(span)
    ]
    return (
        tuple([create_move(applied_order, span) for span in find_changed_spans(applied_order)]),
        tuple([create_move(full_order, span) for span in suggested_spans]),
    )


def _create_move(sentence: Sentence, alignment: TokenAlignment | None, order: Order, span: range, pack: Pack) -> Move:
    """Return the change in `span`. `order` permutes the units of `alignment`, or without one the sentence's words."""
    get_capitalization_rate = pack.get_component(Lexicon).get_capitalization_rate
    isolated_order = isolate_change(order, span)
    if alignment:
        start, end = alignment.spans[span.start][0], alignment.spans[span.stop - 1][1]
        before, after = (
            alignment.text[start:end],
            alignment.rewrite_text(isolated_order, get_capitalization_rate)[start:end],
        )
        tokens = range(alignment.units[span.start].start, alignment.units[span.stop - 1].stop)
        indices = alignment.to_token_order(isolated_order)[tokens.start : tokens.stop]
    else:
        tokens, indices = span, isolated_order[span.start : span.stop]
        before, after = (" ".join(sentence.reorder_words(tuple(part))) for part in (tokens, indices))
        start = len(" ".join([*sentence.words[: span.start], ""]))
    line, column = locate_offset(sentence.raw_text, sentence.get_raw_offset(start), sentence.line or 1, sentence.column)
    column = column + 1 if sentence.source_text.startswith(before, start) else 0
    tiles = alignment.tiles if alignment else sentence.words
    return Move(
        tokens.start,
        indices,
        before,
        after,
        *_explain_change(tiles, order, isolated_order, span, pack),
        start,
        line,
        column,
    )


def _explain_change(
    tiles: Sequence[str], order: Order, isolated_order: Order, span: range, pack: Pack
) -> tuple[str, str]:
    """Return the rule and the reason of the change in `span`, from a parse of the fully corrected `order`."""
    get_capitalization_rate = pack.get_component(Lexicon).get_capitalization_rate
    # This is the spelling that the detector analyzed, so its analysis is reused.
    analyzed_words = " ".join(reorder_tokens(tiles, order, get_capitalization_rate)).split(" ")
    tiles = remove_sentence_case(tiles, get_capitalization_rate)
    words, starts = " ".join(tiles).split(" "), [0, *accumulate(tile.count(" ") + 1 for tile in tiles)]
    word_order, isolated_word_order = (
        [index for tile in part for index in range(starts[tile], starts[tile + 1])] for part in (order, isolated_order)
    )
    corrected = tuple([words[index] for index in word_order])
    if has_syntax_network(pack):
        parse = replace(pack.get_component(SyntaxModel).analyze([analyzed_words])[0].parse, words=corrected)
    else:
        parse = parse_without_network(corrected, pack, is_correct_order=True)
    parse = parse.reorder(sorted(range(len(words)), key=word_order.__getitem__))
    rule, reason = explain_edit(parse, isolated_word_order, range(starts[span.start], starts[span.stop]), pack)
    return rule, reason if rule else describe_move(tiles, isolated_order, span, pack)
