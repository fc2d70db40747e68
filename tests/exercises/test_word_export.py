"""The worksheet as a Word document."""

import io
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

from ceskevety_tui.exercises.classes.answer_keys import read_questions
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.writer import write_worksheet
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.packs.locations import load_bundled_conventions

ITEM = Item(1, ("Today", "rains", "it", "a lot"), "Today", ".", "Today it rains a lot.", (), (0, 2, 1, 3), "en", 1)


def write_sheet(items, include_key=True, title="", wording_code=None):
    labels = WorksheetLabels.from_language(load_bundled_conventions()["en"], title, wording_code)
    stream = io.TextIOWrapper(io.BytesIO(), "utf-8")
    write_worksheet(items, labels, stream, "docx", include_key)
    return ZipFile(io.BytesIO(stream.buffer.getvalue()))


def read_lines(archive):
    paragraphs = ElementTree.fromstring(archive.read("word/document.xml")).iterfind(".//{*}p")
    return [" ".join("".join(text.text for text in paragraph.iterfind(".//{*}t")).split()) for paragraph in paragraphs]


def test_sheet_has_the_tiles_and_the_given_parts_and_then_the_key():
    lines = read_lines(write_sheet([replace(ITEM, also=("Today a lot it rains.",))]))
    assert lines[3:] == ["rains it a lot", "Today .", "Word order", "Key", ITEM.key, "Also: Today a lot it rains."]


def test_key_can_be_left_out():
    assert ITEM.key not in read_lines(write_sheet([ITEM], include_key=False))


def test_labels_follow_the_wording():
    assert read_lines(write_sheet([ITEM], wording_code="cs"))[:2] == ["Jméno:", "Slovosled"]


def test_numbers_with_gaps_are_written_as_text():
    archive = write_sheet([replace(ITEM, number=7)])
    assert read_lines(archive)[-1] == f"7.{ITEM.key}"
    assert b"numPr" not in archive.read("word/styles.xml")


def test_text_is_escaped_once_and_every_part_is_well_formed():
    archive = write_sheet([replace(ITEM, key="A <w:b/> & \x1b\ufffe.")], title='"A" & <B>')
    assert all(ElementTree.fromstring(archive.read(part)) is not None for part in archive.namelist())
    assert read_lines(archive)[-3:] == ['"A" & <B>', "Key", "A <w:b/> & ␛\ufffd."]


def test_sheet_is_read_back_as_a_key():
    items = [
        replace(ITEM, also=("Today a lot it rains.",), wrong=("Today rains it a lot.",)),
        replace(ITEM, number=2, key="We like tea, coffee and milk."),
    ]
    stream = LineStream(io.BytesIO(write_sheet(items).fp.getvalue()))
    stream.read_all(100)
    questions = read_questions(stream, None, lambda diagnostic: None)
    assert [(question.number, question.keys) for question in questions] == [(item.number, item.keys) for item in items]
    assert questions[0].constraints.wrong == items[0].wrong
