"""An edited key is printed and marked as it stands, and stores the teacher's decisions."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.chart import BarChart

from ceskevety_tui import CeskeVetyError, worksheet
from ceskevety_tui.exercises.classes.key_updates import KeyUpdater
from ceskevety_tui.exercises.classes.marking import mark_class
from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.decisions import Decision, get_status, parse_decisions
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.writer import write_worksheet
from ceskevety_tui.exercises.generation.sources import open_worksheet_source
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.exercises.listing_record import decode_listing, encode_listing
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.formats.registry import SHEET_FORMATS, resolve_format
from ceskevety_tui.packs.locations import load_bundled_conventions

STORED_KEYS = Path(__file__).parents[1] / "stored" / "keys-1.1.0"
KEY, LISTED, ODD = "The goat followed the baker.", "The baker followed the goat.", "The goat the baker followed."
SOUP, SOUP_FRONTED = "We often ate soup in the evening.", "In the evening we often ate soup."
SOUP_ODD = "Soup we often ate in the evening."
GOAT_ITEM = Item(3, ("followed", "the baker", "the goat"), "", ".", KEY, (LISTED,), (2, 0, 1), "en", 0)
SOUP_ITEM = Item(7, ("We", "soup", "often ate", "in the evening"), "We", ".", SOUP, (), (0, 2, 1, 3), "en", 0)
UPDATABLE_NAMES = ["key.csv", "key.tsv", "key.xlsx", "key.jsonl", "key.txt", "key.md"]


@pytest.fixture
def write_key(tmp_path):
    def write_key(name, items=(GOAT_ITEM, SOUP_ITEM), include_key=True):
        path, labels = tmp_path / name, WorksheetLabels.from_language(load_bundled_conventions()["en"])
        with open_atomic(path) as stream:
            write_worksheet(items, labels, stream, resolve_format(path, SHEET_FORMATS), include_key)
        return path

    return write_key


def replace_text(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def get_mark(answer, key):
    marked = mark_class(f"{answer}\n", key)
    return next(mark for response, mark in marked if response.answer)


@pytest.mark.parametrize("name", [*UPDATABLE_NAMES, "key.html", "key.docx"])
def test_key_is_printed_with_its_numbers_tiles_and_orders(write_key, name):
    items = [replace(GOAT_ITEM, also=(ODD,), wrong=(LISTED,)), SOUP_ITEM]
    assert [replace(item, line=0, is_listing_unknown=False) for item in worksheet(write_key(name, items))] == items


def test_key_is_read_from_a_stream(write_key):
    source = open_worksheet_source(io.BytesIO(write_key("key.xlsx").read_bytes()))
    assert [sentence.number for sentence in source.sentences] == [3, 7]


@pytest.mark.parametrize(("name", "text"), [("key.csv", LISTED), ("key.jsonl", f'"{LISTED}"')])
def test_deleted_order_is_wrong_and_is_not_listed_again(write_key, name, text):
    path = write_key(name)
    assert get_mark(LISTED, path).verdict == "valid"
    replace_text(path, text, "")
    mark, [item, _] = get_mark(LISTED, path), worksheet(path)
    assert (mark.verdict, mark.violation, mark.better) == ("wrong", "rejected", KEY)
    assert (item.also, item.wrong) == ((), (LISTED,))


@pytest.mark.parametrize("name", ["key.txt", "key.md", "key.html", "key.docx"])
def test_order_deleted_from_a_key_without_a_record_is_not_accepted(write_key, name):
    path = write_key(name, [replace(GOAT_ITEM, number=1, also=())])
    assert get_mark(LISTED, path).violation == "maybe-deleted"
    assert worksheet(path)[0].also == ()


def test_unlisted_valid_order_is_accepted_if_it_was_never_listed(write_key):
    assert get_mark(LISTED, write_key("key.csv", [replace(GOAT_ITEM, also=())])).verdict == "valid"
    assert get_mark(LISTED, f"{KEY}\n").verdict == "valid"


def test_order_that_the_tiles_cannot_spell_is_unsure(write_key):
    mark = get_mark(SOUP_FRONTED, write_key("key.csv"))
    assert (mark.verdict, mark.violation) == ("unsure", "tiles")


@pytest.mark.parametrize(
    "key",
    [
        f"{KEY}\nWrong: {LISTED}\n",
        f"1. {KEY} Wrong: {LISTED}\n",
        f"Klíč;Špatně\n{KEY};the baker followed the goat\n",
        f"key,also,wrong\n{KEY},{LISTED},{LISTED}\n",
    ],
)
def test_order_declared_wrong_is_wrong(key):
    assert get_mark(LISTED, key).verdict == "wrong"


def test_record_is_valid_for_any_order_of_the_same_words_only():
    record = encode_listing(KEY, [LISTED, "Other words."])
    assert decode_listing(record, ODD) == [["the", "baker", "followed", "the", "goat"]]
    assert decode_listing(record, "The cow followed the baker.") is None
    assert decode_listing("", KEY) is None


def test_rows_that_the_teacher_adds_or_rewrites_get_shuffled_tiles():
    notes = []
    rows = [f"4,cow / the / followed / the / baker,{KEY},", f",,{SOUP},", "2,We / ate / soup,We ate soup.,"]
    key = "\n".join(["number,tiles,key,also 1", *rows])
    rewritten, added, solved = worksheet(key)
    open_worksheet_source(key, notify=notes.append)
    assert (rewritten.number, added.number, solved.number) == (4, 5, 2)
    assert "goat" in rewritten.tiles
    assert rewritten.also == ()
    assert SOUP_FRONTED in added.also
    assert sorted(solved.tiles) == ["ate", "soup", "we"]
    assert solved.solution != (0, 1, 2)
    assert "the tiles of item 4 do not spell its key" in notes[0]


@pytest.mark.parametrize("path", sorted(STORED_KEYS.iterdir()), ids=lambda path: path.name)
def test_key_of_release_1_1_0_opens_whole(path):
    goat, soup = worksheet(path)
    assert (goat.number, goat.prompt, goat.keys) == (1, "goat / the / followed / baker / the / .", (KEY, LISTED))
    assert SOUP_FRONTED in soup.also
    marked = mark_class(f"name,1,2\nAva,{LISTED},{SOUP}\nBo,{KEY},We ate often soup in the evening.\n", path)
    assert [mark.verdict for _, mark in marked] == ["valid", "exact", "exact", "wrong"]


def test_order_deleted_from_a_key_of_release_1_1_0_is_not_accepted_after_a_conversion(write_key):
    key = (STORED_KEYS / "key.csv").read_text("utf-8").replace(LISTED, "")
    assert get_mark(LISTED, key).verdict == "unsure"
    assert get_mark(LISTED, write_key("key.xlsx", worksheet(key))).verdict == "unsure"


@pytest.mark.parametrize("name", UPDATABLE_NAMES)
def test_decisions_are_saved_and_can_be_reversed(write_key, name):
    path = write_key(name)
    decisions = [
        Decision(3, LISTED, "wrong"),
        Decision(3, ODD, "wrong"),
        Decision(7, SOUP_ODD, "accepted"),
        Decision(7, SOUP_FRONTED, "accepted"),
    ]
    assert KeyUpdater(path).save_decisions(decisions) == 4
    goat, soup = worksheet(path)
    assert (goat.tiles, goat.also, goat.wrong) == (GOAT_ITEM.tiles, (), (LISTED, ODD))
    assert soup.also == (SOUP_ODD, SOUP_FRONTED)
    assert KeyUpdater(path).save_decisions([Decision(3, LISTED, "accepted"), Decision(3, ODD, "unlisted")]) == 2
    goat, _ = worksheet(path)
    assert (goat.also, goat.wrong) == ((LISTED,), ())


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("key.txt", f"{KEY}\r\n{SOUP}", f"{KEY}\r\n   Wrong: {LISTED}\r\n{SOUP}\r\n"),
        ("key.csv", f"No;Key;Note\n1;{KEY};=1+1\n", f"No;Key;Note;wrong 1\n1;{KEY};=1+1;{LISTED}\n"),
        ("key.csv", f"1,{KEY}\r\n2,{SOUP}\r\n", f"1,{KEY},Wrong: {LISTED}\r\n2,{SOUP},\r\n"),
    ],
)
def test_decision_keeps_the_layout_of_a_teachers_own_key(write_file, name, content, expected):
    path = write_file(content.encode(), name)
    KeyUpdater(path).save_decisions([Decision(1, LISTED, "wrong")])
    assert path.read_bytes().decode() == expected


def test_decision_keeps_a_workbooks_other_sheets_and_formatting(write_key):
    path = write_key("key.xlsx")
    book = load_workbook(path)
    book.create_sheet("Notes")["A1"] = "=1+1"
    book.save(path)
    KeyUpdater(path).save_decisions([Decision(3, ODD, "wrong")])
    book = load_workbook(path)
    assert book["Notes"]["A1"].value == "=1+1"
    assert book.worksheets[0]["A1"].font.bold


def test_key_that_cannot_be_updated_is_refused(write_key):
    with pytest.raises(CeskeVetyError, match="convert it with"):
        KeyUpdater(write_key("key.html"))


def test_workbook_that_would_lose_its_chart_is_not_changed(write_key):
    book = load_workbook(path := write_key("key.xlsx"))
    book.worksheets[0].add_chart(BarChart())
    book.save(path)
    with pytest.raises(CeskeVetyError, match="convert it with"):
        KeyUpdater(path).save_decisions([Decision(3, ODD, "wrong")])


def test_word_sheet_without_its_key_is_refused(write_key):
    with pytest.raises(CeskeVetyError, match="a worksheet without its key"):
        get_mark(KEY, write_key("sheet.docx", include_key=False))


def test_key_itself_cannot_be_rejected(write_key):
    with pytest.raises(CeskeVetyError, match="is the key, which"):
        KeyUpdater(write_key("key.csv")).save_decisions([Decision(3, KEY, "wrong")])


def test_decision_is_matched_to_its_item_by_words_final_mark_or_number():
    questions = [Question(1, ("She is at home.",)), Question(2, ("Is she at home?",)), Question(5, (KEY,))]
    texts = [LISTED, "At home is she?", "1. at home she is"]
    assert [decision.number for decision in parse_decisions(texts, "wrong", questions)] == [5, 2, 1]
    for text, cause in [("at home she is", "several items"), ("We ate.", "no item")]:
        with pytest.raises(CeskeVetyError, match=cause):
            list(parse_decisions([text], "wrong", questions))


def test_command_saves_decisions_and_applies_them_to_every_pupil(run_cli, write_key, write_file):
    key_path = write_key("key.xlsx")
    misspelt_order = "in the evening we ofen ate soup"
    write_file(f"name,3,7\nAva,{LISTED},{SOUP_FRONTED}\nBo,{ODD},{misspelt_order}\n", "class.csv")
    options = ["--key", key_path, "--reject", LISTED, "--accept", ODD, "--decide", "--as", "csv"]
    process = run_cli("mark", "class.csv", *options, stdin="y\n")
    assert "1 of 1: item 7, answered by Ava, Bo" in process.stderr
    verdicts = [row["verdict"] for row in csv.DictReader(process.stdout.splitlines())]
    assert verdicts == ["wrong", "valid", "valid", "valid"]
    assert [(item.also, item.wrong) for item in worksheet(key_path)] == [((ODD,), (LISTED,)), ((SOUP_FRONTED,), ())]


@pytest.mark.parametrize("name", UPDATABLE_NAMES)
@pytest.mark.parametrize("status", ["accepted", "wrong"])
@pytest.mark.parametrize("answer", ["the / cat / followed / the baker", "the cat | followed | the baker"])
def test_decision_on_an_answer_with_tile_separators_is_saved(write_key, name, status, answer):
    path = write_key(name, [replace(GOAT_ITEM, also=())])
    KeyUpdater(path).save_decisions([Decision(3, answer, status)])
    assert get_status(KeyUpdater(path).questions[0], answer) == status


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-5 is a small number.", "-5 is a small number."),
        ("#1 is the best song.", "#1 is the best song."),
        ("- -5 is a small number.", "-5 is a small number."),
        (f"#1. {KEY}", KEY),
        (f"•{KEY}", KEY),
    ],
)
def test_key_loses_its_bullet_but_not_the_sign_of_a_number(write_file, line, expected):
    assert KeyUpdater(write_file(f"{line}\n", "key.txt")).questions[0].keys == (expected,)
