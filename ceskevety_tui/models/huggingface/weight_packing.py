"""Converts linear layers' weights to oneDNN's blocked layout once. PyTorch otherwise does so in every forward pass."""

from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor, nn

BATCH_SIZE_HINT = 32


class PackedLinear(nn.Module):
    """A replacement for `nn.Linear`, for inference on the CPU."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), BATCH_SIZE_HINT)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")
        return outputs

    def to_linear(self) -> nn.Linear:
        weight = self.weight.to_dense()
        layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
        layer.weight, layer.bias = nn.Parameter(weight, requires_grad=False), self.bias
        return layer


def find_layers(network: nn.Module, *layer_types: type[nn.Module]) -> list[tuple[nn.Module, str]]:
    """Return the parent and the attribute name of each layer that is on the CPU and has one of `layer_types`."""
    return [
        (parent, name)
        for parent in network.modules()
        for name, layer in parent.named_children()
        if type(layer) in layer_types and layer.get_parameter("weight").is_cpu
    ]


def pack_linear_layers(network: nn.Module, verify_output: Callable[[], bool]) -> None:
    """Pack the network's CPU linear layers in place, and revert if `verify_output` returns False or raises."""
    # No reference to an original layer is kept, so that a large model is never in memory twice.
    layer_attributes = find_layers(network, nn.Linear)
    with suppress(Exception):  # oneDNN may be unavailable, and an architecture may access `layer.weight` directly.
        for parent, name in layer_attributes:
            setattr(parent, name, PackedLinear(getattr(parent, name)))
        if verify_output():
            return
    for parent, name in layer_attributes:
        if isinstance(layer := getattr(parent, name), PackedLinear):
            setattr(parent, name, layer.to_linear())
