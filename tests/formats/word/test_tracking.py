"""Findings as tracked changes and comments."""

import io
import re
from collections import Counter
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.formats.documents.word.document import parse_word_document
from ceskevety_tui.formats.results import write_results
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.pipeline.inputs import open_input
from ceskevety_tui.pipeline.orderer import get_orderer
from ceskevety_tui.text.source_rewriting import Fragment
from tests.formats.word.building import (
    EQUATION,
    FOOTNOTE_REFERENCE,
    NAMESPACE,
    W,
    build_docx,
    build_field,
    build_link,
    build_paragraph,
    build_parts,
    build_run,
    build_text_box,
    build_zip,
    create_finding,
    flatten_content,
    parse_part,
    resolve_changes,
)

FORMATTING_CHANGE = '<w:b/><w:rPrChange w:id="ID" w:author="Editor"><w:rPr/></w:rPrChange>'
WRAPPERS = [
    "{}",
    build_link("{}"),
    build_field("HYPERLINK a", "{}"),
    build_field("REF a", "{}"),
    "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>",
    '<w:ins w:id="ID" w:author="Editor">{}</w:ins>',
    '<w:bookmarkStart w:id="ID" w:name="a"/>{}<w:bookmarkEnd w:id="0"/>',
    '{}<w:del w:id="ID" w:author="Editor"><w:r><w:delText>old</w:delText></w:r></w:del>',
    f"{{}}{FOOTNOTE_REFERENCE}",
    f"{{}}{EQUATION}",
]
run_contents = st.lists(
    st.text("abč  ", min_size=1, max_size=8).map('<w:t xml:space="preserve">{}</w:t>'.format)
    | st.sampled_from(['<w:t xml:space="preserve"> d e </w:t>', "<w:noBreakHyphen/>", "<w:lastRenderedPageBreak/>"]),
    min_size=1,
    max_size=3,
).map("".join)
runs = st.builds(
    "<w:r><w:rPr>{}</w:rPr>{}</w:r>".format, st.sampled_from(["", "<w:i/>", FORMATTING_CHANGE]), run_contents
)
inlines = st.builds(str.format, st.sampled_from(WRAPPERS), st.lists(runs, min_size=1, max_size=2).map("".join))


def find_words(document):
    """Return the fragments between the spaces of the first block. Markup is never divided."""
    block = document.blocks[0]
    characters = list(document.text[: block.end])
    for span in block.markup:
        characters[span.start : span.end] = "x" * (span.end - span.start)
    return [
        Fragment(match.start(), document.text[slice(*match.span())])
        for match in re.finditer(r"\S+", "".join(characters))
    ]


@st.composite
def edited_documents(draw):
    ids = iter(range(1, 1000))
    paragraph = build_paragraph("One two ", *draw(st.lists(inlines, min_size=2, max_size=6)))
    document = parse_word_document(build_docx(re.sub("ID", lambda _: str(next(ids)), paragraph)))
    words, findings = find_words(document), []
    while len(words) >= 2:
        word_count = draw(st.integers(2, min(5, len(words))))
        order = draw(st.permutations(range(word_count)).filter(lambda order: order != sorted(order)))
        findings.append(create_finding(words[:word_count], order, document.text))
        del words[:word_count]
    return document, findings


def list_comments(data):
    return ["".join(comment.itertext()) for comment in parse_part(data, "comments")]


@settings(max_examples=10)
@given(edited_documents())
def test_without_findings_the_file_is_identical(example):
    document, _ = example
    assert document.apply_findings([]) == document.data


@given(edited_documents())
def test_rejecting_all_changes_gives_the_original(example):
    document, findings = example
    rejected = resolve_changes(parse_part(document.apply_findings(findings)), is_accepted=False)
    assert list(flatten_content(rejected)) == list(flatten_content(parse_part(document.data)))


@given(edited_documents())
def test_accepting_all_changes_gives_the_edited_text(example):
    document, findings = example
    data = document.apply_findings(findings)
    comments = zip(findings, list_comments(data), strict=True)
    tracked_findings = [finding for finding, comment in comments if "by hand" not in comment]
    accepted = etree.tostring(resolve_changes(parse_part(data), is_accepted=True))
    accepted_text = parse_word_document(build_zip(build_parts("") | {"word/document.xml": accepted})).text
    assert accepted_text == document.edit_text(tracked_findings)


@settings(max_examples=30)
@given(edited_documents())
def test_annotations_have_unique_ids(example):
    document, findings = example
    names = ["ins", "del", "rPrChange", "bookmarkStart", "commentRangeStart"]
    elements = parse_part(document.apply_findings(findings)).iter(*(W + name for name in names))
    assert max(Counter(element.get(f"{W}id") for element in elements).values()) == 1


def render_changes(element):
    """Return the text with `[+inserted+]`, `[-deleted-]`, `*italic*`, `<link>`, `{commented}` and `^` for a note."""
    name, content = etree.QName(element).localname, (element.text or "") + "".join(map(render_changes, element))
    templates = {"ins": "[+{}+]", "del": "[-{}-]", "hyperlink": "<{}>", "footnoteReference": "^"}
    templates |= {"commentRangeStart": "{{", "commentRangeEnd": "}}"}
    template = "*{}*" if element.find(f"{W}rPr/{W}i") is not None else templates.get(name, "{}")
    return template.format(content).replace("[++]", "")


@pytest.mark.parametrize(
    ("contents", "order", "expected"),
    [
        (["We drink ", build_run("it", "<w:i/>")], [1, 0], "We {[+*it* +]drink[- *it*-]}"),
        (["We drink ", build_link(build_run("it"))], [1, 0], "We {[-drink -]<it>[+ drink+]}"),
        (["We drink it", FOOTNOTE_REFERENCE], [1, 0], "We {[-drink -]it^[+ drink+]}"),
        (["We go there by train"], [1, 2, 3, 0], "We {[-go -]there by train[+ go+]}"),
        (["We ", build_link(build_run("go")), " ", build_link(build_run("on"))], [1, 0], "We {<go> <on>}"),
    ],
)
def test_shortest_movable_part_moves_with_its_formatting(contents, order, expected):
    document = parse_word_document(build_docx(build_paragraph(*contents)))
    data = document.apply_findings([create_finding(find_words(document)[1:], order, document.text)])
    assert render_changes(parse_part(data)) == expected


def repair_document(data, language="en"):
    source = open_input(io.BytesIO(data), language, format="docx", as_document=True)
    results = get_orderer(source.pack, OrdererConfig()).run(source.sentences, "repair")
    return source.document.apply_findings(source.document.iter_findings(results, include_suggestions=False))


@pytest.mark.parametrize(
    ("first_word", "expected"),
    [
        (build_run("Se"), "{[-Se jmenuji-][+Jmenuji se+]} Petr."),
        (build_link(build_run("Se")), "{[+Jmenuji +]<[-S-][+s+]e>[- jmenuji-]} Petr."),
    ],
)
def test_capital_stays_at_the_start(first_word, expected):
    data = repair_document(build_docx(build_paragraph(first_word, " jmenuji Petr.")), "cs")
    assert render_changes(parse_part(data)) == expected


def test_cells_text_boxes_and_notes_are_repaired_with_their_comments_in_the_body():
    cell = build_paragraph("They go never to the cinema.")
    original = build_docx(
        f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>",
        build_paragraph(
            "Look here.", FOOTNOTE_REFERENCE, build_text_box(build_paragraph("He eats usually his lunch."))
        ),
        footnotes=f'<w:footnote w:id="1">{build_paragraph("She buys always the bread.")}</w:footnote>',
        comments=f'<w:comment w:id="7">{build_paragraph("An earlier comment")}</w:comment>',
    )
    data = repair_document(original)
    assert parse_word_document(data).text.splitlines() == [
        "They never go to the cinema.",
        "Look here.¹",
        "He usually eats his lunch.",
        "She always buys the bread.",
    ]
    assert [comment.partition(":")[0] for comment in list_comments(data)] == [
        "An earlier comment",
        "go never → never go",
        "(in the text box) eats usually → usually eats",
        "(in the note) buys always → always buys",
    ]
    references = parse_part(data).xpath(
        "//w:commentReference[not(ancestor::w:txbxContent)]", namespaces={"w": NAMESPACE}
    )
    assert len(references) == 3
    assert repair_document(data) == data


def test_existing_comments_are_numbered_above_the_notes():
    reference = '<w:r><w:commentReference w:id="0"/></w:r>'
    original = build_docx(
        build_paragraph("They go never to the cinema.", FOOTNOTE_REFERENCE, reference),
        footnotes=f'<w:footnote w:id="1">{build_paragraph("A note.")}</w:footnote>',
        comments=f'<w:comment w:id="0">{build_paragraph("An earlier comment")}</w:comment>',
    )
    data = repair_document(original)
    comment_id = parse_part(data, "comments")[0].get(f"{W}id")
    assert int(comment_id) > 1
    assert parse_part(data).findall(f".//{W}commentReference")[-1].get(f"{W}id") == comment_id


def test_new_comments_part_is_registered_and_other_parts_are_kept():
    parts = build_parts(build_paragraph("They go never to the cinema.")) | {"word/media/a.png": b"\x89PNG"}
    data = repair_document(build_zip(parts))
    archive = ZipFile(io.BytesIO(data))
    assert parse_part(data, "comments").tag == f"{W}comments"
    assert b'PartName="/word/comments.xml"' in archive.read("[Content_Types].xml")
    assert b'relationships/comments" Target="comments.xml"' in archive.read("word/_rels/document.xml.rels")
    assert archive.read("word/media/a.png") == b"\x89PNG"


def test_input_that_is_not_read_as_word_cannot_be_written_as_word():
    with pytest.raises(OutputError, match="read as docx"):
        write_results([], io.StringIO(), "docx", "repair")


def test_repair_command_writes_tracked_changes(run_cli, write_file, tmp_path):
    write_file(build_docx(build_paragraph("They go never to the cinema.")), "essay.docx")
    run_cli("repair", "-l", "en", "-i", "essay.docx", "-o", "checked.docx")
    assert render_changes(parse_part((tmp_path / "checked.docx").read_bytes())).startswith("They {[-go -]never[+ go+]}")
