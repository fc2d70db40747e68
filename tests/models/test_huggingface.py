"""Loading and scoring of Hugging Face models, mostly with tiny, randomly initialized ones."""

import shutil

import numpy as np
import pytest

from ceskevety_tui import CeskeVetyError, Orderer
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.beam import BeamConfig, run_beam_search
from ceskevety_tui.decoding.constraints import SearchConstraints
from ceskevety_tui.models.huggingface import hub
from ceskevety_tui.ordering.pretrained import load_cached_model
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.detokenization import detokenize
from tests.models.pretrained_models import CAUSAL_MODEL, requires_pretrained_extra

pytestmark = requires_pretrained_extra
BASE_CONFIG = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "initializer_range": 0.15,
    "pad_token_id": 0,
}
CONFIGS_BY_ARCHITECTURE = {
    "llama": {},
    "mistral": {"sliding_window": 5},
    "gemma2": {"final_logit_softcapping": 1.5, "attn_logit_softcapping": 2.0},
    "gemma3_text": {"final_logit_softcapping": 1.5, "sliding_window": 5},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "gpt_oss": {"num_local_experts": 2, "num_experts_per_tok": 2},
    "granitemoehybrid": {
        "layer_types": ["mamba", "attention"],
        "mamba_n_heads": 4,
        "mamba_d_state": 4,
        "mamba_chunk_size": 8,
    },
}
TREE_ATTENTION_ARCHITECTURES = {"llama", "mistral", "gemma3_text"}


@pytest.fixture
def save_tiny_model(tmp_path, monkeypatch):
    """Return a function that saves a model and returns its directory. The tokenizer prepends a space, like Llama 2."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, LlamaTokenizer

    monkeypatch.setattr("ceskevety_tui.models.huggingface.loading.select_device", lambda: ("cpu", torch.float32))
    subwords = ["<unk>", "<s>", "</s>", "▁", "\n", *map(chr, range(33, 127)), "▁,", "▁.", "▁m"]

    def save_tiny_model(architecture="llama", **save_options):
        torch.manual_seed(0)
        directory, overrides = tmp_path / architecture, CONFIGS_BY_ARCHITECTURE[architecture]
        config = AutoConfig.for_model(architecture, vocab_size=len(subwords), **BASE_CONFIG, **overrides)
        AutoModelForCausalLM.from_config(config).save_pretrained(directory, **save_options)
        vocabulary = {subword: index for index, subword in enumerate(subwords)}
        LlamaTokenizer(vocabulary, [("▁", ","), ("▁", "."), ("▁", "m")]).save_pretrained(directory)
        return directory

    return save_tiny_model


def search_with_causal_model(model, words, beam_width):
    """Return the bag, its subwords, and the orders and log probabilities that the model alone finds."""
    from ceskevety_tui.models.huggingface.causal import CausalScorer, FutureCosts
    from ceskevety_tui.models.huggingface.subwords import BagSubwords

    conventions = open_pack("en").conventions
    bag = Bag.from_tokens(words, conventions, list)
    subwords = BagSubwords(model, bag, conventions)
    scorer = CausalScorer(model, subwords, FutureCosts(np.zeros(len(words)), np.zeros(len(words))))
    constraints = SearchConstraints([bag], conventions)
    result = run_beam_search([scorer], [1], constraints, BeamConfig(beam_width), never_cancelled)
    return bag, subwords, result.slots[0], result.totals[0]


def compute_reference_score(reference_network, model, bag, order):
    """Return the log probability of the order's text, from one ordinary forward pass of an unoptimized network."""
    import torch

    words = [bag.words[slot] for slot in order]
    first_word_index = next(index for index, word in enumerate(words) if word.isalpha())
    words[first_word_index] = words[first_word_index].capitalize()
    [subword_ids] = model.encode_texts([detokenize(words, open_pack("en").conventions)])
    input_ids = torch.tensor([[model.start_id, *subword_ids]])
    with torch.no_grad():
        log_probabilities = reference_network(input_ids, use_cache=False).logits[0, :-1].log_softmax(1)
    return log_probabilities.gather(1, input_ids[0, 1:, None]).sum().item()


@pytest.mark.parametrize("architecture", CONFIGS_BY_ARCHITECTURE)
def test_search_scores_match_an_ordinary_forward_pass(save_tiny_model, architecture):
    from transformers import AutoModelForCausalLM

    from ceskevety_tui.models.huggingface.causal import CachedForwardPass

    directory = save_tiny_model(architecture)
    model, reference_network = load_cached_model(str(directory)), AutoModelForCausalLM.from_pretrained(directory)
    assert model.uses_tree_attention == (architecture in TREE_ATTENTION_ARCHITECTURES)
    words = ["Boats", "came", ",", "men", "ran", "home", "."]
    bag, subwords, orders, scores = search_with_causal_model(model, words, beam_width=12)
    cached_scores = CachedForwardPass(model, subwords, orders[0]).score_other_orders(orders[1:])
    assert cached_scores == pytest.approx(scores[1:], abs=0.01)
    expected = [compute_reference_score(reference_network, model, bag, order) for order in orders[::4]]
    assert scores[::4] == pytest.approx(expected, abs=0.01)


def test_search_scores_of_a_trained_model_match_an_ordinary_forward_pass():
    from transformers import AutoModelForCausalLM

    Orderer("en", "pretrained", model=CAUSAL_MODEL)  # Downloads the model if it is not cached.
    model, reference_network = load_cached_model(CAUSAL_MODEL), AutoModelForCausalLM.from_pretrained(CAUSAL_MODEL)
    words = ["Aberystwyth", "is", "unusually", "rainy", ",", "I", "hear", "."]
    bag, _, orders, scores = search_with_causal_model(model, words, beam_width=70)
    expected = [compute_reference_score(reference_network, model, bag, order) for order in orders[::9]]
    # The model may run in bfloat16; the reference runs in float32.
    assert scores[::9] == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize("accesses_weight_directly", [False, True])
def test_weight_packing_is_reverted_if_the_forward_pass_fails(accesses_weight_directly):
    import torch

    from ceskevety_tui.models.huggingface.weight_packing import pack_linear_layers

    network, inputs = torch.nn.Sequential(torch.nn.Linear(40, 24)), torch.linspace(-1, 1, 120).view(3, 40)

    def compute_output():
        return (network[0].weight @ inputs.T).T if accesses_weight_directly else network(inputs)

    with torch.inference_mode():
        expected = compute_output()
        pack_linear_layers(network, lambda: torch.allclose(compute_output(), expected, atol=1e-5))
        assert torch.allclose(compute_output(), expected, atol=1e-5)
    should_be_packed = torch.backends.mkldnn.is_available() and not accesses_weight_directly
    assert network[0].weight.is_mkldnn == should_be_packed


def test_nonadjacent_swap_with_the_highest_gain_is_first():
    from ceskevety_tui.models.huggingface.local_search import propose_nonadjacent_swaps

    transition_gains = np.full((8, 8), -5.0)
    transition_gains[[1, 4, 2, 6], [4, 1, 6, 2]] = 0
    permutations, _ = propose_nonadjacent_swaps(transition_gains)
    assert permutations[0].tolist() == [0, 4, 5, 2, 3, 1, 6]
    assert (np.sort(permutations) == np.arange(7)).all()


def test_incomplete_model_directory_is_rejected(save_tiny_model, tmp_path):
    directory = save_tiny_model(max_shard_size="20KB")
    no_tokenizer = shutil.copytree(directory, tmp_path / "a", ignore=shutil.ignore_patterns("tokenizer*"))
    empty_vocabulary = shutil.copytree(no_tokenizer, tmp_path / "b")
    (empty_vocabulary / "vocab.txt").write_text("", "utf-8")
    min(directory.glob("model-*")).unlink()
    for model_directory, expected_message in (
        (no_tokenizer, "lacks tokenizer files"),
        (empty_vocabulary, "tokenizer"),
        (directory, "lacks model-00001"),
    ):
        with pytest.raises(CeskeVetyError, match=expected_message):
            Orderer("en", "pretrained", model=str(model_directory))


def test_cached_snapshot_with_a_missing_shard_is_ignored(save_tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    revision = "c" * 40
    snapshot = shutil.copytree(save_tiny_model(max_shard_size="20KB"), tmp_path / "models--a--b/snapshots" / revision)
    assert hub.find_local_model(f"a/b@{revision}") == snapshot
    max(snapshot.glob("model-*")).unlink()
    assert hub.find_local_model(f"a/b@{revision}") is None


def test_out_of_memory_error_suggests_a_lower_effort(save_tiny_model, monkeypatch):
    import torch

    orderer = Orderer("en", "pretrained", model=str(save_tiny_model()), effort="best")

    def raise_out_of_memory(*_, **__):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    monkeypatch.setattr(torch.nn.Embedding, "forward", raise_out_of_memory)
    with pytest.raises(CeskeVetyError, match="lower --effort"):
        orderer.reconstruct("men ran came boats home and the")


def create_network_with_an_outlier_channel():
    """Return a network of a Linear and a Conv1D layer, and inputs of which one channel is 30 times the others."""
    import torch
    from transformers.pytorch_utils import Conv1D

    from ceskevety_tui.models.huggingface.quantization import supports_quantization

    torch.manual_seed(0)
    network, inputs = torch.nn.Sequential(torch.nn.Linear(192, 256), Conv1D(128, 256)), torch.randn(2, 9, 192)
    if not supports_quantization(network):
        pytest.skip("this processor does not run models in 8 bits")
    inputs[..., 5] *= 30
    return network.requires_grad_(False), inputs


def test_quantized_layers_approximate_the_original_ones():
    from ceskevety_tui.models.huggingface.quantization import QuantizedLinear, quantize_linear_layers

    network, inputs = create_network_with_an_outlier_channel()
    expected = network(inputs)
    assert quantize_linear_layers(network, lambda: network(inputs), lambda: True)
    assert list(map(type, network)) == [QuantizedLinear, QuantizedLinear]
    assert (network(inputs) - expected).std() < 0.025 * expected.std()


def test_a_quantized_row_does_not_depend_on_its_batch():
    from ceskevety_tui.models.huggingface.quantization import quantize_linear_layers

    network, inputs = create_network_with_an_outlier_channel()
    quantize_linear_layers(network, lambda: network(inputs), lambda: True)
    assert network(inputs[1, :1]).numpy() == pytest.approx(network(inputs)[1, :1].numpy(), abs=1e-5)


@pytest.mark.parametrize("verify_output", [lambda: False, lambda: 1 / 0])
def test_quantization_is_reverted_if_its_verification_fails(verify_output):
    from ceskevety_tui.models.huggingface.quantization import quantize_linear_layers

    network, inputs = create_network_with_an_outlier_channel()
    layers = list(network)
    assert not quantize_linear_layers(network, lambda: network(inputs), verify_output)
    assert list(network) == layers
