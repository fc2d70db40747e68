import pytest

from ceskevety_tui import CeskeVetyError, reconstruct
from ceskevety_tui.ordering.registry import list_available_methods
from ceskevety_tui.packs.pack import open_pack


@pytest.mark.parametrize(
    ("line", "constraints", "text"),
    [
        ("home went We yesterday .", {"starts_with": "Yesterday"}, "Yesterday we went home."),
        ("dog The chased cat the .", {"ends_with": "the dog"}, "The cat chased the dog."),
        ("dog The chased cat the .", {"ends_with": "cat."}, "The dog chased the cat."),
        (
            "in the park / we / met / today",
            {"starts_with": "in the park", "ends_with": "today"},
            "In the park we met today",
        ),
        ("won , we Well .", {"starts_with": "well, we"}, "Well, we won."),
        ("Then (Tom / Mary / saw).", {"starts_with": "then mary"}, "Then Mary saw Tom."),
    ],
)
def test_starts_with_and_ends_with_pin_their_tokens(line, constraints, text):
    assert reconstruct(line, "en", **constraints).text == text


@pytest.mark.parametrize("method", list_available_methods(open_pack("en")))
def test_every_alternative_of_every_method_satisfies_the_constraints(method):
    result = reconstruct("ran He off today .", "en", method, top=5, starts_with="off", ends_with="he")
    orders = [result.sentence.reorder_words(alternative.order) for alternative in result.alternatives]
    assert {words[0] for words in orders} == {"off"}
    assert {words[-2:] for words in orders} == {("He", ".")}


@pytest.mark.parametrize(
    ("line", "constraints", "message"),
    [
        ("ran He off", {"starts_with": "she"}, "start with 'she': no sequence"),
        ("ran He off", {"starts_with": "he", "ends_with": "he"}, "end with 'he': no sequence"),
        ("ran He off", {"starts_with": "heran"}, "start with 'heran': no sequence"),
        ("New York / he / loves", {"starts_with": "York"}, "start with 'York': no sequence"),
        ("Then (Tom / Mary / saw).", {"starts_with": "Tom"}, "start with 'Tom': .* constraint at token index 0"),
    ],
)
def test_an_unsatisfiable_constraint_is_an_error(line, constraints, message):
    with pytest.raises(CeskeVetyError, match=f"the sentence cannot {message}"):
        reconstruct(line, "en", **constraints)


def test_a_file_line_with_an_unsatisfiable_constraint_is_copied_and_reported(run_cli):
    process = run_cli("reconstruct", "--starts-with", "today", stdin="won We today .\nran He .\n", expected_status=3)
    assert process.stdout == "Today we won.\nran He .\n"
    assert "line 2: the sentence cannot start" in process.stderr


def test_a_text_argument_with_an_unsatisfiable_constraint_exits_with_status_1(run_cli):
    assert "cannot end" in run_cli("reconstruct", "--ends-with", "x", "ran He .", expected_status=1).stderr
