"""The paths of the bundled packs and samples, and the file names in a pack."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ceskevety_tui.core.errors import InputError

if TYPE_CHECKING:
    from ceskevety_tui.text.conventions import LanguageConfig

# The resources are inside the package in a wheel, and next to it in a source checkout.
_WHEEL_RESOURCES, _CHECKOUT_RESOURCES = (parent / "resources" for parent in Path(__file__).parents[1:3])
RESOURCES_DIRECTORY = _WHEEL_RESOURCES if _WHEEL_RESOURCES.is_dir() else _CHECKOUT_RESOURCES
MANIFEST_FILE, CONVENTIONS_FILE, GRAMMAR_FILE = "manifest.json", "conventions.json", "grammar.json"
TAG_DESCRIPTIONS_FILE, MOVES_FILE = "meanings.json", "moves.json"


@cache
def list_bundled_languages() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in RESOURCES_DIRECTORY.glob(f"[!.]*/{MANIFEST_FILE}")))


def get_sample_path(language: str) -> Path:
    """Return the path of the sample test pairs: shuffled sentences with their originals."""
    return RESOURCES_DIRECTORY / "samples" / f"{language}.tsv"


def get_essay_path(language: str) -> Path:
    """Return the path of the sample learner essay, which has word-order errors."""
    return RESOURCES_DIRECTORY / "samples" / f"{language}-essay.txt"


def get_experiment_path(language: str) -> Path:
    """Return the path of 100 sentences with the length distribution of the thesis's table 5.1."""
    return RESOURCES_DIRECTORY / "samples" / f"{language}-test.txt"


def read_conventions(path: Path) -> LanguageConfig:
    from ceskevety_tui.text.conventions import LanguageConfig  # `--help` does not need msgspec.

    try:
        return LanguageConfig.from_json(path.read_bytes())
    except (OSError, ValueError, re.error) as error:
        raise InputError(f"invalid language configuration: {error}", file=str(path)) from error


@cache
def load_bundled_conventions() -> dict[str, LanguageConfig]:
    return {code: read_conventions(RESOURCES_DIRECTORY / code / CONVENTIONS_FILE) for code in list_bundled_languages()}
