"""The shuffling procedure of the thesis (section 2.2.1)."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from ceskevety_tui.core.sentence import Order, Reference, Segment, Sentence, flatten_passages, get_final_mark


def draw_shuffled_order(words: Sequence[str], random: Random, uniform: bool = False) -> Order:
    """Return a random permutation that keeps a final mark last: a uniform one, or the thesis's random swaps."""
    order = list(range(len(words) - 1 if get_final_mark(words) else len(words)))
    if uniform:
        random.shuffle(order)
    elif order:
        for _ in range(random.randint(0, len(words) + 2)):
            first, second = random.randrange(len(order)), random.randrange(len(order))
            order[first], order[second] = order[second], order[first]
    return (*order, *range(len(order), len(words)))


def shuffle_sentences(
    sentences: Iterable[Segment], seed: int | None = None, uniform: bool = False, keep_tags: bool = False
) -> Iterator[Segment]:
    """Yield each sentence, or the original of a test pair, shuffled and with its correct order as the reference.

    Tags that were assigned in the correct order leak that order, so they are dropped unless `keep_tags` is set.
    """
    random = Random(seed)
    for sentence in flatten_passages(sentences):
        if not isinstance(sentence, Sentence) or not sentence.is_processable:
            yield sentence
            continue
        original = sentence.original or sentence.words
        order = draw_shuffled_order(original, random, uniform)
        tags = tuple(sentence.tags[index] for index in order) if keep_tags and sentence.tags else ()
        words = tuple([original[index] for index in order])
        yield Sentence(
            words,
            tags,
            line=sentence.line,
            language=sentence.language,
            reference=sentence.reference or Reference(original),
            reader_diagnostic=sentence.reader_diagnostic,
            prefix=sentence.prefix,
            annotation=sentence.annotation and sentence.annotation.reorder(order),
        )
