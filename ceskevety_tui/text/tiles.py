"""Splits a worksheet line into tiles: the words or phrases between its separators, each of which moves as a whole."""

import re

from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tokens import is_final_mark, is_word

_BRACKETED_LIST = re.compile(r"(?:\{([^{}]*)\}|\[([^\[\]]*)\]|\(([^()]*)\))\s*([.?!]*)")
_BRACKETED_TILE = re.compile(r"\[([^\[\]]+)\]|\(([^()]+)\)")
_STRING_LITERAL = re.compile(r""" "((?:[^"\\]|\\.)*)" | '((?:[^'\\]|\\.)*)' """, re.VERBOSE)
_ESCAPE_SEQUENCE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_TILE_LABELS = [
    *((re.compile(f"([{first}-{last}])"), first) for first, last in ("①⑳", "❶❿", "➀➉", "⑴⒇", "ⓐⓩ", "ⒶⓏ")),
    (re.compile(r"(?<!\S)\(?([1-9])[.)]"), "1"),
    (re.compile(r"(?<!\S)\(?([a-z])[.)](?!\w\.)"), "a"),
    (re.compile(r"(?<!\S)\(?([A-Z])[.)](?!\w\.)"), "A"),
]
"""For each labeling scheme, the pattern of a label and the first label."""
_SPACED_SLASH = re.compile(r"(?:^|\s)/+|(?<![:/])/+(?:\s|$)")
_SLASH = re.compile(r"(?<!\d)/+|/+(?!\d)")
_UNAMBIGUOUS_SEPARATOR = re.compile(r"[|¦│｜／、，\t•·]")
_AMBIGUOUS_SEPARATORS = [
    re.compile(pattern) for pattern in (r"(?<!\d),|,(?!\d)", ";", r"\s[-–—]\s", r"\\", r"\s[*+]\s")
]
"""Separators that also occur as punctuation in ordinary sentences."""


def split_tiles(line: str, conventions: LanguageConfig) -> list[str]:
    """Return the line's tiles, or an empty list if it is ordinary text."""
    if tiles := split_labeled_tiles(line):
        return tiles
    # A JSON or Python list of strings.
    if line.startswith("[") and re.fullmatch(r"\[\s*\0(?:\s*,\s*\0)*\s*,?\s*\],?", _STRING_LITERAL.sub("\0", line)):
        literals = [double_quoted or single_quoted for double_quoted, single_quoted in _STRING_LITERAL.findall(line)]
        return _strip_tiles(list(map(_unescape_string, literals)))
    # `[is] [he] [in the park] .`
    tiles = [in_brackets or in_parentheses for in_brackets, in_parentheses in _BRACKETED_TILE.findall(line)]
    if len(tiles) > 1 and is_final_mark(remainder := _BRACKETED_TILE.sub("", line).replace(" ", "")):
        return _strip_tiles([*tiles, remainder])
    # `(is, he, in the park).`
    if match := _BRACKETED_LIST.fullmatch(line):
        tiles = split_at_separators("".join(filter(None, match.groups()[:3])), conventions, is_bracketed=True)
        return _strip_tiles([*tiles, match[4]]) if tiles else []
    is_quoted = line[:1] == line[-1:] == '"' and line.count('"') == 2
    return split_at_separators(line[1:-1] if is_quoted else line, conventions, is_bracketed=False)


def _unescape_string(literal: str) -> str:
    """Return the value of a string literal's content, with escaped line breaks and tabs as spaces."""

    def unescape(match: re.Match[str]) -> str:
        code_point, character = match.groups()
        if code_point:
            return chr(int(code_point, 16))
        return " " if character in "nrt" else character

    # The round trip through UTF-16 joins surrogate pairs.
    return _ESCAPE_SEQUENCE.sub(unescape, literal).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_labeled_tiles(line: str) -> list[str]:
    """Return the tiles of `① likes ② she`, `1) a 2) b 3) c` or `a. x b. y c. z`, or else an empty list."""
    if line[:1] not in "①❶➀⑴ⓐⒶ(1aA":
        return []
    for pattern, first_label in _TILE_LABELS:
        leading_text, *fields = pattern.split(line)
        labels, tiles = fields[::2], [tile.strip(" /|,;\t") for tile in fields[1::2]]
        are_consecutive = [ord(label) - ord(first_label) for label in labels] == list(range(len(labels)))
        min_tile_count = 3 if first_label.isascii() else 2
        if (
            are_consecutive
            and not leading_text
            and len(labels) >= min_tile_count
            and _are_short(tiles, max_mean_words=4)
        ):
            return _strip_tiles(tiles)
    return []


def split_at_separators(line: str, conventions: LanguageConfig, is_bracketed: bool) -> list[str]:
    """Return the tiles between separators, or an empty list. `is_bracketed` says that `line` was in brackets."""
    tiles = _strip_tiles(_UNAMBIGUOUS_SEPARATOR.split(line))
    if len(tiles) > 2 or (len(tiles) == 2 and _are_short(tiles, max_mean_words=3)):
        return tiles
    if "/" in line and (tiles := _split_at_slashes(line, conventions)):
        return tiles
    for separator in _AMBIGUOUS_SEPARATORS:
        tiles = _strip_tiles(separator.split(line))
        if len(tiles) >= 3 and _is_tile_list(line, tiles, is_bracketed):
            return tiles
    return []


def _is_tile_list(line: str, tiles: list[str], is_bracketed: bool) -> bool:
    """Whether the ambiguous separator that splits `line` into `tiles` is too frequent to be punctuation."""
    ends_like_sentence = is_final_mark(tiles[-1][-1]) and is_word(tiles[-1])
    is_pretokenized = re.search(" [,;] ", line)
    if is_pretokenized:
        return (is_bracketed or len(tiles) > 3) and not any(" " in tile for tile in tiles) and not ends_like_sentence
    if is_bracketed:
        return _are_short(tiles, max_mean_words=3)
    if len(tiles) == 3:
        return not ends_like_sentence and _are_short(tiles, max_mean_words=1)
    return _are_short(tiles, max_mean_words=1.34 if ends_like_sentence else 2)


def _split_at_slashes(line: str, conventions: LanguageConfig) -> list[str]:
    """Return the tiles between slashes, or an empty list. Slashes with adjacent spaces permit longer tiles.

    A slash in a URL, in a closing tag, between digits or in one of the pack's `slashed_words` is no separator.
    """
    slashed_words = "|".join(map(re.escape, conventions.tokenization.slashed_words)) or "(?!)"
    protected_pattern = re.compile(
        rf"(?:https?://|www\.)\S+|\[/\w*\]|</\w+>|(?<![\w/])(?:{slashed_words})(?![\w/])", re.IGNORECASE
    )
    masked = protected_pattern.sub(lambda match: match.group().replace("/", "\0"), line)
    tiles = [tile.replace("\0", "/") for tile in _strip_tiles(_SLASH.split(masked))]
    if len(tiles) < 2:
        return []
    spaced_tile_count = len(_strip_tiles(_SPACED_SLASH.split(masked)))
    if len(tiles) == 2:
        return tiles if _are_short(tiles, max_mean_words=2 if spaced_tile_count == 2 else 1) else []
    return tiles if _are_short(tiles, max_mean_words=4 if spaced_tile_count > 2 else 3) else []


def _strip_tiles(tiles: list[str]) -> list[str]:
    """Return the non-blank tiles, without surrounding whitespace."""
    return [tile.strip() for tile in tiles if tile.strip()]


def _are_short(tiles: list[str], max_mean_words: float) -> bool:
    """Whether the mean word count of `tiles`, without punctuation, is at most `max_mean_words`."""
    return sum(is_word(word) for tile in tiles for word in tile.split()) <= max_mean_words * len(tiles)
