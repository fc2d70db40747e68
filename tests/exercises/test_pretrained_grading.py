import numpy as np
import pytest

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.exercises.generation.worksheet import generate_worksheet
from ceskevety_tui.exercises.grading.classifier import get_classifier
from ceskevety_tui.exercises.grading.marking import Attempt, mark_attempts
from ceskevety_tui.exercises.items import WorksheetConfig
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.pretrained import load_cached_model
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.pipeline.inputs import open_input
from tests.models.pretrained_models import CAUSAL_MODEL, MASKED_MODEL, requires_pretrained_extra

pytestmark = requires_pretrained_extra
KEY = "The guide showed us the cave after lunch."
VALID, INVALID = "After lunch the guide showed us the cave.", "The guide us showed the cave after lunch."


@pytest.mark.parametrize(("model", "kind"), [(CAUSAL_MODEL, "causal"), (MASKED_MODEL, "masked")])
def test_pretrained_model_adds_features_to_marking_and_listing(model, kind):
    pack, config = open_pack("en"), OrdererConfig("pretrained", model=model)
    attempts = [Attempt(answer, (KEY,), pack) for answer in (VALID, INVALID)]
    marks = mark_attempts(attempts, config=config)
    assert [result.verdict for result in marks] == ["valid", "wrong"]
    assert marks != mark_attempts(attempts)
    assert get_classifier(pack, config).parameters.weights[f"{kind} total"] > 0
    assert (
        VALID
        in generate_worksheet(open_input(KEY, pack, shuffled=False), WorksheetConfig(), config=config).items[0].also
    )


def test_batched_subword_scores_equal_those_of_each_sentence_alone():
    from ceskevety_tui.models.huggingface.sentences import score_sentences

    pack = open_pack("en")
    get_classifier(pack, OrdererConfig("pretrained", model=CAUSAL_MODEL))
    model, texts = load_cached_model(CAUSAL_MODEL), ["Boats came home", "The old men ran home at once", "Boats sank"]
    scores = score_sentences(model, [text.split() for text in texts], pack.conventions, never_cancelled)
    for terms, subword_ids in zip(scores, model.encode_texts(texts), strict=True):
        tree = model.create_tree()
        tree.extend_hypotheses(np.array([0]), np.array([len(subword_ids)]))
        input_ids, target_ids = np.array([model.start_id, *subword_ids[:-1]]), np.array(subword_ids)[:, None]
        expected = model.score_next_subwords(input_ids, target_ids, tree)[:, 0]
        assert terms == pytest.approx(expected, abs=0.5)
