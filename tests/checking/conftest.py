from pathlib import Path

import pytest


@pytest.fixture
def write_tree(tmp_path, monkeypatch):
    """Return a function that writes files by relative path into `tmp_path`, which becomes the working directory."""
    monkeypatch.chdir(tmp_path)

    def write_tree(contents_by_name):
        for name, content in contents_by_name.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_tree
