"""The command group, and behaviour that spans all commands."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

from ceskevety_tui import __version__
from ceskevety_tui.packs.locations import get_sample_path


def test_version_completion_and_unknown_command(run_cli):
    assert run_cli("--version").stdout == f"ceskevety {__version__}\n"
    assert "_CESKEVETY_COMPLETE" in run_cli("completion", "zsh").stdout
    env = os.environ | {
        "_CESKEVETY_COMPLETE": "bash_complete",
        "COMP_WORDS": "ceskevety repair -m n",
        "COMP_CWORD": "3",
    }
    assert run_cli(env=env).stdout.split() == ["plain,ngram", "plain,neural"]
    assert "did you mean reconstruct?" in run_cli("reconstrct", expected_status=2).stderr
    assert "needs a terminal" in run_cli(get_sample_path("cs"), expected_status=2).stderr


def test_benchmark_covers_every_interface(run_cli):
    table = run_cli("benchmark", "--seconds", 0, "--only", "^syntactic").stdout
    assert re.findall(r"\| syntactic \| (\w+) \| [\d.,]+ \|", table) == ["library", "command", "app"]


def test_nothing_is_written_to_the_home_directory(run_cli, write_file, tmp_path):
    (home := tmp_path / "home").mkdir()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "HF_"))}
    env = inherited | {"HOME": str(home), "USERPROFILE": str(home)}
    env.pop("CI", None)
    run_cli("reconstruct", "se Jak máš ?", env=env)
    training = ["--neural", "--tokens", 1] if find_spec("torch") and find_spec("onnx") else []
    run_cli("train", get_sample_path("en"), "-o", "pack", *training, env=env)
    script = "from ceskevety_tui import repair; repair('He ran. Wir fahren morgen nach Hause.')"
    subprocess.run([sys.executable, "-c", script + APP_SCRIPT], env=env, check=True)
    assert list(home.rglob("*")) == []


APP_SCRIPT = """
from ceskevety_tui.tui.app import CeskeVetyApp

async def press_run(pilot):
    await pilot.press("ctrl+r")
    while not pilot.app.browse.listing.entries:
        await pilot.pause(0.05)
    pilot.app.exit()

CeskeVetyApp().run(headless=True, auto_pilot=press_run)
"""
