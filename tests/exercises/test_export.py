"""Export of worksheets through the command `worksheet`."""

import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

MARKUP_SENTENCE = "=We saw <b>bold</b> & [sound:a.mp3] text ]]> \x1b[31m here."


class ParsedPage(HTMLParser):
    """Collects the text of an HTML page, and the names of its tags and attributes."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


def test_every_format_has_the_same_items_and_escapes_markup(run_cli, write_file, tmp_path):
    names = ["s.txt", "s.md", "s.html", "s.csv", "s.jsonl", "s.xml", "s.anki.txt"]
    source = write_file(f"key\tnote\nThe goat followed the baker.\ta\n{MARKUP_SENTENCE}\tb\n", "in.tsv")
    for group in (names[:3], names[3:]):
        options = ["-l", "en", "-i", source, "--title", "<i>A & B", "--unique", *(f"-o{name}" for name in group)]
        assert "Made 2 items, each with one valid order" in run_cli("worksheet", *options).stderr
    text, markdown, page, table, lines, moodle, anki = ((tmp_path / name).read_text("utf-8") for name in names)
    items = list(map(json.loads, lines.splitlines()))
    assert items[1]["key"] == MARKUP_SENTENCE
    assert f"2. {MARKUP_SENTENCE}" in text.partition("\nKey\n")[2]
    assert r"\<b\>bold" in markdown
    assert list(csv.reader(io.StringIO(table)))[2][2] == f"'{MARKUP_SENTENCE}"
    escaped_sentence = MARKUP_SENTENCE.replace("\x1b", "␛")
    assert escaped_sentence in ParsedPage(page).text
    assert ParsedPage(page).tags.isdisjoint(["i", "script", "link", "src", "href"])
    for question, item in zip(ElementTree.fromstring(moodle), items, strict=True):
        answers = [(answer.get("fraction"), answer.findtext("text")) for answer in question.iter("answer")]
        tiles = (item["tiles"][tile].replace("\x1b", "␛") for tile in item["solution"])
        assert question.findtext("shownumcorrect") == "0"
        assert question.get("type") == "ordering"
        assert answers == [(str(rank), tile) for rank, tile in enumerate(tiles, 1)]
    notes = list(csv.reader(anki.splitlines()[3:], delimiter="\t"))
    assert notes[1][1].replace("\u2060", "") == escaped_sentence
    assert "[sound:" not in anki
    assert "#html:false" in anki


@pytest.mark.parametrize("key_name", ["items.xlsx", "key.html"])
def test_printable_outputs_omit_the_key_if_it_has_a_separate_file(run_cli, write_file, tmp_path, key_name):
    key, sheet_names = "The goat followed the baker.", ["sheet.html", "sheet.md", "sheet.txt"]
    run_cli("worksheet", key, *(f"-o{name}" for name in [*sheet_names, key_name]))
    assert not any(key in (tmp_path / name).read_text("utf-8") for name in sheet_names)
    answers = write_file(f"Name,1\nAva,{key}\n", "class.csv")
    assert "1/1" in run_cli("mark", answers, "--key", key_name).stdout
    assert "not a key" in run_cli("mark", answers, "--key", "sheet.html", expected_status=1).stderr


def test_failed_generation_preserves_existing_output_files(run_cli, write_file):
    existing_file = write_file("old", "sheet.html")
    run_cli("worksheet", "Oh!", "-o", existing_file, "-o", "key.csv", expected_status=1)
    assert existing_file.read_text("utf-8") == "old"
    assert not existing_file.with_name("key.csv").exists()
