"""A sentence with its tags and dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

ROOT = -1
"""The head index of a token that has no head."""


@dataclass(frozen=True)
class Parse:
    """Parallel tuples with one entry per token, punctuation included. The heads contain no cycle."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    """Tags of the pack's tag set."""
    heads: tuple[int, ...]
    """The index of each token's head, or `ROOT`."""
    relations: tuple[str, ...]
    """Dependency relations in the scheme of the pack's treebank. The root's is `root`."""

    @cached_property
    def dependents(self) -> tuple[tuple[int, ...], ...]:
        """The indices of each token's direct dependents, in sentence order."""
        dependents: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(self.heads):
            if head != ROOT:
                dependents[head].append(index)
        return tuple(map(tuple, dependents))

    def get_subtree(self, index: int) -> list[int]:
        """Return the sorted indices of the token at `index` and all its descendants."""
        subtree = [index]
        for token in subtree:
            subtree += self.dependents[token]
        return sorted(subtree)

    def reorder(self, order: Sequence[int]) -> Parse:
        """Return the same tree with its tokens permuted: new token `i` is old token `order[i]`."""
        new_indices = {old: new for new, old in enumerate(order)} | {ROOT: ROOT}
        return Parse(
            tuple([self.words[index] for index in order]),
            tuple([self.tags[index] for index in order]),
            tuple([new_indices[self.heads[index]] for index in order]),
            tuple([self.relations[index] for index in order]),
        )
