"""Creates the elements of tracked changes and comments, with IDs that are unique in the document."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import count

from lxml import etree

from ceskevety_tui.formats.documents.word.archive import WordArchive
from ceskevety_tui.formats.documents.word.elements import Element, create_element, get_attribute, qualify_name, set_text
from ceskevety_tui.formats.documents.word.paragraphs import NOTE_PARTS
from ceskevety_tui.text.display import escape_for_xml

AUTHOR = "ceskevety"
_COMMENT_ELEMENTS = ("comment", "commentRangeStart", "commentRangeEnd", "commentReference")
_ID_LIMIT = 2**30
"""Word's IDs are 32-bit integers. Larger existing ones are ignored, so that new ones stay in range."""


class Annotator:
    def __init__(self, archive: WordArchive) -> None:
        self._archive, self._root = archive, archive.parse_part(archive.main_part)
        self._comments_part = archive.find_related_part("comments")
        self._date = f"{datetime.now():%Y-%m-%dT%H:%M:%S}Z"  # Word shows this as local time, despite the Z.
        note_parts = list(filter(None, map(archive.find_related_part, NOTE_PARTS)))
        parts = [archive.main_part, *note_parts, *filter(None, [self._comments_part])]
        namespaces = {"w": str(etree.QName(self._root).namespace)}
        used_ids = [
            int(value)
            for part in parts
            for value in archive.parse_part(part).xpath("//@w:id", namespaces=namespaces)
            if value.isdecimal() and len(value) <= 10
        ]
        self._ids = count(1 + max((value for value in used_ids if value < _ID_LIMIT), default=0))
        if note_parts and self._comments_part:
            self._renumber_comments(parts)

    def _renumber_comments(self, parts: Iterable[str]) -> None:
        """Give the existing comments IDs above those of the notes.

        Otherwise a new comment between the first two notes makes LibreOffice 7.4 lose the text of the notes.
        """
        new_ids = defaultdict[str, str](lambda: str(next(self._ids)))
        for part in parts:
            for element in self._archive.parse_part(part).iter(*(f"{{*}}{name}" for name in _COMMENT_ELEMENTS)):
                element.set(qualify_name(element, "id"), new_ids[get_attribute(element, "id")])
                self._archive.mark_modified(part)

    def create_element(self, name: str, *children: Element, **attributes: str) -> Element:
        return create_element(self._root, name, *children, **attributes)

    def create_annotation(self, name: str, *children: Element) -> Element:
        """Return a `w:ins`, `w:del` or `w:comment` element, with a new ID, the author and the date."""
        return self.create_element(name, *children, id=str(next(self._ids)), author=AUTHOR, date=self._date)

    def renew_id(self, annotation: Element) -> None:
        """Give the copy of an existing tracked change an ID of its own."""
        annotation.set(qualify_name(annotation, "id"), str(next(self._ids)))

    def add_comment(self, text: str) -> tuple[Element, list[Element]]:
        """Store a comment, and return the element that starts its range and the elements that end it.

        The reference to the comment is a tracked insertion, so that rejecting all changes removes the comment too.
        """
        create = self.create_element
        if not self._comments_part:
            self._comments_part = self._archive.add_related_part("comments", create("comments"))
        runs = create("r", create("annotationRef")), create("r", set_text(create("t"), escape_for_xml(text)))
        comment = self.create_annotation("comment", create("p", *runs))
        comment.set(qualify_name(comment, "initials"), "CV")
        self._archive.parse_part(self._comments_part).append(comment)
        self._archive.mark_modified(self._comments_part)
        comment_id = get_attribute(comment, "id")
        reference = self.create_annotation("ins", create("r", create("commentReference", id=comment_id)))
        return create("commentRangeStart", id=comment_id), [create("commentRangeEnd", id=comment_id), reference]
