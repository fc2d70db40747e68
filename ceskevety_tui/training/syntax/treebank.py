"""A treebank as flat arrays."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ceskevety_tui.core.parse import Parse
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.training.corpus import Corpus

_SEPARATOR = "\t"


@dataclass(frozen=True)
class Treebank:
    corpus: Corpus
    """Each of its tag names joins a tag and a relation."""

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> Treebank:
        """Collect those of `sentences` that have tags and labelled dependencies."""
        return cls(
            Corpus.from_sentences(
                replace(sentence, tags=tuple(map(_join_labels, sentence.tags, sentence.relations, strict=True)))
                for sentence in sentences
                if sentence.tags and sentence.relations
            )
        )

    @cached_property
    def label_pairs(self) -> list[tuple[str, str]]:
        """The tag and the relation that each value of `corpus.tags` stands for."""
        return list(map(_split_labels, self.corpus.tag_names))

    def get_parse(self, index: int) -> Parse:
        corpus = self.corpus
        tokens = slice(*corpus.starts[index : index + 2])
        tags, relations = zip(*(self.label_pairs[label] for label in corpus.tags[tokens].tolist()), strict=True)
        words = tuple([corpus.forms[word] for word in corpus.words[tokens].tolist()])
        return Parse(words, tags, tuple(corpus.heads[tokens].tolist()), relations)

    def compute_relation_coverage(self, relations: Container[str]) -> float:
        """Return the fraction of tokens whose relation is one of `relations`."""
        return float(np.array([relation in relations for _, relation in self.label_pairs])[self.corpus.tags].mean())


def _join_labels(tag: str, relation: str) -> str:
    return f"{tag}{_SEPARATOR}{relation.lower()}"


def _split_labels(name: str) -> tuple[str, str]:
    tag, _, relation = name.partition(_SEPARATOR)
    return tag, relation
