"""The table `[tool.ceskevety]` of pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
from pathspec import GitIgnoreSpec

from ceskevety_tui.checking.rule_names import describe_unknown_name, validate_rule_names
from ceskevety_tui.core.errors import PackError, SettingError
from ceskevety_tui.packs.locations import list_bundled_languages
from ceskevety_tui.packs.pack import open_pack

SETTINGS_FILE, TOOL_NAME = "pyproject.toml", "ceskevety"


class _SettingsTable(msgspec.Struct, rename="kebab"):
    language: str | None = None
    exclude: list[str] = []
    ignore: list[str] = []
    per_file_ignores: dict[str, list[str]] = {}
    allow: list[Annotated[str, msgspec.Meta(pattern=r"\w")]] = []


@dataclass(frozen=True)
class FileSettings:
    """The settings that apply to one file."""

    language: str | None = None
    """A bundled language's code or a pack directory. None detects the language."""
    is_excluded: bool = False
    ignored_rules: frozenset[str] = frozenset()
    allowed_phrases: tuple[str, ...] = ()


class _ProjectSettings:
    """A validated table. Its patterns have the syntax of .gitignore, and are relative to `directory`."""

    def __init__(self, directory: Path, table: _SettingsTable) -> None:
        self._directory, self._table = directory, table
        self._language = language = table.language
        if language is not None and language not in list_bundled_languages():
            self._language = open_pack(directory / os.path.expanduser(language)).language
        validate_rule_names([*table.ignore, *chain(*table.per_file_ignores.values())], self._language)
        self._exclude_spec = GitIgnoreSpec.from_lines(table.exclude)
        self._rules_by_spec = [
            (GitIgnoreSpec.from_lines([pattern]), rules) for pattern, rules in table.per_file_ignores.items()
        ]

    def resolve_file_settings(self, path: Path) -> FileSettings:
        relative_path = path.relative_to(self._directory)
        per_file_rules = (rules for spec, rules in self._rules_by_spec if spec.match_file(relative_path))
        return FileSettings(
            self._language,
            self._exclude_spec.match_file(relative_path),
            frozenset(self._table.ignore).union(*per_file_rules),
            tuple(self._table.allow),
        )


class SettingsResolver:
    """Finds a file's settings in the nearest pyproject.toml that has the table. Each of those is read once."""

    def __init__(self) -> None:
        self._load_project = cache(_load_project_settings)

    def resolve_file_settings(self, path: Path) -> FileSettings:
        path = Path(os.path.normpath(path.absolute()))
        project = next(filter(None, map(self._load_project, path.parents)), None)
        return project.resolve_file_settings(path) if project else FileSettings()


def _load_project_settings(directory: Path) -> _ProjectSettings | None:
    """Return the settings in `directory`, or None if it has none. Raises SettingError if they are invalid."""
    path = directory / SETTINGS_FILE
    if not os.path.isfile(path):
        return None
    try:
        content = path.read_bytes()
        if TOOL_NAME.encode() not in content:  # A syntax error in an unrelated file must not stop the run.
            return None
        tools = msgspec.convert(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}), dict[str, object])
        if TOOL_NAME not in tools:
            return None
        values, valid_keys = (
            msgspec.convert(tools[TOOL_NAME], dict[str, object]),
            _SettingsTable.__struct_encode_fields__,
        )
        if unknown_keys := values.keys() - valid_keys:
            raise ValueError(describe_unknown_name("key", min(unknown_keys), valid_keys))
        return _ProjectSettings(directory, msgspec.convert(values, _SettingsTable))
    except (OSError, ValueError, PackError) as error:
        raise SettingError(f"{path}: invalid [tool.{TOOL_NAME}]: {error}") from error
