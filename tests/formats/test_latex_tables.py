"""LaTeX tables: labels, bold values, and their fit to the page."""

import io
import re
import shutil
import subprocess

import pytest

from ceskevety_tui.formats.tables.best_cells import mark_best_cells
from ceskevety_tui.formats.tables.writing import Table, write_tables

WIDE_TABLE = Table(
    "Wide",
    ["relation", *(f"transformer_{number} large" for number in range(12))],
    [[f"row {row}", *mark_best_cells([f"{50 + column}.0 (45–66)" for column in range(12)])] for row in range(30)],
)


def format_tables(*tables):
    stream = io.StringIO()
    write_tables(tables, stream, "latex")
    return stream.getvalue()


def test_labels_are_ascii_and_unique():
    table = Table("Totals", ["n"], [["1"]], name="totals", scope="Zprávy_2")
    assert re.findall(r"\\label\{(.*?)\}", format_tables(table, table)) == [
        "tab:zpravy-2-totals",
        "tab:zpravy-2-totals-2",
    ]


@pytest.mark.parametrize(
    ("cells", "lower_is_better", "expected"),
    [
        (["9.5 (1–20)", "10.0 (1–20)", "10.0 (2–30)"], False, ["10.0", "10.0"]),
        (["9.5", "10.0", ""], True, ["9.5"]),
        (["100", "100"], False, []),
    ],
)
def test_best_values_are_bold(cells, lower_is_better, expected):
    table = Table("", ["n"], [[cell] for cell in mark_best_cells(cells, lower_is_better)])
    assert re.findall(r"\\textbf\{(.*?)\}", table.format_latex()) == expected


def test_split_table_keeps_every_cell():
    output = format_tables(WIDE_TABLE)
    assert output.count(r"\begin{table}") > 1
    assert output.count("(45–66)") == 12 * 30


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_tables_fit_the_page(tmp_path):
    prose = Table("Prose", ["n", "text"], [["1", "[a] 50% of b_c & d " * 12]] * 20, "A note")
    body = format_tables(WIDE_TABLE, prose)
    document = rf"\documentclass[12pt]{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "a.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert re.findall("Overfull.*|Float too large.*", log) == []
