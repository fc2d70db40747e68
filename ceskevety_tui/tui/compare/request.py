"""What determines a comparison's results."""

from pathlib import Path
from typing import NamedTuple

from ceskevety_tui.tui.run_config import RunConfig

NO_ORIGINALS_MESSAGE = "charts and tables require the original sentences: open a file of pairs, or press x to shuffle"


class SystemFile(NamedTuple):
    """An external system: its name, and the file of its output."""

    name: str
    path: Path


class ComparisonRequest(NamedTuple):
    mode: str
    """`sentences`, `heat` or `plots`."""
    config: RunConfig
    system_files: tuple[SystemFile, ...]
