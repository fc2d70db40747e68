"""Marking of a class's file, through `mark_class` and the command `mark`."""

import csv
import json

import pytest

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.exercises.classes.marking import mark_class
from ceskevety_tui.formats.tables.workbooks import build_workbook
from tests.exercises.test_marking import KEY, SECOND_KEY, VALID_ORDER, WRONG_ORDER


def get_verdicts(answers, key=None):
    """Return the name, the item and the verdict or diagnostic message of each response."""
    return [
        (response.name, response.item, result.verdict if result else response.diagnostic.message)
        for response, result in mark_class(answers, key)
    ]


@pytest.mark.parametrize(
    "table",
    [
        f"name,key,answer\nAva,{KEY},{VALID_ORDER}\nBo,{KEY},{WRONG_ORDER}\n",
        "Test 4;;;\n\nOdpověď;Jméno;Správná odpověď;Správně?\r\n"
        f"{VALID_ORDER};Ava;{KEY};ano\r\n{WRONG_ORDER};Bo;{KEY};ne\r\n",
        f"Student's answer\tAnswer key\tStudent name\n{VALID_ORDER}\t{KEY}\tAva\n{WRONG_ORDER}\t{KEY}\tBo\n",
        f"Ava\t{VALID_ORDER}\t{KEY}\nBo\t{WRONG_ORDER}\t{KEY}\n",
        build_workbook([["Pupil", "Key", "Response"], ["Ava", KEY, VALID_ORDER], ["Bo", KEY, WRONG_ORDER]]),
    ],
    ids=["csv", "czech", "tsv", "unheaded", "xlsx"],
)
def test_table_with_a_row_per_answer_is_marked(write_file, table):
    assert get_verdicts(write_file(table)) == [("Ava", 1, "valid"), ("Bo", 1, "wrong")]


@pytest.mark.parametrize(
    "table",
    [
        f'Timestamp,Email,Your name,1. soup / we / ate,2. later / it / if\n1/2/2027 9:01,a@b.cz,Ava,{VALID_ORDER},\n1/2/2027 9:02,b@b.cz,Bo,{WRONG_ORDER},"{SECOND_KEY}"\n',  # noqa: E501
        "ID;Name;Second;Points - Second;First;Points - First\n"
        f"1;Ava;;0;{VALID_ORDER};0\n2;Bo;{SECOND_KEY};1;{WRONG_ORDER};0\n",
        f"Ava\t{VALID_ORDER}\t\nBo\t{WRONG_ORDER}\t{SECOND_KEY}\n",
        f'name,item,answer\nAva,1,{VALID_ORDER}\nAva,Q2,\nBo,1,{WRONG_ORDER}\nBo,2,"{SECOND_KEY}"\n',
    ],
    ids=["google", "microsoft", "unheaded", "numbered"],
)
@pytest.mark.parametrize(
    "key", [f"{KEY}\n{SECOND_KEY}\n", f'No.,Key\n1,{KEY}\n2,"{SECOND_KEY}"\n'], ids=["lines", "table"]
)
def test_table_with_a_row_per_pupil_is_marked(table, key):
    assert get_verdicts(table, key) == [
        ("Ava", 1, "valid"),
        ("Ava", 2, "other-words"),
        ("Bo", 1, "wrong"),
        ("Bo", 2, "exact"),
    ]


def test_answer_is_not_read_as_a_header_and_a_title_is_reported():
    assert get_verdicts("Ava\tmy name is Jo\nBo\tmy name\n", "My name is Jo.") == [
        ("Ava", 1, "exact"),
        ("Bo", 1, "other-words"),
    ]
    notes = []
    assert len(mark_class(f"```\nUnit 4\nName,Q1\nAva,{KEY}\n```\n", KEY, notify=notes.append)) == 1
    assert "'Unit 4'" in notes[0]


def test_list_of_one_pupils_answers_is_matched_to_items():
    assert get_verdicts(f"2. {SECOND_KEY}\n\n{VALID_ORDER}\nThanks\n", f"{KEY}\n{SECOND_KEY}\n") == [
        ("", 2, "exact"),
        ("", 1, "valid"),
        ("", None, "the line answers none of the key's items"),
    ]


def test_item_without_any_matching_answer_is_marked():
    assert get_verdicts(f"Name,Q1,Q2\nAva,{KEY},\nBo,{KEY},no idea\n", f"{KEY}\n{SECOND_KEY}\n")[3] == (
        "Bo",
        2,
        "other-words",
    )


def test_each_export_format_is_readable_as_a_key_and_accepts_added_orders(run_cli, tmp_path):
    names = ["k.txt", "k.md", "k.csv", "k.tsv", "k.xlsx", "k.jsonl"]
    for group in (names[:2], names[2:]):
        run_cli("worksheet", f"{KEY} {SECOND_KEY}", *(f"-o{name}" for name in group))
    unusual_order = "Soup we often ate in the evening."
    answers = f"name\t1\t2\nAva\t{unusual_order}\t{SECOND_KEY}\n"
    for name in names:
        marked = mark_class(answers, tmp_path / name)
        assert [response.keys[0] for response, _ in marked] == [KEY, SECOND_KEY]
        assert VALID_ORDER in marked[0].response.keys
        assert not marked[0].mark.accepted
    lines = (tmp_path / "k.csv").read_text("utf-8").splitlines()
    assert get_verdicts(answers, "\n".join([lines[0], f"{lines[1]},{unusual_order}", lines[2]]))[0] == (
        "Ava",
        1,
        "valid",
    )


def test_command_reports_invalid_rows_and_marks_the_others(run_cli, write_file, tmp_path):
    rows = [
        f"Ava,{KEY},{WRONG_ORDER}",
        f"=Bo,{KEY},{WRONG_ORDER}",
        f"Cy,,{KEY}",
        f"Di,{SECOND_KEY},{SECOND_KEY}",
        f"Ed,{KEY},{VALID_ORDER}",
    ]
    process = run_cli(
        "mark", write_file("\n".join(["name,key,answer", *rows]), "class.csv"), "-o", "marks.csv", expected_status=3
    )
    assert "line 4: there is no key" in process.stderr
    assert "line 5: the row has more cells" in process.stderr
    tables = [line.split() for line in process.stdout.splitlines()]
    assert ["Ed", "1/1", "100", "1"] in tables
    assert ["all", "1/3", "33", "1", "2"] in tables
    assert ["2", "1", *WRONG_ORDER.split()] in [row[:9] for row in tables]
    csv_rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8").splitlines()))
    assert [row["verdict"] for row in csv_rows] == ["wrong", "wrong", "", "", "valid"]
    assert csv_rows[1]["name"] == "'=Bo"
    lines = map(json.loads, run_cli("mark", "class.csv", "--json", expected_status=3).stdout.splitlines())
    assert [line["verdict"] for line in lines] == ["wrong", "wrong", None, None, "valid"]


@pytest.mark.parametrize(
    ("answers", "key", "cause"),
    [
        (f"name,Q1\nAva,{KEY}\n", None, "--key"),
        ("name,color\nAva,red\n", KEY, "no column holds answers"),
        ("name,key,answer\n", None, "no answer"),
        ("a\n" * 100_001, None, "over 100,000 lines"),
    ],
    ids=["no key", "another key", "empty", "long"],
)
def test_unusable_file_raises_an_error_with_the_cause(answers, key, cause):
    with pytest.raises(CeskeVetyError, match=cause):
        mark_class(answers, key)
