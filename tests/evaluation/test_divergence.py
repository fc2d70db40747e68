"""The step at which a result diverges from its reference."""

import pytest

from ceskevety_tui import Sentence
from ceskevety_tui.core.result import Alternative, Reconstruction, Step
from ceskevety_tui.core.sentence import Reference
from ceskevety_tui.evaluation.divergence import find_first_divergence


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (["a", "a c", "a c b", "a c b d"], 1),
        (["b", "b a", "b a c", "b a c d"], 0),
        (["a|b|c|d", "a b|c|d", "a b|d c", "a b d c"], 2),
        (["d c b a", "b a c d", "a b c d", "a c b d", "a c b d"], 3),
        (["b a d c", "a b d c"], 0),
        (["b a c d", "a b c d"], None),
    ],
)
def test_first_divergence_is_the_first_step_with_a_lasting_inversion(states, expected):
    """A state lists the words after a step, with `|` between parts. The reference is `a b c d`."""
    parts = [tuple(tuple(map("abcd".index, part.split())) for part in state.split("|")) for state in states]
    steps = [Step("", step_parts, frozenset()) for step_parts in parts]
    result = Reconstruction(
        Sentence(tuple("abcd"), reference=Reference(tuple("abcd"))), (Alternative(steps[-1].parts[0], "", None),)
    )
    assert find_first_divergence(result, steps) == expected
