import os
import re
import sys
from pathlib import Path

import pytest

from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.checking.discovery import DOCUMENT_SUFFIXES, discover_targets


def list_paths(*names, **options):
    targets, _ = discover_targets(map(Path, names), CheckConfig(**options))
    return [target.path.as_posix() for target in targets]


def test_a_walk_returns_the_documents_in_sorted_order(write_tree):
    write_tree(dict.fromkeys(["b.md", "a/z.TXT", "a/tool.py", "Makefile"], ""))
    assert list_paths(".") == ["a/z.TXT", "b.md"]


@pytest.mark.parametrize("name", [".venv/a.md", "node_modules/a.md", "venv/lib/site-packages/a.md", "~$essay.txt"])
def test_a_walk_skips_hidden_installed_and_lock_files(write_tree, name):
    write_tree({name: ""})
    assert list_paths(".") == []


@pytest.mark.parametrize("repository_files", [{}, {".git/HEAD": ""}])
def test_nested_gitignore_files_apply(write_tree, repository_files):
    write_tree(repository_files | {".gitignore": "build/\n*.txt\n", "docs/.gitignore": "!keep.txt\n/draft.md\n"})
    write_tree(dict.fromkeys(["build/a.md", "docs/a.txt", "docs/keep.txt", "docs/draft.md", "draft.md"], ""))
    assert list_paths(".") == ["docs/keep.txt", "draft.md"]
    assert list_paths("docs") == ["docs/keep.txt"]


def test_an_invalid_gitignore_pattern_is_skipped(write_tree):
    write_tree({".gitignore": "[z-a]\nb.md\n", "docs/a.md": "", "docs/b.md": ""})
    targets, errors = discover_targets([Path("docs")], CheckConfig())
    assert ([target.path.name for target in targets], errors) == (["a.md"], [])


def test_a_gitignore_above_the_repository_does_not_apply(write_tree):
    write_tree({".gitignore": "*.md\n", "thesis/.git/HEAD": "", "thesis/a.md": ""})
    assert list_paths("thesis") == ["thesis/a.md"]


def test_an_explicit_file_is_excluded_only_with_force_exclude(write_tree):
    write_tree({"pyproject.toml": '[tool.ceskevety]\nexclude = ["old/"]', "old/a.md": "", "b.md": ""})
    assert list_paths(".") == ["b.md"]
    assert list_paths("old/a.md") == ["old/a.md"]
    assert list_paths("old/a.md", force_exclude=True) == []


def test_excluded_patterns_are_relative_to_the_working_directory(write_tree, tmp_path):
    write_tree({"docs/a.md": "", "docs/b.md": ""})
    assert list_paths(tmp_path, excluded_patterns=["docs/a.md"]) == [(tmp_path / "docs/b.md").as_posix()]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and arbitrary bytes in names")
def test_links_pipes_and_undecodable_names(write_tree):
    write_tree({"a.md": "", "caf\udce9.md": ""})
    Path("link.md").symlink_to("a.md")
    Path("broken.md").symlink_to("missing.md")
    Path("loop").symlink_to(".")
    os.mkfifo("pipe.md")
    assert list_paths(".", "a.md") == ["a.md", "broken.md", "caf\udce9.md"]


def test_the_pre_commit_hook_selects_every_document_suffix():
    definition = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8")
    suffixes = re.search(r"files: .*\(([\w|]+)\)\$", definition)[1].split("|")
    assert {f".{suffix}" for suffix in suffixes} >= set(DOCUMENT_SUFFIXES)
