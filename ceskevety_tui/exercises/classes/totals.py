"""The summary tables of a marked class."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from ceskevety_tui.exercises.classes.answer_groups import AnswerGroup, group_answers
from ceskevety_tui.exercises.classes.error_kinds import GENERAL_KINDS, compute_error_totals
from ceskevety_tui.exercises.classes.marking import MarkedResponse, select_wording
from ceskevety_tui.exercises.grading.marking import Mark, Verdict
from ceskevety_tui.formats.tables.addresses import split_runs
from ceskevety_tui.formats.tables.writing import Table

VERDICTS = get_args(Verdict)
MAX_MISTAKE_ROWS, MAX_CELL_LENGTH = 10, 100


def build_class_tables(responses: Sequence[MarkedResponse]) -> list[Table]:
    """Return the non-empty tables: totals by pupil, item and kind of error, frequent mistakes and unsure answers."""
    marked = [(response, mark) for response, mark in responses if mark]
    by_pupil: dict[str, list[Mark]] = {}
    by_item: dict[tuple[int, str], list[Mark]] = {}
    for response, mark in marked:
        by_pupil.setdefault(response.name, []).append(mark)
        by_item.setdefault((response.item or 0, response.keys[0]), []).append(mark)
    wording, groups = select_wording(responses), group_answers(responses)

    def get_texts(names: str) -> list[str]:
        return [wording.format_message(f"totals.{name}") for name in names.split()]

    def create_table(name: str, headers: list[str], rows: list[list[str]], note: str = "") -> Table:
        return Table(wording.format_message(f"totals.{name}"), headers, rows, note)

    pupil, item, key, right, no_name, all_items = get_texts("pupil item key right no_name all")
    headers = [right, "%", *(wording.format_message(f"verdict.{verdict}") for verdict in VERDICTS)]
    pupil_rows = [[_truncate_cell(name or no_name), *_format_totals(marks)] for name, marks in by_pupil.items()]
    item_rows = [
        [str(number), *_format_totals(marks), _truncate_cell(text)] for (number, text), marks in sorted(by_item.items())
    ]
    item_rows.append([all_items, *_format_totals(mark for _, mark in marked), ""])
    unmarked_count = len(responses) - len(marked)
    item_note = wording.format_message("totals.unmarked", count=unmarked_count) if unmarked_count else ""
    tables = [
        create_table("by_pupil", [pupil, *headers], pupil_rows if any(by_pupil) else [], *get_texts("right_note")),
        create_table("by_item", [item, *headers, key], item_rows, item_note),
        create_table("by_kind", get_texts("times pupils kind rule items"), _build_kind_rows(responses)),
        create_table("mistakes", get_texts("times item answer why"), _build_mistake_rows(groups)),
        create_table(
            "unsure", get_texts("times item answer pupils"), _build_unsure_rows(groups), *get_texts("unsure_note")
        ),
    ]
    return [table for table in tables if table.rows]


def _truncate_cell(text: str) -> str:
    return text if len(text) <= MAX_CELL_LENGTH else text[: MAX_CELL_LENGTH - 1] + "…"


def _format_totals(marks: Iterable[Mark]) -> list[str]:
    """Return the cells of the accepted count, its percentage, and the count of each verdict."""
    counts: Counter[str] = Counter(mark.verdict for mark in marks)
    accepted_count, total = counts["exact"] + counts["valid"], counts.total()
    verdict_cells = [str(counts[verdict] or "") for verdict in VERDICTS]
    return [f"{accepted_count}/{total}", f"{100 * accepted_count / max(1, total):.0f}", *verdict_cells]


def _format_ranges(numbers: Sequence[int]) -> str:
    """Return the sorted `numbers` with each run of three or more as a range: `1–4, 7, 8`."""
    runs = split_runs(numbers)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _build_kind_rows(responses: Sequence[MarkedResponse]) -> list[list[str]]:
    return [
        [
            str(total.count),
            str(len(total.pupils)),
            total.title,
            "" if total.kind in GENERAL_KINDS else total.kind,
            _truncate_cell(_format_ranges(total.items)),
        ]
        for total in compute_error_totals(responses)
    ]


def _build_mistake_rows(groups: Iterable[AnswerGroup]) -> list[list[str]]:
    rows = []
    for number, text, mark, names in groups:
        if mark.verdict in ("wrong", "other-words"):
            reason = "; ".join(move.reason for move in mark.moves) or mark.note
            rows.append([str(len(names)), str(number), _truncate_cell(text), _truncate_cell(reason)])
    return rows[:MAX_MISTAKE_ROWS]


def _build_unsure_rows(groups: Iterable[AnswerGroup]) -> list[list[str]]:
    return [
        [str(len(names)), str(number), text, _truncate_cell(", ".join(filter(None, names)))]
        for number, text, mark, names in groups
        if mark.verdict == "unsure"
    ]
