"""A Word document in the document model. Its text has a line for each paragraph."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from operator import attrgetter

from ceskevety_tui.formats.documents.model import Comment, Document, Finding
from ceskevety_tui.formats.documents.word.annotations import Annotator
from ceskevety_tui.formats.documents.word.archive import WordArchive
from ceskevety_tui.formats.documents.word.blocks import iter_blocks
from ceskevety_tui.formats.documents.word.elements import get_attribute, get_name
from ceskevety_tui.formats.documents.word.paragraphs import NOTE_REFERENCES, Paragraph, join_text, read_paragraphs
from ceskevety_tui.formats.documents.word.tracking import ParagraphEditor
from ceskevety_tui.text.source_rewriting import Fragment


@dataclass(frozen=True, kw_only=True)
class WordDocument(Document):
    data: bytes = field(repr=False)
    """The content of the file. Its XML is parsed again for each `apply_findings`, which modifies it."""
    paragraph_offsets: list[int] = field(repr=False)

    def apply_findings(self, findings: Iterable[Finding]) -> bytes:
        """Return the file with a tracked change and a comment for each finding."""
        findings = sorted(findings, key=attrgetter("start"))
        if not findings:
            return self.data
        archive = WordArchive(self.data)
        paragraphs = read_paragraphs(archive)
        annotator = Annotator(archive)
        for index, group in groupby(findings, lambda finding: bisect_right(self.paragraph_offsets, finding.start) - 1):
            editor, offset = ParagraphEditor(paragraphs[index], annotator), self.paragraph_offsets[index]
            for finding in group:
                fragments = [Fragment(source_offset - offset, text) for source_offset, text in finding.fragments]
                comment = _format_comment(finding, paragraphs[index], is_tracked=editor.reorder_text(fragments))
                editor.add_comment(finding.start - offset, finding.end - offset, comment)
            archive.mark_modified(paragraphs[index].part)
        archive.mark_modified(archive.main_part)
        return archive.serialize()


def _format_comment(finding: Finding, paragraph: Paragraph, is_tracked: bool) -> str:
    move, anchor = finding.move, paragraph.comment_anchor
    prefix = "" if move.is_sure else "Suggestion: "
    if anchor is not None:
        prefix += "(in the note) " if get_name(anchor) in NOTE_REFERENCES else "(in the text box) "
    suffix = "" if is_tracked else " (make this change by hand: it moves a link, a note or an equation)"
    return " ".join(f"{prefix}{move.before} → {move.after}: {move.reason}{suffix}".split())


def parse_word_document(data: bytes) -> WordDocument:
    """Parse the content of a .docx file. Raises InputError if it is damaged, or exceeds a limit."""
    archive = WordArchive(data)
    paragraphs = read_paragraphs(archive)
    lines = [f"{paragraph.text}\n" for paragraph in paragraphs]
    offsets = list(accumulate(map(len, lines), initial=0))[:-1]
    blocks, comments = list(iter_blocks(paragraphs, offsets)), _read_comments(archive, paragraphs, offsets)
    return WordDocument("".join(lines), blocks, comments, data=data, paragraph_offsets=offsets)


def _read_comments(archive: WordArchive, paragraphs: Sequence[Paragraph], offsets: Sequence[int]) -> list[Comment]:
    """Return the comments, each as an empty span at the end of the text that it is attached to."""
    if not (part := archive.find_related_part("comments")):
        return []
    texts = {
        get_attribute(comment, "id"): join_text(comment) for comment in archive.parse_part(part).iter("{*}comment")
    }
    return [
        Comment(offset + piece.offset, offset + piece.offset, texts.get(get_attribute(piece.element, "id"), "").strip())
        for paragraph, offset in zip(paragraphs, offsets, strict=True)
        for piece in paragraph.pieces
        if get_name(piece.element) == "commentReference"
    ]
