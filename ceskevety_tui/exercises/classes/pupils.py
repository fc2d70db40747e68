"""Groups responses by pupil, so that equal names stay distinct and every pupil has a response to every item."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ceskevety_tui.core.diagnostics import Diagnostic
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.classes.questions import Question

MAX_RESPONSES = 1_000_000


class Response(NamedTuple):
    line: int
    name: str
    """Distinct for each pupil: a missing or shared name gets the pupil's first line number."""
    item: int | None
    """None if there is a diagnostic, or for a blank row that only shows that the pupil exists."""
    keys: tuple[str, ...]
    answer: str
    diagnostic: Diagnostic | None = None
    """Why the response cannot be marked."""
    file: str = ""
    """The path of the pupil's file, if the class has several files."""


Identity = tuple[str, ...]
"""A name, and the cells that distinguish pupils of that name."""


def group_by_pupil(rows: Sequence[tuple[Identity, Response]]) -> list[list[Response]]:
    """Group a table that has a row per answer. A second answer to an item under one identity is another pupil's."""
    by_identity: dict[Identity, list[Response]] = defaultdict(list)
    for identity, response in _fill_down(rows):
        by_identity[identity].append(response)
    pupils: list[list[Response]] = []
    for responses in by_identity.values():
        items = [response.item for response in responses if response.item is not None]
        is_sorted_by_item = items == sorted(items)
        groups: list[list[Response]] = [[]]
        counts = Counter[int | None]()
        for response in responses:
            index = counts[response.item] if is_sorted_by_item else len(groups) - 1 + counts[response.item]
            if index == len(groups):
                groups.append([])
                counts = counts if is_sorted_by_item else Counter()
            groups[index].append(response)
            if response.item is not None:
                counts[response.item] += 1
        pupils += groups
    return sorted(pupils, key=lambda responses: responses[0].line)


def _fill_down(rows: Sequence[tuple[Identity, Response]]) -> Sequence[tuple[Identity, Response]]:
    """Where only the first row of each pupil has the name, as in a CSV of merged cells, copy it to the other rows."""
    if any(first[0] and first == second for (first, _), (second, _) in pairwise(rows)):
        return rows
    filled_rows: list[tuple[Identity, Response]] = []
    items: set[int | None] = set()
    for identity, response in rows:
        if filled_rows and not any(identity) and response.item not in items - {None}:
            identity = filled_rows[-1][0]
        else:
            items = set()
        items.add(response.item)
        filled_rows.append((identity, response._replace(name=identity[0])))
    return filled_rows


def complete_responses(pupils: Sequence[Sequence[Response]], questions: Sequence[Question]) -> list[Response]:
    """Return all responses in the order of their lines, with distinct names, and a blank for each unanswered item.

    Without `questions`, the items are those of a pupil who has answered all that occur, if there is one.
    """
    if not questions:
        keys = {response.item: response.keys for pupil in pupils for response in pupil if response.item is not None}
        if any(keys.keys() <= {response.item for response in pupil} for pupil in pupils):
            questions = [Question(*item) for item in keys.items()]
    if len(pupils) * len(questions) > MAX_RESPONSES:
        raise InputError(f"{len(pupils):,} pupils times {len(questions):,} items exceed {MAX_RESPONSES:,} answers")
    name_counts = Counter(pupil[0].name for pupil in pupils)
    responses: list[Response] = []
    for pupil in pupils:
        name, items = pupil[0].name, {response.item for response in pupil}
        if name_counts[name] > 1 or not name and len(pupils) > 1:
            name = f"{name} (line {pupil[0].line})" if name else f"line {pupil[0].line}"
        responses += [response._replace(name=name) for response in pupil if response.keys or response.diagnostic]
        is_unreadable_row = items == {None} and pupil[0].diagnostic and not pupil[0].answer
        if not is_unreadable_row:
            responses += [
                Response(pupil[-1].line, name, question.number, question.keys, answer="")
                for question in questions
                if question.number not in items
            ]
    return sorted(responses, key=lambda response: (response.line, response.item or 0))
