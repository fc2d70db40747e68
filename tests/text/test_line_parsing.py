from pathlib import Path

import pytest

from ceskevety_tui import reconstruct
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.packs.pack import open_pack

CASE_ROWS = Path(__file__).with_name("shuffled_lines.tsv").read_text(encoding="utf-8").splitlines()[1:]
CASES = [pytest.param(*fields, id=description) for *fields, description in (row.split("\t") for row in CASE_ROWS)]
"""Each has a language, an input line, and the accepted outputs joined by ` || `, or none if any order is accepted."""


@pytest.mark.parametrize(("language", "line", "accepted_outputs"), CASES)
def test_a_shuffled_line_is_reconstructed(language, line, accepted_outputs):
    result = reconstruct(line, language)
    if accepted_outputs:
        assert result.text in accepted_outputs.split(" || ")
    else:
        assert sorted(result.words) == sorted(line.split())
        assert [word for word in line.split() if word.lower() not in result.text.lower()] == []


@pytest.mark.parametrize(("language", "line", "accepted_outputs"), CASES)
def test_language_detection_gives_the_output_of_the_explicit_language(language, line, accepted_outputs):
    assert reconstruct(line).text == reconstruct(line, language).text


@pytest.mark.parametrize(
    ("language", "line", "prefix", "tokens"),
    [
        ("en", "he/football/plays/in the park", "", "he|football|plays|in the park"),
        ("en", "1) is | where | station | the | ?", "1)", "is|where|station|the|?"),
        ("en", "a) [is] [he] [in the park] .", "a)", "is|he|in the park|."),
        ("en", "(go, to, I, school, every day)", "", "go|to|I|school|every day"),
        ("en", "my sister/wants to be/a doctor.", "", "my sister|wants to be|a doctor|."),
        ("en", "tea, like, I, green", "", "tea|like|I|green"),
        ("en", "to - goes - school - she", "", "to|goes|school|she"),
        ("en", "- is / he / tall", "-", "is|he|tall"),
        ("en", "The Is? Where Station", "", "The|Is|Where|Station|?"),
        ("en", "$5 costs It .", "", "$|5|costs|It|."),
        ("en", "U.S. the in lives He .", "", "U.S.|the|in|lives|He|."),
        ("en", "1,000 people came About .", "", "1,000|people|came|About|."),
        ("en", "Our / plays / dad / chess/.", "", "Our|plays|dad|chess|."),
        ("en", "they/ at/ eat/ home./on/Sundays", "", "they|at|eat|home|on|Sundays|."),
        ("en", "late, / it / was / so / left / we", "", "late ,|it|was|so|left|we"),
        ("en", "now , sir , please No , .", "", "now|,|sir|,|please|No|,|."),
        ("en", "old, how, you, are [?]", "", "old|how|you|are|?"),
        ("en", '["at home", "he", "isn\\u0027t"]', "", "at home|he|isn't"),
        ("en", "['ran', 'he']", "", "ran|he"),
        ("en", "Q12. ran / he / off", "Q12.", "ran|he|off"),
        ("cs", "Úloha 2: rád / mám / čaj", "Úloha 2:", "rád|mám|čaj"),
        ("en", "**4)** (ran / he / off)", "**4)**", "ran|he|off"),
        ("en", "4.\tran He off .", "4.", "ran|He|off|."),
        ("en", "❶ ran ❷ he", "", "ran|he"),
        ("en", "ran／he／off", "", "ran|he|off"),
        ("en", '"ran, he, off"', "", "ran|he|off"),
        ("en", "- 3. ran / he", "- 3.", "ran|he"),
        ("en", "①ran ②the dog", "", "ran|the dog"),
        ("en", "2. (a) ran (b) he (c) off", "2.", "ran|he|off"),
        ("en", "late. / you? / am / are / I / where", "", "late .|you ?|am|are|I|where"),
        ("cs", "5. je Dnes května .", "", "5.|je|Dnes|května|."),
        ("cs", "Narodil 1990. se roce v", "", "Narodil|1990|se|roce|v|."),
        ("cs", "2) rád / mám / zmrzlinu", "2)", "rád|mám|zmrzlinu"),
    ],
)
def test_a_line_is_split_into_its_item_number_and_tokens(language, line, prefix, tokens):
    sentence = LineReader(open_pack(language).conventions)(line)
    assert sentence.prefix == prefix
    assert "|".join(sentence.words) == tokens


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Yesterday ( went / we / to ) the park.", "Yesterday we went to the park."),
        ("3. The park [to, we, went] yesterday.", "3. The park we went to yesterday."),
        ("(you / do) know (is / it / where)?", "Do you know where it is?"),
        ("in / lives / paris / tom", "Tom lives in Paris"),
        ("think / i'm / i / late", "I think I'm late"),
        ("v / bydlí / brně / petr", "Petr bydlí v Brně"),
        ("late, / it / was / so / left / we", "It was late, so we left"),
    ],
)
def test_tiles_are_ordered_within_their_brackets_and_proper_nouns_are_capitalized(line, text):
    assert reconstruct(line).text == text


def test_each_of_two_sentences_in_one_line_keeps_its_final_mark():
    assert reconstruct("late. / you? / am / are / I / where").text in (
        "I am late. Where are you?",
        "Where are you? I am late.",
    )


def test_confidence_depends_on_the_tile_count_and_not_on_the_word_count():
    tiles = "to the old market in the centre of the town | my grandmother and her best friend | early every Saturday"
    result = reconstruct(f"{tiles} morning when the weather is fine | like to walk very slowly and carefully")
    all_orders = reconstruct(result.sentence.text, top=24).alternatives
    assert result.sentence.word_count > 30
    assert sum(alternative.probability for alternative in all_orders) > 0.99


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("he/she tea and/or coffee", "he/she tea and/or coffee"),
        ("on 1/2/2020 half 1/2", "on 1/2/2020 half 1/2"),
        ("see https://example.com/a/b/c.", "see https://example.com/a/b/c ."),
        ("Yes, sir, please.", "Yes , sir , please ."),
        ("one , two , three , go !", "one , two , three , go !"),
        ("3 cats", "3 cats"),
        ("C++ at 10:30 e-mail a@b.cz", "C++ at 10:30 e-mail a@b.cz"),
        ("👩‍👩‍👧 :smile: [sic]", "👩‍👩‍👧 :smile: [sic]"),
    ],
)
def test_slashes_and_commas_in_ordinary_text_are_not_tile_separators(line, words):
    assert LineReader(open_pack("en").conventions)(line).words == tuple(words.split())
