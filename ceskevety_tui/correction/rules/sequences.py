"""The sequences that patterns match: a sentence's tokens, and the constituents of each head."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.rules.classes import DETACHED, FOREIGN, FRAGMENT, HEAD, TokenClasses
from ceskevety_tui.text.tokens import is_punctuation

type Symbol = int | str
"""The class mask of a word or constituent, or the character of a punctuation token."""


class ItemSequence(NamedTuple):
    """Parallel arrays with one entry per item. An item is a token or a constituent."""

    symbols: tuple[Symbol, ...]
    identifiers: Sequence[int]
    """The index of the item's topmost token, which identifies it in any order."""
    tokens: Sequence[Sequence[int]]
    """The indices of the item's tokens."""
    head_mask: int | None
    """The classes of the head of a sequence of constituents; `None` for the sequence of tokens."""


class ClassifiedParse:
    """A parse with the classes of its tokens, which do not depend on their order. Punctuation is outside the tree."""

    def __init__(self, parse: Parse, keys: Sequence[str], classes: TokenClasses) -> None:
        self._add_role = classes.add_role
        self._symbols: list[Symbol] = [key[:1].strip("<>|") if is_punctuation(key) else 0 for key in keys]
        self.is_question = "?" in takewhile(lambda symbol: isinstance(symbol, str), reversed(self._symbols))
        self._heads: dict[int, int] = {}
        """The nearest ancestor of each word that is itself a word. Heads come before their dependents."""
        self._branches: dict[int, dict[int, int]] = {ROOT: {}}
        """For each word, a map from each ancestor to that ancestor's dependent on the path to the word."""
        queue = [(index, ROOT) for index, head in enumerate(parse.heads) if head == ROOT]
        for index, head in queue:
            if self._symbols[index] == 0:
                self._heads[index], self._branches[index] = head, self._branches[head] | {head: index}
            for dependent in parse.dependents[index]:
                queue.append((dependent, index if index in self._heads else head))
        self._subtrees: dict[int, list[int]] = {ROOT: []}
        dependent_masks: dict[int, int] = {}
        for index, head in reversed(self._heads.items()):
            mask = classes.classify_token(
                keys[index], parse.tags[index], parse.relations[index], dependent_masks.get(index, 0)
            )
            self._symbols[index] = mask
            dependent_masks[head] = dependent_masks.get(head, 0) | mask & classes.dependent_classes
            self._subtrees.setdefault(head, [head]).extend(self._subtrees.get(index, (index,)))

    def list_heads(self) -> list[int]:
        """Return `ROOT`, which stands for the whole sentence, and the words that have dependents."""
        return list(self._subtrees)

    def build_sequence(self, head: int, order: Sequence[int], positions: Sequence[int]) -> ItemSequence:
        """Return the constituents of `head` in `order`, or the tokens for `ROOT`. `positions` is `order`'s inverse."""
        symbols = self._symbols
        if head == ROOT:
            return ItemSequence(tuple([symbols[index] for index in order]), order, [(index,) for index in order], None)
        span = [positions[index] for index in self._subtrees[head]]
        start = min(span)
        owners, runs = self._group_tokens(head, order[start : max(span) + 1])
        is_detached = start == 0 or order[start - 1] not in self._heads
        head_mask = self._add_role(symbols[head], HEAD)
        item_symbols: list[Symbol] = []
        for item, (owner, run) in enumerate(zip(owners, runs, strict=True)):
            if owner in run:
                item_symbols.append(head_mask if owner == head else symbols[owner])
            else:
                owners[item] = top = next(index for index in run if self._heads.get(index, index) not in run)
                item_symbols.append(FOREIGN if owner == ROOT else self._add_role(symbols[top], FRAGMENT))
        return ItemSequence(tuple(item_symbols), owners, runs, self._add_role(head_mask, DETACHED * is_detached))

    def _group_tokens(self, head: int, indices: Sequence[int]) -> tuple[list[int], list[list[int]]]:
        """Split `indices` into runs with one owner: `head`, one of its dependents, or `ROOT` for foreign words.

        Punctuation joins the run that surrounds it, and is otherwise a run that owns itself.
        """
        owners: list[int] = []
        runs: list[list[int]] = []
        punctuation: list[int] = []
        for index in indices:
            if index not in self._heads:
                punctuation.append(index)
                continue
            owner = head if index == head else self._branches[index].get(head, ROOT)
            if owners and owner == owners[-1]:
                runs[-1] += *punctuation, index
            else:
                owners += *punctuation, owner
                runs += [[token] for token in (*punctuation, index)]
            punctuation.clear()
        return owners, runs
