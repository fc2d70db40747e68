"""Formats text for display: escaped control characters and pluralized counts."""

import re

# C0 controls and DEL map to their Unicode control pictures.
_REPLACEMENTS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | {0x7F: 0x2421}
# C1 controls, bidirectional overrides and isolates, and escaped undecodable bytes map to the replacement character.
_REPLACEMENTS |= dict.fromkeys([*range(0x80, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD)
_REPLACEMENTS |= dict.fromkeys(range(0xDC80, 0xDD00), 0xFFFD)
_INVALID_XML_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")


def escape_control_characters(text: str) -> str:
    """Return `text` with control characters replaced by symbols such as ␛, which a terminal does not interpret."""
    return text if text.isprintable() else text.translate(_REPLACEMENTS)


def escape_for_xml(text: str) -> str:
    """Return `text` with symbols in place of control characters and of the others that XML cannot contain."""
    return _INVALID_XML_CHARACTER.sub("\ufffd", escape_control_characters(text))


def format_count(count: int, noun: str) -> str:
    """Return the count with its English noun: `1 line`, `2,000 lines`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
