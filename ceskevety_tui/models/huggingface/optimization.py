"""Inference optimizations that preserve a language model's scores, within a tolerance."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers

from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.models.huggingface.prefix_tree import compute_tree_attention
from ceskevety_tui.models.huggingface.quantization import quantize_linear_layers, supports_quantization
from ceskevety_tui.models.huggingface.weight_packing import pack_linear_layers

FLOAT32_TOLERANCE, BFLOAT16_TOLERANCE, INT8_TOLERANCE = 0.002, 0.08, 0.3
"""The maximum relative error of the logits after an optimization."""
BRANCH_LEAKAGE_TOLERANCE = 0.002
"""The maximum relative effect of one branch of a prefix tree on the logits of another."""

transformers.AttentionInterface.register("tree", compute_tree_attention)


def optimize_model(model: LanguageModel, probe_ids: np.ndarray) -> None:
    """Optimize `model` in place. Each optimization is kept only if the logits of `probe_ids` hold."""
    network = model.network

    def compute_probe_logits() -> torch.Tensor:
        if model.uses_tree_attention:
            tree = model.create_tree()
            tree.extend_hypotheses(np.array([0]), np.array([len(probe_ids)]))
            return model.compute_logits(probe_ids, tree).float()
        options = {} if model.masked else {"use_cache": False}
        return network(input_ids=model.to_tensor(probe_ids[None]), **options).logits[0].float()

    def is_output_within(tolerance: float) -> bool:
        return _compute_relative_error(expected, compute_probe_logits()) < tolerance

    if not model.masked:
        _center_output_layer(network, compute_probe_logits)
    _fuse_gelu_activations(network)
    expected = compute_probe_logits()
    # Tree attention is verified first, since quantization noise would hide leakage between branches.
    if not model.masked:
        _try_tree_attention(model, probe_ids, expected)
    if supports_quantization(network):
        if model.uses_tree_attention:
            model.freeze_start_subword()
        model.is_quantized = quantize_linear_layers(
            network, compute_probe_logits, partial(is_output_within, INT8_TOLERANCE)
        )
    if not model.is_quantized:
        pack_linear_layers(network, partial(is_output_within, _get_tolerance(model)))


def _center_output_layer(network: Any, compute_probe_logits: Callable[[], torch.Tensor]) -> None:
    """Subtract the mean row from the output layer, if its output goes directly to the softmax.

    The softmax is shift-invariant, but a large common offset (about -100 in GPT-2) costs bfloat16 its precision.
    """
    layer, layer_outputs = network.get_output_embeddings(), list[torch.Tensor]()
    with layer.register_forward_hook(lambda module, inputs, output: layer_outputs.append(output[0].float().clone())):
        logits = compute_probe_logits()
    has_softcap = any("softcap" in name and value for name, value in network.config.get_text_config().to_dict().items())
    if layer_outputs and not has_softcap and torch.equal(layer_outputs[0], logits):
        mean_row = layer.weight.mean(0, dtype=torch.float32).to(layer.weight.dtype)
        layer.weight = torch.nn.Parameter(layer.weight - mean_row, requires_grad=False)


def _fuse_gelu_activations(network: Any) -> None:
    """Replace GPT-2's GELU, which takes eight operations, with PyTorch's fused one."""
    for module in network.modules():
        for name, child in module.named_children():
            if isinstance(child, transformers.activations.NewGELUActivation):
                setattr(module, name, torch.nn.GELU("tanh"))


def _try_tree_attention(model: LanguageModel, probe_ids: np.ndarray, expected: torch.Tensor) -> None:
    """Switch to tree attention, or restore the original attention if the architecture does not support it."""
    network = model.network
    original_attention = network.config._attn_implementation
    try:
        network.set_attn_implementation("tree")
        # Set first, because the verification runs the model.
        model.uses_tree_attention = network.config._attn_implementation == "tree"
        if model.uses_tree_attention:
            model.uses_tree_attention = _verify_tree_attention(model, probe_ids, expected)
    except Exception:  # An unsupported architecture can raise any exception.
        model.uses_tree_attention = False
    if not model.uses_tree_attention:
        network.set_attn_implementation(original_attention)


def _verify_tree_attention(model: LanguageModel, probe_ids: np.ndarray, expected: torch.Tensor) -> bool:
    """Return whether the probe's second half has the `expected` logits when it is run after a sibling branch.

    That fails if anything other than attention, such as a convolution, carries context between subwords.
    """
    prefix_length = len(probe_ids) // 2
    prefix, suffix = probe_ids[:prefix_length], probe_ids[prefix_length:]

    def compute_suffix_logits(sibling: np.ndarray) -> torch.Tensor:
        tree = model.create_tree()
        tree.extend_hypotheses(np.array([0]), np.array([len(prefix)]))
        model.compute_logits(prefix, tree)
        tree.extend_hypotheses(np.array([0, 0]), np.array([len(sibling), len(suffix)]))
        return model.compute_logits(np.concatenate([sibling, suffix]), tree)[len(sibling) :].float()

    actual = compute_suffix_logits(probe_ids[1:4])
    return (
        _compute_relative_error(expected[prefix_length:], actual) < _get_tolerance(model)
        and _compute_relative_error(actual, compute_suffix_logits(probe_ids[-3:])) < BRANCH_LEAKAGE_TOLERANCE
    )


def _compute_relative_error(expected: torch.Tensor, actual: torch.Tensor) -> float:
    """Return the largest standard deviation of a row's error, divided by the mean one of the `expected` rows."""
    return float((expected - actual).std(1).max() / expected.std(1).mean())


def _get_tolerance(model: LanguageModel) -> float:
    return FLOAT32_TOLERANCE if model.network.dtype == torch.float32 else BFLOAT16_TOLERANCE
