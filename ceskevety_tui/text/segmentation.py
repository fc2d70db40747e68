"""Splits running text into sentences, and identifies line prefixes, headings and code."""

import re
from itertools import pairwise

import regex

from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import split_item_number
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import FINAL_MARKS

_LINE_PREFIX = regex.compile(
    r"(?:[\s\ufeff]|>+(?=\s|$)|(?:[-*+–—◦‣→⇒]|(?:(?=\p{So})\X){1,5}|\[[ xX]\]|"
    r"\d{1,2}(?:\.\d{1,2})+\.(?=\s+\D)|(?P<heading>#{1,6}))\s)*"
)
"""Indentation, block quote markers, bullets, emoji, checkboxes, section numbers and Markdown heading markers."""
_SOURCE_CODE = re.compile(
    r"\s[-+*/=!<>:]?=\s|[{}]\s*$|\w\([^()]*\)[:;]|\w\(\)|^\s*(?:\$|>>>|#include|//)\s|\s(?:->|=>|&&|--\w)"
    r"|[\u2500-\u257f]"
)
_CODE_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*$")
_TRAILING_MARK = re.compile(r"""(?P<word>\w*)(?P<mark>[.?!…]+)["'“”‘’»«)\]*_\s]*$""")
_INNER_MARK = re.compile(r"[.?!…]\S{0,9}\s+\S")
_QUOTE_OR_BRACKET = re.compile(r"""["„“”«»‚‘*_()\[\]]|(?<!\w)['’]|['’](?!\w)""")
_CANDIDATE_BOUNDARY = re.compile(r"""([.?!…]{1,9})(["'“”‘’»«)\]*_]{0,9}(?: [”’»)\]](?=\s))?)\s+(?=\W{0,9}(\w))""")
"""Its groups are the final mark, the closing delimiters after it, and the first character of the next word."""
_WORD_BEFORE_DOT = regex.compile(r"(?<![\w.])(?![IVX]+\.)\p{L}{2,12}(?=\.\W{1,9}\p{Lu})")
"""Excludes initials, Roman numerals and dotted abbreviations, which sentencex handles."""


def parse_code_fence(line: str) -> str:
    """Return the backticks or tildes with which the line opens or closes a code block, or an empty string."""
    return match[1] if (match := _CODE_FENCE.match(line)) else ""


def find_text_start(line: str, conventions: LanguageConfig) -> tuple[int, str]:
    """Return the offset of the text after indentation, bullets and item number, and the item number if there is one."""
    start = match.end() if (match := _LINE_PREFIX.match(line)) else 0
    item_number, text = split_item_number(line[start:].rstrip(), conventions, is_running_text=True)
    if item_number:
        start = len(line.rstrip()) - len(text)
    return start, item_number


def is_heading_line(line: str) -> bool:
    """Whether a line of plain text is a heading with `#`, or indented like code."""
    prefix = _LINE_PREFIX.match(line)
    is_indented_code = line.startswith(("    ", "\t")) and line.lstrip()[:1].islower() and not _find_trailing_mark(line)
    return bool(prefix and prefix["heading"]) or is_indented_code


def is_source_code(text: str) -> bool:
    """Whether `text` has operators, calls, braces or box-drawing characters that prose does not have."""
    return bool(_SOURCE_CODE.search(text))


def ends_with_final_mark(line: str, conventions: LanguageConfig) -> bool:
    """Whether the line ends with a final mark, and possibly closing delimiters. An abbreviation's period is none."""
    match = _find_trailing_mark(line)
    return bool(match and not (match["mark"] == "." and get_tokenizer(conventions).is_abbreviation(match["word"])))


def _find_trailing_mark(line: str) -> re.Match[str] | None:
    return _TRAILING_MARK.search(line[-40:])  # The slice bounds the search time on a long line.


def find_sentence_spans(text: str, conventions: LanguageConfig) -> list[tuple[int, int]]:
    """Return the start and end offset of each sentence, without surrounding whitespace. A tab also ends a sentence."""
    boundaries = {0, len(text), *(match.end() for match in re.finditer(r"\S *\t", text))}
    if _INNER_MARK.search(text):
        boundaries.update(_find_boundaries(text, conventions))
    chunks = ((start, text[start:end]) for start, end in pairwise(sorted(boundaries)))
    return [
        (start + len(chunk) - len(chunk.lstrip()), start + len(chunk.rstrip()))
        for start, chunk in chunks
        if chunk.strip()
    ]


def _find_boundaries(text: str, conventions: LanguageConfig) -> list[int]:
    """Return the sentence boundaries from sentencex that fall on whitespace, corrected by the pack's abbreviations."""
    proposed_ends = _propose_sentence_ends(text, conventions.code or "en")
    tokenizer, boundaries = get_tokenizer(conventions), []
    for match in _CANDIDATE_BOUNDARY.finditer(text):
        mark, closing_delimiters, next_character = match.groups()
        dotted_word = re.split(r"[^\w.]", text[max(0, match.start() - 20) : match.start()])[-1]
        word = dotted_word.rpartition(".")[2]
        if mark == "." and dotted_word in conventions.tokenization.final_abbreviations:
            is_boundary = next_character.isupper()
        else:
            is_ordinal = word.isdigit() and next_character.islower()
            is_word_period = mark == "." and (tokenizer.is_abbreviation(word) or is_ordinal)
            is_inside_sentence = closing_delimiters and next_character.islower()
            is_boundary = match.end(1) in proposed_ends and not is_word_period and not is_inside_sentence
        if is_boundary:
            boundaries.append(match.end())
    return boundaries


def _propose_sentence_ends(text: str, language_code: str) -> set[int]:
    """Return the end offset of each sentence according to sentencex.

    Its abbreviation lists contain common words, such as `me` and `nám`, so a word before a period is masked. It never
    splits inside quotes or brackets, and an unclosed one would join all later sentences, so those are masked too.
    """
    from sentencex import get_sentence_boundaries

    is_pretokenized = any(word == "," or word in FINAL_MARKS for word in text.split())
    masked = re.sub(r"\s", " ", text if is_pretokenized else _QUOTE_OR_BRACKET.sub(" ", text))
    masked = _WORD_BEFORE_DOT.sub(lambda match: "y" * len(match[0]), masked)
    return {
        sentence["start_index"] + len(sentence["text"].rstrip())
        for sentence in get_sentence_boundaries(language_code, masked.encode(errors="replace").decode())
    }
