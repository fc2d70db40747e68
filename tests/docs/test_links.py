import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import MANUAL_PAGES, README, REPOSITORY, parse_page

PAGES = [*MANUAL_PAGES, REPOSITORY / "CHANGELOG.md"]


def list_local_links(page):
    """Return the path and the anchor of each link and image that has no URL scheme."""
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in parse_page(page))
    return [
        ((page.parent / unquote(url.path)).resolve() if url.path else page, unquote(url.fragment))
        for url in map(urlsplit, filter(None, targets))
        if not url.scheme
    ]


def list_anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    anchors, counts = [], Counter()
    for token, heading in pairwise(parse_page(page)):
        if token.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            anchors.append(f"{slug}-{counts[slug]}" if counts[slug] else slug)
            counts[slug] += 1
    return anchors


def find_broken_links(page):
    return [
        f"{path.name}#{anchor}"
        for path, anchor in list_local_links(page)
        if not path.exists() or anchor and anchor not in list_anchors(path)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_its_file_and_heading(page):
    assert find_broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(write_file):
    page = write_file("# Klíč: `mark` (F5)\n[a](#klíč-mark-f5) [b](#key) ![c](no.png) `[d](code.md)`\n", "page.md")
    assert find_broken_links(page) == ["page.md#key", "no.png#"]


def test_the_readme_links_to_every_page():
    assert set(MANUAL_PAGES) - {README, *(path for path, _ in list_local_links(README))} == set()


def test_every_image_is_used():
    linked_paths = {path for page in PAGES for path, _ in list_local_links(page)}
    assert set(REPOSITORY.glob("docs/images/*")) - linked_paths == set()
