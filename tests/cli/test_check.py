"""The `check` command's output and exit statuses."""

import json

import pytest

from tests.checking.samples import ADVERB_CORRECTION, ADVERB_ERROR


def test_a_finding_has_its_location_change_reason_and_rule(run_cli, write_file):
    write_file("# Tea\n\nShe drinks *always* tea.\n", "a.md")
    process = run_cli("check", expected_status=3)
    assert process.stdout == (
        "a.md:3:5: drinks always → always drinks: “always” stands before the main verb “drinks” [adverb-before-verb]\n"
    )
    assert process.stderr == "Checked 1 file (4 words): 1 finding.\n"


def test_fix_leaves_no_findings(run_cli, write_file):
    path = write_file(ADVERB_ERROR, "a.md")
    assert run_cli("check", "--fix", "a.md").stdout.startswith("a.md:1:5: fixed: drinks always")
    assert path.read_text("utf-8") == ADVERB_CORRECTION
    process = run_cli("check", "--quiet")
    assert process.stdout + process.stderr == ""


def test_diff_changes_no_file_and_an_error_takes_precedence(run_cli, write_file):
    path = write_file(f"{ADVERB_ERROR}\n", "a.md")
    process = run_cli("check", "--diff", "--quiet", "missing.md", "a.md", expected_status=1)
    assert process.stdout == f"--- a.md\n+++ a.md\n@@ -1,1 +1,1 @@\n-{ADVERB_ERROR}\n+{ADVERB_CORRECTION}\n"
    assert process.stderr.startswith("missing.md: cannot be read")
    assert path.read_text("utf-8") == f"{ADVERB_ERROR}\n"


def test_json_describes_the_edit_of_standard_input(run_cli):
    process = run_cli("check", "--json", "--stdin-filename=a.md", stdin="She drinks *always* tea.", expected_status=3)
    record = json.loads(process.stdout)
    assert (record["file"], record["rule"], record["sure"]) == ("a.md", "adverb-before-verb", True)
    assert record["edit"] == {
        "start": {"line": 1, "column": 5},
        "end": {"line": 1, "column": 20},
        "replacement": "*always* drinks",
    }


@pytest.mark.parametrize("arguments", [("--fix", "-"), ("--fix", "--diff"), ("--json", "--diff")])
def test_conflicting_options_are_usage_errors(run_cli, arguments):
    assert "--fix" in run_cli("check", *arguments, expected_status=2).stderr
