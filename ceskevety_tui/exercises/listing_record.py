"""Encodes the orders that a key listed when it was written, so that a reader can tell which the teacher deleted.

A record is one opaque word: a CRC-32 of the key's sorted words, and then each order as indices into those words. It
stays valid if the teacher makes another order the key, and becomes invalid if she changes a word.
"""

import re
from base64 import b32decode, b32encode
from collections.abc import Iterable, Sequence
from itertools import batched
from zlib import crc32

from ceskevety_tui.core.sentence import MAX_TOKENS
from ceskevety_tui.exercises.matching import split_spellings

RECORD_HEADER = "listed"
"""The name of the record's column or JSON field."""
RECORD_PATTERN = re.compile("k[a-z2-7]{7,}")


def encode_listing(key: str, orders: Iterable[str]) -> str:
    """Return the record of those `orders` that have the words of `key`."""
    bag = sorted(split_spellings(key))
    permutations = (words for order in orders if sorted(words := split_spellings(order)) == bag)
    slots = bytes(bag.index(word) for words in permutations for word in words if len(bag) <= MAX_TOKENS)
    return "k" + b32encode(_compute_checksum(bag) + slots).decode().rstrip("=").lower()


def decode_listing(record: str, key: str) -> list[list[str]] | None:
    """Return the normalized words of each order in `record`, or `None` if it is not a record of the words of `key`."""
    bag, digits = sorted(split_spellings(key)), record[1:].upper()
    try:
        data = b32decode(digits + "=" * (-len(digits) % 8))
        orders = [[bag[slot] for slot in slots] for slots in batched(data[4:], len(bag), strict=True)]
    except ValueError, IndexError:
        return None
    return orders if data[:4] == _compute_checksum(bag) else None


def _compute_checksum(bag: Sequence[str]) -> bytes:
    return crc32(" ".join(bag).encode(errors="replace")).to_bytes(4)
