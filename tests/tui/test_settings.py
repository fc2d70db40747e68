"""Settings persistence."""

import pytest

from ceskevety_tui.training.build import train_pack
from ceskevety_tui.tui.settings import Settings, SettingsFile
from tests.training.corpora import PLAIN, SHUFFLED


async def test_settings_are_persisted_but_cli_options_are_not(open_app):
    async with open_app(language="en") as driver:
        await driver.set_value("#method", "ngram")
        await driver.press("ctrl+t")
        driver.app.controls.update_settings(compared=("syntactic", "ngram"))
        await driver.wait_for_idle()
    async with open_app() as driver:
        assert driver.app.controls.settings.compared == ("syntactic", "ngram")
        settings = driver.app.controls.settings
        assert (driver.app.theme, settings.method, settings.language) == ("textual-light", "ngram", "")


@pytest.mark.parametrize(
    "content", ["{not json", "[1]", '{"method": "magic"}', '{"method": []}', '{"shuffle": 3}', '{"compared": [[]]}']
)
async def test_invalid_settings_file_is_reported_and_backed_up(open_app, write_file, content, tmp_path):
    write_file(content, "s.json")
    async with open_app() as driver:
        assert "The settings file" in driver.screen_text
        assert "40 Czech sentences" in driver.screen_text
        await driver.press("ctrl+t")
    assert (tmp_path / "s.damaged").read_text(encoding="utf-8") == content
    assert SettingsFile(tmp_path / "s.json").diagnostic is None


async def test_temporary_overrides_are_not_persisted(open_app, write_file, tmp_path):
    train_pack([write_file(PLAIN, "corpus.txt")], tmp_path / "de")
    async with open_app(SHUFFLED, language=str(tmp_path / "de")) as driver:
        assert driver.app.controls.settings.method == "ngram"
        await driver.press("x")
        await driver.set_value("#language", "en")
        assert (driver.app.controls.settings.method, driver.app.controls.settings.shuffle) == ("neural", True)
    assert SettingsFile(tmp_path / "s.json").settings == Settings(language="en")


def test_save_merges_with_changes_of_another_instance(tmp_path):
    first_file, second_file = SettingsFile(tmp_path / "s.json"), SettingsFile(tmp_path / "s.json")
    first_file.save({"theme": "nord"})
    second_file.save({"method": "ngram"})
    assert SettingsFile(tmp_path / "s.json").settings == Settings("nord", method="ngram")
