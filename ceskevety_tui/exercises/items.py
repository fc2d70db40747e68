"""A worksheet item, and the configuration of worksheet generation."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.text.tokens import is_final_mark

_FIXED_START_PROMPT = re.compile(r"([^/|()]+) \((.+[/|].+)\) ?([^\w\s]*)")
_SPACED_SEPARATOR, _BARE_SEPARATOR = re.compile(r"\s+[/|]\s*|[/|]\s+"), re.compile("[/|]")


@dataclass(frozen=True)
class WorksheetConfig:
    """The first seven fields are named after the parameters of `api.worksheet`."""

    count: int | None = None
    """The number of items to sample from the text, or `None` for all."""
    shortest: int = 3
    """The minimum word count of a sentence."""
    longest: int = 20
    """The maximum word count of a sentence."""
    tiles: int = 12
    """The maximum tile count of an item. Adjacent tiles are merged to meet it."""
    unique: bool = False
    """Whether tiles are merged until they allow only one valid order."""
    seed: int = 0
    """In an edited key, any other value than 0 shuffles the tiles again."""
    topic: str | None = None
    """The name of the rule that every item has to practise."""
    distinct_tiles: bool = False
    """Whether duplicate tiles are merged with adjacent ones, since Moodle does not treat them as interchangeable."""
    reject_shuffled: bool = True
    """Whether an input whose sentences score as shuffled raises `InputError`."""

    def __post_init__(self) -> None:
        for name, minimum in (("count", 1), ("shortest", 2), ("longest", 2), ("tiles", 2)):
            if (value := getattr(self, name)) is not None and value < minimum:
                raise SettingError(f"`{name}` must be at least {minimum}, got {value}")
        if self.shortest > self.longest:
            raise SettingError(f"`shortest` must not exceed `longest`, got {self.shortest} and {self.longest}")


class Prompt(NamedTuple):
    """An item as the pupil sees it. The fields are those of `Item`."""

    tiles: tuple[str, ...] = ()
    first: str = ""
    mark: str = ""

    @classmethod
    def from_text(cls, text: str) -> Prompt:
        """Parse the output of `str`, or tiles that are typed with slashes or bars."""
        first, mark = "", ""
        if match := _FIXED_START_PROMPT.fullmatch(text):
            first, text, mark = match.groups()
        separator = _SPACED_SEPARATOR if _SPACED_SEPARATOR.search(text) else _BARE_SEPARATOR
        tiles = [tile for part in [first, *separator.split(text)] if (tile := part.strip())]
        if tiles and is_final_mark(tiles[-1]):
            mark = tiles.pop()
        return cls(tuple(tiles), first.strip(), mark)

    def __str__(self) -> str:
        if self.first:
            return f"{self.first} ({' / '.join(self.tiles[1:])}){self.mark}"
        return " / ".join(filter(None, [*self.tiles, self.mark]))


class KeyConstraints(NamedTuple):
    """What a key says about the orders that it does not list."""

    wrong: tuple[str, ...] = ()
    """The orders that the teacher declared wrong, or deleted from the key."""
    prompt: Prompt = Prompt()
    """An order that these tiles cannot spell is at best unsure."""
    is_listing_unknown: bool = False
    """Whether `worksheet` wrote the key, but it has no record of the listed orders. An order that `worksheet` would
    list may then have been deleted, and is at best unsure."""


@dataclass(frozen=True)
class Item:
    """One sentence of a worksheet. The field names up to `wrong` are public, and are keys of the JSON output."""

    number: int
    tiles: tuple[str, ...]
    """The tile texts, in the shuffled order that the pupil sees."""
    first: str
    """The tile that is fixed as the start, or an empty string. It equals `tiles[0]`, and is capitalized."""
    mark: str
    """The final punctuation mark."""
    key: str
    """The correct sentence."""
    also: tuple[str, ...]
    """The other valid orders that the tiles allow, the most probable first."""
    solution: tuple[int, ...]
    """The indices into `tiles` that spell the key."""
    language: str
    line: int
    """The sentence's line number in the input."""
    wrong: tuple[str, ...] = ()
    """The orders that the teacher declared wrong, or deleted from `also`."""
    is_listing_unknown: bool = False
    """See `KeyConstraints`."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The accepted orders, `key` first."""
        return (self.key, *self.also)

    @property
    def constraints(self) -> KeyConstraints:
        return KeyConstraints(self.wrong, Prompt(self.tiles, self.first, self.mark), self.is_listing_unknown)

    @property
    def solved_prompt(self) -> Prompt:
        """The tiles in the key's order."""
        return Prompt(tuple([self.tiles[tile] for tile in self.solution]), self.first, self.mark)

    @property
    def movable_tiles(self) -> tuple[str, ...]:
        return self.tiles[1:] if self.first else self.tiles

    @property
    def prompt(self) -> str:
        """The tiles as one line, in a syntax that `reconstruct` parses."""
        return str(self.constraints.prompt)
