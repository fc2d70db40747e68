"""Finds the permutation of a sentence's tokens that a line of text spells, in any spacing and letter case."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ceskevety_tui.core.sentence import MAX_CHARACTERS, Order, Sentence
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.text.tokens import is_punctuation, normalize_token

MAX_SEARCH_STEPS = 5_000
MAX_LISTED_TOKENS = 6
_ATOM = re.compile(r"(?i:-[lr][rsc]b-)|\w+|\S")


def compute_bag_key(text: str) -> str:
    """Return the sorted letters and digits of `text`, which no reordering, tokenization or change of case alters."""
    return "".join(sorted(filter(str.isalnum, _normalize_characters(text[:MAX_CHARACTERS]))))


def find_order(text: str, sentence: Sentence, config: LanguageConfig) -> Order | None:
    """Return the order of the sentence's tokens in `text`, or None if `text` is not a permutation of them.

    `text` may also have the sentence's exercise number, and the punctuation that only its reference has.
    """
    if len(text) > MAX_CHARACTERS:
        return None
    if Counter(map(normalize_token, text.split())) == Counter(map(normalize_token, sentence.words)):
        return _assign_indices(text.split(), sentence.words)
    reference_only = Counter(filter(is_punctuation, sentence.original)) - Counter(sentence.words)
    optional_tokens = [*sentence.prefix.split(), *reference_only.elements()]
    order = _segment_text(text, sentence.words, optional_tokens, config)
    if order is None and text.endswith(".") and any(word.endswith(".") for word in sentence.words if word != "."):
        # The period of a final abbreviation also ends a detokenized sentence.
        order = _segment_text(f"{text} .", sentence.words, optional_tokens, config)
    return order


def describe_difference(text: str, sentence: Sentence, config: LanguageConfig) -> str:
    """Return the tokens that `text` lacks and adds, such as `lacks 'the'; adds 'a'`."""
    split = get_tokenizer(config).split
    text, input_text = normalize_text(text[:MAX_CHARACTERS]), " ".join(sentence.words)
    counts = (
        [Counter(map(normalize_token, tokenize(side))) for side in (input_text, text)]
        for tokenize in (str.split, split)
    )
    differences = [(expected - actual, actual - expected) for expected, actual in counts if expected != actual]
    if not differences:
        return "splits its words differently"
    missing, added = min(differences, key=lambda pair: pair[0].total() + pair[1].total())
    return "; ".join(
        f"{verb} {_list_tokens(tokens)}" for verb, tokens in (("lacks", missing), ("adds", added)) if tokens
    )


def _list_tokens(counts: Counter[str]) -> str:
    tokens = [repr(token[:40]) for token in counts.elements()]
    remainder = f" and {len(tokens) - MAX_LISTED_TOKENS} more" if len(tokens) > MAX_LISTED_TOKENS else ""
    return ", ".join(tokens[:MAX_LISTED_TOKENS]) + remainder


def _assign_indices(tokens: Sequence[str], words: Sequence[str]) -> Order:
    """Return the index in `words` of each token. Identical spellings are matched first, so that `„` is not `“`."""
    indices: dict[int, int] = {}
    for get_key in (str, normalize_token):
        unused: dict[str, list[int]] = {}
        for index in sorted(set(range(len(words))).difference(indices.values()), reverse=True):
            unused.setdefault(get_key(words[index]), []).append(index)
        for position, token in enumerate(tokens):
            if position not in indices and (candidates := unused.get(get_key(token))):
                indices[position] = candidates.pop()
    return tuple(indices[position] for position in range(len(tokens)))


def _normalize_characters(text: str) -> str:
    """Return `text` in lower case, without HTML entities, and with one spelling of each quote, dash and bracket."""
    return _ATOM.sub(lambda atom: normalize_token(atom[0]), normalize_text(html.unescape(text))).replace('"', "''")


def _remove_optional_spaces(text: str, clitics: tuple[str, ...]) -> str:
    """Return the normalized `text` with a space only between two words, where a detokenizer would keep it."""
    chunks = _normalize_characters(text).split()
    return "".join(
        f" {chunk}" if previous[-1:].isalnum() and chunk[0].isalnum() and not chunk.startswith(clitics) else chunk
        for previous, chunk in zip(["", *chunks], chunks, strict=False)
    )


def _segment_text(
    text: str, words: Sequence[str], optional_tokens: Sequence[str], config: LanguageConfig
) -> Order | None:
    """Split `text` into all of `words` and any of `optional_tokens` by depth-first search, longest token first."""
    clitics = config.tokenization.clitics
    characters = _remove_optional_spaces(text, clitics)
    keys = [_remove_optional_spaces(token, clitics) for token in (*words, *optional_tokens)]
    required_counts, unused_counts = Counter(keys[: len(words)]), Counter(keys)
    keys_by_length = sorted(filter(None, unused_counts), key=len, reverse=True)
    remaining_steps = MAX_SEARCH_STEPS

    def iter_segmentations(start: int) -> Iterator[list[str]]:
        nonlocal remaining_steps
        remaining_steps -= 1
        start += characters.startswith(" ", start)
        if start == len(characters):
            yield []
        for key in keys_by_length:
            if remaining_steps > 0 and unused_counts[key] and characters.startswith(key, start):
                end = start + len(key)
                splits_word = key[-1].isalnum() and characters[end : end + 1].isalnum()
                if not splits_word or characters.startswith(clitics, end):
                    unused_counts[key] -= 1
                    yield from ([key, *rest] for rest in iter_segmentations(end))
                    unused_counts[key] += 1

    segments = next((segments for segments in iter_segmentations(0) if Counter(segments) >= required_counts), None)
    if segments is None:
        return None
    # Tokens with one key, such as `„` and `“`, are taken in the order in which `text` spells them.
    unused_indices, order, cursor = list(range(len(words))), [], 0
    for key in segments:
        if candidates := [index for index in unused_indices if keys[index] == key]:
            if len(candidates) > 1 and is_punctuation(words[candidates[0]]):
                offsets = {index: offset for index in candidates if (offset := text.find(words[index], cursor)) >= 0}
                candidates = sorted(offsets, key=offsets.__getitem__) or candidates
                cursor = offsets.get(candidates[0], cursor - 1) + 1
            unused_indices.remove(candidates[0])
            order.append(candidates[0])
    return tuple(order)
