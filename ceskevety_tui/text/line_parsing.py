"""Parses a line of shuffled words into its item number, tokens or tiles, and constraint groups."""

import re
import unicodedata
from itertools import filterfalse, pairwise
from typing import NamedTuple

from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tiles import split_at_separators, split_labeled_tiles, split_tiles
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import FINAL_MARKS, is_final_mark

_INVISIBLE_CHARACTERS = {0x200B: " ", 0xFEFF: None, 0xAD: None, 0x2060: None, 0x200E: None, 0x200F: None}
_ITEM_NUMBER = re.compile(
    r"""(?:\(\d{1,3}\)|\[\d{1,3}\](?!\s*\[)|\d{1,3}[a-z]?\.?\)|\([a-z]\)|[a-zA-Z]\)|[①-⑳])\s*
    | \d{1,3}\.(?:\s+|(?=[^\W\d])) | [a-h]\.\s+ | [•●▪]\s*
    | (?:[-*]\ )?(\*\*|__)(?:[^\W\d]{1,10}\ ?)?\d{1,3}[.):]?\1[.):]?\s*
    | (?:Q\.?\ ?\d{1,3}[.):]?|[^\W\d]{1,10}\.?\ ?\d{1,3}[:)]|\#\d{1,3}[.):]|[-*]\ \d{1,3}[.)])\s+""",
    re.VERBOSE,
)
"""An item number or bullet: `(1)`, `2a)`, `3.`, `b.`, `•`, `**4)**`, `Q5` or `Task 6:`."""
_ROW_NUMBER = re.compile(r"\d{1,7}\t\s*")
_LIST_MARKER = re.compile(r"(?:[A-H]\.|(?:[^\W\d]{1,10}\.? ?)?\d{1,3}[a-z]?(?:[:.]| [-–])|\(?[ivx]{1,4}\)|[-*–])\s+")
"""A prefix that can also start a sentence, and so is an item number only before tiles: `A.`, `1:`, `iv)` or `-`."""
_BRACKETED_MARK = re.compile(r"[(\[]\s*([.?!])\s*[)\]]")
_BRACKETED_TEXT = re.compile(r"\{([^{}]*)\}|\[([^\[\]]*)\]|\(([^()]*)\)")
_TILE_EDGE_PUNCTUATION = frozenset(",.?!;:")


class ParsedLine(NamedTuple):
    prefix: str
    """The item number, or an empty string."""
    words: list[str]
    constraint_groups: tuple[int, ...] = ()


def normalize_text(line: str) -> str:
    """Return the text in NFC, without zero-width characters, soft hyphens and directional marks."""
    return line if line.isascii() else unicodedata.normalize("NFC", line.translate(_INVISIBLE_CHARACTERS))


def parse_shuffled_line(line: str, conventions: LanguageConfig) -> ParsedLine:
    """Return the parsed line. Unless it has constraint groups, its final mark is moved last if it has exactly one."""
    line = _BRACKETED_MARK.sub(r" \1 ", normalize_text(line)).strip()
    prefix, tiles = "", split_labeled_tiles(line)
    if not tiles:
        prefix, line = split_item_number(line, conventions)
        marker = _LIST_MARKER.match(line)
        if marker and not prefix and has_tiles(line[marker.end() :], conventions):
            prefix, line = marker.group().strip(), line[marker.end() :]
        if parsed_line := _parse_partly_shuffled_line(line, conventions):
            return parsed_line._replace(prefix=prefix)
        tiles = split_tiles(line, conventions)
    words = _tokenize_tiles(tiles, conventions) if tiles else get_tokenizer(conventions).split(line)
    if not tiles and (groups := _group_by_sentence(words)):
        return ParsedLine(prefix, words, groups)
    marks = [word for word in words if word in FINAL_MARKS]
    if len(marks) == 1:
        words.remove(marks[0])
        words.append(marks[0])
    return ParsedLine(prefix, words)


def _group_by_sentence(words: list[str]) -> tuple[int, ...]:
    """Return constraint groups if `words` are several sentences that were shuffled one by one, or else none.

    Each sentence must have two words, a capital, and its final mark last. A mark is alone in its group.
    """
    ends = [index + 1 for index, word in enumerate(words) if word in FINAL_MARKS]
    sentences = [words[start : end - 1] for start, end in pairwise([0, *ends])]
    if len(ends) < 2 or ends[-1] < len(words):
        return ()
    if any(len(sentence) < 2 or not any(word[0].isupper() for word in sentence) for sentence in sentences):
        return ()
    return tuple(
        [group for index, sentence in enumerate(sentences) for group in (*[2 * index] * len(sentence), 2 * index + 1)]
    )


def has_tiles(line: str, conventions: LanguageConfig) -> bool:
    return bool(split_tiles(line, conventions) or _parse_partly_shuffled_line(line, conventions))


def split_item_number(line: str, conventions: LanguageConfig, is_running_text: bool = False) -> tuple[str, str]:
    """Return the line's item number, or an empty string, and the rest of the line."""
    match = _ITEM_NUMBER.match(line) or (_ROW_NUMBER.match(line) if is_running_text else None)
    if not match or match.end() == len(line):
        return "", line
    number, text = match.group().strip(), line[match.end() :]
    closes_bracket = number.endswith(")") and "(" not in number and text.count("(") > text.count(")")
    is_ordinal = (
        conventions.tokenization.dotted_ordinals
        and number.removesuffix(".").isdigit()
        and "\t" not in match.group()
        and _follows_ordinal(text, conventions, is_running_text)
    )
    is_tile_separator = number in "•●▪" and number in text
    return ("", line) if closes_bracket or is_ordinal or is_tile_separator else (number, text)


def _follows_ordinal(text: str, conventions: LanguageConfig, is_running_text: bool) -> bool:
    """Whether `text` shows that the `3.` before it is an ordinal. In shuffled text, any of its words can show that."""
    words, ordinal_nouns = re.findall(r"\w+", text), set(conventions.tokenization.after_ordinals)
    if is_running_text:
        is_numeric_date = bool(re.match(r"\d{1,2}\. ?\d", text))
        continues_sentence = text[0].islower() and text[-1] in FINAL_MARKS
        return not ordinal_nouns.isdisjoint(words[:1]) or is_numeric_date or continues_sentence
    has_other_ordinal = re.search(r"\d\.\s", text)
    return not ordinal_nouns.isdisjoint(words) and not has_other_ordinal and not split_tiles(text, conventions)


def _parse_partly_shuffled_line(line: str, conventions: LanguageConfig) -> ParsedLine | None:
    """Parse a line such as `Then (we / left) early.`, or return None for any other line.

    The tiles of each bracket form one constraint group, and each token outside the brackets forms its own.
    """
    brackets = [
        (match, tiles)
        for match in _BRACKETED_TEXT.finditer(line)
        if (tiles := split_at_separators("".join(filter(None, match.groups())), conventions, is_bracketed=True))
    ]
    if not brackets:
        return None
    offsets = [0, *(offset for match, _ in brackets for offset in match.span()), len(line)]
    fixed_texts = [line[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True)]
    is_fully_bracketed = len(brackets) == 1 and is_final_mark("".join(fixed_texts).strip())
    if is_fully_bracketed or re.search(r"[/|]\s", " ".join(fixed_texts)):
        return None
    groups: list[list[str]] = []
    for text, tiles in zip(fixed_texts, [*(tiles for _, tiles in brackets), []], strict=True):
        groups += [[word] for word in get_tokenizer(conventions).split(text)]
        groups.append(_tokenize_tiles(tiles, conventions))
    group_ids = tuple([group_id for group_id, group in enumerate(groups) for _ in group])
    return ParsedLine("", [word for group in groups for word in group], group_ids)


def _tokenize_tiles(tiles: list[str], conventions: LanguageConfig) -> list[str]:
    """Return one token for each tile, with the punctuation at its ends separated by spaces.

    A final mark becomes a separate token if it starts a tile, or if it ends one and is the only mark in `tiles`.
    """
    tokens_by_tile = list(map(get_tokenizer(conventions).split, tiles))
    has_single_mark = sum(is_final_mark(token) for tokens in tokens_by_tile for token in tokens) == 1
    words: list[str] = []
    for tile, tokens in zip(tiles, tokens_by_tile, strict=True):
        word_indices = [
            index
            for index, token in enumerate(tokens)
            if token not in _TILE_EDGE_PUNCTUATION and not is_final_mark(token)
        ]
        if not word_indices:
            words += tokens
            continue
        leading, trailing = tokens[: word_indices[0]], tokens[word_indices[-1] + 1 :]
        for token in leading:
            tile = tile.removeprefix(token).lstrip()
        for token in reversed(trailing):
            tile = tile.removesuffix(token).rstrip()
        detached_marks = list(filter(is_final_mark, leading))
        leading = list(filterfalse(is_final_mark, leading))
        if has_single_mark:
            detached_marks += filter(is_final_mark, trailing)
            trailing = list(filterfalse(is_final_mark, trailing))
        words += [" ".join([*leading, *tile.split(), *trailing]), *detached_marks]
    return words
