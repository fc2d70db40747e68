"""The scorers' representation of a sentence: a bag of words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ceskevety_tui.core.sentence import ConstraintGroups, Order
from ceskevety_tui.text.casing import is_casing_uninformative
from ceskevety_tui.text.conventions import LanguageConfig
from ceskevety_tui.text.tokens import unescape_treebank_token


@dataclass(frozen=True)
class Bag:
    """A sentence's words, sorted so that the input order cannot affect a result.

    A slot is an index into the bag, and every list has one item per slot. A tile (a token of several words) has
    consecutive slots.
    """

    words: list[str]
    keys: list[str]
    """The normalized words, which the models look up."""
    tokens: list[str]
    """The token that contains the slot's word."""
    token_indices: list[int]
    """That token's index in the input."""
    clitics: Mapping[int, int]
    """Maps the input index of a host word to the input index of the clitic that is merged into its slot."""
    constraint_groups: list[int]

    @classmethod
    def from_tokens(
        cls,
        tokens: Sequence[str],
        conventions: LanguageConfig,
        normalize_words: Callable[[Sequence[str]], list[str]],
        constraint_groups: ConstraintGroups = (),
        clitics: Mapping[int, int] | None = None,
    ) -> Bag:
        clitics, groups = clitics or {}, constraint_groups or (0,) * len(tokens)
        tokens = [token + tokens[clitics[index]] if index in clitics else token for index, token in enumerate(tokens)]
        slots = [
            (unescape_treebank_token(word, conventions.tokenization.quotes), tokens[index], index, groups[index])
            for index in sorted(range(len(tokens)), key=lambda index: (tokens[index], groups[index]))
            if index not in clitics.values()
            for word in tokens[index].split(" ")
        ]
        words, slot_tokens, token_indices, slot_groups = map(list, zip(*slots, strict=True))
        if is_casing_uninformative(words):
            words = [word.lower() for word in words]
        return cls(words, normalize_words(words), slot_tokens, token_indices, clitics, slot_groups)

    @property
    def input_slots(self) -> list[int]:
        """The slots in input order."""
        return sorted(range(len(self.words)), key=self.token_indices.__getitem__)

    @property
    def movable_token_count(self) -> int:
        """The number of tokens that share their constraint group with another token; at least 1."""
        group_sizes = Counter(dict(zip(self.token_indices, self.constraint_groups, strict=True)).values())
        return sum(size for size in group_sizes.values() if size > 1) or 1

    def order_to_slots(self, order: Order) -> list[int]:
        """Convert a permutation of the input's token indices to a permutation of slots."""
        positions = {token_index: position for position, token_index in enumerate(order)}
        return sorted(range(len(self.words)), key=lambda slot: positions[self.token_indices[slot]])

    def slots_to_order(self, slots: Sequence[int]) -> Order:
        """Convert a sequence of slots to the input's token indices. A merged clitic follows its host."""
        indices = [self.token_indices[slot] for slot in slots]
        if self.clitics:
            indices = [index for host in indices for index in (host, self.clitics.get(host, host))]
        return tuple(dict.fromkeys(indices))
