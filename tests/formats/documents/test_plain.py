"""Running text: each sentence is processed separately, and all other text is preserved."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError, Orderer, open_input, repair, score, shuffle
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.token_alignment import TokenAlignment
from ceskevety_tui.text.tokenization import get_tokenizer

INCORRECT, CORRECT = "I want go to home.", "I want to go home."


def read_sentences(text, language=None):
    segments = open_input(text, language, shuffled=False).sentences
    return [part for segment in segments for part in segment.sentences if part.words]


@pytest.mark.parametrize(
    "expected",
    [
        "It rained.| We left!| Did you?",
        "Mr. Hill met Dr. Lee at 5 p.m. on Monday.| They use .NET daily.",
        "Přijela Ing. Králová 3. června.| Karel IV. tu nebyl.| Stálo to 5 tis. korun.",
        "„Už jdu.| Počkej!“| Nikdo nečekal.",
        '"Stop!" she said.| He stopped.',
        'He said, "It is late.| We must go.',
        "The road that leads to our village runs\nalong the river.| It is long.",
        "get bread|\ncall mum|\nfeed the cat",
        "We visited|\nLondon in May.",
        "We went to\nLondon in May.",
        "Our old neighbours and all of their five children have visited\nLondon.",
        "A title|\nOur old neighbours and all of their five\nchildren have gone and visited\nLondon in May.",
        "Our old neighbours and all of their five children have gone\naway for the summer",
        "or so we hoped.| Our old neighbours and their children have gone\naway for the summer",
        "we like the|\nthe like we",
        "We need|\n- bread and milk.",
        "It was late.|\nthen we left.",
        "They waited for me.| Tom was ill.| So was I.| We left in Oct.| It rained, etc. and we ran.",
        "Přijďte k nám.| Zůstaneme tu.| Koupíme chléb, sýr atd.| Pak přijde prof. Malý.",
        "a cell of a table|\tanother cell",
    ],
)
def test_sentence_boundaries(expected):
    expected_texts = [text.strip().removeprefix("- ") for text in expected.split("|")]
    assert [part.text for part in read_sentences(expected.replace("|", ""))] == expected_texts


@pytest.mark.parametrize(
    "template",
    [
        "{}",
        "{}\r\n\r\n  \r\n{}\r\n",
        "# My  trip to home go\n\n  * {}  It is near.\n\t1. {}\n> {}\n",
        "```\nI want go to home.\n```\n{}\n",
        "It is 20°C in C:\\Temp\\a and C++ is fun. {} See `x  y` at <a href='b'>it</a>.\n",
        'She said, "{}" Then she left.\n',
        "| a | {} |\n",
        "Cafe\u0301 is\xa0open. {}\n",
        "    total = price * of count\n{}\n",
    ],
)
def test_repair_changes_only_the_words_that_it_moves(template, write_file):
    incorrect, correct = (template.replace("{}", sentence) for sentence in (INCORRECT, CORRECT))
    assert repair(incorrect).text == correct
    source = open_input(write_file(incorrect, encoding="utf-16"), shuffled=False)
    assert (
        "".join(
            result.text + result.sentence.line_terminator for result in Orderer(None).run(source.sentences, "repair")
        )
        == correct
    )


def test_repair_command_preserves_line_terminators_and_wrapping(run_cli, write_file, tmp_path):
    text = "Příliš žluťoučký kůň se bál.\r\n\r\n - Tell him that I want go\r\n   to home."
    run_cli("repair", "-i", write_file(text, "a.txt", "cp1250"), "-o", "b.txt")
    assert (tmp_path / "b.txt").read_bytes().decode("cp1250") == text.replace("go\r\n   to", "to\r\n   go")


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("Often he runs.", (1, 0, 2, 3), "He often runs."),
        ("Tom often runs.", (1, 0, 2, 3), "Often Tom runs."),
        ("often he runs", (1, 0, 2), "he often runs"),
        ("Mine iPhone is.", (1, 2, 0, 3), "iPhone is mine."),
        ('I said: "Never go."', (0, 1, 2, 3, 5, 4, 6, 7), 'I said: "Go never."'),
        ("Costs $5 it.", (2, 0, 1, 3), "It costs $5."),
        ("Are  the boys' toys\nhere", (1, 2, 3, 0, 4), "The  boys' toys are\nhere"),
    ],
)
def test_rewriting_keeps_sentence_case_and_whitespace_positions(text, order, expected):
    alignment = TokenAlignment.from_tokens(text, get_tokenizer(open_pack("en").conventions).split(text))
    assert alignment.rewrite_text(order, open_pack("en").get_component(Lexicon).get_capitalization_rate) == expected


TOKENS = [
    *["the", "dog", "Sees", "I", "to", "go", "5°C", "$3", "C++", "a\\b\\c", "é", "한", "하", "\xad", "x\u200by"],
    *'.,?"()*#>-`|',
]
spaced_tokens = st.lists(
    st.tuples(st.sampled_from(TOKENS), st.sampled_from(["", " ", " ", " ", "  ", "\n", "\r\n", "\t"]))
)


@settings(max_examples=200)
@given(spaced_tokens.map(lambda tokens: "".join(map("".join, tokens[:40]))))
def test_repair_keeps_every_character_and_every_line(text):
    result = repair(text, "en", "ngram", top=3)
    for order, repaired, _ in result.alternatives:
        assert sorted(order) == list(range(len(result.sentence.words)))
        assert Counter(repaired.lower()) == Counter(text.lower())
        assert re.findall(r"\r\n|[\n\t]", repaired) == re.findall(r"\r\n|[\n\t]", text)


def test_result_of_a_text_has_a_part_for_each_sentence():
    result = repair(f"It is late. {INCORRECT}\nJe pozdě.", top=2)
    assert [part.text for part in result.parts] == ["It is late.", CORRECT, "Je pozdě."]
    assert [(part.sentence.language, part.sentence.line) for part in result.parts] == [("en", 1), ("en", 1), ("cs", 2)]
    assert result.words == tuple(word for part in result.parts for word in part.words)
    assert len(result.alternatives) == 2
    assert score(f"It is late. {INCORRECT}") == score(INCORRECT) < score(CORRECT)


def test_score_prints_the_minimum_per_line_and_json_has_each_sentence(run_cli):
    text = f"It is late. {INCORRECT}\n\nWe all went to\nthe park. {INCORRECT}\n"
    first, blank, wrapped, last = run_cli("score", stdin=text).stdout.splitlines()
    assert (first, blank, last) == (f"{score(INCORRECT):.4f}", "", first)
    assert float(wrapped) > float(last)
    record = json.loads(run_cli("score", "--json", stdin=text).stdout.splitlines()[0])
    assert [sentence["score"] for sentence in record["sentences"]] == [score("It is late."), record["score"]]


def test_score_of_a_pair_and_with_top(run_cli):
    assert "first sentence" in run_cli("score", stdin=f"{INCORRECT}\t{CORRECT}").stderr
    record = json.loads(run_cli("score", "--json", stdin=f"{INCORRECT}\t{CORRECT}").stdout)
    assert (record["score"], record["original_score"]) == (score(INCORRECT), score(CORRECT))
    assert run_cli("score", "--top", 2, INCORRECT).stdout.split("\t")[:2] == [f"{score(INCORRECT):.4f}", CORRECT]


def test_shuffle_and_evaluate_split_lines_into_sentences(run_cli, write_file):
    text = "3. We won. They lost again.\n"
    assert [len(line.split()) for line in shuffle(text).splitlines()] == [4, 4]
    pairs = run_cli("shuffle", "--pairs", stdin=text).stdout.splitlines()
    assert [line.split("\t")[1] for line in pairs] == ["We won .", "They lost again ."]
    assert pairs[0].startswith("3. ")
    assert json.loads(run_cli("evaluate", write_file(text), "-m", "ngram", "--json").stdout)[0]["sentences"] == 2
    assert len(run_cli("shuffle", "--style", "tokens", stdin=text).stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [("1. máj je svátek.", "1.|máj|je|svátek|."), ("Vládl Rudolf II. dlouho.", "Vládl|Rudolf|II.|dlouho|.")],
)
def test_ordinal_token_includes_its_period(text, words):
    assert "|".join(read_sentences(text, "cs")[0].words) == words


@pytest.mark.parametrize(
    ("text", "language"),
    [("To je super.", "cs"), ("Mam novy notebook.", "cs"), ("Nesmis lhat.", "cs"), ("I am a pilot.", "en")],
)
def test_language_of_a_short_ambiguous_sentence_is_detected(text, language):
    assert [part.language for part in read_sentences(text)] == [language]


def test_language_is_detected_per_sentence_with_fallback_to_the_previous():
    text = "Dnes je hezky. No.\nThe weather is fine. No.\n"
    assert [part.language for part in read_sentences(text)] == ["cs", "cs", "en", "en"]
    lines = ["jsem doma Dnes .", "want I go to home now ."]
    assert [result.text for result in Orderer(None).run(lines)] == ["Dnes jsem doma.", "I want to go home now."]


@pytest.mark.parametrize(
    "foreign_text",
    [
        "Wir fahren morgen mit dem Zug nach Hause.",
        "Мы завтра едем домой.",
        "To nie jest moje auto.",
        "Dnes som bol v meste.",
    ],
)
def test_sentence_in_an_unsupported_language_is_skipped(run_cli, foreign_text):
    process = run_cli("repair", stdin=f"{foreign_text} {INCORRECT}\n", expected_status=3)
    assert process.stdout == f"{foreign_text} {CORRECT}\n"
    assert "line 1: in an unsupported language" in process.stderr
    with pytest.raises(CeskeVetyError, match="unsupported language"):
        score(foreign_text)


@pytest.mark.parametrize("text", ["Nguyen Van Thieu met Giscard d'Estaing.", "Vcera sem koupyl novi pocitac.", "OK."])
def test_names_and_misspellings_are_not_skipped(text):
    assert not repair(text).parts[0].sentence.skipped


def test_paragraph_over_the_sentence_length_limit_is_repaired():
    assert repair(f"{INCORRECT} " * 1200, "en", "ngram").text == f"{CORRECT} " * 1200


def test_passage_is_reconstructed_per_sentence():
    passages = open_input("2. " + "He off ran. " * 100, "en", shuffled=False).sentences
    assert next(Orderer("en").run(passages)).text == "2. " + "He ran off. " * 100
