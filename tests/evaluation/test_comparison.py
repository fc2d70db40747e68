"""The command `compare`."""

import json


def test_an_inexact_result_has_the_reference_rank_and_a_validity_label(run_cli, write_file):
    pairs = write_file("home went we yesterday .\tyesterday we went home .\n")
    row = json.loads(run_cli("compare", pairs, "--json", "--mark", "-m", "neural").stdout)
    assert row["neural index"] > 0
    assert row["neural rank"] > 1
    assert row["neural order"] == "good"


def test_each_system_has_a_result_and_disagree_filters_rows(run_cli, write_file):
    pairs = write_file("Hello\tHello\nyou are How ?\tHow are you ?\n")
    options = ("compare", pairs, "-l", "en", "-m", "syntactic,neural", "-c", 0)
    assert "input unchanged" in run_cli(*options).stdout
    row = json.loads(run_cli(*options, "--disagree", "--json").stdout)
    assert (row["line"], row["neural"], row["neural index"], row["syntactic 0 index"]) == (2, "How are you ?", 0, 3)
