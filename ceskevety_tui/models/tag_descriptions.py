"""Human-readable descriptions of a pack's tags."""

import json
import re
from pathlib import Path

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.packs.locations import RESOURCES_DIRECTORY, TAG_DESCRIPTIONS_FILE, load_bundled_conventions
from ceskevety_tui.packs.pack import Pack


class TagDescriptions:
    """A callable from a tag to its description. The pack's file is a list of groups, each mapping regexes to text."""

    def __init__(self, pack: Pack) -> None:
        path = _find_descriptions_file(pack)
        try:
            groups = json.loads(path.read_bytes()) if path else []
            self._groups = [[(re.compile(pattern), str(text)) for pattern, text in group.items()] for group in groups]
        except (OSError, ValueError, TypeError, AttributeError, re.error) as error:
            raise InputError(f"invalid tag descriptions: {error!r}", file=str(path)) from error

    def __call__(self, tag: str) -> str:
        """Concatenate the text of each group's first match. Return `tag` itself if the first group has no match."""
        parts = [next((text for pattern, text in group if pattern.match(tag)), "") for group in self._groups]
        if parts and parts[0]:
            return "".join(parts)
        return tag or "no tag"


def _find_descriptions_file(pack: Pack) -> Path | None:
    """Return the pack's file or, if it has none, that of a bundled pack with the same tag set."""
    directories = [pack.directory]
    for code, conventions in load_bundled_conventions().items():
        if conventions.tagging.tag_rules == pack.conventions.tagging.tag_rules:
            directories.append(RESOURCES_DIRECTORY / code)
    return next(filter(Path.exists, (directory / TAG_DESCRIPTIONS_FILE for directory in directories)), None)
