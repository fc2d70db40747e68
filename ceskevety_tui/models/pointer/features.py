"""A token's features, as row indices into an embedding table. Training and inference share them."""

from collections.abc import Mapping
from zlib import crc32

from ceskevety_tui.models.word_shapes import mask_digits

UNKNOWN_ROW, LOWERCASE_ROW, CAPITALIZED_ROW, UPPERCASE_ROW = range(4)
RESERVED_ROW_COUNT = 4
BACKGROUND_ROW = RESERVED_ROW_COUNT
"""Marks background text in training. It is also the first hash bucket, so a few rare features share it."""
WORD_COLUMN, SHAPE_COLUMN = 0, 1


def compute_feature_rows(word: str, key: str, vocabulary: Mapping[str, int], bucket_count: int) -> list[int]:
    """Return the rows for the word, its shape, four suffixes and two prefixes.

    The table consists of the reserved rows, `bucket_count` hash buckets, and the vocabulary, in that order.
    """

    def hash_feature(feature: str) -> int:
        return RESERVED_ROW_COUNT + crc32(feature.encode(errors="replace")) % bucket_count

    if word.islower():
        shape_row = LOWERCASE_ROW
    elif word.isupper() and len(word) > 1:
        shape_row = UPPERCASE_ROW
    elif word != word.lower():
        shape_row = CAPITALIZED_ROW
    else:
        shape_row = hash_feature("=" + mask_digits(word))
    word_id = vocabulary.get(key)
    return [
        UNKNOWN_ROW if word_id is None else RESERVED_ROW_COUNT + bucket_count + word_id,
        shape_row,
        *(hash_feature(f"{length}>{key[-length:]}") for length in (1, 2, 3, 4)),
        *(hash_feature(f"{length}<{key[:length]}") for length in (3, 5)),
    ]
