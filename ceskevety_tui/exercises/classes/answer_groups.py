"""Groups the pupils who give the same answer to an item, so that the teacher decides on it once."""

from collections.abc import Iterable
from typing import NamedTuple

from ceskevety_tui.exercises.classes.marking import MarkedResponse
from ceskevety_tui.exercises.grading.marking import Mark
from ceskevety_tui.exercises.matching import normalize_spelling


class AnswerGroup(NamedTuple):
    number: int
    """The item's number."""
    text: str
    """The first pupil's answer, in the key's spelling."""
    mark: Mark
    """The first pupil's mark."""
    names: list[str]

    @property
    def identity(self) -> tuple[int, str]:
        return self.number, normalize_spelling(self.text)


def group_answers(marked: Iterable[MarkedResponse]) -> list[AnswerGroup]:
    """Return the answers that are neither blank nor the key, the most frequent first and then by item."""
    groups: dict[tuple[int, str], AnswerGroup] = {}
    for response, mark in marked:
        if mark and response.item is not None and mark.verdict != "exact" and not mark.is_blank:
            group = AnswerGroup(response.item, mark.corrected_answer or response.answer, mark, [])
            groups.setdefault(group.identity, group).names.append(response.name)
    return sorted(groups.values(), key=lambda group: (-len(group.names), group.number))
