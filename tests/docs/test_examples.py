"""Runs the manual's examples.

- A `pycon` block is a doctest.
- A `console` block has commands after `$ `, each followed by its exact standard output.
- A `sh` block has commands that must succeed.

A page's shell commands run in order, in a copy of `inputs/`. Add a file there for each one that an example reads.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import build_command_line
from tests.docs.pages import MANUAL_PAGES, list_code_blocks, parse_page

INPUT_DIRECTORY = Path(__file__).with_name("inputs")
NOT_RUN = re.compile(r"\b(uv|pip|git|pretrained|ceskevety (train|benchmark|experiments))\b")
"""Matches a command that installs, downloads, trains or benchmarks. test_commands.py still checks its options."""


def list_shell_examples(page):
    """Return each command with its expected standard output, which is None in a `sh` block."""
    examples = []
    for token in parse_page(page):
        content = token.content.replace("\\\n", "")
        if token.info == "console":
            examples += [example.partition("\n")[::2] for example in re.split(r"(?m)^\$ ", content)[1:]]
        elif token.info == "sh":
            examples += [(line, None) for line in content.splitlines() if line.strip()]
    return [(command, output) for command, output in examples if not NOT_RUN.search(command.partition(" #")[0])]


@pytest.mark.parametrize(
    "block",
    [block for page in MANUAL_PAGES for block in list_code_blocks(page, "pycon")],
    ids=lambda block: block.splitlines()[0][4:50],
)
def test_python_examples_pass_as_doctests(block):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(block, {}, "docs", None, 0))
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", list(filter(list_shell_examples, MANUAL_PAGES)), ids=lambda page: page.name)
def test_shell_examples_succeed_and_print_the_documented_output(page, tmp_path):
    shutil.copytree(INPUT_DIRECTORY, tmp_path, dirs_exist_ok=True)
    definition = f'ceskevety() {{ {shlex.join(build_command_line())} "$@"; }}\n'
    for command, expected_output in list_shell_examples(page):
        process = subprocess.run(
            ["sh", "-c", definition + command], input="", capture_output=True, encoding="utf-8", cwd=tmp_path
        )
        assert process.returncode == 0, f"{command}\n{process.stderr}"
        assert expected_output in (None, process.stdout), f"{command}\n{process.stdout}"
