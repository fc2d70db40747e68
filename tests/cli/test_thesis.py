"""The programs ceskeVetyI and ceskeVetyII."""

import re

import pytest


@pytest.mark.parametrize("program", ["ceskeVetyI", "ceskeVetyII"])
def test_default_paths_and_progress_lines(run_cli, program, tmp_path):
    lines = run_cli(program=program).stdout.splitlines()
    assert lines[:-1] == [f"Reconstructing sentence {number} of 40" for number in range(1, 41)]
    assert re.fullmatch(r"Done: 40 sentences in [\d.]+ s", lines[-1])
    (tmp_path / "temp_files/input").write_text("are_VBP How_WRB you_PRP ?_.\n", encoding="utf-8")
    run_cli("-l", "en", "-c", 0, program=program)
    assert (tmp_path / "temp_files/output").read_text(encoding="utf-8") == "are How you ?\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["-x"],
        ["-c", "100001"],
        ["-c", "-1"],
        ["-c", "many"],
        ["-l", "de"],
        ["-i", "missing"],
        ["-i", "."],
        ["-i", "out"],
    ],
)
def test_invalid_flag_prints_one_line_and_preserves_the_output_file(run_cli, write_file, flags):
    output_path = write_file("existing content\n", "out")
    process = run_cli(
        "-o", output_path, *flags, program="ceskeVetyI", expected_status=2 if flags[-1] in ("-x", "many") else 1
    )
    assert len(process.stderr.splitlines()) == 1
    assert process.stdout == ""
    assert output_path.read_text(encoding="utf-8") == "existing content\n"
