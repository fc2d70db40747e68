"""The message catalogue: the text of reasons, sheets and feedback in each wording."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.packs.locations import RESOURCES_DIRECTORY

CATALOGUE_PATH = RESOURCES_DIRECTORY / "messages.toml"

type Message = str | dict[str, str]
"""A template, or one for each plural category."""
type LocalizedText = str | dict[str, str]
"""A pack's text: one for all wordings, or one for each wording code."""


@dataclass(frozen=True)
class Wording:
    """The language in which results are explained. It is independent of the language of the sentences."""

    code: str

    @classmethod
    def for_language(cls, language_code: str, requested_code: str | None = None) -> Wording:
        """Return the requested wording, else that of the language, else English. Raises SettingError."""
        codes = list_wordings()
        if requested_code is None:
            return cls(language_code) if language_code in codes else ENGLISH
        if requested_code not in codes:
            raise SettingError(f"`wording` must be one of {', '.join(codes)}, got {requested_code!r}")
        return cls(requested_code)

    def get_messages(self, section: str) -> dict[str, Message]:
        """Return the unformatted messages of a section of the catalogue, by name."""
        return {name: texts[self.code] for name, texts in load_catalogue()["messages"][section].items()}

    def format_message(self, identifier: str, /, **values: object) -> str:
        """Return the message `section.name` with `values` in its placeholders. `count` selects a plural form."""
        section, name = identifier.split(".")
        message = load_catalogue()["messages"][section][name][self.code]
        if isinstance(message, dict):
            categories = load_catalogue()["wordings"][self.code]["plural_categories"]
            message = message[next((name for name, counts in categories.items() if values["count"] in counts), "other")]
        return message.format_map(values)

    def quote_text(self, text: str) -> str:
        opening, closing = load_catalogue()["wordings"][self.code]["quotes"]
        return opening + text + closing

    def select_text(self, text: LocalizedText) -> str:
        """Return `text` in this wording, else in English, else in any that it has."""
        if isinstance(text, str):
            return text
        return text.get(self.code) or text.get(ENGLISH.code) or next(iter(text.values()), "")


def list_wordings() -> list[str]:
    return sorted(load_catalogue()["wordings"])


@cache
def load_catalogue() -> dict[str, Any]:
    return tomllib.loads(CATALOGUE_PATH.read_text("utf-8"))


ENGLISH = Wording("en")
"""The wording of the app and of `repair`, and the fallback for a language that the catalogue lacks."""
