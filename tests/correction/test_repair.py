"""Repair and score with the bundled packs, and the fitting of a pack's error detector."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ceskevety_tui import CeskeVetyError, Orderer, repair, score
from ceskevety_tui.core.changes import apply_moves_to_order, find_changed_spans
from ceskevety_tui.models.log_linear import LogLinearModel
from ceskevety_tui.models.syntax.model import SyntaxModel
from ceskevety_tui.packs.detector import load_detectors
from ceskevety_tui.packs.locations import get_experiment_path
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.training.build import train_pack
from ceskevety_tui.training.detector_fitting import Example, ExampleSource, FalsePositiveRates, fit_detector
from ceskevety_tui.training.verdicts import VerdictConfig, retrain_verdicts
from tests.correction.sentences import MARKED_ORDERS, list_error_pairs, list_lines

for_each_language = pytest.mark.parametrize("language", ["cs", "en"])


def repair_all(texts, language, **settings):
    return [result.text for result in Orderer(language, **settings).run(texts, "repair")]


def count_changed(texts, language, **settings):
    return sum(map(str.__ne__, texts, repair_all(texts, language, **settings), strict=True))


def read_correct_sentences(language):
    files = Path(__file__).parents[1] / "sentences" / f"{language}.txt", get_experiment_path(language)
    return [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]


@for_each_language
@pytest.mark.parametrize(("apply_suggestions", "min_recall"), [(False, 0.7), (True, 0.85)])
def test_recall_on_learners_errors(language, apply_suggestions, min_recall):
    written, expected = zip(*list_error_pairs(language), strict=True)
    repaired = repair_all(written, language, apply_suggestions=apply_suggestions)
    assert np.mean(np.array(repaired) == expected) >= min_recall


@for_each_language
@pytest.mark.parametrize(("apply_suggestions", "max_rate"), [(False, 0.005), (True, 0.03)])
def test_false_positive_rate_on_correct_sentences(language, apply_suggestions, max_rate):
    texts = [*read_correct_sentences(language), *(correct for _, correct in list_error_pairs(language))]
    assert count_changed(texts, language, apply_suggestions=apply_suggestions) <= max_rate * len(texts)


@for_each_language
def test_a_marked_order_is_not_changed(language):
    texts = list_lines(MARKED_ORDERS[language])
    assert repair_all(texts, language) == texts


@for_each_language
def test_the_score_is_under_one_half_exactly_where_there_is_a_change(language):
    texts = [text for pair in list_error_pairs(language) for text in pair] + list_lines(MARKED_ORDERS[language])
    results = list(Orderer(language).run(texts, "score"))
    assert [result.naturalness < 0.5 for result in results] == [bool(r.moves or r.suggestions) for r in results]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "Loni koupili jsme auto, protože nelíbilo se nám staré.",
            "Loni jsme koupili auto, protože se nám nelíbilo staré.",
        ),
        ("Vcera ucil jsem se cesky.", "Vcera jsem se ucil cesky."),
        ("My freind drinks always cofee in the mornig.", "My freind always drinks cofee in the mornig."),
        ("Tell me where is he, because I have seen never him.", "Tell me where he is, because I have never seen him."),
    ],
)
def test_errors_are_corrected_beside_other_errors(written, expected):
    assert repair(written, apply_suggestions=True).text == expected


@pytest.mark.parametrize(
    ("written", "rule"),
    [
        ("Se bojím tmy.", "clitic-first"),
        ("Ráno se jsem umyl.", "auxiliary-first"),
        ("Film mi se líbil.", "reflexive-before-pronoun"),
        ("Zítra ho ti vrátím.", "dative-before-accusative"),
        ("Vím, že bojíš se.", "clitic-after-conjunction"),
        ("Loni koupili jsme auto.", "clitic-second"),
        ("Bydlím Praze v.", "preposition-first"),
        ("Where she is going?", "question"),
        ("Tell me where is he.", "indirect-question"),
        ("She has a leather black bag.", "order-of-adjectives"),
        ("We eat often fish.", "adverb-before-verb"),
        ("Please pick up it.", "pronoun-before-particle"),
        ("She speaks very well English.", "verb-with-object"),
        ("He is enough old to vote.", "enough"),
        ("He sold his all books.", "all-first"),
    ],
)
def test_a_change_names_its_rule(written, rule):
    assert [move.kind for move in repair(written, apply_suggestions=True).moves] == [rule]


def test_the_writers_capital_is_no_evidence():
    assert score("Jsi mi to slíbil.") == score("jsi mi to slíbil.") < 0.5


def test_moves_rebuild_the_order_and_say_where_they_are(run_cli, write_file):
    text = "It is late.\n  - We eat often fish. Tell me where\n    is he.\n"
    result = repair(text)
    assert (
        apply_moves_to_order(result.moves, len(result.words)) == result.order
        and len(find_changed_spans(result.order)) == 2
    )
    assert [text[move.offset :].startswith(move.before) for move in result.moves] == [True, True]
    lines = run_cli("repair", "--explain", "-i", write_file(text).name, "-o", "out").stdout.splitlines()
    assert lines[0] == "input.txt:2:8: eat often → often eat: “often” stands before the main verb “eat”"
    assert lines[1].startswith("input.txt:3:5: is he → he is: an indirect question")
    assert (write_file("").parent / "out").read_text(encoding="utf-8") == result.text
    record = json.loads(run_cli("repair", "--json", stdin=text).stdout.splitlines()[1])
    assert (record["language"], record["line"], record["moves"][0]["reason"]) == ("en", 2, result.moves[0].reason)
    assert sorted(record["order"]) == list(range(11)) != record["order"]


def test_evaluate_counts_what_repair_does(run_cli, write_file):
    rows = [
        "We eat often fish.\tWe often eat fish.",
        "We eat often fish.\tOften we eat fish.",
        "We met here today.\tToday we met here.",
        "It is late.\tIt is late.",
    ]
    [report] = json.loads(
        run_cli("evaluate", write_file("\n".join(rows)), "--task", "repair", "-m", "neural", "--json").stdout
    )
    [figures] = report["systems"]
    assert (report["errors"], report["right"], figures["kept"], figures["named"]) == (3, 1, 100, 100)
    assert [figures[name] for name in ("restored", "changed_otherwise", "left")] == [33.33] * 3


def test_a_pack_learns_its_writers_errors(write_file, tmp_path):
    """The corpus has `heute` on either side of the verb. Only the corrections say that one side is wrong."""
    random = Random(0)
    nouns, verbs = ([f"{stem}{a}{b}" for a in "abcdefgh" for b in "xyz"] for stem in ("no", "ve"))

    def pair():
        noun, verb, other = random.choice(nouns), random.choice(verbs), random.choice(nouns)
        return f"Der {noun} heute {verb} den {other} .", f"Der {noun} {verb} heute den {other} ."

    train_pack([write_file("\n".join(random.choice(pair()) for _ in range(900)))], tmp_path / "de")
    tests = [pair() for _ in range(20)]

    def restored():
        return np.mean(
            [
                [repair(text, tmp_path / "de", apply_suggestions=True).text == right for text in (wrong, right)]
                for wrong, right in tests
            ],
            0,
        )

    assert restored()[0] < 0.3
    before = (tmp_path / "de/ngram.npz").read_bytes()
    retrain_verdicts(
        tmp_path / "de", VerdictConfig(error_files=[write_file("\n".join("\t".join(pair()) for _ in range(150)))])
    )
    assert (restored() > 0.85).all() and list(load_detectors(open_pack(tmp_path / "de"))) == ["ngram"]
    assert (tmp_path / "de/ngram.npz").read_bytes() == before
    with pytest.raises(CeskeVetyError, match="at least 30"):
        retrain_verdicts(tmp_path / "de", VerdictConfig(error_files=[write_file("\t".join(pair()))]))


def test_a_pack_borrows_a_grammar_and_a_broken_one_is_named(write_file, tmp_path):
    train_pack([write_file("We often eat fish .\n" * 20)], tmp_path / "pack", conventions_source="en")
    assert (tmp_path / "pack/grammar.json").read_bytes() == (open_pack("en").directory / "grammar.json").read_bytes()
    (tmp_path / "pack/grammar.json").write_text('{"classes": {}, "kinds": [{"patterns": [["NOUN", "", 0]]}]}', "utf-8")
    with pytest.raises(CeskeVetyError, match="grammar.json: this is no valid grammar"):
        repair("We eat often fish.", tmp_path / "pack")


def test_edited_text_raises_the_thresholds():
    random = np.random.default_rng(0)

    def create_examples(count, mean, is_correct, source):
        label = None if is_correct else 0
        rows = enumerate(random.normal(mean, 1, count).tolist())
        return [Example([{"bias": 1, "x": value}], is_correct, label, source, index % 5) for index, value in rows]

    def compute_sure_rate(training_examples, examples):
        parameters, _ = fit_detector(training_examples, {}, FalsePositiveRates(suggestion=0.04, sure=0.01))
        scores = LogLinearModel(parameters.weights).compute_scores([example.candidates[0] for example in examples])
        return np.mean(scores > parameters.sure_threshold)

    writers = create_examples(600, 0, True, ExampleSource.WRITER) + create_examples(200, 4, False, ExampleSource.WRITER)
    edited = create_examples(1000, 1, True, ExampleSource.EDITED)
    assert compute_sure_rate(writers + edited, edited) < 0.01 < 0.05 < compute_sure_rate(writers, edited)


def test_a_corrected_order_is_analyzed_once(monkeypatch):
    analyze_batch, analyzed = SyntaxModel._analyze_batch, []

    def record_batch(model, batch):
        analyzed.extend(map(" ".join, batch))
        return analyze_batch(model, batch)

    monkeypatch.setattr(SyntaxModel, "_analyze_batch", record_batch)
    Orderer("en").repair("Tell me where is the ferry.")
    assert analyzed.count("Tell me where the ferry is .") == 1
