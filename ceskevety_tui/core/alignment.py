"""Makes two token sequences comparable when they differ in punctuation or in how words are grouped into tiles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from ceskevety_tui.text.tokens import normalize_token

MAX_COMPARABLE_PAIRS = 64
Tokens = Sequence[str]


def split_into_words(tokens: Tokens) -> list[str]:
    """Return the alphanumeric runs of `tokens`, without punctuation, symbols and ANSI escape sequences."""
    text = " ".join(token for token in tokens if not _is_ansi_escape(token))
    return re.findall(r"\w+", unicodedata.normalize("NFC", text))


def describe_word_difference(first: Tokens, second: Tokens) -> str:
    """Return a message that lists the words that only one sequence has, or an empty string if there are none."""
    first_counts, second_counts = (Counter(map(normalize_token, split_into_words(side))) for side in (first, second))
    extra_words = {"first": first_counts - second_counts, "second": second_counts - first_counts}
    return "; ".join(
        f"only the {side} has {', '.join(repr(word[:40]) for word in words)}"
        for side, words in extra_words.items()
        if words
    )


def iter_comparable_pairs(first: Tokens, second: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """Yield pairs with equal token multisets, one for each way to drop the punctuation that only one sequence has.

    Tiles are split into words unless both sequences have the same tiles. Nothing is yielded if the words differ.
    """
    for split in (list, _split_tiles, split_into_words):
        first_tokens, second_tokens = split(first), split(second)
        count_differences = Counter(map(normalize_token, first_tokens))
        count_differences.subtract(map(normalize_token, second_tokens))
        first_surplus, second_surplus = +count_differences, -count_differences
        if all(map(_is_ignorable, [*first_surplus, *second_surplus])):
            pairs = product(_drop_surplus(first_tokens, first_surplus), _drop_surplus(second_tokens, second_surplus))
            yield from islice(pairs, MAX_COMPARABLE_PAIRS)
            return


def _split_tiles(tokens: Tokens) -> list[str]:
    return " ".join(tokens).split()


def _is_ansi_escape(token: str) -> bool:
    return token.startswith("\x1b")


def _is_ignorable(token: str) -> bool:
    """Whether the token is punctuation or an ANSI escape sequence."""
    return _is_ansi_escape(token) or all(
        unicodedata.category(character)[0] == "P" or character == "`" for character in token
    )


def _drop_surplus(tokens: Tokens, surplus: Counter[str]) -> list[Tokens]:
    """Return the subsequences of `tokens` that lack `surplus[key]` occurrences of each normalized token `key`."""
    choices_by_key = []
    for key, count in surplus.items():
        indices = [index for index, token in enumerate(tokens) if normalize_token(token) == key]
        choices_by_key.append(islice(combinations(indices, count), MAX_COMPARABLE_PAIRS))
    dropped_sets = (set(chain(*choice)) for choice in islice(product(*choices_by_key), MAX_COMPARABLE_PAIRS))
    return [[token for index, token in enumerate(tokens) if index not in dropped] for dropped in dropped_sets]
