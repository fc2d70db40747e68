"""The import formats of other programs: Moodle XML with ordering questions, and Anki notes."""

import csv
import re
from collections.abc import Sequence
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.items import Item
from ceskevety_tui.text.display import escape_control_characters, escape_for_xml

MOODLE_QUESTION_SETTINGS = {
    "layouttype": "HORIZONTAL",
    "selecttype": "ALL",
    "gradingtype": "ALL_OR_NOTHING",
    "shownumcorrect": "0",  # Moodle 4.5 imports no question without this element.
}
_ANKI_COMMAND = re.compile(r"(\[(?=sound:|anki:|latex\]|\$)|\\(?=[(\[]))", re.IGNORECASE)
"""The first character of a media or math command, which Anki interprets even in plain text."""


def write_moodle(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO) -> None:
    quiz, number_width = Element("quiz"), len(str(len(items)))
    first_instruction = labels.instruction.partition(". ")[0].rstrip(".") + "."
    for item in items:
        question = SubElement(quiz, "question", type="ordering")
        fixed_parts = f"\n{item.first} … {item.mark}".rstrip() if item.first or item.mark else ""
        _add_text_element(question, "name", f"{labels.title} {item.number:0{number_width}}")
        _add_text_element(question, "questiontext", first_instruction + fixed_parts, format="plain_text")
        _add_text_element(question, "generalfeedback", item.key, format="plain_text")
        for name, value in (MOODLE_QUESTION_SETTINGS | {"selectcount": str(len(item.tiles))}).items():
            SubElement(question, name).text = value
        for rank, tile in enumerate(item.solution, 1):
            _add_text_element(question, "answer", item.tiles[tile], fraction=str(rank), format="plain_text")
    indent(quiz)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, "unicode")}\n')


def _add_text_element(parent: Element, tag: str, text: str, **attributes: str) -> None:
    text_element = SubElement(SubElement(parent, tag, attributes), "text")
    text_element.text = escape_for_xml(text)


def write_anki(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO) -> None:
    """Write a note per item. Every field is quoted, since a line that starts with `#` is a comment."""
    stream.write("#separator:tab\n#html:false\n#tags:ceskevety\n")
    writer = csv.writer(stream, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
    for item in items:
        back = "\n".join([item.key, *(f"{labels.also}: {other}" for other in item.also)])
        writer.writerow([_escape_anki_field(item.prompt), _escape_anki_field(back)])


def _escape_anki_field(text: str) -> str:
    """Disable each command by inserting U+2060 WORD JOINER, which is invisible."""
    return _ANKI_COMMAND.sub("\\1\u2060", escape_control_characters(text))
