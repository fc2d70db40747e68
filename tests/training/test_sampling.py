import numpy as np
import pytest

from ceskevety_tui.training.corpus import SentenceRole
from ceskevety_tui.training.pointer.sampling import SentenceSampler


@pytest.fixture
def sampler():
    roles = np.repeat(list(SentenceRole), [10, 60, 30, 5])
    lengths = np.full(len(roles), 2)
    return SentenceSampler(lengths, lengths, roles, np.random.default_rng(0))


def test_initial_role_probabilities_match_the_corpus(sampler):
    assert sampler.compute_role_probabilities(0) == pytest.approx([0.1, 0.6, 0.3])


def test_final_role_probabilities_favor_in_domain_text(sampler):
    probabilities = sampler.compute_role_probabilities(1)
    assert probabilities[SentenceRole.FINISH] == pytest.approx(0.55)
    assert probabilities[SentenceRole.BACKGROUND] < 0.05
