"""Styled text, percentages and bars. Text is never parsed as markup."""

from collections.abc import Iterable

from textual.content import Content

from ceskevety_tui.text.display import escape_control_characters

MUTED, FAINT = "$foreground 70%", "$foreground 35%"
MAX_DISPLAY_LENGTH = 5_000

type Rows = list[tuple[Content | str, Content]]
"""(label, text) pairs for the `LabeledRows` widget."""


def style_text(text: str, style: str = "") -> Content:
    """Return `text` in `style`, truncated to `MAX_DISPLAY_LENGTH` and with control characters escaped."""
    escaped = escape_control_characters(text[:MAX_DISPLAY_LENGTH]).replace("\t", " ")
    if len(text) > MAX_DISPLAY_LENGTH:
        escaped += "…"
    return Content.styled(escaped, style) if style else Content(escaped)


def join_words(words: Iterable[Content]) -> Content:
    return Content(" ").join(words)


def capitalize_message(message: str) -> str:
    """Return `message` with an uppercase first letter, unless its first word is non-alphabetic, such as a path."""
    return message[0].upper() + message[1:] if message.partition(" ")[0].isalpha() else message


def format_error(message: str) -> Content:
    return style_text(capitalize_message(message), "$text-error")


def format_percent(probability: float | None) -> str:
    if probability is None:
        return ""
    if probability < 0.005:
        return "<1%"
    if probability > 0.995:
        return ">99%"
    return f"{probability:.0%}"


def format_bar(ratio: float, width: int, color: str = "$text-primary") -> Content:
    """Return a horizontal bar of `width` cells, filled to `ratio` at a resolution of half a cell."""
    full_count, half_count = divmod(round(2 * width * min(1, ratio)), 2)
    filled = "━" * full_count + "╸" * half_count
    return Content.assemble((filled, color), ("·" * (width - len(filled)), FAINT))
