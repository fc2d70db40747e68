"""ONNX Runtime sessions and embedding tables, shared by the pointer network and the syntax network."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import onnxruntime

from ceskevety_tui.models.pointer.features import compute_feature_rows
from ceskevety_tui.packs.pack import Pack


def open_session(pack: Pack, file_name: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it before this package.
    options = onnxruntime.SessionOptions()
    # Whole batches run in parallel, which scales better than threads inside such small matrix products.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(pack.read_file(file_name), options, providers=["CPUExecutionProvider"])


class EmbeddingTable:
    """The quantized table in the pack's files `NAME.txt` and `NAME.npz`."""

    def __init__(self, pack: Pack, name: str) -> None:
        vocabulary, arrays = pack.read_index(f"{name}.txt"), pack.read_arrays(f"{name}.npz")
        self._table, self._scales, bucket_count = arrays["table"], arrays["scales"], int(arrays["buckets"])
        self._get_rows = lru_cache(20_000)(lambda word, key: compute_feature_rows(word, key, vocabulary, bucket_count))

    def get_rows(self, words: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]) -> np.ndarray:
        """Return each token's row indices, with shape (sentences, tokens, features). The sentences have one length."""
        return np.array([list(map(self._get_rows, *pair, strict=True)) for pair in zip(words, keys, strict=True)])

    def compute_vectors(self, rows: np.ndarray) -> np.ndarray:
        """Return the sum of each token's `rows`, with shape (sentences, tokens, embedding)."""
        return (self._scales[rows][:, :, None] @ self._table[rows].astype(np.float32))[:, :, 0]
