"""Expands paths to the documents to check, each with its settings."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

import ignore
from ignore.overrides import OverrideBuilder
from pathspec import GitIgnoreSpec

from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.checking.rule_names import validate_rule_names
from ceskevety_tui.checking.settings import FileSettings, SettingsResolver
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, FORMATS

DOCUMENT_SUFFIXES = tuple(suffix for spec in (FORMATS["plain"], *DOCUMENT_FORMATS.values()) for suffix in spec.suffixes)
DEFAULT_EXCLUDES = ("node_modules/", "site-packages/", "~$*")
"""Installed packages, and Word's lock files. Hidden files and directories are skipped as well."""


class Target(NamedTuple):
    """A document to check."""

    path: Path
    source: Path | IO[bytes]
    settings: FileSettings


class WalkError(NamedTuple):
    """A directory under `root` that cannot be listed."""

    root: Path
    message: str


def discover_targets(sources: Iterable[Path | IO[bytes]], config: CheckConfig) -> tuple[list[Target], list[WalkError]]:
    """Return each document in `sources` once, and the errors of walking the directories among them.

    Raises SettingError for invalid settings, so that they stop a run before it changes any file.
    """
    try:
        validate_rule_names(config.ignored_rules, config.language)
        exclude_spec = GitIgnoreSpec.from_lines(config.excluded_patterns)
    except ValueError as error:
        raise SettingError(str(error)) from error
    resolver = SettingsResolver()

    def create_target(path: Path, source: Path | IO[bytes]) -> Target:
        settings = resolver.resolve_file_settings(path)
        settings = replace(
            settings,
            language=config.language or settings.language,
            is_excluded=settings.is_excluded or exclude_spec.match_file(_relativize_path(path)),
            ignored_rules=settings.ignored_rules.union(config.ignored_rules),
        )
        return Target(path, source, settings)

    targets: dict[object, Target] = {}
    errors: list[WalkError] = []
    for source in sources:
        if not isinstance(source, Path):
            targets[source] = create_target(config.stdin_path or Path("-"), source)
            continue
        is_directory = os.path.isdir(source)
        for path in sorted(_walk_directory(source, errors)) if is_directory else [source]:
            target = create_target(path, path)
            if not (target.settings.is_excluded and (is_directory or config.force_exclude)):
                targets.setdefault(os.path.realpath(path), target)
    return list(targets.values()), errors


def _relativize_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _walk_directory(directory: Path, errors: list[WalkError]) -> Iterator[Path]:
    """Yield the documents that git would not ignore. Symbolic links to directories are not followed."""
    overrides = OverrideBuilder(directory)
    for pattern in DEFAULT_EXCLUDES:
        overrides.add(f"!{pattern}")
    # Without `require_git`, a .gitignore applies outside a repository, but so does one above a repository's root.
    resolved = directory.resolve()
    is_in_repository = any(os.path.exists(parent / ".git") for parent in (resolved, *resolved.parents))
    entries = ignore.WalkBuilder(directory).require_git(is_in_repository).overrides(overrides.build()).build()
    while True:
        try:
            path = next(entries).path()
        except StopIteration:
            return
        except (ignore.Error, ignore.IOError) as error:
            if "error parsing glob" not in str(error):  # git skips an invalid pattern too.
                errors.append(WalkError(directory, str(error)))
        else:
            # A broken link is kept, so that it is reported. A pipe or a device is not, since reading it could block.
            if path.suffix.lower() in DOCUMENT_SUFFIXES and (os.path.isfile(path) or not os.path.exists(path)):
                yield path
