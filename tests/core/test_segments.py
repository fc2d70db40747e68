import pickle

import pytest

from ceskevety_tui import Correction, Orderer, Reconstruction, Sentence, open_input
from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.result import Unchanged
from ceskevety_tui.core.sentence import MAX_CHARACTERS, Heading, VerbatimLine, flatten_passages


def test_running_text_has_a_type_for_each_kind_of_line():
    segments = open_input("# Our trip\n\nWe went home.\n", "en", shuffled=False).sentences
    assert list(map(type, flatten_passages(segments))) == [Heading, VerbatimLine, Sentence]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("a" * (MAX_CHARACTERS + 1), DiagnosticCode.TOO_LONG), ("Мы пошли домой вчера.", DiagnosticCode.UNKNOWN_LANGUAGE)],
    ids=["long", "foreign"],
)
def test_a_skipped_line_has_its_reason(text, reason):
    _, skipped = open_input(f"home went We .\n{text}\n").sentences
    assert skipped.diagnostic.code is reason


@pytest.mark.parametrize(
    ("task", "expected"), [("reconstruct", Reconstruction), ("repair", Correction), ("score", Correction)]
)
def test_the_result_type_follows_the_task(task, expected):
    assert list(map(type, Orderer("en", "ngram").run(["We went home.", ""], task))) == [expected, Unchanged]


def test_an_unchanged_result_has_the_public_attributes():
    [result] = Orderer("en", "ngram").run([""], "repair")
    assert (result.naturalness, result.moves, result.suggestions, result.tags) == (None, (), (), ())


def test_a_diagnostic_reads_as_its_span_and_message():
    assert Diagnostic(DiagnosticCode.TOO_LONG, "too long", line=3).with_file("a.txt") == "a.txt, line 3: too long"


def test_a_diagnostic_can_be_sent_to_a_worker_process():
    diagnostic = Diagnostic(DiagnosticCode.TOO_LONG, "too long", Severity.ERROR, "a.txt", 3)
    assert vars(pickle.loads(pickle.dumps(diagnostic))) == vars(diagnostic)


def test_a_tagged_sentence_that_cannot_meet_a_constraint_keeps_its_words_in_conllu(run_cli, write_file):
    path = write_file("are_VBP How_WRB you_PRP ?_.\n")
    completed = run_cli("reconstruct", "--starts-with", "Why", "--as", "conllu", "-i", path, expected_status=3)
    assert "# text = are How you ?" in completed.stdout
