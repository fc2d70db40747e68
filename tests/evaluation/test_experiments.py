"""The experiments of the thesis's chapter 5."""

from collections import Counter

import pytest

from ceskevety_tui import open_input
from ceskevety_tui.evaluation.experiments import build_source_tables
from ceskevety_tui.packs.locations import get_experiment_path
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.training.build import train_pack


@pytest.mark.parametrize(
    ("language", "counts"), [("cs", [4, 12, 17, 21, 15, 11, 4, 6, 10]), ("en", [0, 7, 17, 37, 8, 1, 2, 1, 27])]
)
def test_bundled_test_sets_have_the_lengths_of_table_5_1(language, counts):
    lengths = Counter(
        min(10, len(sentence.words)) for sentence in open_input(get_experiment_path(language), shuffled=False).sentences
    )
    assert [lengths[length] for length in range(2, 11)] == counts


def test_source_tables_count_tag_sequences_leaves_and_mean_length(write_file, tmp_path):
    train_pack([write_file("a_A b_B\nc_C a_A b_B\nx_A y_B\nb_B a_A\n")], tmp_path / "pack")
    statistics, lengths = build_source_tables(open_pack(tmp_path / "pack"))
    assert statistics.rows[-1] == ["4", "3", "1.33", "2"]
    assert lengths.rows[-1][1] == "2.25"


def test_experiments_write_the_tables_and_records_of_chapter_5(run_cli, write_file, tmp_path):
    translations = write_file("How are you?\tJak máš se?\tJak se máš?\nIt is great.\tTo je skvělé.\tTo je skvělé.\n")
    report = run_cli("experiments", "-l", "cs", "--translations", translations, "-o", "out").stdout
    for title in (
        "Table 5.1,",
        "5.2 and 5.3",
        "Figure 5.1",
        "5.4 and 5.5",
        "5.10 and 5.11",
        "Table 5.12",
        "Table 5.13",
    ):
        assert title in report
    assert ["repair", "1", "100.0"] in [line.split() for line in report.splitlines()]
    for name, record_length, record_count in (
        ("cs-test-syntactic-70K", 4, 100),
        ("cs-test-comparison", 6, 100),
        ("translator", 5, 2),
    ):
        lines = (tmp_path / "out" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        assert lines[record_length - 1 :: record_length] == ["_____"] * record_count
