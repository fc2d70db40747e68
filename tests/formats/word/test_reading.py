"""Reading .docx files: what is prose, and which files are refused."""

import io
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.documents.model import BlockRole
from ceskevety_tui.formats.documents.word import archive
from ceskevety_tui.formats.documents.word.document import parse_word_document
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.pipeline.inputs import open_input
from ceskevety_tui.text.markup import MarkupKind
from tests.formats.word.building import (
    EQUATION,
    FOOTNOTE_REFERENCE,
    NAMESPACE,
    build_docx,
    build_field,
    build_link,
    build_paragraph,
    build_parts,
    build_run,
    build_text_box,
    build_zip,
)

STYLES = (
    '<w:style w:styleId="Nadpis1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="Chapter"><w:name w:val="Kapitola"/><w:basedOn w:val="Nadpis1"/></w:style>'
    '<w:style w:styleId="Listing"><w:name w:val="Source Code"/></w:style>'
    '<w:style w:styleId="Cycle"><w:name w:val="Cycle"/><w:basedOn w:val="Cycle"/></w:style>'
)
MONOSPACE, SUPERSCRIPT = '<w:rFonts w:ascii="Courier New"/>', '<w:vertAlign w:val="superscript"/>'
LONG_PARAGRAPH = build_paragraph("This paragraph is longer than all of the others in the document together.")
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
SIMPLE_PARTS = build_parts(build_paragraph("We drink tea."))


def list_blocks(*blocks, **options):
    document = parse_word_document(build_docx(*blocks, **options))
    return [document.text[block.start : block.end] for block in document.blocks]


@pytest.mark.parametrize(
    "contents",
    [
        ["We dr", build_run("in", "<w:b/>"), '<w:proofErr w:type="spellEnd"/>', "k tea."],
        ["We ", build_link(build_run("drink")), " tea."],
        ["We ", build_field(' HYPERLINK "a.html" ', build_run("drink")), " tea."],
        ["We ", f"<w:sdt><w:sdtPr/><w:sdtContent>{build_run('drink')}</w:sdtContent></w:sdt>", " tea."],
        ["We ", f"<w:ins>{build_run('drink')}</w:ins><w:del><w:r><w:delText>eat</w:delText></w:r></w:del>", " tea."],
        ["We ", f"<w:moveFrom>{build_run('tea ')}</w:moveFrom>", "drink", f"<w:moveTo>{build_run(' tea.')}</w:moveTo>"],
        ["We drink ", build_run("hidden ", "<w:vanish/>"), build_run("tea.", '<w:vanish w:val="0"/>')],
        ["We drink", '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>XE</w:instrText></w:r>']
        + ['<w:r><w:fldChar w:fldCharType="end"/></w:r>', " tea."],
        ["We ", "<w:r><w:t>\n  drink\n</w:t></w:r>", " tea."],
    ],
)
def test_paragraph_reads_as_word_shows_it(contents):
    document = parse_word_document(build_docx(build_paragraph(*contents)))
    assert document.text == "We drink tea.\n"
    assert not document.blocks[0].markup


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (EQUATION, [MarkupKind.WORD]),
        (build_run("git add", MONOSPACE), [MarkupKind.WORD]),
        (build_run("git add", '<w:rStyle w:val="Listing"/>'), [MarkupKind.WORD]),
        (build_field("ADDIN CITATION", build_run("(Novak, 2020)")), [MarkupKind.FIXED_WORD]),
        (f'<w:fldSimple w:instr="PAGE">{build_run("3")}</w:fldSimple>', [MarkupKind.FIXED_WORD]),
        ("<w:r><w:drawing><wp:inline/></w:drawing></w:r>", [MarkupKind.FIXED_WORD]),
        ("<w:r><w:drawing><wp:anchor/></w:drawing></w:r>", []),
        (FOOTNOTE_REFERENCE, [MarkupKind.SUFFIX]),
        (build_run("results") + build_run("3,4", SUPERSCRIPT), [MarkupKind.SUFFIX]),
        (build_run("m") + build_run("2", SUPERSCRIPT), []),
    ],
)
def test_inline_content_that_is_not_prose_is_markup(content, expected):
    paragraph = build_paragraph("Here we use ", content, " again and again.")
    document = parse_word_document(build_docx(paragraph, styles=STYLES))
    assert [span.kind for span in document.blocks[0].markup] == expected


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (build_paragraph("Text", properties='<w:pStyle w:val="Chapter"/>'), BlockRole.HEADING),
        (build_paragraph("Text", properties='<w:outlineLvl w:val="1"/>'), BlockRole.HEADING),
        (build_paragraph(build_run("Not checked.", "<w:noProof/>")), BlockRole.HEADING),
        (build_paragraph("A ", build_run("name", "<w:noProof/>"), "."), BlockRole.PARAGRAPH),
        (build_paragraph("Text", properties='<w:pStyle w:val="Cycle"/>'), BlockRole.PARAGRAPH),
        (build_paragraph("Text", properties='<w:numPr><w:numId w:val="2"/></w:numPr>'), BlockRole.LIST_ITEM),
        (f"<w:tbl><w:tr><w:tc>{build_paragraph('Text')}</w:tc></w:tr></w:tbl>", BlockRole.CELL),
    ],
)
def test_role_follows_the_formatting(paragraph, expected):
    assert parse_word_document(build_docx(paragraph, LONG_PARAGRAPH, styles=STYLES)).blocks[0].role is expected


def test_code_and_generated_paragraphs_are_no_blocks():
    contents = build_field("TOC", f"{build_run('First entry')}</w:p><w:p>{build_run('Second entry')}")
    placeholder = build_paragraph("Click here to type.")
    paragraphs = [
        build_paragraph("print this", properties='<w:pStyle w:val="Listing"/>'),
        build_paragraph(build_run("print that", MONOSPACE)),
        build_paragraph(contents),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{placeholder}</w:sdtContent></w:sdt>",
    ]
    assert list_blocks(*paragraphs, build_paragraph("We drink tea."), styles=STYLES) == ["We drink tea."]


def test_document_typed_in_a_monospace_font_is_prose():
    assert list_blocks(build_paragraph(build_run("We drink tea.", MONOSPACE))) == ["We drink tea."]


@pytest.mark.parametrize("properties", ["<w:rPr><w:del/></w:rPr>", '<w:framePr w:dropCap="drop"/>'])
def test_deleted_paragraph_mark_or_drop_cap_joins_two_paragraphs(properties):
    assert list_blocks(build_paragraph("W", properties=properties), build_paragraph("e drink.")) == ["We drink."]


@pytest.mark.parametrize(
    ("before", "element", "after", "expected_count"),
    [("We live in", "br", "a town.", 1), ("We live in ", "br", "Brno.", 1), ("Title", "br", "We go.", 2)]
    + [("a)", "tab", "we go.", 2)],
)
def test_line_break_or_tab_ends_a_block_unless_it_wraps_a_sentence(before, element, after, expected_count):
    assert len(list_blocks(build_paragraph(before, f"<w:r><w:{element}/></w:r>", after))) == expected_count


def test_text_box_is_read_once_and_notes_follow_the_body():
    notes = "".join(
        f'<w:footnote w:id="{number}">{build_paragraph(f"Note {number}.")}</w:footnote>' for number in (1, 2)
    )
    body = (
        build_paragraph("Body.", FOOTNOTE_REFERENCE, build_text_box(build_paragraph("Box."))),
        build_paragraph("End."),
    )
    assert list_blocks(*body, footnotes=notes) == ["Body.¹", "Box.", "End.", "Note 1."]


def test_comment_is_located_at_its_reference():
    paragraph = build_paragraph("We drink.", '<w:r><w:commentReference w:id="4"/></w:r>', " We eat.")
    comments = f'<w:comment w:id="4">{build_paragraph("ceskevety: ", "ignore")}</w:comment>'
    assert parse_word_document(build_docx(paragraph, comments=comments)).comments == [(9, 9, "ceskevety: ignore")]


def test_strict_format_and_another_main_part_are_read():
    parts = build_parts(build_paragraph("We drink tea."), main_name="document2")
    strict_namespace = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    data = build_zip({name: xml.replace(NAMESPACE, strict_namespace) for name, xml in parts.items()})
    assert parse_word_document(data).text == "We drink tea.\n"


def test_line_stream_recognizes_a_document_by_its_content():
    assert [line.text for line in LineStream(io.BytesIO(build_zip(SIMPLE_PARTS)))] == ["We drink tea."]


def test_document_without_its_suffix_is_never_edited_as_text(write_file):
    with pytest.raises(InputError, match="--format docx"):
        open_input(write_file(build_zip(SIMPLE_PARTS), "essay.txt"), as_document=True)


def build_with_document(xml):
    return build_zip(SIMPLE_PARTS | {"word/document.xml": xml})


def build_bzip2_archive():
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_BZIP2) as zip_file:
        zip_file.writestr("word/document.xml", "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.doc", COMPOUND_FILE + "WordDocument".encode("utf-16-le"), r"97-2003.*save it as \.docx"),
        ("a.docx", COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", b"Just text.", r"not a \.docx file"),
        ("a.docx", build_zip(SIMPLE_PARTS)[:-30], "damaged or incomplete"),
        ("a.docx", build_zip({"content.xml": "<a/>"}), "not a Word document"),
        ("a.docx", build_zip({"_rels/.rels": SIMPLE_PARTS["_rels/.rels"]}), "word/document.xml is missing"),
        ("a.docx", build_with_document("<w:document>"), "not well-formed"),
        ("a.docx", build_with_document('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "document type declaration"),
        ("a.docx", build_with_document("<a>" * 300 + "</a>" * 300), "nested over 256 levels"),
        ("a.docx", build_docx(build_paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>' * 300)), "fields nested"),
        ("a.docx", build_bzip2_archive(), "compression method"),
        ("a.docx", build_docx(build_paragraph(" ")), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_is_refused_with_its_cause(write_file, name, data, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        open_input(write_file(data, name), shuffled=False)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_UNPACKED_BYTES", 10**6, "unpacks to over 1 MB"), ("MAX_XML_BYTES", 10**6, "text unpacks to over 1 MB")]
    + [("MAX_PART_COUNT", 2, "3 parts"), ("MAX_TAG_COUNT", 5, "over 5 XML tags")],
)
def test_file_past_a_limit_is_refused(monkeypatch, limit, value, message):
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(InputError, match=message):
        parse_word_document(build_docx(build_paragraph("a" * 10**6)))


def test_deepest_allowed_nesting_is_read():
    depth = archive.MAX_NESTING_DEPTH - 6
    content = "<w:smartTag>" * depth + build_run("We drink tea.") + "</w:smartTag>" * depth
    assert list_blocks(build_paragraph(content)) == ["We drink tea."]
