"""The annotated formats: CSTS, CoNLL-U, Stanford and vertical."""

import io

import pytest

from ceskevety_tui import Alternative
from ceskevety_tui.core.result import Reconstruction
from ceskevety_tui.formats.corpora.conllu_writer import write_conllu
from tests.formats.samples import CONLLU, CSTS, PARSER, TAGGER, VERTICAL, read_segments


def test_csts_words_tags_and_heads(write_file):
    first, second = read_segments(write_file(CSTS, encoding="iso8859-2"))
    assert first.words == ("Tím", "hůř", "kdyby", "%", "a&unknown;", ".")
    assert first.tags[:3] == ("PDZS7-------", "Dg-------2A-", "J,----------")
    assert first.heads == (1, -1, 1, 2, -1, -1)
    assert first.no_space_after[4]
    assert second.words == ("Konec",)


def test_csts_ignores_line_breaks(write_file):
    one_line = write_file(CSTS.replace("\n", "") * 100)
    assert [sentence.words for sentence in read_segments(one_line)] == [
        sentence.words for sentence in read_segments(CSTS)
    ] * 100


def test_conllu_words_tags_and_heads():
    [sentence] = read_segments(CONLLU, "en")
    assert sentence.words == ("I", "don't", "#", "10 000")
    assert (sentence.tags, sentence.heads) == (("PRP", "VBP", "", "CD"), (1, -1, -1, 1))


def test_stanford_tagger_output_is_unescaped():
    assert read_segments(TAGGER, "en")[0].words == ("a_b", "(", "1/2", ")", '"', "is", "n't", ".")
    assert read_segments("and/or/CC dogs/NNS ./.", "en")[0].words == ("and/or", "dogs", ".")


def test_stanford_parser_trees_and_dependencies():
    first, second = read_segments(PARSER, "en")
    assert (first.words, first.heads) == (("How", "are", "hide-and-seek", "?"), (1, -1, 1, -1))
    assert second.tags == ("NN", ".")
    assert read_segments("(ROOT (S (Db------------- Tam) (Z:------------- .)))")[0].words == ("Tam", ".")
    assert [sentence.words for sentence in read_segments("det(cat-2, a-1)\n\ndet(dog-2, the-1)", "en")] == [
        ("a", "cat"),
        ("the", "dog"),
    ]


def test_vertical_words_and_tags():
    [sentence] = read_segments(VERTICAL)
    assert (sentence.words, sentence.tags[1]) == (("Těší", "se", "<"), "P7-X4-------")


@pytest.mark.parametrize(
    "dialects",
    [
        ("VpYS---XR-AA---", "VpYS----R-AAI--", "VpMS---3R-AA---P"),
        ("PSXXXZS3-------", "P9XXXZS3-------", "PSFP1-S3--------"),
    ],
)
def test_czech_tagset_variants_are_normalized(dialects):
    [sentence] = read_segments("".join(f"slovo\tslovo\t{tag}\n" for tag in dialects))
    assert set(sentence.tags) == {dialects[0][:12]}


def test_unknown_tags_are_dropped_with_a_diagnostic():
    diagnostics = []
    [sentence] = read_segments(TAGGER, "cs", notify=diagnostics.append)
    assert sentence.tags == ()
    assert "its own tagger" in diagnostics[0]


def test_untagged_line_is_skipped_with_a_diagnostic():
    last = read_segments(TAGGER * 3 + "no tags here\n", "en")[-1]
    assert last.text == "no tags here"
    assert "is not of the form word_TAG" in last.skipped


def test_no_break_space_does_not_split_a_stanford_token():
    for text in ("(ROOT (NP (CD 2\xa01/4) (NNS cups)))", "2\xa01/4_CD cups_NNS"):
        assert read_segments(text, "en")[0].words == ("2 1/4", "cups")


@pytest.mark.parametrize("order", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n", "{0}\t{2}\n"])
@pytest.mark.parametrize("template", ["{}", "<s>\n{}</s>\n"])
def test_vertical_tag_column_is_inferred(order, template):
    tokens = [("I", "I", "PRP"), ("saw", "see", "VBD"), ("dogs", "dog", "NNS"), (".", ".", ".")]
    sentences = read_segments(template.format("".join(order.format(*token) for token in tokens)) * 2, "en")
    assert [sentence.tags for sentence in sentences] == [("PRP", "VBD", "NNS", ".")] * 2


def test_conllu_writer_renumbers_copy_of_references():
    [sentence] = read_segments(CONLLU.replace("VB\t_\t_\t_\t_\t_", "VB\t_\t_\t_\t_\tCopyOf=5"), "en")
    stream = io.StringIO()
    write_conllu([Reconstruction(sentence, (Alternative((3, 0, 1, 2), "", None),))], stream)
    assert "\n1\t10 000\t" in stream.getvalue()
    assert "\tCopyOf=1\n" in stream.getvalue()
