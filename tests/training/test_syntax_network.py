"""Training the syntax network: its synthetic errors, its export, and `train --treebank`."""

import json
import shutil
from collections import Counter
from functools import partial
from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the extra [train]")
pytest.importorskip("onnx", reason="needs the extra [train]")

from ceskevety_tui import CeskeVetyError, repair  # noqa: E402
from ceskevety_tui.core.edits import Edit  # noqa: E402
from ceskevety_tui.core.sentence import Sentence  # noqa: E402
from ceskevety_tui.models.inference import EmbeddingTable  # noqa: E402
from ceskevety_tui.models.pointer.features import compute_feature_rows  # noqa: E402
from ceskevety_tui.models.syntax.model import SyntaxModel, has_syntax_network  # noqa: E402
from ceskevety_tui.packs.pack import open_pack  # noqa: E402
from ceskevety_tui.training.build import train_pack  # noqa: E402
from ceskevety_tui.training.pointer.layers import NetworkDimensions  # noqa: E402
from ceskevety_tui.training.syntax import export, initialization  # noqa: E402
from ceskevety_tui.training.syntax import run as syntax_run  # noqa: E402
from ceskevety_tui.training.syntax import trainer as syntax_trainer  # noqa: E402
from ceskevety_tui.training.syntax.edit_distribution import EditDistribution  # noqa: E402
from ceskevety_tui.training.syntax.error_model import ErrorModel, fit_error_model  # noqa: E402
from ceskevety_tui.training.syntax.examples import ExampleGenerator  # noqa: E402
from ceskevety_tui.training.syntax.treebank import Treebank  # noqa: E402
from ceskevety_tui.training.syntax.word_classes import WordClasses  # noqa: E402
from ceskevety_tui.training.verdicts import VerdictConfig, retrain_verdicts  # noqa: E402

TAGS = ("DET", "NOUN", "VERB", "ADV", "DET", "NOUN", "PUNCT")
HEADS, RELATIONS = (1, 2, -1, 2, 5, 2, 2), ("det", "nsubj", "root", "advmod", "det", "obj", "punct")


def generate_sentences(count, seed=0):
    random = Random(seed)
    nouns, verbs = ([f"{stem}{letter}" for letter in "abcdefghijkl"] for stem in ("no", "ve"))
    return [
        ("der", random.choice(nouns), random.choice(verbs), "heute", "den", random.choice(nouns), ".")
        for _ in range(count)
    ]


def format_conllu(sentences):
    return "\n".join(
        "".join(
            f"{index + 1}\t{word}\t_\t{TAGS[index]}\t_\t_\t{HEADS[index] + 1}\t{RELATIONS[index]}\t_\t_\n"
            for index, word in enumerate(words)
        )
        for words in sentences
    )


@pytest.fixture(scope="module")
def treebank():
    return Treebank.from_sentences(
        Sentence(words, TAGS, HEADS, relations=RELATIONS) for words in generate_sentences(400)
    )


@pytest.fixture(scope="module")
def small_network():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            initialization,
            "NetworkDimensions",
            partial(NetworkDimensions, embedding=16, width=32, encoder_layers=2, buckets=2_000),
        )
        patch.setattr(initialization, "MIN_LAYER_COUNT", 2)
        patch.setattr(syntax_trainer, "CPU_STEP_TOKENS", 700)
        patch.setattr(syntax_trainer, "GPU_STEP_TOKENS", 700)
        yield


@pytest.fixture(scope="module")
def trained(small_network, tmp_path_factory):
    """The pack's directory, the configuration that trained it, and the network and table that it exported."""
    directory, exported = tmp_path_factory.mktemp("syntax"), []
    (directory / "trees.conllu").write_text(format_conllu(generate_sentences(600)), encoding="utf-8")
    config = VerdictConfig([directory / "trees.conllu"], syntax_tokens=130_000)

    def record_export(network, table, writer):
        exported.append(network)
        export.write_syntax_network(network, table, writer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(syntax_run, "write_syntax_network", record_export)
        train_pack(config.treebanks, directory / "de", verdicts=config)
    return directory / "de", config, exported[0]


def test_edits_are_sampled_in_proportion_to_their_weights():
    torch.manual_seed(0)
    scores = torch.randn(1, 3, 6, 6).expand(20_000, -1, -1, -1)
    distribution = EditDistribution(scores, torch.tensor([False, False, False, False, True]).expand(20_000, -1))
    edits = distribution.sample_edits()
    probabilities = (distribution.get_scores(edits[:, None])[:, 0].exp() / distribution.total_weight).tolist()
    expected = dict(zip(map(tuple, edits.tolist()), probabilities, strict=True))
    frequencies = {edit: count / len(edits) for edit, count in Counter(map(tuple, edits.tolist())).items()}
    assert frequencies == pytest.approx(expected, abs=0.01)


def test_a_batchs_corrections_lead_back_to_the_intact_order(treebank):
    torch.manual_seed(0)
    classes = WordClasses(treebank)
    generator = ExampleGenerator(
        treebank.corpus,
        partial(compute_feature_rows, vocabulary={}, bucket_count=100),
        classes,
        ErrorModel(classes.class_count),
        torch.device("cpu"),
    )
    batch = generator.create_batch(generator.get_token_indices(np.arange(400)))
    outcomes = Counter()
    for permutation, (first, second) in zip(batch.permutations.tolist(), batch.corrections.tolist(), strict=True):
        corrected = Edit(*first).apply(permutation)
        corrected = corrected if first == second else Edit(*second).apply(corrected)
        outcomes[any(first), corrected == tuple(range(7))] += 1
    assert outcomes[False, False] == 0
    assert 160 < outcomes[False, True] < 240
    # Of two overlapping edits, the batch names only the one to undo first.
    assert outcomes[True, True] > 5 * outcomes[True, False]


def test_the_fitted_error_model_draws_the_writers_error(treebank):
    torch.manual_seed(0)
    classes, error = WordClasses(treebank), Edit(2, 3, 4)
    errors = list(classes.extract_errors((error.apply(words), words) for words in generate_sentences(100)))
    generic, fitted = fit_error_model(errors, classes.class_count)(errors[0].classes.expand(200, -1, -1))
    edits = EditDistribution(generic + fitted, errors[0].is_punctuation.expand(200, -1)).sample_edits()
    assert edits.tolist().count(list(error)) > 160


def test_the_exported_graph_computes_what_the_network_does(trained):
    directory, _, network = trained
    pack, words = open_pack(directory), ("heute", "der", "noa", "unbekannt", "den", "veb", "nob", ".")
    table = EmbeddingTable(pack, "syntax")
    vectors = torch.from_numpy(table.compute_vectors(table.get_rows([words], [words]))).to(network.boundaries.device)
    with torch.no_grad():
        states, gap_scores = network(vectors)
        arcs = network.score_arcs(states).log_softmax(-1)
    [analysis] = pack.get_component(SyntaxModel).analyze([words])
    for exported, expected in ((analysis.gap_scores, gap_scores), (analysis.arc_log_probabilities, arcs)):
        expected = expected[0].cpu().numpy()
        assert np.linalg.norm(exported - expected) < 0.05 * np.linalg.norm(expected)


def test_a_trained_pack_parses_its_language(trained):
    parse = open_pack(trained[0]).get_component(SyntaxModel).analyze(generate_sentences(1, seed=1))[0].parse
    assert (parse.tags, parse.heads, parse.relations) == (TAGS, HEADS, RELATIONS)


def test_a_trained_pack_corrects_its_language(trained):
    result = repair("Der noa veb heute nob den.", trained[0], apply_suggestions=True)
    assert result.text == "Der noa veb heute den nob."


def test_the_same_command_resumes_from_the_checkpoint(trained, small_network):
    directory, config, _ = trained
    before, messages = (directory / "syntax.onnx").read_bytes(), []
    retrain_verdicts(directory, config, messages.append)
    assert not any(message.startswith("Syntax network:") for message in messages)
    assert (directory / "syntax.onnx").read_bytes() == before


def test_a_run_without_a_checkpoint_continues_the_packs_network(trained, tmp_path):
    directory, config, _ = trained
    retrain_verdicts(shutil.copytree(directory, tmp_path / "copy"), VerdictConfig(config.treebanks, syntax_minutes=0))
    sentences = generate_sentences(1, seed=2)
    before, after = (
        open_pack(path).get_component(SyntaxModel).analyze(sentences)[0] for path in (directory, tmp_path / "copy")
    )
    assert after.gap_scores == pytest.approx(before.gap_scores, abs=0.05)


def test_a_treebank_alone_makes_a_pack(write_file, run_cli, tmp_path):
    trees = write_file(format_conllu(generate_sentences(30)), "trees.conllu")
    run_cli("train", "--treebank", trees, "--syntax-minutes", "0", "-o", "pack")
    assert has_syntax_network(open_pack(tmp_path / "pack"))
    assert json.loads((tmp_path / "pack/syntax.json").read_bytes())["relations"][:2] == ["det", "nsubj"]


def test_plain_text_is_refused_as_a_treebank(write_file, tmp_path):
    text = write_file("The cat sleeps.\n" * 5)
    with pytest.raises(CeskeVetyError, match="--treebank needs CoNLL-U"):
        train_pack([text], tmp_path / "pack", verdicts=VerdictConfig([text]))
