"""Reading of class tables and keys in the layouts that form tools and teachers produce."""

import io

import pytest
from xlsxwriter import Workbook

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.exercises.classes.answer_keys import read_questions
from ceskevety_tui.exercises.classes.marking import mark_class
from ceskevety_tui.exercises.classes.responses import read_responses
from ceskevety_tui.formats.tables.reading import load_lines

SENTENCES = {
    "A": "We often ate soup in the evening.",
    "a": "We ate often soup in the evening.",
    "B": "Her uncle has sold the old boat.",
    "b": "Her uncle has sold the boat old.",
    "tiles_a": "ate / evening / in / often / soup / the / we",
    "tiles_b": "boat / has / her / old / sold / the / uncle",
}
KEY = "{A}\n{B}\n"


def read_key(text, notify=len):
    return read_questions(load_lines(text.format(**SENTENCES), None, notify), None, notify)


def read_class(source, key=KEY, columns=None, notify=len):
    """Return each pupil's answers by item, as the letters of SENTENCES or `-`."""
    stream = load_lines(source.format(**SENTENCES) if isinstance(source, str) else source, None, notify)
    letters, pupils = {sentence: letter for letter, sentence in SENTENCES.items()}, {}
    responses = read_responses(stream, read_key(key) if key else [], columns, None, notify)
    for response in sorted(responses, key=lambda response: response.item):
        pupils[response.name] = pupils.get(response.name, "") + letters.get(response.answer, "-")
    return pupils


MOODLE = """Name,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2,Grade/2.00
Ava,{tiles_a},{A},{A},{tiles_b},{b},{B},1.00
Bo,{tiles_b},-,{B},{tiles_a},{a},{A},0.00
Overall average,,,,,,,0.50
"""
LAYOUTS = {
    "moodle with shuffled questions": MOODLE,
    "google": "Timestamp,Name,Name [Score],{tiles_a},{tiles_b}\n1/4/27 9:01,Ava,0 / 0,{A},{b}\n1/4/27 9:02,Bo,,{a},\n",
    "microsoft": "ID,Name,Your name,Q1,Feedback - Q1,Q2\n1,,Ava,{A},,{b}\n2,,Bo,{a},{A},\n",
    "a row of keys and one of totals": "Pupil,1,2\nKey,{A},{B}\nAva,{A},{b}\nBo,{a},\nTotal,1,0\n",
    "two rows of headers": "Details,,Values,\nClass,Name,1,2\n7B,Ava,{A},{b}\n7B,Bo,{a},\n",
    "a column per pupil": "Item,Ava,Bo\n1,{A},{a}\n2,{b},\n",
    "names in first rows only": "No.,Name,Item,Answer\n1,Ava,1,{A}\n,,2,{b}\n2,Bo,1,{a}\n",
    "prompts instead of numbers": "Name,Question,Answer\nAva,{tiles_a},{A}\nAva,{tiles_b},{b}\nBo,{tiles_a},{a}\n",
    "spaces after commas": "Name, Q1, Q2\nAva, {A}, {b}\nBo, {a},\n",
    "no header": "Ava\t{A}\t{b}\nBo\t{a}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_responses(layout):
    assert read_class(LAYOUTS[layout]) == {"Ava": "Ab", "Bo": "a-"}


@pytest.mark.parametrize("table", [MOODLE, "name,key,answer\nAva,{A},{A}\nAva,{B},{b}\nBo,{A},{a}\n"])
def test_table_with_inline_keys_needs_no_key_file(table):
    assert read_class(table, key=None) == {"Ava": "Ab", "Bo": "a-"}


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,1,2\nJo,{A},{B}\nJo,{a},\n", {"Jo (line 2)": "AB", "Jo (line 3)": "a-"}),
        ("Name,1,2\n,{A},{B}\n,{a},\n", {"line 2": "AB", "line 3": "a-"}),
        ("Name,Item,Answer\nJo,1,{A}\nJo,1,{a}\nJo,2,{B}\n", {"Jo (line 2)": "AB", "Jo (line 3)": "a-"}),
        ("Name,Email,Item,Answer\nJo,a@x,1,{A}\nJo,b@x,2,{b}\n", {"Jo (line 2)": "A-", "Jo (line 3)": "-b"}),
        ("Jo,?,\nAva,{A},{b}\n", {"Jo": "--", "Ava": "Ab"}),
    ],
)
def test_pupils_with_equal_or_missing_names_stay_distinct(table, expected):
    assert read_class(table) == expected


def test_a_merged_cell_belongs_to_each_of_its_rows():
    stream = io.BytesIO()
    with Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Key", "Answer"])
        sheet.write_column(1, 0, ["Ava", "Bo"])
        sheet.merge_range(1, 1, 2, 1, SENTENCES["A"])
        sheet.write_column(1, 2, [SENTENCES["A"], SENTENCES["a"]])
    assert read_class(io.BytesIO(stream.getvalue()), key=None) == {"Ava": "A", "Bo": "a"}


def test_ambiguous_columns_raise_an_error_unless_one_is_selected():
    table, notes = "Name,First try,Second try\nAva,{a},{A}\nBo,{A},{a}\n", []
    with pytest.raises(CeskeVetyError, match=r"'First try' \(--columns A,B\).*'Second try' \(--columns A,C\)"):
        read_class(table)
    assert read_class(table, columns="A,C", notify=notes.append) == {"Ava": "A-", "Bo": "a-"}
    assert "names in column A 'Name', answers in column C 'Second try'" in notes[0]


def test_a_selected_range_may_hold_other_columns():
    table = "ID,Nick,Q1,Points,Q2,Points\n1,ava,{A},1,{b},0\n"
    assert read_class(table, columns="B,C-W") == {"ava": "Ab"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Name,Right answer 1\nAva,{A}\nBo,{A}\n", "give --columns A,B"),
        ("Name,1,2\nAva,We often ate rice in a hurry.,Her aunt has sold a red boat.\n", "this exercise's key"),
        ("Name,1,2\nAva,{A},The dog sleeps here.\nBo,{a},The dog here sleeps.\n", "column C '2' answer none"),
    ],
)
def test_class_that_does_not_match_the_key_raises_an_error(table, message):
    with pytest.raises(CeskeVetyError, match=message):
        read_class(table)


@pytest.mark.parametrize(
    "key",
    [
        "Unit 3\nPut the words in order.\n1) {A}\n2) {B}\nGood luck!\n",
        "Word order test\n{A}\n{B}\n",
        "Unit 3,,\nNo,Sentence,Points\n1,{A},1\n2,{B},1\nTotal,,2\n",
        "question;answer\n{tiles_a};{A}\n{tiles_b};{B}\n",
        '#separator:tab\n#html:false\n"{tiles_a}"\t"{A}"\n"{tiles_b}"\t"{B}"\n',
        "1,{tiles_a},{A}\n2,{tiles_b},{B}\n",
        "soup we ate often in the evening\t{A}\nboat her has old sold the uncle\t{B}\n",
    ],
)
def test_key_layouts_give_the_same_questions(key):
    assert [question[:2] for question in read_key(key)] == [(1, (SENTENCES["A"],)), (2, (SENTENCES["B"],))]


def test_leading_ordinal_is_not_an_item_number():
    assert [question[:2] for question in read_key("5. ledna začíná škola.\n")] == [(1, ("5. ledna začíná škola.",))]


@pytest.mark.parametrize(
    "text",
    ["Word order\n\n1. {tiles_a}\n2. {tiles_b}\n", "<html><p>{A}</p></html>", "Name,Q1\nAva,{A}\n", "red\nblue\n"],
)
def test_file_that_is_not_a_key_raises_an_error(text):
    with pytest.raises(CeskeVetyError, match="not a key"):
        read_key(text)


@pytest.mark.parametrize("encodings", [("cp1250", "utf-8"), ("utf-8", "cp1250")])
def test_encoding_option_does_not_apply_to_a_utf8_file(write_file, encodings):
    key = "Věra čeká před školou."
    files = write_file(f"Jméno;1\nEva;{key}\n", "class.csv", encodings[0]), write_file(key, "key.txt", encodings[1])
    assert [marked.mark.verdict for marked in mark_class(*files, encoding="cp1250")] == ["exact"]
