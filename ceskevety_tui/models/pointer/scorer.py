"""The pointer network as a scorer for decoding."""

from collections.abc import Sequence

import numpy as np

from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import gather_hypotheses
from ceskevety_tui.models.pointer.model import MEMORY_NAMES, STEP_INPUT_NAMES, PointerModel
from ceskevety_tui.packs.pack import Pack

GROUP_OVERHEAD = 1.5
"""The fixed cost of decoding a group of hypotheses, in units of the cost of one hypothesis."""


class EncodedBags:
    """The encoder's output for a batch, which any number of scorers in either direction can share."""

    def __init__(self, bags: Sequence[Bag], pack: Pack) -> None:
        self.model = pack.get_component(PointerModel)
        words, keys = [bag.words for bag in bags], [bag.keys for bag in bags]
        self.encodings, self.equality, *self.memory = self.model.encode_bags(words, keys)


class PointerScorer:
    """A `Scorer` by the log probability of the next word or, if `backward`, of the previous word."""

    def __init__(self, bags: EncodedBags, backward: bool = False) -> None:
        self._bags, self._decoder = bags, bags.model.decoders[backward]
        self._memory = bags.memory[len(MEMORY_NAMES) :] if backward else bags.memory[: len(MEMORY_NAMES)]
        self._lstm_state = [np.zeros_like(bags.encodings[0, :1])] * 2
        """The hidden and cell states, each with shape (rows, hidden)."""
        self._state_rows: np.ndarray = np.zeros((len(bags.encodings), 1), np.intp)
        """Each hypothesis's row in the LSTM state, with shape (bags, hypotheses)."""
        self._last_word_indices = self._state_rows
        """The index of each hypothesis's last word in the encodings, with the same shape."""

    def score_next(self, positions: np.ndarray, step: int) -> np.ndarray:
        slot_count, scores = positions.shape[2], np.zeros(positions.shape, np.float32)
        is_active = positions.min(2) == 0
        if step == slot_count - 1 or not is_active.any():
            return scores
        group_bags, hypotheses = _group_active_hypotheses(is_active)
        selection = group_bags[:, None], hypotheses
        # An age is the number of steps since the start symbol or a slot was output, or 0 for an unused slot.
        active_positions = positions[selection]
        ages = np.full((*hypotheses.shape, slot_count + 1), step + 1, np.int64)
        ages[:, :, 1:] = np.where(active_positions, step + 1 - active_positions, 0)
        last_words = self._bags.encodings[group_bags[:, None], self._last_word_indices[selection]]
        hidden, cell = (state[self._state_rows[selection]] for state in self._lstm_state)
        memory = [self._bags.equality, *self._memory]
        if not np.array_equal(group_bags, np.arange(len(positions))):
            memory = [tensor[group_bags] for tensor in memory]
        inputs = dict(zip(STEP_INPUT_NAMES, (last_words, hidden, cell, ages, *memory), strict=True))
        log_probabilities, *lstm_state = self._decoder.run(None, inputs)
        self._lstm_state = [state.reshape(hypotheses.size, -1) for state in lstm_state]
        self._state_rows = np.zeros(is_active.shape, np.intp)
        self._state_rows[selection] = np.arange(hypotheses.size).reshape(hypotheses.shape)
        scores[selection] = log_probabilities
        return scores

    def advance_states(self, parents: np.ndarray, slots: np.ndarray, is_last_step: bool) -> float:
        self._state_rows, self._last_word_indices = gather_hypotheses(self._state_rows, parents), slots + 1
        return 0.0


def _group_active_hypotheses(is_active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split each bag's active hypotheses into groups of the one size that minimizes the decoder's total cost.

    Return the bag indices, with shape (groups,), and the hypothesis indices, with shape (groups, group size).
    A bag's last group is padded with its last active hypothesis.
    """
    active_counts = is_active.sum(1)
    sizes = np.arange(1, active_counts.max() + 1)
    group_counts = ((active_counts[:, None] + sizes - 1) // sizes).sum(0)
    group_size = sizes[(group_counts * (sizes + GROUP_OVERHEAD)).argmin()]
    bags, groups = np.nonzero(np.arange(0, active_counts.max(), group_size) < active_counts[:, None])
    ranks = np.minimum(groups[:, None] * group_size + np.arange(group_size), active_counts[bags, None] - 1)
    return bags, np.argsort(~is_active, 1, kind="stable")[bags[:, None], ranks]
