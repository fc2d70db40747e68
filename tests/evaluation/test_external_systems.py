"""External systems: reading their files, pairing lines with sentences, and scoring invalid outputs."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from ceskevety_tui import CeskeVetyError, Orderer, Sentence, compare, evaluate, evaluate_repair, open_input
from ceskevety_tui.evaluation.external.matching import find_order
from ceskevety_tui.evaluation.external.pairing import pair_lines
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.formats.results import write_results
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.detokenization import detokenize

ORIGINALS = [
    "The ferry leaves at noon .",
    "We do n't sell blue paint , sadly .",
    "Why is the oven cold ?",
    "My uncle repairs old clocks in Leeds .",
    "She said “ stop ” twice .",
]
INPUTS = [" ".join([*text.split()[-2::-1], text[-1]]) for text in ORIGINALS]
OUTPUTS = [*ORIGINALS[:2], "Why the oven is cold ?", "My uncle in Leeds repairs old clocks .", ORIGINALS[4]]
PAIRS = "".join(f"{shuffled}\t{original}\n" for shuffled, original in zip(INPUTS, ORIGINALS, strict=True))
ENGLISH = open_pack("en").conventions


def score_output(output, name="mine", **options):
    """Return the JSON fields of one external system, without its name."""
    fields = evaluate(PAIRS, "en", [], systems={name: output}, **options).to_json()["systems"][1]
    return fields | {"method": ""}


@pytest.fixture(scope="module")
def expected_fields():
    return score_output(OUTPUTS)


def test_totals_equal_a_direct_computation_with_invalid_lines():
    outputs = ["The ferry leaves at noon", "", "Why is the the oven cold ?", *OUTPUTS[3:]]
    fields = score_output(outputs)
    assert fields["exact"] == 20
    assert fields["bleu"] == round(BLEU(lowercase=True, force=True).corpus_score(outputs, [ORIGINALS]).score, 2)
    assert fields["invalid_lines"] == [1, 2, 3]


def test_invalid_output_of_a_short_sentence_is_no_partial_match():
    report = evaluate("up Get\tGet up\ndown Sit\tSit down\n", "en", [], systems={"mine": ["Get", "Sit down"]})
    assert report.to_json()["systems"][1]["partial"] == 50


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("detokenized.txt", "\n".join(detokenize(text.split(), ENGLISH) for text in OUTPUTS)),
        ("lowercase.txt", "\r\n".join(OUTPUTS).lower()),
        ("escaped.txt", "\n".join(OUTPUTS).replace("do n't", "don &apos;t")),
        ("reversed.txt", "\n".join(reversed(OUTPUTS))),
        ("spaced.txt", "\n\n".join(["Loading the model", *OUTPUTS])),
        ("numbered.txt", "\n".join(f"{number}\t{text}" for number, text in enumerate(OUTPUTS))),
        ("unquoted.csv", "\n".join(OUTPUTS)),
        ("quoted.csv", "\n".join(["prediction", *(f'"{text}"' for text in OUTPUTS)])),
        ("appended.tsv", "\n".join(map("\t".join, zip(INPUTS, ORIGINALS, OUTPUTS, strict=True)))),
        ("named.tsv", "\n".join(map("\t".join, [("theirs", "mine"), *zip(ORIGINALS, OUTPUTS, strict=True)]))),
        ("lists.txt", "\n".join(str(text.split()) for text in OUTPUTS)),
        ("array.json", json.dumps(OUTPUTS, indent=1)),
    ],
    ids=lambda value: value[:12],
)
def test_saved_form_of_an_output_does_not_change_its_scores(write_file, expected_fields, name, content):
    assert score_output(write_file(content, name)) == expected_fields


@pytest.fixture(scope="module")
def ngram_results():
    return list(Orderer("en", "ngram", top=5).run(open_input(PAIRS, "en").sentences))


@pytest.mark.parametrize("output_format", ["text", "csv", "tsv", "xlsx", "jsonl", "conllu", "records"])
def test_each_result_format_is_read_as_a_system(tmp_path, ngram_results, output_format):
    path = tmp_path / f"output.{output_format}"
    with open_atomic(path) as stream:
        write_results(ngram_results, stream, output_format)
    expected = score_output([" ".join(result.words) for result in ngram_results])
    assert score_output(path)["bleu"] == expected["bleu"]


@pytest.mark.parametrize(
    "line", ["{}\t0.6000\t{}\t0.4000", '{{"output": "{}", "alternatives": [{{"output": "{}"}}]}}'], ids=["text", "json"]
)
def test_alternatives_count_for_the_top_five(line):
    fields = score_output("\n".join(map(line.format, OUTPUTS, ORIGINALS, strict=True)))
    assert (fields["exact"], fields["top5"]) == (60, 100)


def test_missing_line_shifts_no_other_and_each_invalid_line_is_named(write_file):
    diagnostics = []
    path = write_file("\n".join([OUTPUTS[0], "Why is a oven cold ?", *OUTPUTS[3:]]), "mine.txt")
    assert score_output(path, notify=diagnostics.append)["invalid_lines"] == [2, 3]
    assert diagnostics[-2:] == [
        f"{path}: no output for line 2 of the test set",
        f"{path}, line 2: not a permutation of line 3 of the test set: lacks 'the'; adds 'a'",
    ]


def test_repeated_sentences_keep_their_lines_when_one_is_damaged():
    assert pair_lines(["a b", "c d", "a b", "e f"], ["a", "d c", "b a", "e f"]) == {0: 0, 1: 1, 2: 2, 3: 3}


@given(st.permutations(["I", "do", "n't", "(", "e-mail", ")", ",", "Mr.", "“", "”", "3.5", "%", "a", "part"]))
def test_order_is_recovered_from_detokenized_text(tokens):
    sentence = Sentence(tuple(sorted(tokens)))
    assert list(sentence.reorder_words(find_order(detokenize(tokens, ENGLISH), sentence, ENGLISH))) == tokens


@pytest.mark.parametrize("text", ["apart .", "a part", "a part . .", "a pa rt ."])
def test_merged_split_lost_or_added_tokens_are_no_permutation(text):
    assert find_order(text, Sentence(("part", "a", ".")), ENGLISH) is None


def test_output_may_have_the_punctuation_of_the_reference():
    [row] = compare("won / we / yes\tYes, we won.", "en", [], systems={"mine": ["Yes, we won."]})
    assert row["mine index"] == 0


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"mine": ["Something else entirely .", "And more of that ."]}, "not an output for the test set"),
        ({"mine": "shuffled\toriginal\n" + PAIRS}, "no column holds a system's output"),
        ({"mine": "mine.txt"}, r"pass Path\('mine.txt'\)"),
        ({"ngram": OUTPUTS}, "'ngram' is already in use"),
        ({"mine": [text.split() for text in OUTPUTS]}, "one string for each sentence"),
    ],
)
def test_unusable_system_is_rejected(systems, message):
    with pytest.raises(CeskeVetyError, match=message):
        evaluate(PAIRS, "en", ["ngram"], systems=systems)


def test_external_system_is_tested_against_every_other_system():
    systems = {"first": ORIGINALS, "second": OUTPUTS}
    report = evaluate(PAIRS, "en", ["syntactic"], sources=[0, 10, 20, 30], systems=systems)
    assert sum("second" in (test.first, test.second) for test in report.run_paired_tests()) == 6


def test_signature_depends_on_the_outputs():
    signatures = {evaluate(PAIRS, "en", [], systems={"mine": lines}).signature for lines in (OUTPUTS, ORIGINALS)}
    assert len(signatures) == 2


def test_repair_report_counts_an_invalid_output_as_a_wrong_change():
    outputs = [ORIGINALS[0], INPUTS[1], "Why is the oven cold", *ORIGINALS[3:]]
    [fields] = evaluate_repair(PAIRS, "en", [], systems={"mine": outputs}).rows
    assert (fields["restored"], fields["left"], fields["changed_otherwise"]) == (60, 20, 20)


def test_commands_report_a_system_and_protect_its_file(run_cli, write_file):
    pairs, output = write_file(PAIRS, "test.tsv"), write_file("\n".join(OUTPUTS[1:]), "out.txt")
    options = pairs, "-m", "none", "--system", f"mine={output}"
    assert "mine: 1 invalid output" in run_cli("evaluate", *options, expected_status=3).stdout
    rows = run_cli("compare", *options, "--json", expected_status=3).stdout.splitlines()
    assert [json.loads(row)["mine invalid"] for row in rows] == ["no output", None, None, None, None]
    assert "input" in run_cli("evaluate", *options, "-o", output, expected_status=1).stderr
    assert "one for each test set" in run_cli("evaluate", pairs, *options, expected_status=2).stderr


def test_pair_with_foreign_words_stays_in_the_test_set():
    foreign = "Wczoraj wieczorem poszliśmy z przyjaciółmi do kina ."
    assert evaluate(f"{PAIRS}{foreign}\t{foreign}\n", None, [], systems={"mine": OUTPUTS}).to_json()["sentences"] == 6
