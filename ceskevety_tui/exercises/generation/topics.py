"""Finds the rules that a sentence practises: those that a pupil can break by misplacing one word or phrase."""

from collections.abc import Collection, Iterator
from itertools import combinations

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.exercises.grading.analyzed_key import MAX_LISTED_COST, AnalyzedKey
from ceskevety_tui.packs.pack import Pack

MAX_PASSED_WORDS = 4
"""The maximum length of the span that the misplaced word or phrase passes. It bounds the number of edits."""


def check_topic(topic: str, packs: Collection[Pack]) -> None:
    """Raise SettingError unless `topic` is the name of a rule in one of `packs`."""
    names = sorted({name for pack in packs for name in pack.get_component(RuleSet).names})
    if topic not in names:
        languages = " or ".join(pack.name for pack in packs)
        raise SettingError(f"unknown topic {topic!r} for {languages}; choose from {', '.join(names) or 'no rules'}")


def find_topics(analyzed_key: AnalyzedKey, topic: str | None = None) -> dict[str, Edit]:
    """Return each rule's shortest edit of the key's words that breaks it. With `topic`, stop once that is found.

    An edit counts for the rule that explains it in a pupil's feedback, which is the first one that it breaks.
    """
    rules, indices = analyzed_key.key.pack.get_component(RuleSet), analyzed_key.punctuated.word_indices
    token_order, topics = analyzed_key.original.token_order, dict[str, Edit]()
    for edit in sorted(_iter_edits(analyzed_key), key=lambda edit: edit.end - edit.start):
        if analyzed_key.key.get_spelling(edit.apply(analyzed_key.original.order)) in analyzed_key.build_candidates(
            MAX_LISTED_COST
        ):
            continue  # The order is valid.
        token_edit = Edit(indices[edit.start], indices[edit.middle], indices[edit.end - 1] + 1)
        erroneous_parse = analyzed_key.tree.reorder(token_edit.apply(token_order))
        if matches := rules.match_corrections(erroneous_parse, token_edit.invert().apply(token_order)):
            topics.setdefault(matches[0].name, edit)
        if topic in topics:
            break
    return topics


def _iter_edits(analyzed_key: AnalyzedKey) -> Iterator[Edit]:
    """Yield the edits between the key's minimal tiles that move one tile or one subtree, and cross no punctuation."""
    key, indices = analyzed_key.key, analyzed_key.punctuated.word_indices
    subtrees = map(analyzed_key.tree.get_subtree, indices)
    spans = {(tile[0], tile[-1] + 1) for tile in key.tiles}
    spans |= {(indices.index(subtree[0]), indices.index(subtree[-1]) + 1) for subtree in subtrees}
    for start, middle, end in combinations([*(tile[0] for tile in key.tiles), len(key.words)], 3):
        moves_right = (start, middle) in spans and end - middle <= MAX_PASSED_WORDS
        moves_left = (middle, end) in spans and middle - start <= MAX_PASSED_WORDS
        if (moves_right or moves_left) and not any(start < gap < end for gap in key.gaps):
            yield Edit(start, middle, end)
