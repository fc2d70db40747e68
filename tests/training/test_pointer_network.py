from dataclasses import replace

import numpy as np
import pytest

from ceskevety_tui import CeskeVetyError, Orderer, reconstruct
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.models.pointer.features import compute_feature_rows
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.packs.writer import open_pack_writer
from ceskevety_tui.training.build import train_pack
from ceskevety_tui.training.config import PointerTrainingConfig
from tests.training.corpora import CONLLU, ORDERED, PLAIN, SHUFFLED

torch = pytest.importorskip("torch", reason="the extra [train] is not installed")
pytest.importorskip("onnx", reason="the extra [train] is not installed")

from ceskevety_tui.training.pointer.export import write_pointer_network  # noqa: E402
from ceskevety_tui.training.pointer.muon import Muon  # noqa: E402
from ceskevety_tui.training.pointer.restore import load_pointer_weights  # noqa: E402

TOKENS_PER_STEP = 80
"""For a new network. A fine-tuning step has 200 tokens."""


@pytest.fixture(autouse=True)
def use_small_steps(monkeypatch):
    monkeypatch.setattr("ceskevety_tui.training.pointer.trainer.BATCH_TOKENS", 40)
    monkeypatch.setattr("ceskevety_tui.training.pointer.trainer.WARM_UP_STEPS", 2)


def compute_onnx_scores(pack, text):
    """Return the log probability of `text` under the pack's forward and backward decoder."""
    method = Orderer(pack).get_engine().method
    bag = method.create_bag(Request(tuple(text.split())))
    scores = method.create_ensemble([bag]).compute_component_scores(np.array([[bag.input_slots]]), never_cancelled)
    return scores[::2, 0, 0]


def compute_torch_scores(weights, words):
    """Return the log probability of the lowercase `words` under the forward and backward decoder of `weights`."""
    word_ids = {word: index for index, word in enumerate(weights.vocabulary)}
    rows = torch.tensor([[compute_feature_rows(word, word, word_ids, weights.dimensions.buckets) for word in words]])
    encoded = weights.network.encoder(weights.table[rows].sum(2))
    reversed_encoded = torch.cat([encoded[:, :1], encoded[:, 1:].flip(1)], 1)
    return [
        decoder(inputs)[0, :, 1:].log_softmax(1).diagonal().sum().item()
        for decoder, inputs in zip(weights.network.decoders, (encoded, reversed_encoded), strict=True)
    ]


def test_run_resumes_from_its_checkpoint_and_restarts_on_a_changed_corpus(write_file, tmp_path):
    corpus, directory, checkpoint_path = write_file(CONLLU), tmp_path / "de", tmp_path / "de.checkpoint"
    for step_count in (6, 15):
        config = PointerTrainingConfig(token_count=step_count * TOKENS_PER_STEP)
        assert "neural" in train_pack([corpus], directory, network=config)
    assert torch.load(checkpoint_path)["steps"] == 15
    assert reconstruct(SHUFFLED, directory, "neural").text == ORDERED
    assert compute_onnx_scores(directory, "Der Vogel singt oft .").min() > -0.5

    additional_corpus = write_file("Morgen regnet es wieder .\n" * 9, "additional.txt")
    train_pack([corpus, additional_corpus], directory, network=config)
    assert torch.load(checkpoint_path)["continued"]
    assert "regnet" in open_pack(directory).read_lines("network.txt")
    assert compute_onnx_scores(directory, "Morgen regnet es wieder .").min() > -1

    torch.save(torch.load(checkpoint_path) | {"finished": False}, checkpoint_path)
    with pytest.raises(CeskeVetyError, match="another corpus"):
        train_pack([write_file("quite other words\n")], directory, network=PointerTrainingConfig(minutes=0.1))


def test_child_pack_starts_with_the_scores_of_its_parent_and_can_be_fine_tuned(write_file, tmp_path):
    config = PointerTrainingConfig(minutes=0, parent=open_pack("en"), encoder_layer_count=7)
    methods = train_pack([write_file(PLAIN + "Quuxes frobnicate .\n")], tmp_path / "child", network=config)
    child, text = open_pack(tmp_path / "child"), "She sings very often today ."
    assert tuple(methods) == config.parent.methods
    assert "quuxes" in child.read_lines("network.txt")
    assert "quuxes" in child.read_lines("words.txt")
    assert compute_onnx_scores(child, text) == pytest.approx(compute_onnx_scores("en", text), abs=0.15)

    config = replace(config, token_count=2000, parent=child)
    train_pack([write_file("Frobnicate quuxes Der .\n" * 10)], child.directory, network=config)
    assert compute_onnx_scores(child.directory, "Frobnicate quuxes Der .").min() > -1


def test_exported_graphs_match_the_pytorch_network(tmp_path):
    parent, text = open_pack("en"), "the old dog often very slept under a bridge ."
    original_weights = load_pointer_weights(parent)
    with open_pack_writer(tmp_path / "copy") as writer:
        writer.copy_files(parent, *parent.file_names)
        writer.write_editable_files(parent.conventions, None)
        write_pointer_network(original_weights, writer)
        writer.write_manifest(parent.methods, parent.source_count)
    for weights in (original_weights, load_pointer_weights(open_pack(tmp_path / "copy"))):
        expected = compute_torch_scores(weights, text.split())
        assert max(expected) < -4  # Scores near 0 would be within the tolerance of each other anyway.
        assert compute_onnx_scores(tmp_path / "copy", text) == pytest.approx(expected, abs=0.4)


def test_muon_matches_the_pytorch_implementation():
    torch.manual_seed(0)
    actual = [torch.randn(shape) / 100 for shape in ((8, 16), (8, 16), (16, 8))]
    expected = [matrix.clone() for matrix in actual]
    optimizers = Muon(actual, 50, torch.float32), torch.optim.Muon(expected, 1e-3, 50, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for actual_matrix, expected_matrix in zip(actual, expected, strict=True):
            actual_matrix.grad = expected_matrix.grad = torch.randn_like(actual_matrix)
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(actual, expected, atol=4e-5, rtol=0)
