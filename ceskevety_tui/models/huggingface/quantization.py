"""Runs linear layers in 8 bits, for x86 processors without bfloat16."""

from collections.abc import Callable
from contextlib import ExitStack, suppress

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ceskevety_tui.models.huggingface.weight_packing import BATCH_SIZE_HINT, find_layers

WEIGHT_LEVELS, INPUT_LEVELS, INPUT_ZERO_POINT = 100, 127, 128
"""Quantization steps on each side of zero. Without VNNI, sums of two products saturate if weights use all 127."""
SMOOTHING_EXPONENT = 0.5
MIN_FEATURE_COUNT = 128
"""A layer with fewer inputs or outputs, such as a router of experts, is cheap and stays in float32."""
EPSILON = 1e-12


class QuantizedLinear(nn.Module):
    """A replacement for `nn.Linear` that quantizes each input row by its own scale, so rows are independent.

    Language models have a few input channels of large magnitude, which would leave the others few levels. So the
    product with the mean of `sample_inputs` (rows, inputs) is exact, in the bias, and part of each channel's deviation
    is moved into the weights, as in SmoothQuant (Xiao et al. 2023).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, sample_inputs: Tensor) -> None:
        super().__init__()
        deviations, means = torch.std_mean(sample_inputs, 0, correction=0)
        channel_scales = (deviations / (deviations.median() + EPSILON)).clamp(min=1) ** SMOOTHING_EXPONENT
        self._input_factors, self._input_offsets = 1 / channel_scales, -means / channel_scales
        self._bias = nn.functional.linear(means, weight, bias)
        weight = weight * channel_scales
        self._weight_scales = torch.linalg.vector_norm(weight, torch.inf, 1) / WEIGHT_LEVELS + EPSILON
        quantized = weight.div_(self._weight_scales[:, None]).round_().to(torch.int8).contiguous()
        self._weight = torch.ops.onednn.qlinear_prepack(quantized, [BATCH_SIZE_HINT, weight.shape[1]])
        self._weight_zero_points = torch.zeros(len(weight), dtype=torch.int64)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = torch.addcmul(self._input_offsets, inputs.flatten(0, -2), self._input_factors)
        row_scales = rows.abs().amax(1, keepdim=True).add_(EPSILON)
        # Conversion to an integer truncates, so the offset includes 0.5.
        quantized = rows.mul_(INPUT_LEVELS / row_scales).add_(INPUT_ZERO_POINT + 0.5).to(torch.int16).to(torch.uint8)
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(quantized, 1 / INPUT_LEVELS, INPUT_ZERO_POINT),
            *(self._weight, self._weight_scales, self._weight_zero_points),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        return torch.addcmul(self._bias, outputs, row_scales, out=outputs).view(*inputs.shape[:-1], -1)


def supports_quantization(network: nn.Module) -> bool:
    """Whether `network` is in float32 on a processor that multiplies 8-bit matrices faster."""
    weight = next(network.parameters())
    return weight.is_cpu and weight.dtype == torch.float32 and bool(torch.cpu.get_capabilities().get("avx2"))


def quantize_linear_layers(
    network: nn.Module, run_calibration: Callable[[], object], verify_output: Callable[[], bool]
) -> bool:
    """Quantize the large linear layers that `run_calibration` calls, in place, and return whether there were any.

    If `verify_output` then returns False or raises, the layers are restored and the result is False.
    """
    layers = [
        (parent, name, layer)
        for parent, name in find_layers(network, nn.Linear, Conv1D)
        if min((layer := getattr(parent, name)).weight.shape) >= MIN_FEATURE_COUNT
    ]
    samples: dict[nn.Module, Tensor] = {}

    def record_inputs(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        samples[layer] = inputs[0].flatten(0, -2)[1:].clone()  # A text's first row is far larger than the others.

    with suppress(Exception):  # oneDNN may be unavailable, and an architecture may access `layer.weight` directly.
        with ExitStack() as hooks:
            for _, _, layer in layers:
                hooks.enter_context(layer.register_forward_pre_hook(record_inputs))
            run_calibration()
        for parent, name, layer in layers:
            if layer in samples:
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                setattr(parent, name, QuantizedLinear(weight, layer.bias, samples[layer]))
        if samples and verify_output():
            return True
    for parent, name, layer in layers:
        setattr(parent, name, layer)
    return False
