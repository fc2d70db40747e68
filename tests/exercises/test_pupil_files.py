"""Classes whose pupils type their answers in a file each."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.exercises.classes.marking import mark_class, mark_responses, update_keys
from ceskevety_tui.exercises.classes.questions import Question
from tests.exercises.test_word_export import ITEM, write_sheet
from tests.formats.word.building import build_docx, build_paragraph, build_zip

FIRST, SECOND, THIRD = "We often sing in the car.", "If it snows, we stay at home.", "Where does your aunt live?"
KEY = f"{FIRST}\n{SECOND}\n{THIRD}\n"
NUMBERED_LIST = f"1. {FIRST}\n2. {SECOND}\n3. {THIRD}\n"


@pytest.fixture
def create_class(tmp_path):
    def create(contents_by_name):
        for name, content in contents_by_name.items():
            path = tmp_path / "class" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "class"

    return create


def get_results(answers, key=KEY):
    """Return each pupil's verdicts in the order of the items, after the messages about unmarked lines."""
    results = {}
    for response, mark in sorted(mark_class(answers, key), key=lambda row: row.response.item or 0):
        result = response.diagnostic.message if not mark else "blank" if mark.is_blank else mark.verdict
        results.setdefault(response.name, []).append(result)
    return results


@pytest.mark.parametrize(
    "content",
    [
        NUMBERED_LIST,
        NUMBERED_LIST.replace("\n", "\r\n").encode("utf-16"),
        KEY,
        f"1){FIRST}\n\n2 {SECOND}\n\n3 - {THIRD}",
        f"1.\t{FIRST}\n2.\t{SECOND}\n3.\t{THIRD}\n",
        f"3. {THIRD}\n1. {FIRST}\n2. {SECOND}\n",
        f"4. {FIRST}\n1. {SECOND}\n2. {THIRD}\n",
        f"1.\n{FIRST}\n2.\n{SECOND}\n3.\n{THIRD}\n",
        f"1. {FIRST}\n2. If it snows,\nwe stay at home.\n3. {THIRD}\n",
        f"Homework for Monday\n3. lesson\nName: ______\n\n{NUMBERED_LIST}",
        NUMBERED_LIST + NUMBERED_LIST,
        f"Word order\n\n1. car / we / in / sing / the / often / .\n{FIRST}\n"
        f"2. If (home / we / it / at / stay / snows).\n{SECOND}\n3. aunt / live / does / your / where / ? → {THIRD}\n",
        f"1. we / often / sing / in / the / car / .\n2. {SECOND}\n3. {THIRD}\n",
    ],
    ids=[
        "numbered",
        "utf-16",
        "unnumbered",
        "labels",
        "tabs",
        "reordered",
        "misnumbered",
        "separate",
        "wrapped",
        "titles",
        "twice",
        "sheet",
        "tiles",
    ],
)
def test_a_list_gives_the_same_marks_however_it_is_typed(create_class, content):
    directory = create_class({"Ava.txt": content})
    assert get_results(directory) == {"Ava": ["exact"] * 3}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name: Ava\n1.\n2.\n3.\n", ["blank"] * 3),
        ("name,item,answer\nAva,1,\nAva,2,\n", ["blank"] * 3),
        (f"1.{FIRST}\n2.If it snows,we stay at home\n", ["exact", "exact", "blank"]),
        (f"2. {SECOND}\n", ["blank", "exact", "blank"]),
        (f"1. {FIRST}\n2.\n{THIRD}\n", ["exact", "blank", "exact"]),
        (f"1. {FIRST}\n2. no idea\n3. {THIRD}\n", ["exact", "other-words", "exact"]),
        (f"{FIRST}\nno idea\n{THIRD}\n", ["exact", "other-words", "exact"]),
        (f"1. We sing\n1. {FIRST}\n2. {SECOND}\n", ["exact", "exact", "blank"]),
        (f"1. We often sing\n1. {FIRST}\n", ["item 1 is answered again on line 2", "exact", "blank", "blank"]),
        (f"1. {FIRST}\n\nKey\n{NUMBERED_LIST}", ["the sheet's key starts here", "exact", "blank", "blank"]),
    ],
)
def test_an_incomplete_list_is_marked(create_class, content, expected):
    assert get_results(create_class({"Ava.txt": content, "Bo.txt": KEY}))["Ava"] == expected


@pytest.mark.parametrize(
    ("contents_by_name", "expected"),
    [
        ({"a.txt": f"Jméno: Eva Malá\n{KEY}", "b.txt": f"{KEY}\nName: Bo\n"}, ["Eva Malá", "Bo"]),
        ({"a.txt": f"First name: Ava\nLast name: Lee\n{KEY}"}, ["Ava Lee"]),
        ({"a.csv": f"name,item,answer\nAva,1,{FIRST}\n", "Bo.csv": f"item,answer\n1,{FIRST}\n"}, ["Ava", "Bo"]),
        ({"Ava/unit.txt": KEY, "Bo/unit.txt": KEY}, ["Ava", "Bo"]),
        ({"Ava Lee_731_assignsubmission_file/homework.txt": KEY}, ["Ava Lee"]),
        ({"a.txt": f"Name: Bo\n{KEY}", "b.txt": f"Name: Bo\n{KEY}"}, ["Bo (a.txt)", "Bo (b.txt)"]),
        ({"p10.txt": KEY, "p2.txt": KEY}, ["p2", "p10"]),
        ({"all.txt": f"Name: Ava\n{NUMBERED_LIST}\nName: Bo\n{NUMBERED_LIST}"}, ["Ava", "Bo"]),
        ({"Ava.txt": KEY, ".DS_Store": b"\0", "~$Ava.docx": b"\0", "out/Ava.feedback.html": "<p>"}, ["Ava"]),
    ],
)
def test_a_pupil_is_named_by_the_content_or_else_by_the_path(create_class, contents_by_name, expected):
    assert list(get_results(create_class(contents_by_name))) == expected


def test_an_automatically_numbered_word_list_is_read(create_class):
    document = build_docx(*map(build_paragraph, ["Homework", FIRST, SECOND, THIRD]))
    assert get_results(create_class({"Ava.docx": document})) == {"Ava": ["exact"] * 3}


@pytest.mark.parametrize(("answer", "expected"), [("it rains a lot", "exact"), ("", "blank")])
def test_a_filled_in_word_sheet_is_read_without_its_tiles(create_class, answer, expected):
    archive = write_sheet([ITEM], include_key=False)
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    body = parts["word/document.xml"].replace(">Name: <", ">Name: Ava<").replace(">Today <", f">Today {answer}<")
    directory = create_class({"sheet.docx": build_zip(parts | {"word/document.xml": body})})
    assert get_results(directory, [Question.from_item(ITEM)]) == {"Ava": [expected]}


LINES = st.sampled_from([FIRST, SECOND, "", "Name: Ava", "Name:", "Key", "no idea", "we / sing / .", "at home"])


@given(st.lists(st.tuples(st.sampled_from(["", "1. ", "2.", "9) "]), LINES).map("".join), max_size=8))
def test_any_list_is_refused_or_gives_each_pupil_each_item_once(lines):
    with suppress(CeskeVetyError):
        items_by_pupil = {}
        for response, mark in mark_class("\n".join(lines), KEY):
            items_by_pupil.setdefault(response.name, []).extend([response.item] if mark else [])
        assert all(sorted(items) == [1, 2, 3] for items in items_by_pupil.values())


def test_blocks_pasted_into_one_file_are_several_pupils():
    assert get_results(f"Name: Ava\n1. {FIRST}\n2.\n3.\nName: Bo\n1.\n2. {SECOND}\n3.\n") == {
        "Ava": ["exact", "blank", "blank"],
        "Bo": ["blank", "exact", "blank"],
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("Bo.pdf", b"%PDF", "save it as text"),
        ("Bo.txt", b"", "no text"),
        ("Bo.txt", "1. The hen laid an egg.\n2. A fox ran off.\n", "this exercise's key"),
    ],
)
def test_an_unreadable_file_is_reported_and_the_others_are_marked(create_class, name, content, cause):
    results = get_results(create_class({"Ava.txt": KEY, name: content}))
    assert results["Ava"] == ["exact"] * 3
    assert cause in results["Bo"][0]


@pytest.mark.parametrize(
    ("contents_by_name", "cause"), [({".hidden": ""}, "no file"), ({"a.txt": "1. Hens lay eggs.\n"}, "exercise's key")]
)
def test_a_directory_without_answers_is_refused(create_class, contents_by_name, cause):
    with pytest.raises(CeskeVetyError, match=cause):
        mark_class(create_class(contents_by_name), KEY)


def test_an_excluded_file_is_no_pupil(create_class):
    directory = create_class({"Ava.txt": KEY, "Bo.txt": KEY, "story.txt": KEY})
    marked = mark_class(directory, KEY, excluded_paths=[directory / "story.txt"])
    assert {response.name for response, _ in marked} == {"Ava", "Bo"}


def test_a_pupils_file_is_not_overwritten(create_class):
    directory = create_class({"Ava.txt": KEY, "Bo.txt": KEY})
    with pytest.raises(CeskeVetyError, match="also the input"):
        mark_class(directory, KEY, output_paths=[directory / "Bo.txt"])


def test_responses_are_marked_again_with_an_edited_key():
    order = "Sing we often in the car."
    responses = [response for response, _ in mark_class(order, [Question(1, (FIRST,))])]
    questions = [Question(1, (FIRST, order))]
    assert mark_responses(update_keys(responses, questions), questions)[0].mark.verdict == "valid"


def test_command_skips_the_key_and_its_own_outputs_in_the_directory(run_cli, create_class):
    directory = create_class({"Ava.txt": KEY, "Bo.txt": NUMBERED_LIST, "key.txt": KEY})
    run_cli("mark", "class", "--key", "class/key.txt", "-o", "class/marks.csv", "--feedback", "class")
    process = run_cli("mark", *directory.iterdir(), "--key", "class/key.txt", "--json")
    assert {json.loads(line)["name"] for line in process.stdout.splitlines()} == {"Ava", "Bo"}
    assert (directory / "Bo.feedback.html").is_file()
