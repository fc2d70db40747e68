"""Detects annotated formats from the content of the first lines."""

import re
from collections.abc import Sequence

from ceskevety_tui.formats.corpora.stanford import DEPENDENCY, split_tagged_words
from ceskevety_tui.formats.corpora.vertical import VerticalColumns, compute_lemma_ratio, split_token_rows
from ceskevety_tui.text.tokens import is_word

MIN_LEMMA_RATIO = 0.4
_CSTS = re.compile(r"<(?:csts|!DOCTYPE csts)\b|<[fd](?:\s[^<>]*)?>[^<]+<(?:l|t|r|g|A|M[DM]\w)\b|<[fd](?:\s[^<>]*)?>\S")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?\t[^\t]+(?:\t[^\t]*){4}\t(?:\d+|_)(?:\t[^\t]*){1,3}")
_TREE = re.compile(r"\((?:ROOT|TOP|S\w*|NP|FRAG)?(?:$|\s*\([A-Z]\S*(?:\s|$))")
_TAG = re.compile(r"[A-Z][A-Z$\d]{0,7}(?:/that)?|[A-Z][^\sa-z][^\s]{9,14}|[A-Z][a-z][-\w]*--[-\w]*|[-A-Z]{5}|k[\dI]\w*")


def detect_annotated_format(sample: Sequence[str]) -> str | None:
    """Return the format name for the stripped lines of `sample`, or None for a table or plain text."""
    lines = [line for line in sample if line]
    body = [line for line in lines if not line.startswith("#")]
    if lines[0].startswith("<") and any(_CSTS.match(line) or "<t>" in line and _CSTS.search(line) for line in lines):
        return "csts"
    if body and _CONLLU_ROW.fullmatch(body[0]) or lines[0].startswith(("# sent_id =", "# newdoc", "# text =")):
        return "conllu"
    if DEPENDENCY.fullmatch(lines[0]) or _TREE.match(lines[0]) and re.search(r"\([A-Z]\S* \S+\)", " ".join(lines)):
        return "stanford-parser"
    if _is_vertical(sample):
        return "vertical"
    return "stanford-tagger" if _is_tagged(lines, detect_tag_separator(lines)) else None


def detect_tag_separator(lines: Sequence[str]) -> str:
    return max("_/", key=lambda separator: sum(separator in token[1:-1] for line in lines for token in line.split()))


def _is_plausible_tag(word: str, tag: str) -> bool:
    """Whether `tag` could be that of `word`. A punctuation tag is invalid for an alphabetic word."""
    return bool(_TAG.fullmatch(tag)) if is_word(tag) and tag[0] != "$" else not word.isalpha()


def _could_tags_be_words(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the apparent tags could be ordinary words: single letters such as `I`, or all-caps text."""
    tags = [tag for word, tag in pairs if is_word(word)]
    return 2 * sum(len(tag) > 1 for tag in tags) <= len(tags) or "".join(word for word, _ in pairs).isupper()


def _has_plausible_tags(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether at most 5% of the (word, tag) pairs have an implausible tag."""
    return 20 * sum(not _is_plausible_tag(word, tag) for word, tag in pairs) <= len(pairs)


def _is_vertical(sample: Sequence[str]) -> bool:
    rows = split_token_rows(sample)
    if not rows or 10 * sum(" " in row[0].strip() for row in rows) > len(rows):
        return False
    if "</s>" in sample:
        return True
    tag_index = VerticalColumns.infer(sample).tag_index
    if not tag_index or len(rows) < 2 or any(len(row) <= tag_index for row in rows):
        return False
    lemma_index = 2 if tag_index == 1 else 1
    if any(len(row) > 2 for row in rows) and compute_lemma_ratio(rows, lemma_index) < MIN_LEMMA_RATIO:
        return False
    pairs = [(row[0], row[tag_index].strip()) for row in rows]
    return not _could_tags_be_words(pairs) and _has_plausible_tags(pairs)


def _is_tagged(lines: Sequence[str], separator: str) -> bool:
    """Whether most lines have a tag on every word. The reader reports the other lines."""
    split_lines = [split_tagged_words(line, separator)[:100] for line in lines]
    tagged_lines = [line for line in split_lines if all(word and tag for word, tag in line)]
    pairs = [pair for line in tagged_lines for pair in line]
    if 2 * len(tagged_lines) <= len(lines) or not _has_plausible_tags(pairs):
        return False
    return separator == "_" or len(pairs) > len(tagged_lines) and not _could_tags_be_words(pairs)
