import re
from pathlib import Path

import pytest

from ceskevety_tui import check
from ceskevety_tui.core.errors import SettingError
from tests.checking.samples import ADVERB_ERROR, CLITIC_ERROR, QUESTION_ERROR, list_locations, list_rules

TWO_ERRORS = f"{ADVERB_ERROR}\n\n{QUESTION_ERROR}\n"


def test_ignore_suppresses_a_rule(write_tree):
    write_tree({"pyproject.toml": '\ufeff[tool.ceskevety]\nignore = ["adverb-before-verb"]', "docs/a.md": TWO_ERRORS})
    assert list_rules("docs") == ["indirect-question"]
    assert list_rules("docs", ignore="indirect-question") == []


def test_per_file_ignores_apply_to_the_matching_files(write_tree):
    settings = '[tool.ceskevety.per-file-ignores]\n"quotes/*.md" = ["indirect-question"]'
    write_tree({"pyproject.toml": settings, "a.md": QUESTION_ERROR, "quotes/a.md": TWO_ERRORS})
    assert list_locations(".") == [("a.md", 1), ("quotes/a.md", 1)]


@pytest.mark.parametrize(("phrase", "finding_count"), [("DRINKS always", 0), ("rinks alway", 1), ("tea", 1)])
def test_an_allowed_phrase_suppresses_the_findings_that_it_overlaps(write_tree, phrase, finding_count):
    write_tree({"pyproject.toml": f'[tool.ceskevety]\nallow = ["{phrase}"]', "a.md": "She drinks\n*always* tea."})
    assert len(list_locations("a.md")) == finding_count


def test_the_nearest_table_applies(write_tree):
    write_tree(
        {
            "pyproject.toml": '[tool.ceskevety]\nignore = ["adverb-before-verb"]',
            "nested/pyproject.toml": "[tool.ceskevety]",
            "other/pyproject.toml": '[project]\nname = "ceskevety"',
            "unrelated/pyproject.toml": "[invalid",
        }
    )
    write_tree({f"{name}/a.md": ADVERB_ERROR for name in ("nested", "other", "unrelated")})
    assert list_locations(".") == [("nested/a.md", 1)]


def test_each_project_has_its_own_language(write_tree):
    for code, text in (("cs", CLITIC_ERROR), ("en", ADVERB_ERROR)):
        write_tree({f"{code}/pyproject.toml": f'[tool.ceskevety]\nlanguage = "{code}"', f"{code}/a.md": text})
    assert list_rules(".") == ["clitic-second", "adverb-before-verb"]
    assert "adverb-before-verb" not in list_rules(".", language="cs")


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ('ignore = ["clitic-secnd"]', "unknown rule 'clitic-secnd'; did you mean 'clitic-second'?"),
        ('per-file-ignores = {"*.md" = ["xyz"]}', "unknown rule 'xyz'"),
        ('ignore = "clitic-second"', "Expected `array`, got `str` - at `$.ignore`"),
        ('allow = [""]', "$.allow[0]"),
        ('language = "de"', "there is no language"),
        ("ignore = [", "pyproject.toml"),
    ],
)
def test_invalid_settings_stop_the_run_before_any_fix(write_tree, line, expected_message):
    write_tree({"a.md": ADVERB_ERROR, "z/b.md": "", "z/pyproject.toml": f"[tool.ceskevety]\n{line}"})
    with pytest.raises(SettingError, match=re.escape(expected_message)):
        check(".", fix=True)
    assert Path("a.md").read_text("utf-8") == ADVERB_ERROR
