"""Decompression, decoding and line splitting."""

import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.packs.locations import get_sample_path
from tests.formats.samples import read_segments

CZECH_TEXT = "kůň žluťoučký Příliš úpěl .\n\n" + "".join(
    row.split("\t")[0] + "\n" for row in get_sample_path("cs").read_text("utf-8").splitlines()[:20]
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "iso8859-2"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n\t "])
def test_encoding_and_newline_do_not_change_the_words(write_file, encoding, newline):
    path = write_file(CZECH_TEXT.rstrip().replace("\n", newline), encoding=encoding)
    assert [sentence.words for sentence in read_segments(path)] == [
        tuple(line.split()) for line in CZECH_TEXT.splitlines()
    ]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma)])
def test_compressed_files(write_file, suffix, module):
    compressed = module.compress(CZECH_TEXT.encode())
    assert read_segments(write_file(compressed, "a" + suffix)) == read_segments(CZECH_TEXT)
    with pytest.raises(CeskeVetyError, match="cannot be read"):
        read_segments(write_file(compressed[:-9], "a" + suffix))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("It weighs ½ kg and costs £2 .", "cp1252"), ("a naïve déjà vu", "cp1252"), ("vaří čtyři knedlíky", "cp1250")],
)
def test_encoding_of_a_short_file_is_detected_and_reported(write_file, text, encoding):
    diagnostics = []
    assert read_segments(write_file(text, encoding=encoding), notify=diagnostics.append)[0].text == text
    assert f"detected as Windows-{encoding[2:]}" in diagnostics[0]


def test_encoding_is_detected_after_a_long_ascii_prefix(write_file):
    assert (
        read_segments(write_file("ano\n" * 300_000 + "Přijď příště dřív\n", encoding="cp1250"), style="tokens")[
            -1
        ].words[0]
        == "Přijď"
    )


def test_runs_of_blank_lines_are_merged(write_file):
    *blanks, last = read_segments(write_file("\r\n" * 5_000_000 + "ano"))
    assert len(blanks) < 5_000
    assert (last.line, last.words) == (5_000_001, ("ano",))


@given(st.text("ab \r\n", max_size=30), st.integers(1, 5))
def test_lines_do_not_depend_on_the_chunk_size(text, size):
    class ChunkedStream(io.BytesIO):
        def read1(self, limit=-1):
            return super().read1(size)

    lines = [line.text + line.terminator for line in LineStream(ChunkedStream(text.encode()))]
    assert lines == text.splitlines(keepends=True)


def test_utf8_is_decoded_after_the_sample(write_file):
    assert read_segments(write_file(("x" * 999 + "\n") * 1100 + "máš"))[-1].words == ("máš",)


def test_wrong_encoding_error_has_the_line_number(write_file):
    with pytest.raises(CeskeVetyError, match="line 2: this is not valid utf-8"):
        read_segments(write_file("ano\nmáš se\n", encoding="cp1250"), encoding="utf-8")


def test_czech_names_in_english_text_are_decoded(write_file):
    text = "".join(f"{name} said that we often ate soup, in the evening, at home\n" * 3 for name in ("Jiří", "Matěj"))
    text = text.replace(" said", ", who said")
    assert [
        sentence.text for sentence in read_segments(write_file(text, encoding="cp1250"), style="tokens")
    ] == text.splitlines()
