"""Totals of marked answers by kind of error."""

from collections.abc import Sequence
from dataclasses import dataclass

from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.exercises.classes.marking import MarkedResponse
from ceskevety_tui.exercises.grading.marking import Mark
from ceskevety_tui.packs.pack import open_pack

GENERAL_KINDS = ("other-order", "rejected", "other-words", "spelling", "blank")
"""The kinds that are no rule of a pack's grammar."""


@dataclass(frozen=True)
class ErrorTotal:
    kind: str
    """The name of a rule, or one of GENERAL_KINDS."""
    title: str
    count: int
    """The number of answers that have the error."""
    pupils: tuple[str, ...]
    items: tuple[int, ...]
    example: MarkedResponse


def list_error_kinds(mark: Mark) -> list[str]:
    """Return the distinct kinds of error of an answer. An unsure order is no error, and an accepted variant is none."""
    if mark.is_blank:
        return ["blank"]
    kinds = []
    if mark.verdict == "wrong":
        rule_names = dict.fromkeys(move.kind for move in mark.moves if move.kind)
        kinds += list(rule_names) or ["rejected" if mark.violation == "rejected" else "other-order"]
    if mark.difference.missing or mark.difference.added:
        kinds.append("other-words")
    if mark.difference.misspelt or mark.is_spelling_failure:
        kinds.append("spelling")
    return kinds


def compute_error_totals(marked: Sequence[MarkedResponse]) -> list[ErrorTotal]:
    """Return a total for each kind that occurs, the most frequent first."""
    groups: dict[tuple[str, str], list[MarkedResponse]] = {}
    for row in marked:
        if row.mark:
            for kind in list_error_kinds(row.mark):
                groups.setdefault((kind, _get_title(kind, row.mark)), []).append(row)
    totals = [
        ErrorTotal(
            kind,
            title,
            len(rows),
            tuple(dict.fromkeys(response.name for response, _ in rows)),
            tuple(sorted({response.item or 0 for response, _ in rows})),
            rows[0],
        )
        for (kind, title), rows in groups.items()
    ]
    return sorted(totals, key=lambda total: -total.count)


def _get_title(kind: str, mark: Mark) -> str:
    if kind in GENERAL_KINDS:
        return mark.wording.format_message(f"kind.{kind}")
    return open_pack(mark.language).get_component(RuleSet).get_title(kind, mark.wording)
