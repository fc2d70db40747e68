"""Escaping of users' text in Markdown and LaTeX tables."""

from ceskevety_tui.formats.tables.writing import Table


def test_latex_special_characters_are_escaped():
    output = Table("50% & more", ["a_b", "n"], [[r"[x] \input{y} --$", "≥10"]]).format_latex()
    assert r"\caption{50\% \& more}" in output
    assert r"a\_b & n \\" in output
    assert r"{[}x] \textbackslash{}input\{y\} -{}-\$ & $\geq$10 \\" in output


def test_markdown_special_characters_are_escaped():
    assert r"| a \| \[b\](c) \*d\* \<e\> |" in Table("", ["h"], [["a | [b](c) *d* <e>"]]).format_markdown()
