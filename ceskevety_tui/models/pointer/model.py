"""The pointer network's ONNX Runtime sessions."""

from collections.abc import Sequence

import numpy as np

from ceskevety_tui.models.inference import EmbeddingTable, open_session
from ceskevety_tui.packs.pack import Pack

DIRECTIONS = ("forward", "backward")
MEMORY_NAMES = ("keys", "values", "summands", "targets")
"""The tensors that the encoder precomputes for each decoder."""
STEP_INPUT_NAMES = ("previous", "hidden", "cell", "ages", "equal", *MEMORY_NAMES)
"""The inputs of a decoder's graph, which computes one step."""


class PointerModel:
    """An encoder, and one decoder for each of `DIRECTIONS`."""

    def __init__(self, pack: Pack) -> None:
        self._encoder, *self.decoders = (open_session(pack, f"{name}.onnx") for name in ("encoder", *DIRECTIONS))
        self._embeddings = EmbeddingTable(pack, "network")

    def encode_bags(self, words: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Return the encodings, the equality matrix, and the `MEMORY_NAMES` tensors of each direction.

        The encodings have shape (bags, 1 + slots, hidden); index 0 is the start symbol. The equality matrix has shape
        (bags, slots, slots), and is 1 where two slots have identical features.
        """
        rows = self._embeddings.get_rows(words, keys)
        encodings, *memory = self._encoder.run(None, {"vectors": self._embeddings.compute_vectors(rows)})
        equality = (rows[:, :, None] == rows[:, None]).all(3).astype(np.float32)
        return [encodings, equality, *memory]
