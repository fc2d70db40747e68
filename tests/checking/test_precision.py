"""Technical prose: code, acronyms and symbols are not read as ordinary words."""

import pytest

from tests.checking.samples import list_rules


@pytest.mark.parametrize(
    "text",
    [
        "Okno zavřete stiskem klávesy **u**.",
        "Hrana vede do vrcholu *v*.",
        "Zadejte volbu `barva`, kde `odstín` by mělo být platné jméno barvy.",
        "Server má dva SATA řadiče.",
    ],
)
def test_correct_technical_prose_has_no_finding(write_tree, text):
    write_tree({"a.md": text})
    assert list_rules("a.md") == []


@pytest.mark.parametrize(
    "text", ["She drinks always tea with `sugar`.", "We use often the SATA port.", "She drinks always tea at *t*."]
)
def test_an_error_beside_a_technical_word_is_found(write_tree, text):
    write_tree({"a.md": text})
    assert list_rules("a.md") == ["adverb-before-verb"]
