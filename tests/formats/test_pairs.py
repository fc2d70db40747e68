"""Tables of sentences with their answers."""

import csv
import io

import pytest

from tests.formats.samples import read_segments

PAIRS = [("máš Jak , se Petře ?", "Jak se máš , Petře ?"), ('" Ahoj " řekl .', 'řekl " Ahoj " .')]


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize("preamble", [[], [["shuffled", "original"]], [["Cvičení 3", ""], ["zadání", "řešení"]]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_pairs_are_read_in_every_csv_dialect(delimiter, preamble, quoting):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows([*preamble, *PAIRS])
    assert [(" ".join(pair.words), " ".join(pair.original)) for pair in read_segments(buffer.getvalue())] == PAIRS


def test_title_and_following_blank_line_yield_no_segments():
    assert len(read_segments("Cvičení\n\nzadání\třešení\nb a\ta b\n\nd c\tc d")) == 3


def test_headers_select_the_original_column():
    [sentence] = read_segments("id,original,shuffled\n1,Jak se máš?,se Jak máš?")
    assert (sentence.words[0], sentence.original[0]) == ("se", "Jak")


@pytest.mark.parametrize("shuffled", [True, False])
def test_tiles_are_aligned_with_the_answer(shuffled):
    [sentence] = read_segments("1. in | New York | lives | she | .\tShe lives in New York.", "en", shuffled=shuffled)
    assert sentence.original == ("She", "lives", "in", "New York", ".")
