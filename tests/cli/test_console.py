"""Standard streams, output files, signals and exit statuses."""

import os
import select
import shlex
import signal
import subprocess

import pytest

from tests.conftest import build_command_line

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def test_input_error_preserves_the_output_file(run_cli, write_file, tmp_path):
    output_path = write_file("existing", "out")
    process = run_cli(
        "reconstruct",
        "-m",
        "ngram",
        "-i",
        write_file(b"b a\n" * 30_000 + b"\0\n"),
        "-o",
        output_path,
        expected_status=1,
    )
    assert "input.txt, line 30001" in process.stderr
    assert output_path.read_text(encoding="utf-8") == "existing"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("output_path", "cause"),
    [
        ("no/such/directory", "No such file"),
        (".", "it is a directory"),
        ("./input.txt", "also the input"),
        ("a.pdf", "is not .pdf"),
        ("a.gift", "name the format with --as"),
        ("a.docx.gz", "is not .docx"),
    ],
)
def test_invalid_output_path_is_rejected(run_cli, write_file, output_path, cause):
    source = write_file("se Jak máš ?")
    assert cause in run_cli("reconstruct", "-i", source, "-o", output_path, expected_status=1).stderr
    assert source.read_text(encoding="utf-8") == "se Jak máš ?"


@pytest.mark.parametrize("arguments", [["repair"], ["repair", "-i", "-"], ["evaluate", "-"], ["mark", "-"]])
def test_standard_input_is_not_overwritten(write_file, arguments):
    source = write_file("It is late.")
    with source.open("rb") as stream:
        process = subprocess.run(build_command_line(*arguments, "-o", source), stdin=stream, capture_output=True)
    assert b"also the input" in process.stderr
    assert source.read_text(encoding="utf-8") == "It is late."


@requires_posix
@pytest.mark.parametrize("termination", ["pipe", "interrupt"])
def test_closed_pipe_and_sigint_exit_without_a_message(write_file, termination):
    command_line = build_command_line(
        "reconstruct", "-l", "cs", "-m", "ngram", "-i", write_file("se Jak máš ?\n" * 300_000)
    )
    with subprocess.Popen(command_line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        if termination == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert process.stderr.read().strip() == b""
        assert process.wait() == (1 if termination == "pipe" else 130)


def test_output_is_utf8_in_any_locale(run_cli):
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONWARNDEFAULTENCODING": "1"}
    process = run_cli("reconstruct", stdin="se Jak máš ?", env=env)
    assert process.stdout == "Jak se máš?\n"
    assert "EncodingWarning" not in process.stderr


@requires_posix
def test_symlink_loop_is_reported(run_cli, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert "symbolic links" in run_cli("reconstruct", "b a", "-o", "loop", expected_status=1).stderr


@requires_posix
@pytest.mark.parametrize(("name", "redirection"), [("/dev/stdout", ">>"), ("/dev/fd/3", "3>>")])
def test_redirected_output_is_not_truncated(write_file, name, redirection):
    log = write_file("earlier\n", "log")
    subprocess.run(
        f"{shlex.join(build_command_line('similarity', 'a b', 'b a', '-o', name))} {redirection}{log}", shell=True
    )
    assert log.read_text(encoding="utf-8") == "earlier\n1\n"


@requires_posix
def test_invalid_utf8_argument_is_rejected(run_cli):
    assert "not valid UTF-8" in run_cli("reconstruct", os.fsdecode(b"m\xe1m hlad"), expected_status=1).stderr


@requires_posix
@pytest.mark.parametrize(
    ("arguments", "redirections", "status", "output"),
    [([], "<&-", 1, ""), (["ran He"], ">&-", 1, ""), (["ran He"], "2>&- <&-", 0, "He ran\n")],
)
def test_closed_standard_streams(arguments, redirections, status, output):
    command_line = f"{shlex.join(build_command_line('reconstruct', *arguments))} {redirections}"
    process = subprocess.run(command_line, shell=True, capture_output=True, encoding="utf-8")
    assert (process.returncode, process.stdout) == (status, output)
    assert ("is closed" in process.stderr) == bool(status)


@requires_posix
@pytest.mark.parametrize("command", ["reconstruct", "repair"])
def test_pipe_is_processed_line_by_line(command):
    with subprocess.Popen(build_command_line(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(2):
            process.stdin.write(b"I want go to home.\n")
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().decode() == "I want to go home.\n"
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
