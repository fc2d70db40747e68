"""Which of the columns that have a sentence's words are its references."""

import json

import pytest

from ceskevety_tui import CeskeVetyError, open_input

SHUFFLED, ORIGINAL, OTHER = "won We today .", "We won today .", "today We won ."


def read_references(headers, cells, **options):
    [sentence] = open_input("\t".join(headers) + "\n" + "\t".join(cells), "en", **options).sentences
    original, accepted = sentence.reference or ((), ())
    return [" ".join(words) for words in (original, *accepted) if words]


@pytest.mark.parametrize("header", ["my_system", "mine", "output", "gpt answer", "system answer", "výstup", "model"])
def test_column_without_a_reference_header_is_ignored_in_any_position(header):
    assert read_references(["shuffled", "original", header], [SHUFFLED, ORIGINAL, OTHER]) == [ORIGINAL]
    assert read_references(["shuffled", header, "original"], [SHUFFLED, OTHER, ORIGINAL]) == [ORIGINAL]
    assert read_references([header, "shuffled", "original"], [OTHER, SHUFFLED, ORIGINAL]) == [ORIGINAL]


@pytest.mark.parametrize("header", ["answer 2", "reference_2", "also", "another correct order", "alternativa"])
def test_column_with_a_reference_header_is_accepted(header):
    assert read_references(["shuffled", "original", header], [SHUFFLED, ORIGINAL, OTHER]) == [ORIGINAL, OTHER]


def test_columns_option_overrides_the_headers():
    references = read_references(["shuffled", "original", "mine"], [SHUFFLED, ORIGINAL, OTHER], columns="A,B,C")
    assert references == [ORIGINAL, OTHER]


def test_several_unlabeled_candidates_are_ambiguous():
    with pytest.raises(CeskeVetyError, match=r"--columns A,B\), or .*--columns A,C"):
        read_references(["shuffled", "mine", "theirs"], [SHUFFLED, ORIGINAL, OTHER])


def test_output_column_is_not_the_only_reference():
    assert read_references(["input", "output"], [SHUFFLED, OTHER]) == []
    with pytest.raises(CeskeVetyError, match="no header marks the originals"):
        read_references(["input", "output"], [SHUFFLED, OTHER], shuffled=False)


def test_json_field_of_a_system_is_not_a_reference():
    record = json.dumps({"input": SHUFFLED, "gpt_answer": OTHER, "original": ORIGINAL})
    [sentence] = open_input(record, "en").sentences
    assert sentence.reference == (tuple(ORIGINAL.split()), ())
