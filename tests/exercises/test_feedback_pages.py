"""The feedback of a marked class: totals by kind of error, and a page for each pupil."""

import pytest

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.exercises.classes.error_kinds import compute_error_totals
from ceskevety_tui.exercises.classes.feedback_pages import write_feedback_pages
from ceskevety_tui.exercises.classes.marking import mark_class, mark_responses
from ceskevety_tui.exercises.classes.pupils import Response
from ceskevety_tui.exercises.classes.totals import build_class_tables

KEY = "Včera jsme se učili doma.\nPes leží pod stolem.\n"
ANSWERS = """Jméno: Eva
1. Vcera se jsme ucili doma.
2. Pes leží pod stolem.
Jméno: Ota
1. Včera se jsme učili doma.
2.
Jméno: Iva
1. Včera jsme učili doma.
2. Pes lezi pod stolem.
"""


def mark_names(names, answer="We sing."):
    return mark_responses([Response(1, name, 1, ("We sing.",), answer) for name in names])


def test_totals_count_each_kind_of_error():
    totals = compute_error_totals(mark_class(ANSWERS, KEY))
    assert [(total.kind, total.count, total.pupils, total.items) for total in totals] == [
        ("auxiliary-first", 2, ("Eva", "Ota"), (1,)),
        ("spelling", 2, ("Eva", "Iva"), (1, 2)),
        ("blank", 1, ("Ota",), (2,)),
        ("other-words", 1, ("Iva",), (1,)),
    ]


@pytest.mark.parametrize(
    ("wording_code", "title", "kind_title"),
    [
        (None, "Podle druhu chyby", "Pomocné sloveso před ostatními příklonkami"),
        ("en", "By kind of error", "Auxiliary first among short words"),
    ],
)
def test_tables_are_in_the_wording(wording_code, title, kind_title):
    table = build_class_tables(mark_class(ANSWERS, KEY, wording_code=wording_code))[2]
    assert (table.title, table.rows[0]) == (title, ["2", "2", kind_title, "auxiliary-first", "1"])


def test_the_same_mistake_in_two_spellings_is_one_row():
    assert build_class_tables(mark_class(ANSWERS, KEY))[3].rows[0][:2] == ["2", "1"]


@pytest.mark.parametrize(
    "text",
    ["<h1>Eva</h1>", "Správně: 1/2", "„jsme“ stojí mezi příklonkami", "„ucili“ → „učili“", "Včera jsme se učili"],
)
def test_a_page_has_the_score_the_reason_the_spelling_and_the_correct_order(tmp_path, text):
    assert text in write_feedback_pages(mark_class(ANSWERS, KEY), tmp_path)[0].read_text("utf-8")


def test_a_page_names_no_other_pupil(tmp_path):
    assert "Ota" not in write_feedback_pages(mark_class(ANSWERS, KEY), tmp_path)[0].read_text("utf-8")


def test_file_names_are_safe_and_distinct(tmp_path):
    names = ["../up", "a/b", "A\\B", "con", "", "..", "-rf", "Žofie", "ž" * 300, "a\nb\0"]
    paths = write_feedback_pages(mark_names(names), tmp_path / "pages")
    assert [path.name.removesuffix(".feedback.html") for path in paths] == [
        *("up", "a b", "A B (2)", "con (2)", "pupil", "pupil (2)", "rf", "Žofie", "ž" * 60, "a b (3)")
    ]
    assert sorted(tmp_path.rglob("*.html")) == sorted(paths)


def test_markup_in_a_name_an_answer_or_a_title_stays_text(tmp_path):
    markup = "<script>{{ 7 * 7 }}</script>"
    page = write_feedback_pages(mark_names([markup], f"We {markup}"), tmp_path, markup)[0].read_text("utf-8")
    assert "<script" not in page
    assert "We &lt;script&gt;{{ 7 * 7 }}" in page


def test_a_file_in_the_directorys_path_is_an_error(write_file):
    with pytest.raises(CeskeVetyError, match="cannot create the directory"):
        write_feedback_pages(mark_names(["Ava"]), write_file("text"))
