import gzip
import json
import shutil
import sys
from itertools import product
from random import Random

import numpy as np
import pytest

from ceskevety_tui import CeskeVetyError, Orderer, reconstruct
from ceskevety_tui.ordering.ngram import NgramMethod
from ceskevety_tui.packs.pack import FORMAT_VERSION, open_pack
from ceskevety_tui.training.build import train_pack
from ceskevety_tui.training.config import PointerTrainingConfig
from ceskevety_tui.training.verdicts import VerdictConfig, retrain_verdicts
from tests.packs.test_stored_formats import STORED
from tests.training.corpora import CONLLU, GERMAN, ORDERED, PLAIN, SHUFFLED, TAGGED


@pytest.fixture
def pack_directory(write_file, tmp_path):
    train_pack([write_file(CONLLU)], tmp_path / "de")
    return tmp_path / "de"


def test_cli_trains_a_pack_from_a_corpus_directory(run_cli, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/a.conllu.gz").write_bytes(gzip.compress(CONLLU.encode()))
    (tmp_path / "corpus/README.md").write_text("Not a sentence of the corpus", encoding="utf-8")
    assert "Not built: neural" in run_cli("train", "corpus", "-o", "de").stderr
    for method in ("morphological", "syntactic", "ngram"):
        assert run_cli("reconstruct", "-l", "de", "-m", method, SHUFFLED).stdout == ORDERED + "\n"
    assert open_pack(tmp_path / "de").source_count == len(GERMAN)
    result = run_cli("reconstruct", "-l", "de", "-m", "syntactic", "-c", 28, "x", expected_status=1)
    assert "between 0 and 27" in result.stderr


@pytest.mark.parametrize(
    ("corpus", "methods", "reason"),
    [(TAGGED, ["morphological", "ngram"], "no dependencies"), (PLAIN, ["ngram"], "no tags")],
)
def test_annotation_determines_the_built_methods(write_file, tmp_path, corpus, methods, reason):
    messages = []
    assert train_pack([write_file(corpus)], tmp_path / "de", report=messages.append) == methods
    assert f"Not built: syntactic, because the corpus has {reason}" in messages
    assert reconstruct(SHUFFLED, tmp_path / "de").text == ORDERED
    with pytest.raises(CeskeVetyError, match="has no syntactic method"):
        Orderer(tmp_path / "de", "syntactic")


def test_single_token_corpus_builds_a_usable_pack(write_file, tmp_path):
    train_pack([write_file("Hallo_X")], tmp_path / "de")
    for method in ("morphological", "ngram"):
        assert sorted(reconstruct("b a Hallo", tmp_path / "de", method).words) == ["Hallo", "a", "b"]


def test_failed_build_keeps_the_existing_pack_and_removes_temporary_files(pack_directory, write_file, tmp_path):
    original_files = {path.name: path.read_bytes() for path in pack_directory.iterdir()}
    with pytest.raises(CeskeVetyError, match="10 columns"):
        train_pack([write_file(CONLLU + "\n1\tbroken\n")], pack_directory)
    assert {path.name: path.read_bytes() for path in pack_directory.iterdir()} == original_files
    assert sorted(path.name for path in tmp_path.iterdir()) == ["de", "input.txt"]


def test_rebuild_keeps_user_files_and_removes_stale_models(pack_directory, write_file):
    (pack_directory / "notes.txt").write_text("mine", encoding="utf-8")
    train_pack([write_file(PLAIN)], pack_directory)
    assert (pack_directory / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert open_pack(pack_directory).methods == ("ngram",)
    assert not (pack_directory / "sources.npz").exists()


def test_non_pack_output_directory_is_rejected(write_file, tmp_path):
    write_file('{"files": ["input.txt"]}', "manifest.json")
    with pytest.raises(CeskeVetyError, match="is not a pack"):
        train_pack([write_file(PLAIN)], tmp_path)


@pytest.mark.parametrize("name", ["manifest.json", "ngram.npz", "words.txt"])
@pytest.mark.parametrize("content", [b"", b"[]", b"\xff" * 200])
def test_corrupt_file_is_named_in_the_error(pack_directory, name, content):
    (pack_directory / name).write_bytes(content)
    with pytest.raises(CeskeVetyError, match=f"is damaged: {name}"):
        Orderer(pack_directory)


def test_newer_pack_format_is_rejected(pack_directory):
    (pack_directory / "manifest.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}), encoding="utf-8")
    with pytest.raises(CeskeVetyError, match="upgrade ceskevety"):
        Orderer(pack_directory)


def test_edited_conventions_apply_and_persist_across_a_rebuild(pack_directory, write_file):
    path = pack_directory / "conventions.json"
    assert reconstruct("Hund Der bzw.", pack_directory).words[-1] == "."
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"abbreviations": ["bzw"]}), encoding="utf-8")
    assert "bzw." in reconstruct("Hund Der bzw.", pack_directory).words
    train_pack([write_file(PLAIN)], pack_directory)
    assert open_pack(pack_directory).conventions.tokenization.abbreviations == ("bzw",)
    path.write_text('{"quotes": 3}', encoding="utf-8")
    with pytest.raises(CeskeVetyError, match="conventions.json: invalid language configuration: .*quotes"):
        Orderer(pack_directory)


def test_running_text_and_sentence_per_line_give_the_same_ngram_model(write_file, tmp_path):
    lines = PLAIN.replace(" .", ".")
    train_pack([write_file(lines)], tmp_path / "lines")
    train_pack([write_file(lines.replace("\n", " "))], tmp_path / "prose")
    assert (tmp_path / "prose/ngram.npz").read_bytes() == (tmp_path / "lines/ngram.npz").read_bytes()


def test_lemma_column_is_not_read_as_tags(write_file, tmp_path):
    rows = "".join(f"{word}\t{tag}\t{word.lower()}\n" for sentence in GERMAN for word, tag, _ in sentence)
    train_pack([write_file(rows)], tmp_path / "de")
    assert set(open_pack(tmp_path / "de").read_lines("tags.txt")) == {"", "ART", "NN", "VVFIN", "ADV", "$."}
    assert open_pack(tmp_path / "de").source_count == len(GERMAN)


def test_lexicon_restores_two_word_and_mixed_case_names(write_file, tmp_path):
    corpus = "We saw New York and the USA.\n" * 9 + "We saw a new car.\n" * 30
    train_pack([write_file(corpus)], tmp_path / "pack")
    assert reconstruct("saw york we and new usa the", tmp_path / "pack").text == "We saw New York and the USA"
    assert reconstruct("saw car we a new", tmp_path / "pack").text == "We saw a new car"


def test_tuning_calibrates_confidence_on_held_out_sentences(write_file, tmp_path):
    random, words = Random(0), ["".join(letters) for letters in product("abcdef", repeat=2)]
    sentences = [" ".join(random.sample(words, 3)) + " ." for _ in range(3200)]
    train_pack([write_file("\n".join(sentences[200:]))], tmp_path / "pack")
    tuned, untuned = Orderer(tmp_path / "pack"), Orderer(tmp_path / "pack")
    untuned.get_engine().method.tuning = NgramMethod.tuning
    tuned_confidence, untuned_confidence = (
        np.mean([result.confidence for result in orderer.run(sentences[:200])]) for orderer in (tuned, untuned)
    )
    assert tuned_confidence == pytest.approx(1 / 6, abs=0.04)  # Three words have six equally probable orders.
    assert untuned_confidence > 0.25


def test_missing_train_extra_shows_the_uv_command(write_file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(CeskeVetyError, match="uv run --extra train ceskevety train"):
        train_pack([write_file(PLAIN)], tmp_path / "de", network=PointerTrainingConfig())


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_format_1_parent_is_rejected(write_file, tmp_path, is_rewritten):
    parent_directory = shutil.copytree(STORED / "pack-1-neural", tmp_path / "parent")
    if is_rewritten:
        retrain_verdicts(parent_directory, VerdictConfig())
    config = PointerTrainingConfig(parent=open_pack(parent_directory))
    with pytest.raises(CeskeVetyError, match=r"has format 1.*convert it with ceskevety 1\.1\.0"):
        train_pack([write_file(PLAIN)], tmp_path / "child", network=config)


def test_parent_without_a_network_is_rejected(pack_directory, write_file, tmp_path):
    config = PointerTrainingConfig(parent=open_pack(pack_directory))
    with pytest.raises(CeskeVetyError, match="has no network"):
        train_pack([write_file(PLAIN)], tmp_path / "child", network=config)
