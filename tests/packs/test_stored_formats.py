"""Packs and settings that a release stored must open in every later release. Never regenerate tests/stored/."""

import math
from pathlib import Path

import pytest

from ceskevety_tui import reconstruct, repair, score
from ceskevety_tui.tui.settings import Settings, SettingsFile

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("method", ["morphological", "syntactic", "ngram"])
def test_a_format_1_pack_reconstructs(method):
    assert reconstruct("oft Vogel singt Der .", STORED / "pack-1", method).text == "Der Vogel singt oft."


def test_a_format_2_detector_reproduces_its_released_score():
    assert score("Der Koch ruft heute den Gast.", STORED / "pack-2") == 0.9938


def test_a_format_2_detector_corrects_an_error():
    assert repair("Der Koch heute ruft den Gast.", STORED / "pack-2").text == "Der Koch ruft heute den Gast."


def test_format_1_settings_load_without_a_diagnostic():
    stored = SettingsFile(STORED / "settings-1.json")
    assert stored.settings == Settings("nord", "en", "ngram", "5000", "best", "a/b", True)
    assert stored.diagnostic is None


def test_a_format_1_network_reproduces_its_released_orders_and_probability():
    result = reconstruct("oft Vogel singt Der .", STORED / "pack-1-neural", "neural", top=2)
    assert [alternative.text for alternative in result.alternatives] == ["Der Vogel singt oft.", "Der Vogel oft singt."]
    assert math.log(result.alternatives[1].probability) == pytest.approx(-4.03, abs=0.2)
