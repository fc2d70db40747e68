"""The command `evaluate`."""

import csv
import json
import re

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from ceskevety_tui import CeskeVetyError, Orderer, evaluate, open_input
from ceskevety_tui.packs.locations import get_experiment_path, get_sample_path


def test_metrics_equal_a_direct_computation(run_cli):
    [report] = json.loads(
        run_cli("evaluate", get_sample_path("en"), "-m", "ngram,syntactic", "-c", "0,5000", "--json").stdout
    )
    unchanged, ngram, zero_sources, _ = report["systems"]
    results = list(Orderer("en", "ngram", style="tokens").run(open_input(get_sample_path("en")).sentences))
    outputs, originals = [result.text for result in results], [" ".join(result.sentence.original) for result in results]
    assert ngram["exact"] == pytest.approx(100 * np.mean(np.char.lower(outputs) == np.char.lower(originals)))
    assert ngram["bleu"] == round(BLEU(lowercase=True, force=True).corpus_score(outputs, [originals]).score, 2)
    assert ngram["exact_low"] < ngram["exact"] < ngram["top5"]
    assert ngram["bleu_low"] < ngram["bleu"] < ngram["bleu_high"]
    assert unchanged["method"] == "input unchanged"
    assert unchanged["by_length"] == zero_sources["by_length"]
    assert sum(row["sentences"] for row in ngram["by_length"]) == 40


def test_report_is_deterministic_for_a_seed_and_records_it(run_cli):
    def get_report_rows(seed):
        rows = csv.DictReader(
            run_cli(
                "evaluate", get_experiment_path("cs"), "-m", "ngram", "--seed", seed, "--as", "csv"
            ).stdout.splitlines()
        )
        return [row | {"seconds": ""} for row in rows]

    first = get_report_rows(1)
    assert first == get_report_rows(1)
    assert "seed:1" in first[0]["signature"]
    assert first[0]["mean_index"] != get_report_rows(2)[0]["mean_index"]


def test_original_tags_are_opt_in_and_cause_a_warning(run_cli, write_file):
    tagged = write_file("How_WRB are_VBP you_PRP ?_.\n")
    assert "unshuffled" not in run_cli("evaluate", tagged, "-m", "syntactic").stdout
    assert "unshuffled" in run_cli("evaluate", tagged, "-m", "syntactic", "--original-tags").stdout


def test_references_of_different_lengths_share_one_length_bucket(run_cli):
    row = "rain we If comes , run .\tIf rain comes , we run .\tWe run if rain comes .\n"
    [report] = json.loads(run_cli("evaluate", "-", "-m", "ngram", "--json", stdin=row).stdout)
    assert {system["by_length"][0]["length"] for system in report["systems"]} == {"7"}


def test_table_option_selects_one_labeled_table(run_cli):
    output = run_cli("evaluate", get_sample_path("en"), "-m", "syntactic", "--as=latex", "--table=relation-side").stdout
    assert re.findall(r"\\label\{(.*?)\}", output) == ["tab:en-relation-side"]


def test_unavailable_table_is_an_error_that_lists_the_others():
    with pytest.raises(CeskeVetyError, match="no table 'relation'; it has totals, length-exact"):
        evaluate(get_sample_path("en"), "en", ["syntactic"]).format_tables(tables=["relation"])


def test_sweep_for_plots_does_not_change_the_tables():
    plain, swept = (evaluate(get_sample_path("en"), "en", ["syntactic"], sweep=sweep) for sweep in (False, True))
    assert len(swept.build_charts()) == 2
    assert swept.format_tables(tables=["length", "differences"]) == plain.format_tables(
        tables=["length", "differences"]
    )


def test_chart_merges_rare_lengths_and_gives_each_system_its_own_style():
    lines = [" ".join(["go"] * length) for length in (2, 2, 2, 3, 4, 5, 6, 12)]
    systems = dict.fromkeys("abcdef", lines)
    [chart] = evaluate("\n".join(f"{line}\t{line}" for line in lines), "en", ["ngram"], systems=systems).build_charts()
    assert list(chart.ticks.values()) == ["2", "3–6", "≥10"]
    assert len({curve.style.marker for curve in chart.curves}) == 8
