"""The options of one run of `check`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CheckConfig:
    language: str | None = None
    """A language code or a pack directory, which overrides the settings of pyproject.toml."""
    include_suggestions: bool = False
    fix: bool = False
    """Whether the findings are applied to their files."""
    ignored_rules: Sequence[str] = ()
    excluded_patterns: Sequence[str] = ()
    """Patterns with the syntax of .gitignore, relative to the working directory."""
    force_exclude: bool = False
    """Whether exclusions apply to explicit file paths too."""
    format: str | None = None
    encoding: str | None = None
    stdin_path: Path | None = None
    """The path that gives an input stream its name, its format and its settings."""
