import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_terminal_summary(terminalreporter):
    """Write the IDs of the skipped tests to the file $SKIPPED_TESTS_FILE. CI reruns those with the extras installed."""
    if (path := os.environ.get("SKIPPED_TESTS_FILE")) and "PYTEST_XDIST_WORKER" not in os.environ:
        node_ids = sorted({report.nodeid for report in terminalreporter.stats.get("skipped", [])})
        Path(path).write_text("".join(f"{node_id}\n" for node_id in node_ids), encoding="utf-8")


@pytest.fixture
def write_file(tmp_path):
    def write_file(content, name="input.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


def build_command_line(*arguments, program="ceskevety"):
    entry_point_imports = {
        "ceskevety": "from ceskevety_tui.cli.main import main",
        "ceskeVetyI": "from ceskevety_tui.cli.thesis import run_morphological as main",
        "ceskeVetyII": "from ceskevety_tui.cli.thesis import run_syntactic as main",
    }
    return [sys.executable, "-c", f"{entry_point_imports[program]}; main()", *map(str, arguments)]


@pytest.fixture
def run_cli(tmp_path):
    """Return a function that runs a command as a subprocess in `tmp_path`, and asserts its exit status."""

    def run_cli(*arguments, program="ceskevety", stdin="", expected_status=0, env=None):
        command = build_command_line(*arguments, program=program)
        process = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, env=env)
        assert process.returncode == expected_status, process.stderr
        assert "Traceback" not in process.stderr
        return process

    return run_cli
