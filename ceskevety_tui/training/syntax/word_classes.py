"""The word classes that the error model conditions on, derived from a treebank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from ceskevety_tui.core.changes import find_changed_spans
from ceskevety_tui.core.edits import find_edit
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.text.tokens import is_punctuation, normalize_token
from ceskevety_tui.training.syntax.error_model import (
    ANY_WORD_CLASS,
    FREQUENT_WORD_CLASS,
    RESERVED_CLASS_COUNT,
    ObservedError,
)
from ceskevety_tui.training.syntax.treebank import Treebank

FREQUENT_WORD_COUNT = 120
TAG_PREFIX_LENGTH, SUFFIX_LENGTH = 2, 3


class WordClasses:
    """Maps a word to the classes of its most frequent tag and relation and, if frequent, a word-specific class."""

    def __init__(self, treebank: Treebank) -> None:
        corpus = treebank.corpus
        names = [(f"tag {tag[:TAG_PREFIX_LENGTH]}", f"relation {relation}") for tag, relation in treebank.label_pairs]
        pairs, counts = np.unique(corpus.words.astype(np.int64) * len(names) + corpus.tags, return_counts=True)
        label_counts_by_key: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        key_counts = Counter[str]()
        # A suffix is stored under a key that starts with a space, which no word has.
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            key = normalize_token(corpus.forms[pair // len(names)])
            key_counts[key] += count
            label_counts_by_key[key][names[pair % len(names)]] += count
            label_counts_by_key[f" {key[-SUFFIX_LENGTH:]}"][names[pair % len(names)]] += 1
        indices: defaultdict[str, int] = defaultdict(lambda: RESERVED_CLASS_COUNT + len(indices))
        self._label_classes = {
            key: [indices[name] for name in max(label_counts, key=label_counts.__getitem__)]
            for key, label_counts in label_counts_by_key.items()
        }
        self._word_classes = {
            key: [FREQUENT_WORD_CLASS, indices[f"word {key}"]] for key, _ in key_counts.most_common(FREQUENT_WORD_COUNT)
        }
        self.class_count = RESERVED_CLASS_COUNT + len(indices)

    def get_classes(self, key: str) -> list[int]:
        """Return five class indices, padded with `ANY_WORD_CLASS`. An unknown word is classified by its suffix."""
        padding = [ANY_WORD_CLASS] * 2
        label_classes = self._label_classes.get(key) or self._label_classes.get(f" {key[-SUFFIX_LENGTH:]}", padding)
        return [ANY_WORD_CLASS, *label_classes, *self._word_classes.get(key, padding)]

    def extract_errors(self, pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Iterator[ObservedError]:
        """Yield each error of the (written, correct) `pairs` that is one edit and moves no punctuation."""
        for written, correct in pairs:
            order = align_tokens(correct, written)
            punctuation = list(map(is_punctuation, correct))
            for span in find_changed_spans(order):
                if (edit := find_edit(order, span)) and not any(punctuation[span.start : span.stop]):
                    classes = torch.tensor([self.get_classes(normalize_token(word)) for word in correct])
                    yield ObservedError(classes, torch.tensor(punctuation), edit)
