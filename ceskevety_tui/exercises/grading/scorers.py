"""The bundled ordering network as a scorer of given sentences."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

import numpy as np

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import force_decode
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.pointer.scorer import EncodedBags, PointerScorer
from ceskevety_tui.packs.pack import Pack

type Tokens = tuple[str, ...]

BATCH_TOKENS, MAX_ORDERS_PER_BAG = 400, 32


def score_with_network(
    sentences: Iterable[Tokens], pack: Pack, check_cancelled: CancellationCheck
) -> dict[Tokens, np.ndarray]:
    """Return the log probability of each token among the remaining ones, with shape (2, tokens): forward and backward.

    Orders of the same tokens share the encoder's pass.
    """
    by_bag = defaultdict[Tokens, list[Tokens]](list)
    for tokens in dict.fromkeys(sentences):
        by_bag[tuple(sorted(tokens))].append(tokens)
    groups = [group for orders in by_bag.values() for group in batched(orders, MAX_ORDERS_PER_BAG, strict=False)]
    scores: dict[Tokens, np.ndarray] = {}
    for batch in group_by_size(groups, lambda group: len(group[0]), BATCH_TOKENS):
        bags = [
            Bag.from_tokens(group[0], pack.conventions, pack.get_component(Lexicon).normalize_words) for group in batch
        ]
        shape = max(map(len, batch)), len(bags[0].words)
        slots = np.array([np.resize([_find_slots(tokens) for tokens in group], shape) for group in batch])
        mask, encoded = np.arange(shape[0]) < np.array([[len(group)] for group in batch]), EncodedBags(bags, pack)
        forward = force_decode(PointerScorer(encoded), slots, check_cancelled, mask)
        backward = force_decode(PointerScorer(encoded, backward=True), slots[:, :, ::-1], check_cancelled, mask)
        for group, rows in zip(batch, np.stack([forward, backward], 2), strict=True):
            scores.update(zip(group, rows, strict=False))
    return scores


def _find_slots(tokens: Tokens) -> np.ndarray:
    """Return each token's slot in its bag, whose slots hold the tokens in sorted order."""
    return np.argsort(sorted(range(len(tokens)), key=tokens.__getitem__))
