"""The worksheet as a Word document. Its formatting is in named styles, so that a teacher can change it at once."""

import io
from collections.abc import Sequence
from typing import TextIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.printable import CHARACTERS_PER_ANSWER_LINE
from ceskevety_tui.exercises.export.templating import render_template
from ceskevety_tui.exercises.items import Item

TEMPLATES_BY_PART = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package-relationships.xml",
    "word/_rels/document.xml.rels": "document-relationships.xml",
    **{f"word/{name}.xml": f"{name}.xml" for name in ("document", "styles", "numbering", "settings")},
}


def write_word(items: Sequence[Item], labels: WorksheetLabels, stream: TextIO, include_key: bool) -> None:
    """Write a .docx file. Items numbered from 1 without gaps form a list, which Word renumbers after an edit."""
    values = {
        "items": items,
        "labels": labels,
        "include_key": include_key,
        "is_list": all(item.number == position for position, item in enumerate(items, 1)),
        "characters_per_line": CHARACTERS_PER_ANSWER_LINE,
    }
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for part, template in TEMPLATES_BY_PART.items():
            archive.writestr(ZipInfo(part), render_template(f"word/{template}", **values), ZIP_DEFLATED)
    stream.buffer.write(data.getvalue())
