import pytest

from ceskevety_tui import check
from tests.checking.samples import ADVERB_ERROR, QUESTION_ERROR, list_locations, list_rules
from tests.formats.word.building import build_docx, build_paragraph


def list_finding_lines(write_tree, name, template):
    write_tree({name: template.replace("ERROR", ADVERB_ERROR)})
    return [line for _, line in list_locations(name)]


@pytest.mark.parametrize(
    ("name", "template", "expected_lines"),
    [
        ("a.md", "ERROR <!-- ceskevety: ignore -->\nERROR\n", [2]),
        ("a.md", "ERROR\n\n<!-- ceskevety: ignore -->\nERROR\nERROR\n\nERROR\n", [1, 7]),
        ("a.md", "She drinks always\ntea. <!-- ceskevety: ignore -- quoted -->\n", []),
        ("a.md", "<!-- ceskevety: off -->\n\nERROR\n\nERROR\n\n<!-- ceskevety: on -->\n\nERROR\n", [9]),
        ("a.md", "ERROR\n\n<!-- ceskevety: ignore-file -->\n", []),
        ("a.md", "ERROR\n\n<!-- ceskevety: ignore -->\n", [1]),
        ("a.md", "```\n<!-- ceskevety: off -->\n```\n\nERROR\n", [5]),
        ("a.md", "<!-- Run ceskevety: off it goes. -->\n\nERROR\n", [3]),
        ("a.html", "<p>ERROR</p>\n<!-- ceskevety: ignore -->\n<p>ERROR</p>\n<p>ERROR</p>\n", [1, 4]),
        ("a.html", "<p>ERROR</p>\n<p><!-- ceskevety: ignore -->ERROR</p>\n<p>ERROR</p>\n", [1, 3]),
        ("a.tex", "ERROR % ceskevety: ignore\nERROR\n", [2]),
        ("a.tex", "ERROR\n%% ceskevety: ignore\nERROR\n\nERROR\n", [1, 5]),
        ("a.vtt", "WEBVTT\n\nNOTE ceskevety: off\n\n00:01.000 --> 00:02.000\nERROR\n", []),
    ],
)
def test_the_scope_of_a_directive(write_tree, name, template, expected_lines):
    assert list_finding_lines(write_tree, name, template) == expected_lines


@pytest.mark.parametrize(
    ("directives", "expected_rules"),
    [
        (["ignore adverb-before-verb"], ["indirect-question"]),
        (["ignore adverb-before-verb, indirect-question"], []),
        (["off", "on adverb-before-verb"], ["adverb-before-verb"]),
    ],
)
def test_a_directive_with_rules_applies_only_to_those(write_tree, directives, expected_rules):
    comments = "".join(f"<!-- ceskevety: {directive} -->\n" for directive in directives)
    write_tree({"a.md": f"{comments}\n{ADVERB_ERROR} {QUESTION_ERROR}\n"})
    assert list_rules("a.md") == expected_rules


@pytest.mark.parametrize(
    ("directive", "expected_cause"),
    [
        ("ignroe", "unknown action 'ignroe'; did you mean 'ignore'?"),
        ("off clitic-secnd", "unknown rule 'clitic-secnd'; did you mean 'clitic-second'?"),
    ],
)
def test_an_invalid_directive_is_an_error_and_prevents_fixes(write_tree, directive, expected_cause):
    write_tree({"a.md": f"{ADVERB_ERROR}\n\n<!-- ceskevety: {directive} -->\n"})
    [report] = check("a.md", fix=True)
    assert report.error == f"a.md, line 3: invalid ceskevety comment: {expected_cause}"
    assert not report.is_fixed


def test_a_word_comment_is_a_directive(write_tree):
    commented = build_paragraph(ADVERB_ERROR, '<w:r><w:commentReference w:id="1"/></w:r>')
    comments = f'<w:comment w:id="1">{build_paragraph("ceskevety: ignore")}</w:comment>'
    write_tree({"a.docx": build_docx(commented, build_paragraph(ADVERB_ERROR), comments=comments)})
    assert list_locations("a.docx") == [("a.docx", 2)]
