"""Splits text into surface tokens.

General-purpose tokenizers disambiguate a period or an apostrophe by its context, which is random in shuffled text.
"""

from functools import cache

import regex

from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tokens import is_final_mark

_TOKEN_PATTERN = r"""
    (?:https?://|www\.)[^\s<>"]*[\w/]                                              # URL
  | [\w.+-]{1,64}@\w[\w-]*(?:\.\w[\w-]*)+                                          # email address
  | (?:\p{L}:|[\w.%~-]{0,64})(?:\\\\?[\w.$%-]*[\w$%*]){2,} | \p{L}:\\[\w.$-]*\w    # Windows path
  | (?<!\S)(?:~|\.\.?)(?:/[\w.-]*\w)+/? | (?<!\S)(?:/\.?\w[\w.-]*\w){2,}           # POSIX path
  | (?<![\w.])\.(?:\p{Lu}{2,5}|\p{Ll}{2,12})\b                                     # file extension
  | [-+−]?\d+(?:[.,]\d+)?°[CF]?                                                    # temperature or angle
  | \x1b\[[\d;]*[A-Za-z]                                                           # ANSI escape sequence
  | (?i:-[lr][rsc]b-)                                                              # Penn Treebank bracket
  | \[/?\w+\] | </?\w+> | :[a-z_]+:                                                # markup tag or emoji shortcode
  | (?:\p{L}\p{M}*\.){2,}(?!\w) | Ph\.D\.                                          # dotted abbreviation
  | (?<![\w'’])(?:CLITICS)(?!\w)                                                   # detached clitic
  | (?:(?<![\w)])[-+−](?=\d)|(?<!\w)[#@](?=\w))?                                   # word or number: its sign,
    [\p{L}\p{N}_]\w*(?:(?:['’´`/&-]|(?<=\d)[.,:](?=\d)|(?<=\p{L})\.(?=\p{Ll}{2,4}\b))\w+)*  # its joined parts,
    (?:(?<=\b\p{Lu})(?:\+\+|\#))?                                                  # and a suffix as in C++
  | \.{2,} | [?!]+ | --+ | `` | '' | [:;]-?[()D](?!\S)                             # punctuation run or emoticon
  | \X                                                                             # any other grapheme cluster
"""
_ORDINAL = regex.compile(r"\d{1,3}|(?=.)X{0,3}(?:I[XV]|V?I{0,3})")


class Tokenizer:
    """The tokenizer of one language. `get_tokenizer` caches instances."""

    def __init__(self, conventions: LanguageConfig) -> None:
        clitics = [regex.escape(clitic).replace("'", "['’]") for clitic in conventions.tokenization.clitics]
        clitic_pattern = f"(?i:{'|'.join(clitics) or '(?!)'})"
        self._pattern = regex.compile(_TOKEN_PATTERN.replace("CLITICS", clitic_pattern), regex.VERBOSE)
        self._abbreviations = {
            form for word in conventions.tokenization.abbreviations for form in (word, word.capitalize(), word.upper())
        }
        self._dotted_ordinals = conventions.tokenization.dotted_ordinals

    def split(self, text: str) -> list[str]:
        """Return the tokens of `text`. The period of an abbreviation, initial or ordinal is part of its token."""
        tokens_by_chunk = [[chunk] if chunk.isalpha() else self._pattern.findall(chunk) for chunk in text.split()]
        mark_count = sum(is_final_mark(token) for chunk_tokens in tokens_by_chunk for token in chunk_tokens)
        tokens: list[str] = []
        for chunk_tokens in tokens_by_chunk:
            tokens.append(chunk_tokens[0])
            for token in chunk_tokens[1:]:
                if token == "." and self._keeps_period(tokens[-1], has_other_mark=mark_count > 1):
                    tokens[-1] += token
                    mark_count -= 1
                else:
                    tokens.append(token)
        return tokens

    def is_abbreviation(self, word: str) -> bool:
        """Whether `word`, given without its period, is one of the pack's abbreviations."""
        return word in self._abbreviations

    def _keeps_period(self, word: str, has_other_mark: bool) -> bool:
        """Whether the period after `word` belongs to it. An initial or ordinal never takes the only final mark."""
        if self.is_abbreviation(word):
            return True
        is_initial = len(word) == 1 and word.isupper()
        return has_other_mark and (is_initial or (self._dotted_ordinals and bool(_ORDINAL.fullmatch(word))))


get_tokenizer = cache(Tokenizer)
