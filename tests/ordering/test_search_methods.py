from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ceskevety_tui
from ceskevety_tui import CeskeVetyError, Orderer, Sentence, open_input
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.sentence import MAX_TOKENS
from ceskevety_tui.decoding.beam import force_decode
from ceskevety_tui.models.pointer.scorer import EncodedBags, PointerScorer
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.registry import list_available_methods
from ceskevety_tui.packs.locations import get_sample_path
from ceskevety_tui.packs.pack import open_pack

EDGE_CASE_TOKENS = [*".?!,()[]\"„“”'/|", "``", "''", "n't", "a", "a", "A", "the", "1.", "ß", "İ", "\x1b", "a b"]
parametrize_bundled_methods = pytest.mark.parametrize("method", list_available_methods(open_pack("cs")))
parametrize_search_methods = pytest.mark.parametrize("method", ["ngram", "neural"])
token_lists = st.lists(st.one_of(st.sampled_from(EDGE_CASE_TOKENS), st.text(max_size=3)), max_size=12)
lines = st.one_of(st.text(max_size=40), token_lists.map(" ".join))


@parametrize_bundled_methods
@pytest.mark.parametrize(("language", "style"), [("cs", "text"), ("en", "text"), ("en", "tokens")])
def test_result_is_a_permutation_of_the_input_tokens(method, language, style):
    orderer = Orderer(language, method, sources=2000, style=style, top=3)

    @given(lines)
    def check_line(line):
        results = [orderer.reconstruct(line)]
        if orderer.config.method_info.searches:
            results.append(orderer.repair(line))
        for result in results:
            for order, text, _ in result.alternatives:
                assert sorted(order) == list(range(len(result.sentence.words)))
                if style == "tokens":
                    assert sorted(text.split()) == sorted(line.split())

    check_line()


@parametrize_search_methods
@pytest.mark.parametrize("language", ["cs", "en"])
def test_result_is_independent_of_input_order_and_batch(method, language):
    orderer, random = Orderer(language, method, style="tokens"), Random(0)
    sentences = list(open_input(get_sample_path(language), language).sentences)
    for sentence, batched in zip(sentences, orderer.run(sentences), strict=True):
        unbatched = orderer.reconstruct(" ".join(random.sample(sentence.words, len(sentence.words))))
        assert unbatched.text == batched.text
        # The difference is float32 rounding, about 1e-8.
        assert unbatched.confidence == pytest.approx(batched.confidence, abs=1e-6)


@parametrize_search_methods
def test_alternatives_are_distinct_and_sorted_by_probability(method):
    result = ceskevety_tui.reconstruct("the cat saw The dog .", "en", method, top=20)
    probabilities = [alternative.probability for alternative in result.alternatives]
    assert len({alternative.text.lower() for alternative in result.alternatives}) == 20
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.5 < sum(probabilities) <= 1
    assert result.confidence == probabilities[0]


@parametrize_search_methods
def test_capitalization_and_final_mark_are_optional(method):
    assert ceskevety_tui.reconstruct("name your what is", "en", method).text == "What is your name"


@parametrize_search_methods
def test_opening_bracket_precedes_closing_bracket(method):
    for _, text, _ in ceskevety_tui.reconstruct(") ] is [ true ( It .", "en", method, top=20).alternatives:
        assert text.index("(") < text.index(")")
        assert text.index("[") < text.index("]")


@parametrize_search_methods
def test_repair_keeps_a_correct_sentence(method):
    assert Orderer("en", method).repair("Yesterday I paid $5 (really).").text == "Yesterday I paid $5 (really)."


@parametrize_search_methods
def test_repair_corrects_a_word_order_error(method):
    assert Orderer("en", method).repair("I want go to home now.").text == "I want to go home now."


@parametrize_search_methods
def test_score_is_high_for_a_correct_order(method):
    assert ceskevety_tui.score("I want to go home.", "en", method) > 0.9


@parametrize_search_methods
@pytest.mark.parametrize("text", ["I want go to home.", "home to I go want."])
def test_score_is_low_for_an_incorrect_order(method, text):
    assert ceskevety_tui.score(text, "en", method) < 0.5


def test_only_sentences_over_the_token_limit_are_skipped():
    longest = " ".join(Random(0).choices(["the", "cat", "saw", "a", "dog", ",", "and"], k=MAX_TOKENS))
    reordered, skipped = Orderer("en", style="tokens").run([longest, longest + " more"])
    assert reordered.text != longest
    assert sorted(reordered.words) == sorted(longest.split())
    assert skipped.sentence.too_long
    assert skipped.text == longest + " more"
    with pytest.raises(CeskeVetyError, match="longer than 250 tokens"):
        ceskevety_tui.reconstruct(longest + " more", "en")


@parametrize_bundled_methods
def test_tokens_stay_in_their_constraint_groups(method):
    orderer = Orderer("en", method, sources=2000, top=3)

    @given(st.lists(st.tuples(st.sampled_from([*".?(),aA", "the", "a b", "dog"]), st.integers(0, 2)), min_size=1))
    def check_tokens(tokens):
        words, groups = zip(*tokens[:12], strict=True)
        [result] = orderer.run([Sentence(words, constraint_groups=groups)])
        for alternative in result.alternatives:
            assert sorted(alternative.order) == list(range(len(words)))
            assert tuple(groups[index] for index in alternative.order) == groups

    check_tokens()


@parametrize_search_methods
def test_constraint_group_overrides_the_preferred_position(method):
    sentence = Sentence(("yesterday", "home", "went", "we", "."), constraint_groups=(1, 0, 0, 0, 0))
    [result] = Orderer("en", method).run([sentence])
    assert result.text == "Yesterday we went home."


@parametrize_search_methods
def test_forced_decoding_scores_match_search_probabilities(method):
    orderer = Orderer("en", method, top=3)
    result, search_method = orderer.reconstruct("in the park | we | today | met"), orderer.get_engine().method
    bag = search_method.create_bag(Request(result.sentence.words))
    orders = np.array([[bag.order_to_slots(alternative.order) for alternative in result.alternatives]])
    [scores] = search_method.create_ensemble([bag]).score_orders(orders, never_cancelled)
    log_probabilities = np.log([alternative.probability for alternative in result.alternatives])
    assert scores - scores[0] == pytest.approx(log_probabilities - log_probabilities[0], abs=1e-4)


def create_neural_bag(text):
    method = Orderer("en").get_engine().method
    return method, method.create_bag(Request(tuple(text.split())))


def test_future_estimate_prefers_a_word_that_strands_no_other():
    method, bag = create_neural_bag("Los Angeles is large .")
    is_unused = np.array([[[word != "Los" for word in bag.words]]])
    estimates = dict(zip(bag.words, method.create_ensemble([bag]).estimate_future(is_unused)[0, 0], strict=True))
    assert estimates["Angeles"] > estimates["is"] + 1


def test_recombined_orders_share_the_scores_of_their_common_end():
    method, bag = create_neural_bag("today we went to the old mill by the river .")
    slots = bag.input_slots
    orders = np.array([[slots, [*slots[1:3], slots[0], *slots[3:]]]])
    exact, recombined = (
        force_decode(PointerScorer(EncodedBags([bag], method.pack)), orders, never_cancelled, None, length)[0]
        for length in (None, 2)
    )
    assert recombined[:, :5] == pytest.approx(exact[:, :5], abs=1e-4)
    assert recombined[1, 5:] == pytest.approx(exact[0, 5:], abs=1e-4)
    assert exact[1, 5:] != pytest.approx(exact[0, 5:], abs=1e-4)
