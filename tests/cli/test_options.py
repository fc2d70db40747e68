"""Parsing of arguments and shared options."""

import gzip
import json
import lzma
import os
from types import SimpleNamespace

import click
import pytest

from ceskevety_tui.cli.main import cli, main
from ceskevety_tui.cli.options import SOURCE_COUNT
from ceskevety_tui.cli.parameters import create_list_callback
from ceskevety_tui.formats.tables.workbooks import read_workbook
from ceskevety_tui.packs.locations import get_sample_path
from ceskevety_tui.tui.options import AppOptions


def test_output_suffix_selects_compression_and_format(run_cli, tmp_path):
    for name in ("a.gz", "a.jsonl.xz", "a.xlsx"):
        run_cli("reconstruct", "se Jak máš ?", "-o", name)
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()).decode() == "Jak se máš?\n"
    assert json.loads(lzma.decompress((tmp_path / "a.jsonl.xz").read_bytes()))["output"] == "Jak se máš?"
    assert read_workbook((tmp_path / "a.xlsx").read_bytes())[0][1][1] == "Jak se máš?"
    assert "is not .jpg" in run_cli("evaluate", get_sample_path("en"), "-o", "a.jpg", expected_status=1).stderr
    assert not (tmp_path / "a.jpg").exists()


def test_file_name_is_not_parsed_as_words(run_cli):
    assert "-i nowhere.csv" in run_cli("repair", "nowhere.csv", expected_status=2).stderr
    assert "cannot be read" in run_cli("similarity", "a.txt", "b.txt", expected_status=1).stderr


def test_model_option_selects_the_pretrained_method(run_cli):
    stderr = run_cli("evaluate", get_sample_path("en"), "--model", "no such/model/", expected_status=1).stderr
    assert "check the value of --model" in stderr or "requires the `pretrained` extra" in stderr


def test_question_mark_is_not_expanded_on_windows(monkeypatch, capsys, tmp_path):
    (tmp_path / "x").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["ceskevety", "similarity", "?", "x"])
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    with pytest.raises(SystemExit):
        main()
    assert "?: cannot be read" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "expected"), [("0", 0), ("5000", 5000), ("5,000", 5000), ("2,500", 2500), ("5K", 5000)]
)
def test_source_count_accepts_separators_and_suffix(text, expected):
    assert SOURCE_COUNT.convert(text, None, None) == expected


@pytest.mark.parametrize("text", ["", "all", "-1", "5,00", "5M"])
def test_source_count_rejects_other_text(text):
    with pytest.raises(click.BadParameter):
        SOURCE_COUNT.convert(text, None, None)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["100,200"], [100, 200]),
        (["5000, 0", "10K"], [5000, 0, 10_000]),
        (["5,000,10,000"], [5000, 10_000]),
        (["5 000 2.5k"], [5000, 2500]),
    ],
)
def test_count_list_distinguishes_thousands_separators(values, expected):
    assert create_list_callback(SOURCE_COUNT)(None, None, values) == expected


def test_commands_accept_abbreviated_counts(run_cli, write_file):
    path = write_file("are How you ?\tHow are you ?\n")
    [report] = json.loads(run_cli("evaluate", path, "-m", "syntactic", "-c", "1K,5,000", "--json").stdout)
    assert "methods:syntactic@1K,syntactic@5K" in report["signature"]
    assert "200000" in run_cli("reconstruct", "-m", "syntactic", "-c", "200K", "-i", path, expected_status=1).stderr
    assert "200000" in run_cli("-c", "200,000", program="ceskeVetyII", expected_status=1).stderr


def test_app_receives_only_the_options_on_the_command_line(monkeypatch):
    calls = []
    monkeypatch.setattr("ceskevety_tui.tui.app.run_app", lambda *arguments: calls.append(arguments))
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr("ceskevety_tui.cli.commands.app.sys", SimpleNamespace(stdin=terminal, stdout=terminal))
    monkeypatch.setenv("TEXTUAL_DISABLE_KITTY_KEY", "1")
    cli.main(["-c", "5K", "--shuffle", "--encoding", "cp1250"], standalone_mode=False)
    cli.main(["--effort", "normal"], standalone_mode=False)
    assert calls == [
        (None, AppOptions(sources=5000, shuffle=True, encoding="cp1250")),
        (None, AppOptions(effort="normal")),
    ]
