"""Seeded properties of every document format: edits permute words, and leave all other bytes alone."""

import io
import re
from collections import Counter
from html.parser import HTMLParser

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pylatexenc.latexwalker import LatexWalker

from ceskevety_tui import Orderer, open_input
from ceskevety_tui.core.changes import Move
from ceskevety_tui.core.edits import Edit
from ceskevety_tui.core.sentence import Sentence, flatten_passages
from ceskevety_tui.text.token_alignment import TokenAlignment
from tests.formats.documents.samples import build_cues, open_document

WORDS = ["we", "often", "eat", "fish", "čaj", "the", "red", "5", "it,", "+", "now.", "Then"]
INLINE_TEMPLATES = {
    "plain": ["`{}`", '"{}"'],
    "markdown": [
        "*{}*",
        "**{}**",
        "[{}](a 'b c')",
        "`{}`",
        "<u>{}</u>",
        "{}[^1]",
        "{} &amp;",
        "{} <!-- a b -->",
        "\\#{}",
    ],
    "html": ["<i>{}</i>", "<a href='a b'>{}</a>", "<b> {} </b>", "<code>{}</code>", "{} &amp;", "{}<!-- a b -->"],
    "latex": [
        "\\emph{{{}}}",
        "{{\\bf {}}}",
        "\\texttt{{{}}}",
        "{}\\footnote{{We eat fish.}}",
        "{}~$a b$",
        "{} % a b\n",
    ],
    "srt": ["<i>{}</i>", "<font color='a b'>{}</font>", "{{\\an8}}{}"],
    "vtt": ["<c.red>{}</c>", "{} &amp;", "<00:00.500>{}"],
}
BLOCK_TEMPLATES = {
    "plain": ["We {}.\n", "- We {}.\n\n", "```\n{}\n```\n"],
    "markdown": ["We {}.\n\n", "> We {}.\n\n", "1. We {}.\n\n", "```\n{}\n```\n", "[^1]: We {}.\n\n"],
    "html": ["<p>We {}.</p>\n", "<ul><li>We {}.</ul>", "<pre>{}</pre>"],
    "latex": [
        "We {}.\n\n",
        "\\begin{{itemize}}\\item We {}.\\end{{itemize}}",
        "\\begin{{verbatim}}{}\\end{{verbatim}}",
    ],
    "srt": [build_cues("We {}"), build_cues("{}.")],
    "vtt": ["00:01.000 --> 00:02.000\nWe {}\n\n", "00:02.000 --> 00:03.000\n{}.\n\n", "NOTE {}\n\n"],
}
NOISE = [*"<>{}[]()$%&\\*_`|#-!\"'~ \t\r\n\u0301\xa0", "\n\n", "<p>", "</i>", "<code>", "\\emph{", "\\footnote{", "-->"]
ENCODINGS = [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-be", "\ufeff"), ("utf-16-le", "\ufeff"), ("cp1250", "")]
each_format = pytest.mark.parametrize("format_name", INLINE_TEMPLATES)


def draw_source(data, format_name):
    def join_phrases(phrases):
        return st.tuples(phrases, st.sampled_from([" ", " ", " ", "\n"]), phrases).map("".join)

    def wrap(templates, phrases):
        return st.builds(str.format, st.sampled_from(templates), phrases)

    words = st.sampled_from(WORDS)
    marked = wrap(INLINE_TEMPLATES[format_name], words | join_phrases(words))
    phrases = st.lists(words | marked | join_phrases(words | marked), min_size=2, max_size=5).map(" ".join)
    source = "".join(data.draw(st.lists(wrap(BLOCK_TEMPLATES[format_name], phrases), min_size=1, max_size=3)))
    return source.replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))


def draw_findings(data, source):
    """Return a finding for one random edit of each sentence, if the format permits that edit."""
    findings = []
    for sentence in flatten_passages(source.sentences):
        if not isinstance(sentence, Sentence) or len(sentence.words) < 2:
            continue
        alignment = TokenAlignment.from_tokens(sentence.source_text, sentence.words, sentence.source_map)
        groups, unit_count = alignment.constraint_groups, len(alignment.units)
        edits = [
            Edit(start, middle, end)
            for start in range(unit_count)
            for end in range(start + 2, min(start + 4, unit_count) + 1)
            for middle in range(start + 1, end)
            if groups[start] == groups[end - 1]
        ]
        if not edits:
            continue
        order = data.draw(st.sampled_from(edits)).apply(range(unit_count))
        token_order, text = alignment.to_token_order(order), alignment.rewrite_text(order, lambda word: 0)
        if alignment.rewrite_source(token_order, text):
            move = Move(0, token_order, sentence.source_text, text, "", "")
            findings.append(source.document.create_finding(sentence, move))
    return findings


def count_html_elements(source):
    """Return the count of each element by its tag and the words that it encloses, and of each comment."""
    elements, open_elements, parser = Counter(), [], HTMLParser()

    def add_words(text):
        for _, words in open_elements:
            words += re.findall(r"\w+", text.lower())

    def close_element(name):
        tag, words = open_elements.pop() if open_elements else ("", [])
        elements[tag, name, tuple(sorted(words))] += 1

    parser.handle_starttag = lambda name, attributes: open_elements.append((parser.get_starttag_text(), []))
    parser.handle_endtag, parser.handle_data = close_element, add_words
    parser.handle_comment = lambda text: elements.update([text])
    parser.feed(source)
    return elements


def count_latex_nodes(source):
    """Return the count of each node of pylatexenc's tree, but for text, by its type and the words that it encloses."""
    nodes, counts = list(LatexWalker(source).get_latex_nodes()[0]), Counter()
    while nodes:
        if (node := nodes.pop()) and not hasattr(node, "chars"):
            counts[type(node), tuple(sorted(re.findall(r"\w+", node.latex_verbatim().lower())))] += 1
            nodes += [*getattr(node, "nodelist", []), *getattr(getattr(node, "nodeargd", None), "argnlist", [])]
    return counts


def describe_cues(source):
    return re.findall(r".*-->.*|NOTE.*", source), count_html_elements(
        re.sub(r".*-->.*|\.red|(?m:^\d+\r?$)", "", source)
    )


DESCRIBE_STRUCTURE = {
    "plain": lambda source: (re.findall(r"\r\n|\n", source), re.findall("```.*?```", source, re.DOTALL)),
    "markdown": lambda source: count_html_elements(pyromark.html(source, options=pyromark.Options.ENABLE_FOOTNOTES)),
    "html": count_html_elements,
    "latex": count_latex_nodes,
    "srt": describe_cues,
    "vtt": describe_cues,
}


@each_format
@settings(max_examples=40)
@given(data=st.data())
def test_without_edits_the_output_equals_the_input(format_name, data):
    characters = list(draw_source(data, format_name))
    for noise in data.draw(st.lists(st.sampled_from(NOISE), max_size=12)):
        characters.insert(data.draw(st.integers(0, len(characters))), noise)
    encoding, byte_order_mark = data.draw(st.sampled_from(ENCODINGS))
    content = (byte_order_mark + "".join(characters)).encode(encoding, "ignore")
    requested_encoding = None if encoding.startswith("utf") else encoding
    source = open_input(io.BytesIO(content), "en", format=format_name, encoding=requested_encoding, as_document=True)
    text = "".join(segment.source_text + segment.line_terminator for segment in source.sentences)
    assert (byte_order_mark + text).encode(encoding) == content
    assert source.document.apply_findings([]) == content


@each_format
@settings(max_examples=50)
@given(data=st.data())
def test_edits_keep_the_structure_and_the_characters(format_name, data):
    text = draw_source(data, format_name)
    source = open_document(format_name, text)
    edited = source.document.edit_text(draw_findings(data, source))
    assert Counter(edited.lower()) == Counter(text.lower())
    assert DESCRIBE_STRUCTURE[format_name](edited) == DESCRIBE_STRUCTURE[format_name](text)


@each_format
@settings(max_examples=8)
@given(data=st.data())
def test_repaired_text_equals_the_text_with_all_findings_applied(format_name, data):
    source = open_document(format_name, draw_source(data, format_name))
    results = list(Orderer("en", "ngram", apply_suggestions=True).run(source.sentences, "repair"))
    repaired = "".join(result.text + result.sentence.line_terminator for result in results)
    assert repaired == source.document.edit_text(source.document.iter_findings(results))
