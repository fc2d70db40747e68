import numpy as np
import pytest

from ceskevety_tui.training.fitting import fit_conditional_logit


def test_conditional_logit_recovers_the_generating_weights():
    random = np.random.default_rng(0)
    features = random.normal(size=(4000, 5, 2))
    labels = (features @ [2.0, -0.5] + random.gumbel(size=(4000, 5))).argmax(1)
    weights = fit_conditional_logit(features, np.ones((4000, 5), bool), labels, np.zeros(2), 1)
    assert weights == pytest.approx([2, -0.5], abs=0.1)


def test_masked_candidates_do_not_move_the_weights_from_the_prior():
    features = np.random.default_rng(0).normal(size=(50, 2, 2))
    mask, prior = np.tile([True, False], (50, 1)), np.array([1.0, -2.0])
    assert fit_conditional_logit(features, mask, np.zeros(50, int), prior, 1) == pytest.approx(prior)
