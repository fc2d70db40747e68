import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from ceskevety_tui import CeskeVetyError, mark, repair, worksheet
from ceskevety_tui.exercises.grading.classifier import get_classifier
from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.exercises.grading.parameters import CLASSIFIER_FILE, load_classifier_parameters
from ceskevety_tui.exercises.matching import normalize_spelling
from ceskevety_tui.models.syntax.model import SYNTAX_FILES
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.detector import DETECTOR_FILE
from ceskevety_tui.packs.locations import RESOURCES_DIRECTORY
from ceskevety_tui.packs.pack import open_pack

KEY = "We often ate soup in the evening."


def read_rows(language):
    """Return model-labelled rows of key, answer and label, on whose keys no pack is fitted.

    They are hard: most answers are orders that the search ranks high and the moves do not build.
    """
    lines = (Path(__file__).parent / f"data/{language}-answers.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def compute_rates(language, pack):
    """Return the ratio of the answers with each label that get each verdict, by (label, verdict)."""
    rows = read_rows(language)
    marks = mark_attempts([Attempt(answer, (key,), pack) for key, answer, _ in rows], include_feedback=False)
    totals = Counter(label for *_, label in rows)
    counts = Counter((label, result.verdict) for (*_, label), result in zip(rows, marks, strict=True))
    return Counter({pair: count / totals[pair[0]] for pair, count in counts.items()})


def copy_pack(language, directory, *removed_files):
    shutil.copytree(RESOURCES_DIRECTORY / language, directory)
    manifest = json.loads((directory / "manifest.json").read_bytes())
    manifest["files"] = {name: checksum for name, checksum in manifest["files"].items() if name not in removed_files}
    (directory / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    return directory


@pytest.mark.parametrize(("language", "min_recall"), [("cs", 0.4), ("en", 0.6)])
def test_bundled_packs_meet_the_error_rate_and_recall_bounds(language, min_recall):
    rates = compute_rates(language, open_pack(language))
    assert rates["invalid", "valid"] <= 0.1
    assert rates["valid", "wrong"] <= 0.05
    assert rates["valid", "valid"] >= min_recall
    assert rates["invalid", "wrong"] >= 0.3


@pytest.mark.parametrize(("language", "min_listing_rate"), [("cs", 0.75), ("en", 0.6)])
def test_listed_orders_are_valid_and_most_keys_list_one(language, min_listing_rate):
    rows = read_rows(language)
    labels = {normalize_spelling(answer): label for _, answer, label in rows}
    items = worksheet("\n".join(dict.fromkeys(key for key, _, label in rows if label == "valid")), language)
    listed = Counter(labels.get(normalize_spelling(order)) for item in items for order in item.also)
    assert listed["valid"] >= 5
    assert not listed["invalid"]
    assert sum(bool(item.also) for item in items) >= min_listing_rate * len(items)


@pytest.mark.parametrize("language", ["cs", "en"])
def test_an_order_that_repair_changes_is_never_valid(language):
    changed = [(key, answer) for key, answer, _ in read_rows(language) if repair(answer, language).moves]
    assert len(changed) >= 5
    assert not any(mark(answer, key, language).accepted for key, answer in changed)


@pytest.mark.parametrize(
    ("key", "answer", "verdicts"),
    [
        ("Do you know where the baker lives?", "Do you know where lives the baker?", {"wrong"}),
        ("We woke him up at seven.", "We woke up him at seven.", {"wrong"}),
        ("Are they in the kitchen?", "They are in the kitchen.", {"wrong", "unsure"}),
        ("Who feeds your cat while you are abroad?", "While you are abroad, who feeds your cat?", {"valid"}),
        ("If we had a boat, we would sail home.", "If we would sail home, we had a boat.", {"wrong", "unsure"}),
        ("Vrátil jsem ti ho po obědě.", "Vrátil jsem ho ti po obědě.", {"wrong"}),
        ("Vrátil jsem ti ho po obědě.", "Po obědě jsem ti ho vrátil.", {"valid"}),
        ("Kdybych měl auto, odvezl bych tě.", "Odvezl bych tě, kdybych měl auto.", {"valid"}),
        ("Kdybych měl auto, odvezl bych tě.", "Auto bych tě odvezl, kdybych měl.", {"wrong"}),
    ],
)
def test_verdicts_on_common_constructions(key, answer, verdicts):
    assert mark(answer, key).verdict in verdicts


@pytest.mark.parametrize("language", ["cs", "en"])
def test_a_pack_without_a_syntax_network_is_conservative(language, tmp_path):
    pack = open_pack(copy_pack(language, tmp_path / "pack", *SYNTAX_FILES, DETECTOR_FILE))
    rates = compute_rates(language, pack)
    assert rates["invalid", "valid"] <= 0.08
    assert rates["valid", "wrong"] <= 0.05
    assert rates["invalid", "wrong"] > 0
    assert rates["valid", "valid"] > 0
    key = read_rows(language)[0][0]
    assert worksheet(key, pack.directory)[0].also == ()


def test_a_pack_of_format_1_marks_and_explains():
    result = mark("b a", "A b.", Path(__file__).parent.parent / "stored/pack-1")
    assert result.verdict in ("unsure", "wrong")
    assert result.better == "A b."
    assert len(result.moves) == 1


def test_default_parameters_apply_until_training_stores_fitted_ones(run_cli, tmp_path, write_file):
    directory = copy_pack("en", tmp_path / "pack", CLASSIFIER_FILE)
    answers = "In the evening we often ate soup.", "We ate often soup in the evening."
    assert [mark(answer, KEY, directory).verdict for answer in answers] == ["valid", "wrong"]
    too_few = write_file(f"{KEY}\t{answers[0]}\tvalid\n")
    assert "at least 20" in run_cli("train", "-o", directory, "--answers", too_few, expected_status=1).stderr
    result = run_cli("train", "-o", directory, "--answers", Path(__file__).parent / "data/en-answers.tsv")
    assert "cross-validated by key" in result.stderr
    assert (directory / "moves.json").exists()
    [(variant, parameters)] = load_classifier_parameters(open_pack(directory)).items()
    assert variant == "ngram+network+syntax"
    assert parameters.wrong_threshold <= 0 <= parameters.valid_threshold
    assert get_classifier(open_pack(directory), OrdererConfig()).parameters == parameters


def test_thesis_method_is_rejected_for_grading():
    with pytest.raises(CeskeVetyError, match="requires a search method .* got 'syntactic'"):
        mark_attempts([Attempt("Soup we ate.", ("We ate soup.",), open_pack("en"))], config=OrdererConfig("syntactic"))
