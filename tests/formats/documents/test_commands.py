"""The commands and the API on documents."""

import pytest

from ceskevety_tui import CeskeVetyError, Orderer, open_input, reconstruct, repair, score, worksheet
from tests.formats.documents.samples import open_document

INCORRECT, CORRECT = "I want go to home.", "I want to go home."


def test_repair_keeps_the_encoding_and_the_markup(run_cli, write_file, tmp_path):
    source = (
        "<meta charset=windows-1250>\r\n<p title='Žluťoučký kůň'>I want <b>go</b>\r\nto home.<pre>I want go to home."
    )
    process = run_cli("repair", "--explain", "-i", write_file(source, "a.html", "cp1250"), "-o", "b.html")
    assert (tmp_path / "b.html").read_bytes() == source.replace("<b>go</b>\r\nto", "to\r\n<b>go</b>").encode("cp1250")
    assert "a.html:2:36: go to → to go: " in process.stdout


def test_score_reads_every_file_and_leaves_unjudged_lines_blank(run_cli, write_file):
    first, second = write_file(f"# {INCORRECT}\n\n*{CORRECT}*", "a.md"), write_file(f"% A\n{INCORRECT}\n", "b.tex")
    lines = run_cli("score", "-i", first, "-i", second).stdout.splitlines()
    assert lines == ["", "", f"{score(CORRECT):.4f}", "", f"{score(INCORRECT):.4f}"]


def test_shuffle_prints_only_the_prose_of_a_document(run_cli, write_file):
    path = write_file("<div>\n<p>We <i>won</i>.\n<script>a</script>\n", "a.html")
    assert run_cli("shuffle", "--pairs", "-i", path).stdout.partition("\t")[2] == "We won .\n"


def test_repeated_input_option_is_refused_where_only_one_is_read(run_cli):
    assert "-i is given 2 times" in run_cli("shuffle", "-i", "a", "-i", "b", expected_status=2).stderr


def test_sentence_and_its_footnote_are_both_repaired():
    source = open_document("latex", "I want go to home\\footnote{I want go to home.} now.")
    result = next(Orderer("en").run(source.sentences, "repair"))
    assert result.text == "I want to go home\\footnote{I want to go home.} now."


def test_edit_that_would_tear_markup_is_not_reported():
    result = next(Orderer("en").run(open_document("markdown", "I *want go* to home.").sentences, "repair"))
    assert [move.after for move in (*result.moves, *result.suggestions) if move.after == "to go"] == []


def test_unjudged_text_has_no_score():
    with pytest.raises(CeskeVetyError, match="not judged"):
        score(f"# {INCORRECT}")


@pytest.mark.parametrize(
    "text", ["See `I want go to home` now.", "See <a title='I want go to home'>it</a>.", "🐱 It ran."]
)
def test_markup_and_symbols_in_plain_text_stay(text):
    assert repair(f"{text} {INCORRECT}").text == f"{text} {CORRECT}"


def test_worksheet_has_the_prose_without_sentences_that_contain_code(write_file):
    path = write_file("We read [the *news*](a)\nevery day. You can run `ls` in a shell.\n", "a.md")
    assert [item.key for item in worksheet(path)] == ["We read the news every day."]


def test_sentences_that_are_shuffled_one_by_one_keep_their_words():
    assert reconstruct("late is It . tired are We .").text == "It is late. We are tired."


def test_findings_are_located_after_repeated_byte_order_marks(write_file):
    source = open_input(write_file(f"\ufeff\ufeff{INCORRECT}"), "en", as_document=True)
    findings = source.document.iter_findings(Orderer("en").run(source.sentences, "repair"))
    assert source.document.apply_findings(findings).decode() == f"\ufeff\ufeff{CORRECT}"
