"""Tree attention: one key-value cache for all hypotheses of a search, in which a subword attends to its ancestors.

Nothing is copied when the beam branches, and the nodes of pruned branches are reused.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

QUERY_GROUP_SIZE = 32
"""Adjacent rows share most of their ancestors, so a group of this many attends only to the union of their nodes."""
UNSUPPORTED_ATTENTION_OPTIONS = ("softcap", "s_aux", "position_bias", "alibi")


class PrefixTree:
    """The hypotheses as paths of nodes, one node per subword. A row is a new node, an input of the next pass."""

    def __init__(self) -> None:
        self._paths = np.zeros((1, 0), np.intp)
        """Node indices, with shape (hypotheses, max depth). The padding is node 0, the start of every sentence."""
        self._depths = np.zeros(1, np.intp)
        self._capacity = 64
        self._node_subwords = np.zeros(0, np.int64)

    def extend_hypotheses(self, parents: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Replace the hypotheses by `parents` extended with `lengths` new nodes; both have shape (hypotheses,).

        Return each row's hypothesis, and its offset among that hypothesis's new nodes. Rows are in depth-first order.
        """
        paths, depths = self._paths[parents], self._depths[parents]
        depth_first_order = np.lexsort(paths.T[::-1]) if paths.size else np.arange(len(parents))
        ranks, offsets = np.nonzero(np.arange(lengths.max()) < lengths[depth_first_order, None])
        self.row_hypotheses = depth_first_order[ranks]
        self.row_positions = depths[self.row_hypotheses] + offsets
        self._row_nodes = self._allocate_nodes(paths, len(ranks))
        self._depths = depths + lengths
        self._paths = np.pad(paths, ((0, 0), (0, max(0, self._depths.max() - paths.shape[1]))))
        self._paths[self.row_hypotheses, self.row_positions] = self._row_nodes
        return self.row_hypotheses, offsets

    def branch_into_prefixes(self, lengths: np.ndarray) -> None:
        """Replace the only hypothesis by one prefix of it for each of `lengths`."""
        self._paths = np.where(np.arange(self._paths.shape[1]) < lengths[:, None], self._paths, 0)
        self._depths = lengths

    def build_sequences(self, input_ids: np.ndarray) -> np.ndarray:
        """Store the rows' `input_ids`, and return all subword IDs, with shape (hypotheses, max depth)."""
        self._node_subwords = np.pad(self._node_subwords, (0, self._capacity - len(self._node_subwords)))
        self._node_subwords[self._row_nodes] = input_ids
        return self._node_subwords[self._paths]

    def _allocate_nodes(self, paths: np.ndarray, count: int) -> np.ndarray:
        """Return `count` node indices that are not in `paths`, increasing the capacity if necessary."""
        used_nodes = np.unique(paths)
        if len(used_nodes) + count > self._capacity:
            self._capacity = (len(used_nodes) + count) * 3 // 2
        return np.setdiff1d(np.arange(self._capacity), used_nodes, assume_unique=True)[:count]


class _AttentionLayout(NamedTuple):
    row_nodes: Tensor
    """The cache indices to write, with shape (rows,)."""
    group_nodes: Tensor
    """The cache indices to read, with shape (groups, nodes)."""
    mask: Tensor
    """The additive attention mask, with shape (groups, 1, group size, nodes)."""


class CachedPrefixTree(PrefixTree):
    """A prefix tree that caches each node's keys and values, so that a pass computes only the new rows."""

    def __init__(self, device: torch.device, dtype: torch.dtype, start_entries: Mapping[object, Tensor]) -> None:
        """`start_entries` may have a layer's keys and values of position 0, which replace the computed ones."""
        super().__init__()
        self._device, self._dtype, self._start_entries = device, dtype, start_entries
        self._caches_by_layer: dict[object, Tensor] = {}
        """Keys and values, with shape (capacity, 2, heads, head size)."""
        self._layouts_by_window: dict[int | None, _AttentionLayout] = {}

    def extend_hypotheses(self, parents: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._layouts_by_window = {}
        return super().extend_hypotheses(parents, lengths)

    def get_start_entries(self) -> dict[object, Tensor]:
        """Return each layer's keys and values of the first node, with shape (2, heads, head size)."""
        return {layer: cache[0].clone() for layer, cache in self._caches_by_layer.items()}

    def _build_layout(self, window: int | None) -> _AttentionLayout:
        """Return the layout in which each row attends to itself and its ancestors within the sliding `window`."""
        distances = self.row_positions[:, None] - np.arange(self._paths.shape[1])
        is_visible = (distances >= 0) & (distances < (window or np.inf))
        # A row's own node, which is always visible, pads its list of nodes.
        visible_nodes = np.where(is_visible, self._paths[self.row_hypotheses], self._row_nodes[:, None])
        row_count, max_depth = visible_nodes.shape
        group_size = min(QUERY_GROUP_SIZE, row_count)
        grouped = np.pad(visible_nodes, ((0, -row_count % group_size), (0, 0))).reshape(-1, group_size, max_depth)
        groups = [np.unique(group, return_inverse=True) for group in grouped]
        group_nodes = np.zeros((len(groups), max(len(nodes) for nodes, _ in groups)), np.intp)
        mask = np.full((len(groups), 1, group_size, group_nodes.shape[1]), -np.inf, np.float32)
        for index, (nodes, columns) in enumerate(groups):
            group_nodes[index, : len(nodes)] = nodes
            np.put_along_axis(mask[index, 0], columns.reshape(group_size, -1), 0, 1)
        return _AttentionLayout(
            torch.from_numpy(self._row_nodes).to(self._device),
            torch.from_numpy(group_nodes).to(self._device),
            torch.from_numpy(mask).to(self._device, self._dtype),
        )

    def compute_attention(
        self, layer: object, queries: Tensor, keys: Tensor, values: Tensor, scale: float | None, window: int | None
    ) -> Tensor:
        """Cache the rows' `keys` and `values`, and return their attention output (1, rows, heads, head size).

        The inputs have shape (1, heads, rows, head size).
        """
        if window not in self._layouts_by_window:
            self._layouts_by_window[window] = self._build_layout(window)
        row_nodes, group_nodes, mask = self._layouts_by_window[window]
        new_entries = torch.stack([keys[0], values[0]]).permute(2, 0, 1, 3)
        if self._start_entries and not self.row_positions.all():
            new_entries[self.row_positions == 0] = self._start_entries[layer]
        cache = self._caches_by_layer.get(layer, new_entries[:0])
        if len(cache) < self._capacity:
            padding = new_entries.new_zeros(self._capacity - len(cache), *new_entries.shape[1:])
            cache = self._caches_by_layer[layer] = torch.cat([cache, padding])
        cache.index_copy_(0, row_nodes, new_entries)
        group_entries = cache.index_select(0, group_nodes.flatten()).unflatten(0, group_nodes.shape)
        keys, values = group_entries.permute(2, 0, 3, 1, 4)
        group_count, _, group_size, _ = mask.shape
        rows = queries[0].transpose(0, 1)
        padded_rows = functional.pad(rows, (0, 0, 0, 0, 0, group_count * group_size - len(rows)))
        group_queries = padded_rows.unflatten(0, (group_count, group_size)).transpose(1, 2)
        output = functional.scaled_dot_product_attention(
            group_queries, keys, values, mask, scale=scale, enable_gqa=True
        )
        return output.transpose(1, 2).flatten(0, 1)[None, : len(rows)]


def compute_tree_attention(
    module: object,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: object,
    *,
    tree: CachedPrefixTree,
    **options: Any,
) -> tuple[Tensor, None]:
    """An attention implementation for `transformers.AttentionInterface`. It ignores `attention_mask`."""
    for name in UNSUPPORTED_ATTENTION_OPTIONS:
        if options.get(name) is not None:
            raise NotImplementedError(f"tree attention does not support `{name}`")
    scale, window = options.get("scaling"), options.get("sliding_window")
    return tree.compute_attention(module, query, key, value, scale, window), None
