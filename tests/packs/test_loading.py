import json
import shutil

import numpy as np
import pytest

from ceskevety_tui import Orderer, mark, score
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.errors import PackError
from ceskevety_tui.correction.feature_schema import DETECTOR_FEATURES
from ceskevety_tui.correction.features import collect_candidates
from ceskevety_tui.exercises.grading.parameters import (
    CLASSIFIER_FILE,
    ClassifierParameters,
    encode_classifier_parameters,
)
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.packs.detector import DETECTOR_FILE, DetectorParameters, encode_detectors
from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.packs.tuning import TUNING_FILE, EnsembleTuning, decode_tunings, encode_tunings
from ceskevety_tui.packs.upgrades import upgrade_files
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.text.conventions import LanguageConfig
from tests.packs.test_stored_formats import STORED

SENTENCE = "Der Koch ruft heute den Gast."


def copy_pack(directory, name, data):
    """Return a copy of the stored format 2 pack, in the current format, in which the file `name` holds `data`."""
    source, writer = open_pack(STORED / "pack-2"), PackWriter(directory)
    shutil.copy(source.directory / "conventions.json", directory)
    writer.copy_files(source, *source.file_names)
    writer.write_file(name, data)
    writer.write_manifest(source.methods, source.source_count)
    return directory


def encode_weights(weights):
    return encode_detectors({"ngram": DetectorParameters({"bias": -2.0} | weights)})


def test_a_copy_of_an_upgraded_pack_gives_the_same_score(tmp_path):
    assert score(SENTENCE, copy_pack(tmp_path, "notes.txt", b"")) == score(SENTENCE, STORED / "pack-2")


def test_an_unknown_detector_feature_is_an_error(tmp_path):
    with pytest.raises(PackError, match="detector.json has a weight for the unknown feature 'gain 0'"):
        score(SENTENCE, copy_pack(tmp_path, DETECTOR_FILE, encode_weights({"gain 0": 1.0})))


@pytest.mark.parametrize("stage", ["search", "final"])
def test_an_unknown_scorer_in_the_tuning_is_an_error(tmp_path, stage):
    data = encode_tunings({"ngram": EnsembleTuning(**{stage: {"backward": 1.0}})})
    with pytest.raises(PackError, match="tuning.json has a weight for the unknown feature 'backward'"):
        score(SENTENCE, copy_pack(tmp_path, TUNING_FILE, data))


def test_tuned_weights_are_matched_by_name_in_any_order(tmp_path):
    tuning = EnsembleTuning({"capitalization": 3.0, "ngram": 2.0}, {"capitalization": 0.3, "ngram": 0.2})
    method = Orderer(copy_pack(tmp_path, TUNING_FILE, encode_tunings({"ngram": tuning}))).get_engine().method
    ensemble = method.create_ensemble(method.create_bags([Request(("Der", "Koch"))]))
    assert [(scorer.search_weight, scorer.final_weight) for scorer in ensemble.step_scorers] == [(2.0, 0.2), (3.0, 0.3)]


def test_format_2_tunings_get_their_scorer_names():
    stored = {
        "ngram": {"search": [1, 2], "final": [3, 4], "coverage": [5, 6]},
        "neural": {"search": [1, 2], "final": [3, 4, 5], "coverage": [6, 7]},
    }
    files = upgrade_files({TUNING_FILE: lambda: json.dumps(stored).encode()}, 2)
    assert decode_tunings(files[TUNING_FILE]()) == {
        "ngram": EnsembleTuning({"ngram": 1, "capitalization": 2}, {"ngram": 3, "capitalization": 4}, (5, 6)),
        "neural": EnsembleTuning({"forward": 1, "ngram": 2}, {"forward": 3, "ngram": 4, "backward": 5}, (6, 7)),
    }


def test_the_weight_of_a_deleted_rule_has_no_effect(tmp_path_factory):
    packs = [
        copy_pack(tmp_path_factory.mktemp("pack"), DETECTOR_FILE, encode_weights(weights))
        for weights in ({}, {"rule verb-second": 9.0})
    ]
    assert score(SENTENCE, packs[0]) == score(SENTENCE, packs[1])


def test_an_unknown_classifier_feature_is_an_error(tmp_path):
    data = encode_classifier_parameters({"ngram": ClassifierParameters({"cutz": 1.0}, 2.0, -3.0)})
    with pytest.raises(PackError, match="unknown feature 'cutz'"):
        mark("Heute ruft der Koch den Gast.", SENTENCE, copy_pack(tmp_path, CLASSIFIER_FILE, data))


@pytest.mark.parametrize("language", ["en", STORED / "pack-2"], ids=["bundled", "stored"])
def test_the_schema_lists_every_computed_detector_feature(language):
    request = Request(("We", "eat", "often", "fish", "."))
    [candidates] = collect_candidates([request], Orderer(language).get_engine().method, never_cancelled)
    names = {name for candidate in candidates for name in candidate.features}
    assert "bias" in names
    assert DETECTOR_FEATURES.find_unknown_names(names) == []


@pytest.mark.parametrize("language", ["cs", "en"])
def test_a_language_config_is_written_with_the_keys_that_it_is_read_from(language):
    path = open_pack(language).directory / "conventions.json"
    assert json.loads(load_bundled_conventions()[language].to_json()) == json.loads(path.read_bytes())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"clitic": []}', "unknown key 'clitic'"),
        (b'{"tokenization": {}}', "unknown key 'tokenization'"),
        (b'{"name_headings": "name"}', "name_headings"),
        (b'{"clitics": [1]}', "clitics"),
        (b"[]", "object"),
    ],
)
def test_an_invalid_language_config_names_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        LanguageConfig.from_json(data)


def test_arrays_are_read_as_they_were_written(tmp_path):
    arrays = {
        "bytes": np.arange(3, dtype=np.uint8),
        "columns": np.arange(6.0).reshape(2, 3).T,
        "scalar": np.array(7),
        "empty": np.zeros((2, 0), np.uint16),
    }
    writer = PackWriter(tmp_path)
    writer.write_arrays("test.npz", **arrays)
    writer.write_manifest([], 0)
    shutil.copy(open_pack("en").directory / "conventions.json", tmp_path)
    np.testing.assert_equal(open_pack(tmp_path).read_arrays("test.npz"), arrays)
