"""Filters that Textual applies to rendered lines."""

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter


class DefaultStyleFilter(LineFilter):
    """Replaces `style=None` with an empty style. textual-plot emits such segments, and the NO_COLOR filter fails."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment if segment.style is not None else Segment(segment.text, Style()) for segment in segments]
