"""The last steps: the class's totals by pupil, by item and by kind of error."""

from collections.abc import Iterable, Sequence

from textual.content import Content

from ceskevety_tui.exercises.classes.answer_groups import group_answers
from ceskevety_tui.exercises.classes.error_kinds import ErrorTotal, compute_error_totals
from ceskevety_tui.exercises.classes.marking import MarkedResponse
from ceskevety_tui.exercises.grading.marking import Mark
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.teach.steps.answers import ClassStep, format_reasons
from ceskevety_tui.tui.widgets.table import Cell, Column

BAR_WIDTH = 10
SCORE_COLUMNS = (Column("Right", 7, True), Column("", BAR_WIDTH), Column("Unsure", 6, True))
_SCROLL_HINT = "Tab, then ↑↓ scrolls this pane"


class PupilsStep(ClassStep):
    TITLE = "Pupils"
    COLUMNS = (Column("Pupil"), *SCORE_COLUMNS)
    KEY_HINTS = _SCROLL_HINT
    _pupils: Sequence[tuple[str, list[MarkedResponse]]] = ()

    def build_rows(self) -> int:
        by_name: dict[str, list[MarkedResponse]] = {}
        for marked in self.session.marked:
            by_name.setdefault(marked.response.name, []).append(marked)
        self._pupils = list(by_name.items())
        return len(self._pupils)

    def get_cells(self, index: int) -> Sequence[Cell]:
        name, responses = self._pupils[index]
        return (name or "no name", ""), *_format_score(responses)

    def get_details(self, index: int) -> Rows:
        rows: Rows = []
        for response, mark in self._pupils[index][1]:
            if not mark:
                rows.append(("not marked", style_text(str(response.diagnostic), "$text-warning")))
            elif not mark.accepted or mark.note:
                rows.append(_format_answer(f"{response.item}.", response.answer, mark))
        return rows or [("", style_text("Every answer is right.", "$text-success"))]


class ItemsStep(ClassStep):
    TITLE = "Items"
    COLUMNS = (Column("No.", 3, True), Column("Key"), *SCORE_COLUMNS)
    KEY_HINTS = _SCROLL_HINT
    _items: Sequence[tuple[int, list[MarkedResponse]]] = ()

    def build_rows(self) -> int:
        by_number: dict[int, list[MarkedResponse]] = {}
        for marked in self.session.marked:
            if marked.mark and marked.response.item is not None:
                by_number.setdefault(marked.response.item, []).append(marked)
        self._items = sorted(by_number.items())
        return len(self._items)

    def get_cells(self, index: int) -> Sequence[Cell]:
        number, responses = self._items[index]
        return (str(number), ""), (responses[0].response.keys[0], ""), *_format_score(responses)

    def get_details(self, index: int) -> Rows:
        responses = self._items[index][1]
        rows: Rows = [("Key", style_text(responses[0].response.keys[0], "bold"))]
        rows += [_format_answer(f"{len(group.names)}×", group.text, group.mark) for group in group_answers(responses)]
        if blank_count := sum(bool(mark and mark.is_blank) for _, mark in responses):
            rows.append((style_text(f"✗ {blank_count}×", "$text-error"), style_text("no answer", MUTED)))
        return rows


class ErrorsStep(ClassStep):
    TITLE = "Errors"
    COLUMNS = (Column("Kind of error"), Column("Times", 5, True), Column("Pupils", 6, True), Column("Items", 16))
    _totals: Sequence[ErrorTotal] = ()

    def build_rows(self) -> int:
        self._totals = compute_error_totals(self.session.marked)
        return len(self._totals)

    def get_cells(self, index: int) -> Sequence[Cell]:
        total = self._totals[index]
        texts = total.title, str(total.count), str(len(total.pupils)), ", ".join(map(str, total.items))
        return [(text, "") for text in texts]

    def get_details(self, index: int) -> Rows:
        total = self._totals[index]
        response, mark = total.example
        rows: Rows = [("Example", style_text(response.answer, "bold"))] if response.answer else []
        if mark and mark.note:
            rows.append(("Note", style_text(format_reasons(mark))))
        return [*rows, ("Pupils", style_text(", ".join(name or "no name" for name in total.pupils), MUTED))]


def _format_score(responses: Iterable[MarkedResponse]) -> list[Cell]:
    """Return the cells of `SCORE_COLUMNS`."""
    marks = [mark for _, mark in responses if mark]
    accepted_count, unsure_count = sum(mark.accepted for mark in marks), sum(mark.verdict == "unsure" for mark in marks)
    ratio = accepted_count / max(1, len(marks))
    bar_style = "exact" if ratio >= 0.75 else "partial" if ratio >= 0.5 else "wrong"
    bar = ("━" * round(BAR_WIDTH * ratio)).ljust(BAR_WIDTH, "·")
    return [(f"{accepted_count}/{len(marks)}", ""), (bar, bar_style), (str(unsure_count or ""), "suggested")]


def _format_answer(label: str, answer: str, mark: Mark) -> tuple[Content, Content]:
    """Return a row of the detail pane: the verdict's symbol with `label`, and the answer with its reasons."""
    symbol, color = ("?", "$text-warning") if mark.verdict == "unsure" else ("✗", "$text-error")
    if mark.accepted:
        symbol, color = "✓", "$text-success"
    text = style_text(f"{answer}  " if answer else "") + style_text(format_reasons(mark), MUTED)
    return style_text(f"{symbol} {label}", color), text
