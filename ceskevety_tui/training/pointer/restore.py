"""Loads a pack's exported pointer network as trainable weights; the inverse of `export`."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from ceskevety_tui.models.pointer.model import DIRECTIONS
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.training.parent import require_trainable_network
from ceskevety_tui.training.pointer.graph import LITERAL_PREFIX, SCALES_SUFFIX
from ceskevety_tui.training.pointer.layers import MAX_AGE, NetworkDimensions, PointerNetwork, PointerWeights


def load_pointer_weights(pack: Pack) -> PointerWeights:
    """Return the pack's dequantized weights. The auxiliary output layers are not stored, so they are random."""
    require_trainable_network(pack)
    arrays = pack.read_arrays("network.npz")
    table = torch.from_numpy(arrays["table"] * arrays["scales"][:, None])
    state: dict[str, Tensor] = {}
    for graph_name in ("encoder", *DIRECTIONS):
        state |= read_graph_weights(onnx.load_from_string(pack.read_file(f"{graph_name}.onnx")).graph)
    for module in (f"decoders.{index}" for index in range(len(DIRECTIONS))):
        input_weight, recurrent_weight = state.pop(f"{module}.gates").chunk(2, 1)
        bias = state.pop(f"{module}.gate_bias") / 2
        lstm = {"weight_ih": input_weight, "weight_hh": recurrent_weight, "bias_ih": bias, "bias_hh": bias}
        state |= {f"{module}.lstm.{name}_l0": value for name, value in lstm.items()}
        state[f"{module}.age_bias"] = state[f"{module}.age_bias"].unflatten(0, (-1, MAX_AGE + 1))
    decoder_layers, _, heads = state["decoders.0.age_bias"].shape
    width, embedding = state["encoder.lift.weight"].shape
    encoder_layers = sum(name.startswith("encoder.") and name.endswith("widen.weight") for name in state)
    dimensions = NetworkDimensions(embedding, width, heads, encoder_layers, decoder_layers, int(arrays["buckets"]))
    network = PointerNetwork(dimensions)
    network.load_state_dict(network.state_dict() | state)
    return PointerWeights(dimensions, network, table, pack.read_lines("network.txt"))


def read_graph_weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """Return the dequantized weights of a graph from `GraphBuilder`, each concatenated from its numbered parts."""
    arrays = {weight.name: numpy_helper.to_array(weight) for weight in graph.initializer}
    parts_by_name: dict[str, list[np.ndarray]] = {}
    for name, array in arrays.items():
        if not name.startswith(LITERAL_PREFIX) and not name.endswith(SCALES_SUFFIX):
            scales = arrays.get(name + SCALES_SUFFIX)
            parts_by_name.setdefault(name.partition(":")[0], []).append(array if scales is None else (array * scales).T)
    return {name: torch.tensor(np.concatenate(parts)) for name, parts in parts_by_name.items()}
