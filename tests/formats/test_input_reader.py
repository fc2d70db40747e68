"""Format detection, and errors on invalid input."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.formats.input_reader import InputReader
from ceskevety_tui.formats.registry import INPUT_FORMATS
from tests.formats.samples import CONLLU, PARSER, SAMPLES_BY_FORMAT, read_segments


@pytest.mark.parametrize("format", INPUT_FORMATS)
def test_format_is_detected_from_content(format):
    assert InputReader(SAMPLES_BY_FORMAT[format]).format == format.replace("jsonl", "pairs")


@pytest.mark.parametrize(
    "line",
    [
        "I/AM/HERE",
        "my_name is_here",
        "# is a sign",
        "(S is a letter",
        "<b> is bold",
        "1\t2\t3\tgo",
        "Yes, yes",
        "I know, I know.",
        "I\tAM\tHERE",
        "was/I late/.",
        "rains\tIt\t.\nruns\tHe\t!",
        "RUNS\tHE\tFAST\nIS\tSHE\tLATE",
        "a\tfox\ta\then\tate",
        "can't,go,I,can't,and,you,.",
        "Well done,well done.",
        "1,000 people came",
        "2,5 litru vody",
        "1\tcat\thas\tshe\tand\ttwo\tsmall\tbrown\tdogs\t.",
    ],
)
def test_plain_text_is_not_detected_as_annotated(line):
    assert InputReader(line).format == "plain"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "input.txt: there is no text"),
        (b" \n\n", "input.txt: there is no text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("Máš čas?\nŘekni mi to.\n".encode() + b"Ud\xecl\xe1m to.\n", "line 3: this is not valid UTF-8"),
        (b"It is caf\xe9 time.\n" + "He said “no”.\n".encode() * 3, "line 1: this is not valid UTF-8"),
        ("Мама мыла раму, а папа читал газету весь вечер.\n".encode("cp1251") * 3, "line 1: this is not valid"),
        (b"PK\x03\x04 and no more", "not a spreadsheet"),
        (CONLLU.replace("\t_\n", "\n", 2).encode(), "line 2: a CoNLL-U row needs 10 columns"),
        (PARSER.replace("(. ?)))", "(. ?))").encode(), "line 1: the brackets"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(write_file, content, message):
    with pytest.raises(CeskeVetyError, match=message):
        read_segments(write_file(content))


@pytest.mark.parametrize("format", INPUT_FORMATS)
@given(st.data())
def test_corrupted_file_parses_or_raises_ceskevety_error(format, data):
    content = SAMPLES_BY_FORMAT[format].encode() * 2
    for _ in range(data.draw(st.integers(1, 3))):
        start, size = data.draw(st.integers(0, len(content))), data.draw(st.sampled_from([0, 1, 5, 10_000]))
        replacement = data.draw(
            st.one_of(st.binary(max_size=3), st.sampled_from([b"\t", b"\n", b"<", b")", b"-", b'"']))
        )
        content = content[:start] + replacement + content[start + size :]
    try:
        sentences = read_segments(io.BytesIO(content), format=data.draw(st.sampled_from([None, format])))
    except CeskeVetyError as error:
        assert str(error).startswith("standard input")
    else:
        for sentence in sentences:
            assert all(word.strip() for word in sentence.words)
            if isinstance(sentence, Sentence):
                assert len(sentence.tags) in (0, len(sentence.words))
                assert all(-1 <= head < len(sentence.words) for head in sentence.heads)
