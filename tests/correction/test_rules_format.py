"""The grammar format, on small grammars and explicit trees."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.parse import ROOT, Parse
from ceskevety_tui.correction.explanations import describe_move, explain_edit
from ceskevety_tui.correction.rules import RuleSet, Violation
from ceskevety_tui.packs.pack import open_pack

CLASSES = {
    "VERB": {"tags": "VB"},
    "NOUN": {"tags": "NN"},
    "OFTEN": {"words": "often always"},
    "ARTICLE": {"words": "an? the"},
    "SUBJECT": {"relations": "nsubj.*"},
    "OBJECT": {"relations": "dobj"},
    "WH_WORD": {"words": "how which"},
    "WH_PHRASE": {"has": "WH_WORD WH_PHRASE", "tags": "NN|JJ"},
    "WH": "WH_WORD/WH_PHRASE",
    "STRAY_ARTICLE": "ARTICLE&FRAGMENT",
}


def build_parse(text):
    """Build a parse from `word/tag/relation/head word` entries; a root has no head word."""
    entries = [(entry.split("/") + [""] * 3)[:4] for entry in text.split()]
    words, tags, relations, heads = zip(*entries, strict=True)
    return Parse(words, tags, tuple(words.index(head) if head else ROOT for head in heads), relations)


def get_order(parse, text):
    return [parse.words.index(word) for word in text.split()]


def reorder_parse(parse, text):
    return parse.reorder(get_order(parse, text))


STATEMENT = build_parse(
    "we/PRP/nsubj/eat often/RB/advmod/eat eat/VBP/root the/DT/det/fish fish/NN/dobj/eat ././punct/eat"
)


@pytest.fixture
def create_pack(tmp_path):
    def create_pack(*patterns, grammar=None, **rule):
        shutil.copytree(Path(__file__).parents[1] / "stored/pack-1", tmp_path / "pack")
        grammar = grammar or {
            "classes": CLASSES,
            "kinds": [{"name": "rule", "reason": "", "patterns": patterns} | rule],
        }
        (tmp_path / "pack/grammar.json").write_text(json.dumps(grammar), "utf-8")
        return open_pack(tmp_path / "pack")

    return create_pack


def test_a_tree_pattern_matches_whole_constituents(create_pack):
    pack = create_pack(["VERB > v:HEAD OFTEN x:OBJECT", "v x", "hard"], reason="{x} follows {v}")
    error = reorder_parse(STATEMENT, "we eat often the fish .")
    assert pack.get_component(RuleSet).find_violations(STATEMENT) == []
    assert pack.get_component(RuleSet).find_violations(error) == [Violation("rule", (1, 3, 4))]
    assert explain_edit(error, [0, 2, 1, 3, 4, 5], range(1, 3), pack) == ("rule", "“the fish” follows “eat”")


def test_an_edit_that_leaves_the_error_gets_no_reason(create_pack):
    pack = create_pack(["VERB > v:HEAD OFTEN x:OBJECT", "v x", "hard"])
    error = reorder_parse(STATEMENT, "we eat often the fish .")
    assert explain_edit(error, [1, 0, 2, 3, 4, 5], range(2), pack) == ("", "“eat” moves before “we”")


def test_a_soft_rule_is_corrected_but_never_violated(create_pack):
    rules = create_pack(["VERB > v:HEAD .* w:OFTEN", "w v"]).get_component(RuleSet)
    error = reorder_parse(STATEMENT, "we eat the fish often .")
    assert rules.find_violations(error) == []
    [match] = rules.match_corrections(error, get_order(error, "we often eat the fish ."))
    assert (match.name, match.is_hard, match.captures) == ("rule", False, {"v": (1,), "w": (4,)})


def test_a_marked_order_is_no_error_and_does_not_shield_one(create_pack):
    patterns = ["VERB > ^^ x:OBJECT SUBJECT", "HEAD x", "marked"], ["NOUN > HEAD ARTICLE", "", "hard"]
    rules = create_pack(*patterns).get_component(RuleSet)
    fronted, error = (reorder_parse(STATEMENT, f"{text} we often eat .") for text in ("the fish", "fish the"))
    neutral = " ".join(STATEMENT.words)
    assert rules.undoes_marked_order(fronted, get_order(fronted, neutral))
    assert not rules.match_corrections(fronted, get_order(fronted, neutral))
    assert not rules.undoes_marked_order(fronted, get_order(fronted, "the fish we eat often ."))
    assert not rules.undoes_marked_order(error, get_order(error, neutral))


def test_without_a_correction_pattern_the_error_must_disappear(create_pack):
    rules = create_pack(["NOUN > w:ARTICLE FOREIGN HEAD", "", "hard"]).get_component(RuleSet)
    error = reorder_parse(STATEMENT, "we eat the often fish .")
    assert rules.find_violations(error) == [Violation("rule", (2,))]
    assert rules.match_corrections(error, get_order(error, "we often eat the fish ."))
    assert not rules.match_corrections(error, get_order(error, "we the eat often fish ."))


def test_a_detached_part_of_a_constituent_is_a_fragment(create_pack):
    rules = create_pack(["VERB > w:STRAY_ARTICLE HEAD OBJECT", "", "hard"]).get_component(RuleSet)
    assert rules.find_violations(reorder_parse(STATEMENT, "we often the eat fish .")) == [Violation("rule", (2,))]


def test_has_reaches_down_a_chain_of_dependents(create_pack):
    rules = create_pack(["VERB > HEAD w:WH $$", "", "hard"], mark="?").get_component(RuleSet)
    text = "you/PRP/nsubj/ate ate/VBD/root how/WRB/advmod/many many/JJ/amod/eggs eggs/NNS/dobj/ate"
    assert rules.find_violations(build_parse(f"{text} ?/./punct/ate")) == [Violation("rule", (2, 3, 4))]
    assert rules.find_violations(build_parse(f"{text} ././punct/ate")) == []


@pytest.mark.parametrize("comma_head", ["we", "eat", "fish"])
def test_the_head_of_punctuation_is_ignored(create_pack, comma_head):
    rules = create_pack(["VERB > w:OBJECT , SUBJECT HEAD", "", "hard"]).get_component(RuleSet)
    parse = build_parse(f"fish/NN/dobj/eat ,/,/punct/{comma_head} we/PRP/nsubj/eat eat/VBP/root")
    assert rules.find_violations(parse) == [Violation("rule", (0,))]


def test_a_phrase_is_detached_at_the_start_or_after_punctuation(create_pack):
    rules = create_pack(["NOUN&DETACHED > ARTICLE HEAD", "", "hard"]).get_component(RuleSet)
    orders = ["the fish we often eat .", "we often eat . the fish", "we often eat the fish ."]
    assert [len(rules.find_violations(reorder_parse(STATEMENT, order))) for order in orders] == [1, 1, 0]


@pytest.mark.parametrize("text", ["?", "word", "( )", "a/NN/dep/, ,", "| < >"])
def test_degenerate_sentences_have_no_violation(text):
    assert open_pack("en").get_component(RuleSet).find_violations(build_parse(text)) == []


@given(st.data())
def test_any_tree_in_any_order_is_handled(data):
    tokens = build_parse(
        "we/PRP/nsubj do/VBP/aux eat/VB/root often/RB/advmod the/DT/det fish/NN/dobj in/IN/prep ,/,/punct ?/./punct"
    )
    count = len(tokens.words)
    shuffled = tokens.reorder(data.draw(st.permutations(range(count))))
    heads = tuple(data.draw(st.integers(ROOT, index - 1)) for index in range(count))
    parse = replace(shuffled, heads=heads).reorder(data.draw(st.permutations(range(count))))
    rules = open_pack("en").get_component(RuleSet)
    assert all(0 <= index < count for violation in rules.find_violations(parse) for index in violation.indices)
    assert rules.match_corrections(parse, range(count)) == []
    for match in rules.match_corrections(parse, data.draw(st.permutations(range(count)))):
        assert all(match.captures[name] for name in re.findall(r"\{(\w+)\}", str(match.reason)))


def test_a_grammar_of_release_1_1_works_without_a_tree(create_pack):
    patterns = [["v:VERB w:OFTEN THING", "w v", 5], ["^^ w:OFTEN HEAD", "HEAD w", -5]]
    grammar = {
        "classes": {"OFTEN": {"words": "often always"}, "VERB": {"tags": "VB"}, "HEAD": {"tags": "NN|PRP"}},
        "phrases": {"THING": "HEAD+ $"},
        "kinds": [{"name": "adverb", "reason": "{w} precedes {v}", "mark": ".", "patterns": patterns}],
    }
    pack = create_pack(grammar=grammar)
    error, fronted = build_parse("we/PRP eat/VBP often/RB fish/NN ."), build_parse("often/RB we/PRP eat/VBP")
    assert explain_edit(error, [0, 2, 1, 3, 4], range(1, 3), pack) == ("adverb", "“often” precedes “eat”")
    assert pack.get_component(RuleSet).find_violations(error) == [Violation("adverb", (1, 2))]
    assert pack.get_component(RuleSet).match_corrections(fronted, [1, 0, 2]) == []
    assert pack.get_component(RuleSet).undoes_marked_order(fronted, [1, 0, 2])


def test_tree_patterns_do_not_match_without_a_tree(create_pack):
    rules = create_pack(["VERB > HEAD", "", "hard"]).get_component(RuleSet)
    assert rules.find_violations(STATEMENT)
    assert not rules.find_violations(build_parse("we/PRP eat/VBP fish/NN"))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (["VERB > ADVERB"], "rule 'rule', pattern 'VERB > ADVERB': class 'ADVERB' is not defined"),
        (["(VERB"], r"pattern '\(VERB': missing \)"),
        (["w:VERB", "x w"], "unknown group name 'x'"),
        (["VERB", "", "soft"], r"\$.kinds\[0\].patterns\[0\]\[2\]"),
    ],
)
def test_an_invalid_pattern_is_reported(create_pack, pattern, message):
    with pytest.raises(InputError, match=f"grammar.json: this is no valid grammar: .*{message}"):
        create_pack(pattern).get_component(RuleSet)


def test_a_class_cannot_use_a_later_class(create_pack):
    with pytest.raises(InputError, match="class A uses B, which must be defined before it"):
        create_pack(grammar={"classes": {"A": "B", "B": {}}, "kinds": []}).get_component(RuleSet)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ([7, 0, 1, 2, 3, 4, 5, 6], "“h” moves before “a b c … f g”"),
        ([1, 2, 0], "“a” moves after “b c”"),
        ([2, 1, 0], "these words change their order"),
    ],
)
def test_describe_move(order, expected):
    assert describe_move("abcdefgh", order, range(len(order)), open_pack("en")) == expected
