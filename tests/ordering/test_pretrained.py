import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ceskevety_tui import CeskeVetyError, Orderer
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.decoding.beam import run_beam_search
from ceskevety_tui.decoding.constraints import SearchConstraints
from ceskevety_tui.decoding.ensemble import NBestList
from ceskevety_tui.models.huggingface import hub
from ceskevety_tui.ordering.base import Request
from tests.models.pretrained_models import CAUSAL_MODEL, MASKED_MODEL, requires_pretrained_extra


@pytest.fixture(scope="module", params=[CAUSAL_MODEL, MASKED_MODEL])
def orderer(request):
    return Orderer("en", "pretrained", model=request.param, effort="fast", top=3, style="tokens")


def test_error_for_the_missing_extra_shows_the_uv_command(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    with pytest.raises(CeskeVetyError, match="`pretrained` extra.*uv run --extra pretrained ceskevety"):
        Orderer("en", "pretrained")


@requires_pretrained_extra
def test_reconstruction_has_alternatives_and_an_explanation(orderer):
    result = orderer.reconstruct("sea river The into flows the .")
    assert result.text == "The river flows into the sea ."
    assert len(result.alternatives) == 3
    assert result.confidence > 0.5
    assert orderer.explain(result)[-1].parts == (result.order,)


@requires_pretrained_extra
def test_clitics_follow_their_hosts(orderer):
    assert orderer.reconstruct("n't I coffee . do like").text == "I do n't like coffee ."
    assert orderer.reconstruct("'t He car didn John 's see").text == "He didn 't see John 's car"


@requires_pretrained_extra
def test_repair_corrects_a_word_order_error(orderer):
    assert orderer.repair("I do n't want go to home .").text == "I do n't want to go home ."


@requires_pretrained_extra
def test_score_separates_correct_and_incorrect_orders(orderer):
    assert orderer.score("I want to go home .") > 0.9
    assert orderer.score("to I go home want .") < 0.5


@requires_pretrained_extra
def test_result_is_a_permutation_for_edge_case_input(orderer):
    for line in ["Hello", ".", '<|endoftext|> [MASK] 🙂 " ( \u200b', "x" * 3000 + " a"]:
        assert sorted(orderer.reconstruct(line).words) == sorted(line.split())


@requires_pretrained_extra
def test_local_search_corrects_an_order_and_scores_it_like_the_ensemble():
    method = Orderer("en", "pretrained", model=CAUSAL_MODEL, effort="best").get_engine().method
    bag = method.create_bag(Request(("The", "old", "man", "the", "garden", "was", "sitting", "quietly", "in", ".")))
    ensemble, input_order = method.create_ensemble([bag]), np.array([[bag.input_slots]])
    n_best = NBestList(input_order, ensemble.score_orders(input_order, never_cancelled))
    orders, scores = ensemble.local_search(n_best, SearchConstraints([bag], method.pack.conventions), never_cancelled)
    best_order = orders[:, scores[0].argmax(), None]
    assert " ".join(bag.words[slot] for slot in best_order[0, 0]) == "The old man was sitting quietly in the garden ."
    assert scores.max() == pytest.approx(ensemble.score_orders(best_order, never_cancelled).item(), abs=1)


@requires_pretrained_extra
def test_masked_model_is_thread_safe():
    orderer = Orderer("en", "pretrained", model=MASKED_MODEL, effort="fast", top=2)
    lines = ["men ran and boats came", "the dog saw the old cat near the barn"]
    with ThreadPoolExecutor(2) as executor:
        assert list(executor.map(orderer.reconstruct, lines * 3)) == list(map(orderer.reconstruct, lines)) * 3


@requires_pretrained_extra
def test_unavailable_model_is_a_one_line_error(run_cli, tmp_path):
    offline_environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    for model, expected_message in (
        (CAUSAL_MODEL, "go online once"),
        ("no such/model/", "check the value of --model"),
        (tmp_path, "lacks weights"),
    ):
        process = run_cli(
            "reconstruct", "-l", "en", "--model", model, "a b", env=offline_environment, expected_status=1
        )
        [line] = process.stderr.splitlines()
        assert expected_message in line


@requires_pretrained_extra
def test_bundled_method_searches_once_before_the_guided_search(monkeypatch):
    orderer, scorer_counts = Orderer("en", "pretrained", model=CAUSAL_MODEL, effort="fast"), []

    def count_scorers(scorers, *arguments):
        scorer_counts.append(len(scorers))
        return run_beam_search(scorers, *arguments)

    monkeypatch.setattr("ceskevety_tui.decoding.ensemble.run_beam_search", count_scorers)
    orderer.reconstruct("n't the owl , fox did or the see a by hare barn old .")
    assert scorer_counts == [2, 3]
