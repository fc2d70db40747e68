"""A loaded language model: subword encoding and log probabilities."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
import torch

from ceskevety_tui.core.errors import ModelError
from ceskevety_tui.models.huggingface.prefix_tree import CachedPrefixTree, PrefixTree

DUMMY_PREFIXES = ("", "\n", "§", "1")
"""Candidates for a prefix that stops the tokenizer from treating a word as the start of a text."""
SUBWORDS_PER_UNCACHED_PASS = 256
CPU_SOFTMAX_BLOCK_ROWS = 4
"""A block of this many rows of logits fits in the CPU cache."""


@dataclass
class LanguageModel:
    """A Transformers model with its tokenizer."""

    network: Any
    tokenizer: Any
    masked: bool
    """Whether it is a masked model rather than a causal one."""
    uses_tree_attention: bool = False
    """Whether hypotheses share a key-value cache. Otherwise every pass runs each hypothesis from its start."""
    is_quantized: bool = False
    """Whether its large linear layers run in 8 bits."""
    _start_entries: dict[object, torch.Tensor] = field(default_factory=dict)
    _start_logits: torch.Tensor | None = None
    _lock: RLock = field(default_factory=RLock)

    @contextmanager
    def lock_for_inference(self) -> Iterator[None]:
        """Enter inference mode, and report lack of memory as ModelError. Tokenizers and hooks are not thread-safe."""
        try:
            with self._lock, torch.inference_mode():
                yield
        except RuntimeError as error:
            if "out of memory" not in str(error) and "can't allocate memory" not in str(error):
                raise
            device_name = "this machine" if self.network.device.type == "cpu" else "the GPU"
            raise ModelError(f"{device_name} is out of memory; choose a lower --effort or a smaller --model") from None

    @property
    def start_id(self) -> int:
        """The ID of the subword that precedes a text."""
        candidates = (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id, 0)
        return int(next(subword_id for subword_id in candidates if subword_id is not None))

    def encode_texts(self, texts: list[str]) -> list[list[int]]:
        """Return each text's subword IDs, never empty. Text that spells a special token is encoded as plain text."""
        with self.lock_for_inference():
            encoded = self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True).input_ids
        return [ids or [self.start_id] for ids in encoded]

    def encode_fragments(self, texts: list[str]) -> list[list[int]]:
        """Return each text's subword IDs in the middle of a text, where SentencePiece adds no leading space."""
        return self._encode_after_prefix(self._dummy_prefix, texts)

    def _encode_after_prefix(self, prefix: str, texts: list[str]) -> list[list[int]]:
        """Return the IDs of each text after `prefix`, or of the text alone if its first subword merges with it."""
        standalone = self.encode_texts(texts)
        if not prefix:
            return standalone
        prefix_ids, *prefixed = self.encode_texts([prefix, *(prefix + text for text in texts)])
        length = len(prefix_ids)
        return [
            ids[length:] if ids[:length] == prefix_ids and len(ids) > length else standalone_ids
            for ids, standalone_ids in zip(prefixed, standalone, strict=True)
        ]

    @cached_property
    def _dummy_prefix(self) -> str:
        """The first of `DUMMY_PREFIXES` with which encoding a text in fragments equals encoding it whole."""
        first_word_ids, expected = self.encode_texts(["It", "It, so"])
        for prefix in DUMMY_PREFIXES:
            comma_ids, last_word_ids = self._encode_after_prefix(prefix, [",", " so"])
            if first_word_ids + comma_ids + last_word_ids == expected:
                return prefix
        return ""

    def create_tree(self) -> PrefixTree:
        return self._create_cached_tree() if self.uses_tree_attention else PrefixTree()

    def _create_cached_tree(self) -> CachedPrefixTree:
        return CachedPrefixTree(self.network.device, self.network.dtype, self._start_entries)

    def freeze_start_subword(self) -> None:
        """Store the keys, values and logits of `start_id` for all later passes with tree attention.

        Its activations are far larger than any other subword's and lose most in 8 bits, yet every row attends to it.
        """
        tree = self._create_cached_tree()
        tree.extend_hypotheses(np.array([0]), np.array([1]))
        [self._start_logits] = self.compute_logits(np.array([self.start_id]), tree)
        self._start_entries = tree.get_start_entries()

    def to_tensor(self, values: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(values).to(self.network.device)

    def score_next_subwords(self, input_ids: np.ndarray, target_ids: np.ndarray, tree: PrefixTree) -> np.ndarray:
        """Return the log probabilities of `target_ids` (rows, targets) after the tree's new `input_ids` (rows,)."""
        with self.lock_for_inference():
            return self.gather_log_probabilities(self.compute_logits(input_ids, tree), target_ids)

    def compute_logits(self, input_ids: np.ndarray, tree: PrefixTree) -> torch.Tensor:
        """Return the logits (rows, vocabulary) for the `input_ids` of the last `tree.extend_hypotheses` call."""
        max_position = getattr(self.network.config, "max_position_embeddings", 1 << 20) - 1
        positions = tree.row_positions.clip(max=max_position)
        if isinstance(tree, CachedPrefixTree):
            inputs = {"input_ids": self.to_tensor(input_ids[None]), "position_ids": self.to_tensor(positions[None])}
            logits = self.network(**inputs, use_cache=False, tree=tree).logits[0]
            if self._start_logits is not None:
                logits[positions == 0] = self._start_logits
            return logits
        sequences, hypotheses = tree.build_sequences(input_ids)[:, : max_position + 1], tree.row_hypotheses
        batch_size = max(1, SUBWORDS_PER_UNCACHED_PASS // sequences.shape[1])
        logits_by_row = {}
        for start in range(0, len(sequences), batch_size):
            end = start + batch_size
            logits = self.network(input_ids=self.to_tensor(sequences[start:end]), use_cache=False).logits
            for row in np.flatnonzero((start <= hypotheses) & (hypotheses < end)).tolist():
                logits_by_row[row] = logits[hypotheses[row] - start, positions[row]].clone()
        return torch.stack([logits_by_row[row] for row in range(len(input_ids))])

    def gather_log_probabilities(self, logits: torch.Tensor, target_ids: np.ndarray) -> np.ndarray:
        """Return the float32 log-softmax of `logits` (rows, vocabulary) at `target_ids` (rows, targets)."""
        block_size = CPU_SOFTMAX_BLOCK_ROWS if logits.is_cpu else len(logits)
        buffer = logits.new_empty((block_size, logits.shape[1]), dtype=torch.float32)
        log_normalizers = []
        for rows in logits.split(block_size):
            block = buffer[: len(rows)].copy_(rows)
            maxima = block.amax(1, keepdim=True)
            log_normalizers.append(block.sub_(maxima).clamp_(min=-60).exp_().sum(1, keepdim=True).log() + maxima)
        return (logits.gather(1, self.to_tensor(target_ids)) - torch.cat(log_normalizers)).cpu().numpy()
