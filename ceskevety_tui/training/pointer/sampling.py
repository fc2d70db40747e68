"""Samples batches of equally long sentences, in a mixture of corpus roles that changes during training."""

from collections.abc import Iterator

import numpy as np

from ceskevety_tui.training.corpus import SentenceRole

MIN_LENGTH, MAX_LENGTH = 2, 56
"""Sentences with a token count outside this range are not trained on."""
FINAL_BACKGROUND_WEIGHT = 0.2
"""The sampling weight of background text decays linearly from 1 to this value."""
FINAL_FINISH_RATIO, FINISH_RAMP = 0.55, (0.7, 0.9)
"""The ratio of in-domain text rises to `FINAL_FINISH_RATIO` over the progress interval `FINISH_RAMP`."""
LENGTH_POWER = 0.75
"""At 1, all tokens are sampled equally often. A lower value favours short sentences, the most common input."""


class SentenceSampler:
    """Groups sentence indices by role and size.

    `lengths` are the sentences' token counts, and `sizes` their lengths in the unit that the model reads.
    """

    def __init__(self, lengths: np.ndarray, sizes: np.ndarray, roles: np.ndarray, random: np.random.Generator) -> None:
        self._random = random
        self._groups: list[dict[int, np.ndarray]] = []
        self._queues: dict[tuple[int, int], np.ndarray] = {}
        token_counts = []
        for role in SentenceRole:
            sentences = np.flatnonzero((roles == role) & (lengths >= MIN_LENGTH) & (lengths <= MAX_LENGTH))
            role_sizes = sizes[sentences]
            self._groups.append({size: sentences[role_sizes == size] for size in np.unique(role_sizes).tolist()})
            token_counts.append(lengths[sentences].sum())
        self.token_count = int(sum(token_counts[: SentenceRole.HELD_OUT]))
        self._corpus_ratios = np.array(token_counts[: SentenceRole.HELD_OUT]) / max(1, self.token_count)

    def compute_role_probabilities(self, progress: float) -> np.ndarray:
        """Return the probability of sampling each training role when the run is at `progress`, from 0 to 1."""
        background_weight = np.interp(progress, (0, 1), (1, FINAL_BACKGROUND_WEIGHT))
        weights: np.ndarray = self._corpus_ratios * [1, 1, background_weight]
        if initial := weights[SentenceRole.FINISH]:
            final = max(initial, weights[SentenceRole.GENERAL :].sum() * FINAL_FINISH_RATIO / (1 - FINAL_FINISH_RATIO))
            weights[SentenceRole.FINISH] = np.interp(progress, FINISH_RAMP, (initial, final))
        return weights / weights.sum()

    def sample_sentences(self, batch_size: int, progress: float) -> np.ndarray:
        """Sample sentence indices of one role and size, without replacement. The sizes sum to about `batch_size`."""
        role = int(self._random.choice(SentenceRole.HELD_OUT, p=self.compute_role_probabilities(progress)))
        groups = self._groups[role]
        weights = np.array([size**LENGTH_POWER * len(group) for size, group in groups.items()])
        size = int(self._random.choice(list(groups), p=weights / weights.sum()))
        queue, sentence_count = self._queues.get((role, size), groups[size][:0]), max(1, batch_size // size)
        if len(queue) < sentence_count:
            queue = np.concatenate([queue, self._random.permutation(groups[size])])
        self._queues[role, size] = queue[sentence_count:]
        return queue[:sentence_count]

    def iterate_sentences(self, role: SentenceRole, batch_size: int) -> Iterator[np.ndarray]:
        """Yield every sentence of `role` once, in batches like those of `sample_sentences`."""
        for size, group in self._groups[role].items():
            sentence_count = max(1, batch_size // size)
            yield from np.split(group, range(sentence_count, len(group), sentence_count))
