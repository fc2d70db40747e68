"""Parses the number of source sentences, for the command line and the app."""

import re

from ceskevety_tui.core.errors import SettingError


def parse_source_count(text: str) -> int | None:
    """Parse `5000`, `5,000`, `5 000`, `5K` or `2.5k`. Return None for `all` or an empty string."""
    text = text.strip()
    if text.lower() in ("", "all"):
        return None
    if match := re.fullmatch(r"(\d{1,9})(?:\.(\d{1,3}))? ?[kK]", text):
        return int(match[1] + (match[2] or "").ljust(3, "0"))
    if re.fullmatch(r"\d{1,12}|\d{1,3}(?:[,\s]\d{3}){1,3}", text):
        return int(re.sub(r"\D", "", text))
    raise SettingError(f"Sources must be a whole number such as 5000 or 5K, or empty for all; got {text!r}")
