"""Synthetic errors that break the pack's grammar rules.

Random edits seldom produce the error of a rare construction, such as an inverted indirect question. These errors are
exchanges of constituents in the treebank, sampled so that every rule gets many examples.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.rules import RuleSet
from ceskevety_tui.text.tokens import is_punctuation
from ceskevety_tui.training.pointer.sampling import MAX_LENGTH
from ceskevety_tui.training.syntax.treebank import Treebank
from ceskevety_tui.training.syntax.word_classes import TAG_PREFIX_LENGTH

MAX_SENTENCES = 120_000
MIN_CONTEXT_COUNT = 4
"""A context with fewer exchanges is usually an annotation error."""
RULE_COUNT_POWER = 0.1
"""A rule is sampled in proportion to this power of its number of errors. At 0, all rules are equally frequent."""
EXCHANGE_SIZES = ((1, 1), (1, 2), (2, 1))
"""The numbers of constituents in the two exchanged spans."""


class RuleErrors(NamedTuple):
    """Parallel arrays with one entry per error."""

    sentences: np.ndarray
    """Indices into the treebank."""
    edits: np.ndarray
    """The edit that corrupts the sentence, with shape (errors, 3)."""
    weights: np.ndarray
    """Unnormalized sampling probabilities."""


class _Constituent(NamedTuple):
    start: int
    end: int
    label: tuple[str, str]
    """The tag prefix and the relation of its topmost word. The relation is empty for the head itself."""


def find_rule_errors(treebank: Treebank, mask: np.ndarray, rules: RuleSet) -> RuleErrors:
    """Return the errors of the sentences where `mask` is true.

    Exchanges with the same context are assumed to break the same rule, so only one of them is matched against `rules`.
    """
    exchanges: defaultdict[Hashable, list[tuple[int, ...]]] = defaultdict(list)
    indices = np.flatnonzero(mask & (treebank.corpus.lengths <= MAX_LENGTH)).tolist() if rules.names else []
    for index in islice(indices, MAX_SENTENCES):
        for context, edit in _iter_exchanges(treebank.get_parse(index)):
            exchanges[context].append((index, *edit))
    errors: list[tuple[int, ...]] = []
    rule_names: list[str] = []
    for group in exchanges.values():
        if len(group) < MIN_CONTEXT_COUNT:
            continue
        index, *bounds = group[0]
        if name := _find_broken_rule(treebank.get_parse(index), Edit(*bounds), rules):
            errors += group
            rule_names += [name] * len(group)
    counts, table = Counter(rule_names), np.array(errors, np.int32).reshape(-1, 4)
    weights = np.array([counts[name] for name in rule_names]) ** (RULE_COUNT_POWER - 1)
    return RuleErrors(table[:, 0], table[:, 1:], weights)


def _find_broken_rule(parse: Parse, edit: Edit, rules: RuleSet) -> str | None:
    """Return the name of the first rule of positive strength that `edit` breaks."""
    indices = range(len(parse.words))
    matches = rules.match_corrections(parse.reorder(edit.apply(indices)), edit.invert().apply(indices))
    return next((match.name for match in matches if match.strength > 0), None)


def _iter_exchanges(parse: Parse) -> Iterator[tuple[Hashable, Edit]]:
    """Yield each exchange of one head's adjacent constituents that moves no punctuation, after its context.

    The context consists of the head's relation, the sentence's last token if that is punctuation, and the labels of the
    exchanged constituents and of the one before them.
    """
    punctuation = list(map(is_punctuation, parse.words))
    final_mark = parse.words[-1] if punctuation[-1] else ""
    for head, constituents in _iter_constituents(parse):
        labels = [None, *(constituent.label for constituent in constituents)]
        for first_size, second_size in EXCHANGE_SIZES:
            for start in range(len(constituents) - first_size - second_size + 1):
                middle, end = start + first_size, start + first_size + second_size
                edit = Edit(constituents[start].start, constituents[middle].start, constituents[end - 1].end)
                word_count = sum(constituent.end - constituent.start for constituent in constituents[start:end])
                if word_count == edit.end - edit.start and not any(punctuation[edit.start : edit.end]):
                    yield (parse.relations[head], final_mark, first_size, *labels[start : end + 1]), edit


def _iter_constituents(parse: Parse) -> Iterator[tuple[int, list[_Constituent]]]:
    """Yield each token that has dependents, with itself and their subtrees in order. A parse with a cycle has none."""
    top_down = [index for index, head in enumerate(parse.heads) if head == ROOT]
    for index in top_down:
        top_down += parse.dependents[index]
    if len(top_down) < len(parse.words):
        return
    subtrees: dict[int, _Constituent] = {}
    for index in reversed(top_down):
        tag = parse.tags[index][:TAG_PREFIX_LENGTH]
        head = _Constituent(index, index + 1, (tag, ""))
        constituents = sorted([head, *(subtrees[dependent] for dependent in parse.dependents[index])])
        end = max(constituent.end for constituent in constituents)
        subtrees[index] = _Constituent(constituents[0].start, end, (tag, parse.relations[index]))
        if len(constituents) > 1:
            yield index, constituents


class RuleErrorSampler:
    """Samples errors of equally long sentences, with replacement. `lengths` are those of the treebank's sentences."""

    def __init__(self, errors: RuleErrors, lengths: np.ndarray, random: np.random.Generator) -> None:
        self._errors, self._random, error_lengths = errors, random, lengths[errors.sentences]
        self._groups = {length: np.flatnonzero(error_lengths == length) for length in np.unique(error_lengths).tolist()}
        self._length_weights = np.array([errors.weights[group].sum() for group in self._groups.values()])

    def sample_errors(self, batch_size: int) -> tuple[np.ndarray, np.ndarray]:
        """Return sentence indices whose lengths sum to about `batch_size`, and an edit for each."""
        length = int(self._random.choice(list(self._groups), p=self._length_weights / self._length_weights.sum()))
        group = self._groups[length]
        weights = self._errors.weights[group]
        sample = self._random.choice(group, max(1, batch_size // length), p=weights / weights.sum())
        return self._errors.sentences[sample], self._errors.edits[sample]
