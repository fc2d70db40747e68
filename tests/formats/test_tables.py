"""Column inference and table output: every input word is used or reported."""

import csv
import io
import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError, Orderer, open_input, similarity
from ceskevety_tui.core.similarity import align_with_reference
from ceskevety_tui.formats.results import write_results
from ceskevety_tui.formats.tables.workbooks import build_workbook, read_workbook


def read_with_diagnostics(source, **options):
    diagnostics = []
    return list(open_input(source, "en", notify=diagnostics.append, **options).sentences), " ".join(diagnostics)


def read_pairs(source, **options):
    return [(" ".join(pair.words), " ".join(pair.original)) for pair in read_with_diagnostics(source, **options)[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "late is It .\nwon We !\nran He .\tHe ran .",
            [("late is It .", ""), ("won We !", ""), ("ran He .", "He ran .")],
        ),
        ("late / is / it\nran / he / off\tHe ran off", [("late is it", ""), ("ran he off", "He ran off")]),
        ("late is It .;\nran He .;He ran .", [("late is It .", ""), ("ran He .", "He ran .")]),
        ("Unit 4\nran He .\tHe ran .", [("ran He .", "He ran .")]),
        ("7;late is It .\n8;won We today !", [("late is It .", ""), ("won We today !", "")]),
        ("7\tlate is It .\n8\twon We today !", [("late is It .", ""), ("won We today !", "")]),
        ("1,ran,he\n2,is,it,late", [("ran he", ""), ("is it late", "")]),
        ('["b a","a b"]', [("b a a b", "")]),
        ("late is It .,,\nwon We !,,", [("late is It .", ""), ("won We !", "")]),
        ("id,sentence,level\na,late is It .,A1", [("late is It .", "")]),
        ("corrected\tuncorrected\nHe ran .\tran He .", [("ran He .", "He ran .")]),
        ("Correct word order,Incorrect word order\nHe ran .,ran He .", [("ran He .", "He ran .")]),
        ("spravna_veta;nespravna_veta\nHe ran .;ran He .", [("ran He .", "He ran .")]),
        ("He ran off.\toff / he / ran", [("off he ran", "He ran off .")]),
        (
            'a,b,c\nran He .,He ran .,"one\n""two"""\nwon We .,We won .,',
            [("ran He .", "He ran ."), ("won We .", "We won .")],
        ),
        ('"ran\nHe ."\tHe ran .', [("ran He .", "He ran .")]),
        (
            "off\the\tran\tHe ran off.\nit\tlate\tis\tIt is late.",
            [("off he ran", "He ran off ."), ("it late is", "It is late .")],
        ),
        ("do / n't / I / know\tI don't know.", [("do n't I know", "I do n't know .")]),
        ("1. won / we\t1. We won.", [("won we", "We won .")]),
    ],
)
def test_columns_are_inferred(text, expected):
    assert read_pairs(text) == expected
    assert not any(sentence.problem for sentence in read_with_diagnostics(text)[0])


def test_ignored_rows_and_columns_are_reported_once():
    _, diagnostics = read_with_diagnostics(
        "Unit 4;;;\nno;task;answer;hint\n1;ran He .;He ran .;past\n2;won We .;We won .;\n"
    )
    for phrase in (
        "pairs separated by semicolons",
        "column B 'task'",
        "column C 'answer'",
        "'Unit 4'",
        "A 'no', D 'hint'",
    ):
        assert diagnostics.count(phrase) == 1


def test_ambiguous_input_is_reported_and_columns_option_resolves_it():
    text = "late is It today .\teasy"
    sentences, diagnostics = read_with_diagnostics(text)
    assert "--columns A" in diagnostics
    assert "easy" in sentences[0].words
    assert "--columns A" in read_with_diagnostics("late is It; It is late")[1]
    assert "differ" in read_with_diagnostics("ran / he\tWe won.")[0][0].problem
    assert read_pairs(text, columns="A") == [("late is It today .", "")]
    assert read_pairs("x,mine,theirs\n1,He ran .,ran He .", columns="theirs,mine") == [("ran He .", "He ran .")]
    with pytest.raises(CeskeVetyError, match="unknown column '9'"):
        read_with_diagnostics(text, columns="9")


def test_irregular_row_after_the_sample_is_reported():
    *_, last = read_with_diagnostics("ran He .,He ran .\n" * 300 + "won We .,We won .,surprise\n")[0]
    assert last.original
    assert "'surprise'" in last.problem
    assert read_pairs("ran He .\n" * 300 + "won We .\tWe won .")[-1] == ("won We .", "We won .")


def test_mismatched_pair_is_reported_and_other_rows_are_processed(run_cli):
    text = "ran / he\tHe ran.\nwon / we\tThey lost.\nlate / it / is\tIt is late.\n"
    process = run_cli("reconstruct", stdin=text, expected_status=3)
    assert process.stdout == "He ran\nWe won\nIt is late\n"
    assert "line 2" in process.stderr
    assert "'they', 'lost'" in process.stderr
    [report] = json.loads(run_cli("evaluate", "-", "-m", "neural", "--json", stdin=text, expected_status=3).stdout)
    assert (report["sentences"], report["systems"][1]["exact"]) == (2, 100)


@pytest.mark.parametrize(
    ("row", "order", "index"),
    [
        ("no / thanks / Tom\tNo, thanks, Tom.", "no|thanks|Tom", 0),
        ("no / , / thanks / Tom\tNo, thanks, Tom.", "no|thanks|,|Tom", 0),
        ("no / thanks / Tom\tNo, thanks, Tom.", "Tom|no|thanks", 1),
        ("yes it / is\tYes, it is.", "yes it|is", 0),
        ("won / we / today\tWe won today.\tToday we won.", "today|we|won", 0),
        ("won / we / today\tWe won today.", "today|we|won", 1),
    ],
)
def test_similarity_uses_shared_tokens_and_the_nearest_answer(row, order, index):
    [sentence], _ = read_with_diagnostics(row)
    assert align_with_reference(sentence, tuple(order.split("|"))).similarity_index == index


def test_similarity_ignores_unshared_punctuation():
    assert similarity("Well, we won.", "well we won") == 0
    assert similarity("Well, we won.", "we won well") == 1
    assert similarity("Well, we won.", "we well won", swaps=True) == 1


def test_workbook_is_read_as_a_table(write_file):
    cells = [["no", "shuffled", "answer"], [1, "ran,\nHe .", "He ran."], [2, '"won" We', 'We "won"']]
    sentences, diagnostics = read_with_diagnostics(write_file(build_workbook(cells), "a.xlsx"))
    assert [sentence.original for sentence in sentences] == [("He", "ran", "."), ("We", '"', "won", '"')]
    assert "A 'no'" in diagnostics


def test_single_csv_column_is_unquoted_and_its_header_ignored(write_file):
    for text in ('sentence\n"ran , He ."\nwon We .\n', "ran , He .\nwon We .\n"):
        assert read_pairs(write_file(text, "a.csv")) == [("ran , He .", ""), ("won We .", "")]


def export_lines(format, lines):
    stream = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    write_results(Orderer("en", "syntactic", sources=0, style="tokens").run(lines), stream, format)
    return stream.detach().getvalue()


@pytest.mark.parametrize("format", ["csv", "tsv"])
@given(st.lists(st.sampled_from([*'=+-@;,"', " ", "\t", "a", "1"]), min_size=1, max_size=8).map("".join))
def test_formulas_are_escaped_for_every_delimiter(format, line):
    text = export_lines(format, [line]).decode()
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_exported_formulas_round_trip_as_text(write_file):
    lines = ["=1+1 žluť", "a;=2 b"]
    assert [row[0] for row in read_workbook(export_lines("xlsx", lines))[0]] == ["input", *lines]
    assert [
        sentence.text
        for sentence in read_with_diagnostics(write_file(export_lines("csv", lines), "a.csv"), style="tokens")[0]
    ] == lines


WORDS = ["the", "dog", "I", "TV", "sees", "answer", "don't", "3", "Praha", "příliš", "černý", "words", "a", "it"]
SEPARATORS = [" ", " ", " / ", "/", "/ ", " | ", "\t", ", ", ",", ";", " - "]


@st.composite
def generate_table(draw):
    """Draw rows of shuffled sentences, with an optional preamble, numbers, keys and notes."""
    separator, has_numbers, has_notes = draw(st.sampled_from(SEPARATORS)), draw(st.booleans()), draw(st.booleans())
    key_ratio = draw(st.sampled_from([0, 0.6, 1]))

    def build_row(number, cells, note):
        return [*([number] if has_numbers else []), *cells, *([note] if has_notes else [])]

    table = list(draw(st.sampled_from([[], [], [["Unit seven"]], [build_row("no", ["task", "key"], "hint")]])))
    for number in range(1, draw(st.integers(2, 6))):
        words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))
        key = draw(st.permutations(words)) + draw(st.sampled_from([[], [], [], ["extra"]]))
        cells = [separator.join(words + draw(st.sampled_from([[], ["."], ["?"]])))]
        key_cell = " ".join(key) + "." if draw(st.floats(0, 1)) < key_ratio else ""
        table.append(build_row(str(number), [*cells, key_cell] if key_ratio else cells, "easy"))
    return table


@settings(max_examples=400)
@given(
    generate_table(),
    st.sampled_from("\t,;"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
    st.booleans(),
)
def test_every_word_is_in_the_output_or_in_a_diagnostic(table, delimiter, newline, encoding, quoted):
    buffer = io.StringIO()
    if quoted:
        csv.writer(buffer, delimiter=delimiter, lineterminator=newline).writerows(table)
    else:
        buffer.writelines(delimiter.join(row) + newline for row in table)
    sentences, diagnostics = read_with_diagnostics(io.BytesIO(buffer.getvalue().encode(encoding)))
    outputs = {result.sentence.line: result for result in IDENTITY_ORDERER.run(sentences)}
    columns = re.search(r"ignored: .*?columns? (.*)", diagnostics)
    letters = re.sub(r"""(['"]).*?\1""", "", columns[1]) if columns else ""
    spans = re.findall(r"([A-Z])(?:-([A-Z]))?", letters)
    ignored_indices = {code - ord("A") for first, last in spans for code in range(ord(first), ord(last or first) + 1)}
    detected_delimiter = {"tabs": "\t", "commas": ",", "semicolons": ";"}.get(
        (re.findall(r"separated by (\w+)", diagnostics) or [""])[0]
    )
    for number, line in enumerate(buffer.getvalue().splitlines(), 1):
        cells = next(csv.reader([line], delimiter=detected_delimiter)) if detected_delimiter else [line]
        input_words = count_words(" ".join(cell for column, cell in enumerate(cells) if column not in ignored_indices))
        result = outputs.get(number)
        if result is None:
            assert f"line {number} " in diagnostics
            assert not input_words - count_words(diagnostics)
            continue
        # Each word of an answer is in the output or in the diagnostic.
        sentence = result.sentence
        copy_count = 1 + bool(sentence.original or "differ" in sentence.problem)
        copy_count += len(sentence.reference.accepted) if sentence.reference else 0
        missing = input_words - count_words(f"{result.text} " * copy_count)
        assert set(missing) <= set(count_words(sentence.problem)), (line, result.text, diagnostics)


IDENTITY_ORDERER = Orderer("en", "syntactic", sources=0)


def count_words(text):
    """Count the words of `text`. All non-ASCII letters are equal, since a misdetected encoding is reported."""
    return Counter(re.findall(r"[a-z0-9]+", re.sub(r"[^\0-\x7f]", "x", text).lower()))


@pytest.mark.parametrize("shuffled", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "Dear Tom, a question\nWhen we came home, it was late.\nAs it rained all day, we stayed in.\n",
        "late is It , so we left ,\n",
        "stojí To 26,2 , asi korun .\nhned , Přijdu domů tak .\nje , že To pravda snad .\n",
        "Right, not so\nWhen we came home, it was late.\n",
        "the answer\tis\twhat\nmy dog\tsleeps\tnow\n",
        "Key words\tand more\nWe came home very late that day.\nIt had rained all day.\n",
    ],
)
def test_text_with_commas_or_header_words_is_not_a_table(text, shuffled):
    assert open_input(text, "en", shuffled=shuffled).format == "plain"


@pytest.mark.parametrize("text", ["It was fun (and cheap!)", "Thanks a lot. :-)", "Have you seen it?'"])
def test_identical_pair_keeps_its_token_order(text):
    [sentence, _] = open_input(f"{text}\t{text}\nWe eat often.\tWe often eat.\n", "en", shuffled=False).sentences
    assert sentence.words == sentence.original


@pytest.mark.parametrize("shuffled", [True, False])
@pytest.mark.parametrize("name", ["drill.txt", "drill.csv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["He can swim, can he?", "They were there, were they?", "It is cold, is it?"],
        ["Tom sees Ann, Ann sees Tom.", "Dogs chase cats; cats chase dogs."],
        ["Jsi doma, jsi doma?", "Máš čas, čas máš?"],
    ],
)
def test_prose_is_never_read_as_pairs(write_file, lines, name, shuffled):
    assert [
        sentence.text for sentence in read_with_diagnostics(write_file("\n".join(lines), name), shuffled=shuffled)[0]
    ] == lines


def test_prose_whose_commas_lack_spaces_is_not_read_as_pairs():
    assert open_input("He can swim,can he?\nIt is cold,is it?\n", "en", shuffled=False).format == "plain"


def test_ambiguous_sentence_columns_are_rejected(write_file):
    table = write_file("id,first,second\n1,It is late now.,We won the game.\n", "essays.csv")
    with pytest.raises(CeskeVetyError, match=r"'first' \(--columns B\), or .*'second' \(--columns C\)"):
        read_with_diagnostics(table, shuffled=False)


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ";"), ("a.tsv", "\t")])
def test_repair_preserves_the_other_cells_of_a_table(run_cli, write_file, tmp_path, name, delimiter):
    text = 'Unit 4;;\nid;sentence;note\n007;I want go to home.;-1\n8;;"two\nlines"\n'.replace(";", delimiter)
    run_cli("repair", "-i", write_file(text, name), "-o", f"out-{name}")
    assert (tmp_path / f"out-{name}").read_text("utf-8") == text.replace("go to", "to go")


def test_repair_preserves_numeric_cells_of_a_workbook(run_cli, write_file, tmp_path):
    run_cli(
        "repair",
        "-i",
        write_file(build_workbook([["id", "text"], [7, "I want go to home."]]), "a.xlsx"),
        "-o",
        "b.xlsx",
    )
    assert read_workbook((tmp_path / "b.xlsx").read_bytes()).rows == [["id", "text"], [7, "I want to go home."]]


def test_result_table_includes_ignored_columns(run_cli):
    header, row = csv.reader(
        run_cli("score", "--as", "csv", stdin="name,sentence\nAva,It is late.\n").stdout.splitlines()
    )
    assert (header[-2:], row[-1]) == (["score", "name"], "Ava")
