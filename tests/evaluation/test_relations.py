"""Accuracy by dependency relation."""

import pytest

from ceskevety_tui import CeskeVetyError, compare, evaluate

TREE = [("The", 3, "det"), ("old", 3, "amod"), ("mill", 4, "nsubj"), ("grinds", 0, "root"), ("rye", 4, "obj")]
CONLLU = "".join(
    f"{number}\t{word}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n"
    for number, (word, head, relation) in enumerate([*TREE, (".", 4, "punct")], 1)
)


def score_relations(source, output):
    report = evaluate(source, "en", [], systems={"mine": [output]}, by_relation=True)
    return {row["relation"]: (row["side"], row["offset"]) for row in report.to_json()["systems"][1]["by_relation"]}


def test_side_and_offset_are_measured_on_the_tree_of_the_file():
    expected = {"det": (100, 0), "amod": (100, 0), "nsubj": (100, 100), "obj": (0, 0)}
    assert score_relations(CONLLU, "rye old The mill grinds .") == expected


def test_every_arc_of_an_invalid_output_is_wrong():
    assert set(score_relations(CONLLU, "The old mill grinds rye").values()) == {(0, 0)}


def test_originals_without_trees_are_parsed():
    scores = score_relations("barks dog The .\tThe dog barks .", "dog The barks .")
    assert (scores["det"][0], scores["nsubj"][0]) == (0, 100)


@pytest.mark.parametrize(
    ("pair", "output"),
    [
        ("won We today .\tWe won today .\tToday we won .", "today We won ."),
        ("in New York / lives / yes she\tYes, she lives in New York.", "yes she lives in New York"),
    ],
)
def test_exact_match_of_any_reference_has_no_errors(pair, output):
    assert set(score_relations(pair, output).values()) == {(100, 100)}


def test_comparison_names_the_misplaced_words():
    [row] = compare(CONLLU, "en", [], systems={"mine": ["The mill old grinds rye ."]}, shuffle=True, by_relation=True)
    assert row["mine misplaced"] == "amod(mill, old)"


def test_relations_require_originals():
    with pytest.raises(CeskeVetyError, match="requires the originals"):
        compare("barks dog The .", "en", ["ngram"], by_relation=True)
