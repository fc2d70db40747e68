"""The localized text of a worksheet, besides its items."""

from typing import NamedTuple

from ceskevety_tui.packs.wording import Wording
from ceskevety_tui.text.conventions import LanguageConfig


class WorksheetLabels(NamedTuple):
    title: str
    instruction: str
    name: str
    """The label of the field for the pupil's name."""
    key: str
    """The heading of the key section."""
    also: str
    """The label of a key's other orders."""
    language: str
    """The language code of the labels. That of the items may differ."""
    wording: Wording
    """For the other messages of a sheet."""

    @property
    def wrong(self) -> str:
        """The label of the orders that a key declares wrong."""
        return self.wording.format_message("key.wrong")

    @classmethod
    def from_language(
        cls, conventions: LanguageConfig, title: str = "", wording_code: str | None = None
    ) -> WorksheetLabels:
        """Return the labels in `wording_code`, by default the language's. A non-blank `title` replaces theirs."""
        wording, pack_labels = Wording.for_language(conventions.code, wording_code), conventions.exercises.sheet_words
        if pack_labels and wording_code in (None, conventions.code):
            defaults = cls(*pack_labels, conventions.code, wording)
        else:
            texts = {name: wording.format_message(f"sheet.{name}") for name in wording.get_messages("sheet")}
            defaults = cls(**texts, language=wording.code, wording=wording)
        return defaults._replace(title=" ".join(title.split()) or defaults.title)
