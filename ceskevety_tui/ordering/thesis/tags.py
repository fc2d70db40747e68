"""The input that both thesis methods order: the tags of a sentence without its final mark."""

from ceskevety_tui.core.sentence import get_final_mark
from ceskevety_tui.ordering.base import Request


def get_word_tags(request: Request) -> tuple[str, ...]:
    """Return the request's tags, except that of the final mark, which never moves."""
    return request.tags[:-1] if get_final_mark(request.tokens) else request.tags
