"""The reasons that are shown for an edit."""

import re
from collections.abc import Sequence

from ceskevety_tui.core.edits import find_edit
from ceskevety_tui.core.parse import Parse
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.wording import ENGLISH, Wording
from ceskevety_tui.text.detokenization import detokenize

MAX_QUOTED_TOKENS = 6


def explain_edit(
    parse: Parse, order: Sequence[int], span: range, pack: Pack, wording: Wording = ENGLISH
) -> tuple[str, str]:
    """Return the name of the rule that the edit satisfies and its reason, or else `""` and `describe_move`'s text.

    `parse` is of the erroneous order, and `order` is a permutation of its tokens that changes only `span`.
    Only a hard rule explains a change of several edits: such a change often reassigns the words' relations.
    """
    matches = pack.get_component(RuleSet).match_corrections(parse, order)
    if not matches or not (matches[0].is_hard or find_edit(order, span)):
        return "", describe_move(parse.words, order, span, pack, wording)
    match = matches[0]
    quotations = {name: _quote_tokens(parse.words, indices, pack, wording) for name, indices in match.captures.items()}
    return match.name, re.sub(
        r"\{(\w+)\}", lambda name: quotations.get(name[1], name[0]), wording.select_text(match.reason)
    )


def describe_move(
    tokens: Sequence[str], order: Sequence[int], span: range, pack: Pack, wording: Wording = ENGLISH
) -> str:
    """Return a message that names the tokens that `order` moves within `span`."""
    edit = find_edit(order, span)
    if edit is None:
        return wording.format_message("move.several")
    first, second = range(edit.start, edit.middle), range(edit.middle, edit.end)
    first_text, second_text = (_quote_tokens(tokens, indices, pack, wording) for indices in (first, second))
    if len(second) <= len(first):
        return wording.format_message("move.before", moved=second_text, other=first_text)
    return wording.format_message("move.after", moved=first_text, other=second_text)


def _quote_tokens(tokens: Sequence[str], indices: Sequence[int], pack: Pack, wording: Wording) -> str:
    """Return the tokens at `indices` in quotation marks, with the middle of a long phrase elided."""
    words = [tokens[index] for index in indices]
    parts = [words] if len(words) <= MAX_QUOTED_TOKENS else [words[:3], words[-2:]]
    return wording.quote_text(" … ".join(detokenize(part, pack.conventions) for part in parts))
