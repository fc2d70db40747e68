import pytest

import ceskevety_tui
from ceskevety_tui import CeskeVetyError, Orderer, Sentence, open_input


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        (lambda: ceskevety_tui.reconstruct(["se", "Jak"]), "use `Orderer.run`"),
        (lambda: ceskevety_tui.shuffle(None), "a single text"),
        (lambda: ceskevety_tui.similarity("a", 3), "two strings"),
        (lambda: ceskevety_tui.score("a", ["cs"]), "a language code or"),
        (lambda: Orderer("cs").run("se Jak máš ?"), "put it in a list"),
        (lambda: list(Orderer("cs").run([["se", "Jak"]])), "a str or a Sentence"),
        (lambda: list(Orderer("cs").run([Sentence("se Jak")])), "a sequence of words"),
        (lambda: list(Orderer("cs").run([Sentence(("se", "", "Jak"))])), "non-empty"),
        (lambda: open_input(["se Jak"]), "a Path"),
    ],
)
def test_error_for_an_invalid_argument_names_what_is_expected(call, expected_message):
    with pytest.raises(CeskeVetyError, match=expected_message):
        call()
