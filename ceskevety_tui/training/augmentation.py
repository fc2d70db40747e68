"""Data augmentation: randomly applies the tokenization and punctuation variants that occur in users' input."""

from dataclasses import replace
from itertools import cycle
from random import Random

from ceskevety_tui.core.sentence import Sentence, get_final_mark
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tokens import split_suffix

SPLIT_ALL_CLITICS_RATE = 0.12
"""The probability of Penn Treebank tokenization: `do` `n't`."""
SPLIT_APOSTROPHE_CLITICS_RATE = 0.06
"""The probability of splitting only the clitics that start with an apostrophe."""
SPLIT_PERIODS_RATE = 0.3
"""The probability of splitting the period off abbreviations and ordinals."""
CURLY_QUOTES_RATE = 0.5
DROP_FINAL_MARK_RATE = 0.08


def augment_sentence(sentence: Sentence, conventions: LanguageConfig, random: Random) -> Sentence:
    """Return a random variant of `sentence`. It loses its tags and heads if a token is split."""
    words = list(sentence.words)
    draw = random.random()
    if draw < SPLIT_ALL_CLITICS_RATE + SPLIT_APOSTROPHE_CLITICS_RATE:
        clitics = list(conventions.tokenization.clitics)
        if draw >= SPLIT_ALL_CLITICS_RATE:
            clitics = [clitic for clitic in clitics if clitic.startswith("'")]
        words = [part for word in words for part in split_suffix(word, clitics)]
    if random.random() < SPLIT_PERIODS_RATE:
        words = [part for word in words for part in split_suffix(word, ["."] if word.count(".") == 1 else [])]
    if len(words) != len(sentence.words):
        sentence = Sentence(tuple(words))
    if words.count('"') % 2 == 0 and random.random() < CURLY_QUOTES_RATE:
        quotes = cycle(conventions.tokenization.quotes)
        words = [next(quotes) if word == '"' else word for word in words]
    if get_final_mark(words[1:]) and random.random() < DROP_FINAL_MARK_RATE:
        words.pop()
    heads = tuple(head if head < len(words) else -1 for head in sentence.heads[: len(words)])
    return replace(sentence, words=tuple(words), tags=sentence.tags[: len(words)], heads=heads)
