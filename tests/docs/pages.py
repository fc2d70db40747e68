"""The pages of the manual, and their Markdown tokens."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

REPOSITORY = Path(__file__).parents[2].resolve()
README = REPOSITORY / "README.md"
MANUAL_PAGES = [README, *sorted(REPOSITORY.glob("docs/*.md")), REPOSITORY / "resources/MODEL_CARD.md"]


@cache
def parse_page(page):
    """Return the page's tokens in document order. Each inline token is followed by its children."""
    tokens = MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))
    return [item for token in tokens for item in (token, *(token.children or ()))]


def list_code_blocks(page, *languages):
    return [token.content for token in parse_page(page) if token.type == "fence" and token.info in languages]
