"""Compressed files."""

from importlib import import_module
from pathlib import Path
from typing import IO

from ceskevety_tui.formats.registry import COMPRESSION_MODULES


def open_compressed(stream: IO[bytes], path: Path, mode: str) -> IO[bytes]:
    """Wrap `stream` in the compression that the suffix of `path` names, if any. The caller closes `stream`."""
    module = COMPRESSION_MODULES.get(path.suffix.lower())
    return import_module(module).open(stream, mode) if module else stream
