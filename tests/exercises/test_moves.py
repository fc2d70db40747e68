import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError, worksheet
from ceskevety_tui.core.parse import Parse
from ceskevety_tui.exercises.grading.analyzed_key import MAX_BUILT_COST, MAX_LISTED_COST
from ceskevety_tui.exercises.moves.move_set import MoveSet
from ceskevety_tui.exercises.moves.orders import MAX_ORDERS, build_orders
from ceskevety_tui.exercises.moves.patterns import PhrasePattern
from ceskevety_tui.exercises.moves.segmentation import segment_parse
from ceskevety_tui.packs.pack import open_pack


def read_parse(text):
    """Read tokens written as `word/tag/relation/head`, where the head is an index."""
    words, tags, relations, heads = zip(*(token.split("/") for token in text.split()), strict=True)
    return Parse(words, tags, tuple(map(int, heads)), relations)


def build_texts(language, text, max_cost=MAX_LISTED_COST):
    parse = read_parse(text)
    _, *orders = build_orders(parse.words, segment_parse(parse, open_pack(language).get_component(MoveSet)), max_cost)
    texts = {" ".join((*parse.words, ",")[index] for index in order[:-1]) for order in orders}
    return texts - {" ".join(parse.words[:-1])}


def test_a_pattern_yields_every_match():
    pattern = PhrasePattern("1 a:2+ b:2/4?", lambda test: lambda mask: str(mask) in test.split("/"))
    assert set(pattern.find_matches([1, 2, 2, 4])) == {(0, 1, 2, 2), (0, 1, 2, 3), (0, 1, 3, 3), (0, 1, 3, 4)}
    assert pattern.get_labeled_range((0, 1, 3, 4)) == (1, 4)
    assert not pattern.find_matches([2, 1, 4])


@pytest.mark.parametrize(
    ("language", "parse", "expected"),
    [
        (
            "en",
            "we/PRP/nsubj/1 rest/VBP/root/-1 on/IN/prep/1 Sundays/NNPS/pobj/2 ././punct/1",
            {"on Sundays we rest"},
        ),
        ("en", "it/PRP/nsubj/1 is/VBZ/root/-1 on/IN/prep/1 Sunday/NNP/pobj/2 ././punct/1", set()),
        (
            "en",
            "if/IN/mark/2 it/PRP/nsubj/2 snows/VBZ/advcl/5 ,/,/punct/5 we/PRP/nsubj/5 ski/VBP/root/-1 ././punct/5",
            {"we ski if it snows"},
        ),
        (
            "en",
            "we/PRP/nsubj/1 ski/VBP/root/-1 if/IN/mark/4 it/PRP/nsubj/4 snows/VBZ/advcl/1 ././punct/1",
            {"if it snows , we ski"},
        ),
        ("en", "we/PRP/nsubj/1 asked/VBD/root/-1 if/IN/mark/4 it/PRP/nsubj/4 snowed/VBD/advcl/1 ././punct/1", set()),
        ("en", "pick/VB/root/-1 up/RP/prt/0 the/DT/det/3 pen/NN/dobj/0 ././punct/0", {"pick the pen up"}),
        (
            "en",
            "we/PRP/nsubj/1 eat/VBP/root/-1 at/IN/prep/1 half/NN/pobj/2 past/IN/prep/1 six/CD/pobj/4 ././punct/1",
            {"at half past six we eat"},
        ),
        ("en", "pick/VB/root/-1 it/PRP/dobj/0 up/RP/prt/0 ././punct/0", set()),
        (
            "en",
            "Ida/NNP/nsubj/1 helped/VBD/root/-1 Hugo/NNP/dobj/1 today/NN/npadvmod/1 ././punct/1",
            {"today Ida helped Hugo", "Hugo helped Ida today"},
        ),
        (
            "cs",
            "ráno/Db/advmod/3 jsem/VB/aux/3 si/P7/expl:pv/3 četl/Vp/root/-1 ././punct/3",
            {"četl jsem si ráno"},
        ),
        (
            "cs",
            "vím/VB/root/-1 ,/Z:/punct/5 že/J,/mark/5 se/P7/expl:pv/5 Ota/NNMS1/nsubj/5 myje/VB/ccomp/0 ././punct/0",
            set(),
        ),
        (
            "cs",
            "kde/Db/advmod/2 Ota/NNMS1/nsubj/2 bydlí/VB/root/-1 ?/Z:/punct/2",
            {"kde bydlí Ota"},
        ),
        (
            "cs",
            "mám/VB/root/-1 čaj/NNIS4/obj/0 s/RR/case/3 medem/NNIS7/obl/0 ././punct/0",
            {"čaj s medem mám"},
        ),
        (
            "cs",
            "spím/VB/root/-1 ,/Z:/punct/3 když/J,/mark/3 prší/VB/advcl/0 ././punct/0",
            {"když prší , spím"},
        ),
        ("cs", 'čtu/VB/root/-1 "/Z:/punct/2 Máj/NNIS4/obj/0 "/Z:/punct/2 ././punct/0', set()),
    ],
)
def test_bundled_moves_build_the_expected_orders(language, parse, expected):
    assert build_texts(language, parse) == expected


def test_separating_an_optional_join_is_built_but_not_listed():
    parse = "mám/VB/root/-1 čaj/NNIS4/obj/0 s/RR/case/3 medem/NNIS7/obl/0 ././punct/0"
    assert "čaj mám s medem" in build_texts("cs", parse, MAX_BUILT_COST) - build_texts("cs", parse)


TOKENS = st.tuples(
    st.sampled_from([",", "a", "and", "se", "když", "if", "up", "today", "please", "pes"]),
    st.sampled_from(["VB", "NN", "Db", "J,", "Vf", "RP"]),
    st.sampled_from(["nsubj", "obj", "dobj", "advcl", "conj", "cc", "xcomp", "npadvmod", "cop", "punct"]),
)


@given(st.sampled_from(["cs", "en"]), st.lists(TOKENS, min_size=1, max_size=10), st.randoms(use_true_random=False))
def test_any_tree_gives_permutations_of_its_words(language, tokens, random):
    words, tags, relations = zip(*tokens, strict=True)
    heads = tuple(random.randrange(-1, index) if index else -1 for index in range(len(words)))
    parse = Parse(words, tags, heads, relations).reorder(random.sample(range(len(words)), len(words)))
    orders = build_orders(parse.words, segment_parse(parse, open_pack(language).get_component(MoveSet)), MAX_BUILT_COST)
    expected = [index for index, word in enumerate(parse.words) if word != ","]
    assert next(iter(orders)) == tuple(range(len(words)))
    assert len(orders) <= MAX_ORDERS
    for order in orders:
        assert sorted(index for index in order if (*parse.words, ",")[index] != ",") == expected


@pytest.fixture(scope="module")
def pack_directory(tmp_path_factory):
    return shutil.copytree(open_pack("en").directory, tmp_path_factory.mktemp("packs") / "edited")


def write_moves(directory, **move):
    domain = {"head": "TOP", "boundaries": [["HEAD", "!HEAD"]], "moves": [{"name": "test", **move}]}
    classes = {"TOP": {"relations": "root"}, "TIME": {"words": "today"}}
    (directory / "moves.json").write_text(json.dumps({"classes": classes, "domains": {"clause": domain}}), "utf-8")


def test_users_may_edit_or_delete_the_moves(pack_directory):
    key = "We picked up the parcel today."
    write_moves(pack_directory, **{"from": "START a:!END+ t:TIME", "to": ["t , a"]})
    assert worksheet(key, pack_directory)[0].also == ("Today, we picked up the parcel.",)
    (pack_directory / "moves.json").unlink()
    assert worksheet(key, pack_directory)[0].also == ()


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ({"from": "a:TIME b:PLACE", "to": ["b a"]}, "class 'PLACE' is not defined"),
        ({"from": "a:TIME b:TOP", "to": ["b"]}, "must name each label"),
        ({"from": "a:TIME a:TOP", "to": ["a a"]}, "distinct label"),
        ({"from": "TIME", "to": [""]}, "no labeled slot"),
        ({"from": "a:TIME b:TOP", "to": "b a"}, "Expected `array`"),
        ({"from": "a:TIME b:TOP", "to": ["b a"], "cost": 0}, "Expected `int` >= 1"),
        ({"from": "a:TIME b:TOP", "to": ["b a"], "price": 1}, "unknown field `price`"),
    ],
)
def test_invalid_moves_file_raises_an_error_with_its_name_and_the_cause(pack_directory, move, cause):
    write_moves(pack_directory, **move)
    with pytest.raises(CeskeVetyError, match=f"moves.json: invalid moves: .*{cause}"):
        worksheet("We picked up the parcel today.", pack_directory)
