"""What each markup format reads as prose, and how an edit of the prose changes its source."""

import io

import pytest

from ceskevety_tui import CeskeVetyError, open_input
from ceskevety_tui.core.sentence import flatten_passages
from ceskevety_tui.formats.documents.model import MAX_DOCUMENT_CHARACTERS, MAX_NESTING_DEPTH
from ceskevety_tui.text.source_rewriting import join_fragments
from ceskevety_tui.text.token_alignment import TokenAlignment
from tests.formats.documents.samples import build_cues, open_document


def read_prose(format_name, source):
    sentences = flatten_passages(open_document(format_name, source).sentences)
    return [sentence.text for sentence in sentences if sentence.words]


def swap_words(format_name, source, words):
    """Return `source` with the adjacent `words` reordered as given, or None if the edit is refused."""
    sentence = next(part for part in flatten_passages(open_document(format_name, source).sentences) if part.words)
    alignment = TokenAlignment.from_tokens(sentence.source_text, sentence.words, sentence.source_map)
    tiles = [tile.lower().replace(" ", "_") for tile in alignment.tiles]
    indices = [tiles.index(word) for word in words.split()]
    assert sorted(indices) == list(range(min(indices), max(indices) + 1))
    order = [*range(min(indices)), *indices, *range(max(indices) + 1, len(tiles))]
    if any(alignment.constraint_groups[old] != alignment.constraint_groups[new] for old, new in enumerate(order)):
        return None
    fragments = alignment.rewrite_source(alignment.to_token_order(order), alignment.rewrite_text(order, lambda word: 0))
    return fragments and source.replace(sentence.raw_text, join_fragments(fragments))


MARKDOWN_PROSE = [
    ("---\ntitle: A cat.\n---\n\nIt ran.\n\n    a = b\n\n~~~\nNo prose.\n~~~\n", ["It ran."]),
    ("> It *ran* far\n> and [fast](http://a.b 'A title').\n", ["It ran far and fast."]),
    ("Tom &amp; I use \\*, `a  b` and $x + y$.", ["Tom & I use *, `a␣b` and $x␣+␣y$."]),
    ("It ran.[^1] We hid.\n\n[^1]: It is a cat.\n", ["It ran.", "We hid.", "It is a cat."]),
    ("| It ran | We hid. |\n|---|---|\n| a \\| b | |\n", ["It ran", "We hid.", "a | b"]),
    ("- [x] It ran.\n  1. We hid.\n", ["It ran.", "We hid."]),
    ("Press <kbd>Ctrl *C*</kbd> <b>now</b><!-- soon -->.", ["Press `Ctrl␣*C*` now."]),
    ("<p align='a b'>It <i>ran</i>.</p>\n<script>\nlet me be\n\nhere\n</script>\n", ["It ran."]),
    ("See ![a red cat](a.png) or [[the red cat]].", ["See ![a␣red␣cat](a.png) or [[the␣red␣cat]]."]),
    ("It has {{ a | b: 'c *d*' }} legs [see @a, p. 3].", ["It has {{␣a␣|␣b:␣'c␣*d*'␣}} legs [see␣@a,␣p.␣3]."]),
    ("{% highlight c %}\nint a\n\nint b\n{% endhighlight %}\nIt ran.", ["It ran."]),
    ('{{< figure alt="A cat." >}}\nIt ran.\n\n:::note A title\nWe hid.\n:::', ["It ran.", "We hid."]),
    ("import A from './a'\n\n<A b='c d'>\n\nIt ran.\n\n</A>\n", ["It ran."]),
    ("It ran.\n\n$$\na b. C d\n$$\n\n[label]: http://a.b 'A title.'\n", ["It ran."]),
]
HTML_PROSE = [
    ("<!doctype html><style>a b {}</style><p title='A b.'>It\n   ran.<p>We hid.", ["It ran.", "We hid."]),
    ("<p>Don&rsquo;t use R&D &#38; <code>a &lt;b</code>.</p>", ["Don’t use R&D & `a␣<b`."]),
    ("<pre><b>No</b> prose.</pre><textarea>Nor <p>this.</textarea><script>a<b</script>It ran.", ["It ran."]),
    ("<p>It ran<sup><a href='#1'>1</a></sup> far<br>and fast", ["It ran far", "and fast"]),
    ("<html lang=en><p>It is <i lang=fr>très bien</i>.<p translate=no>No prose.", ["It is `très␣bien`."]),
    ("<p>It <?php echo $a->b; ?> ran \\(a b\\) {{ c d }}.", ["It <?php␣echo␣$a->b;␣?> ran \\(a␣b\\) {{␣c␣d␣}}."]),
    ("<ul>" + "<li><a name=a>It ran." * (MAX_NESTING_DEPTH + 1), ["It ran."] * (MAX_NESTING_DEPTH + 1)),
    ("<p>It is <q>red</q>. <a title='never closed", ['It is "red".']),
]
LATEX_PROSE = [
    ("\\documentclass{a}\\def\\b{\\begin{c}No prose.}\n\\begin{document}It ran.\\end{document}Nor this.", ["It ran."]),
    ("It % a $ comment {\n  ran 5\\% fa%\n  r.\r\n\r\nWe hid", ["It ran 5% far.", "We hid"]),
    ("``It's~\\emph{red}'' -- {\\bf and} \\v{c}\\'aste\\v cn\\v{e}\\ldots", ["“It's\xa0red” – and částečně…"]),
    ("Let $a \\text{ if $b$}$ be \\verb|}%| in \\ref{c}.", ["Let $a␣\\text{␣if␣$b$}$ be \\verb|}%| in \\ref{c}."]),
    ("It is\n\\[ a b \\]\nor\n\\begin{align*} c d \\end{align*} $$e f$$ now.", ["It is", "or", "now."]),
    ("It ran\\footnote{A cat. It is \\emph{red}.} far\\label{a}.", ["It ran far.", "A cat.", "It is red."]),
    ("\\begin{lstlisting}\n{ $ No prose.\n\\end{lstlisting}\\iffalse Nor this. \\fi It ran.", ["It ran."]),
    ("\\begin{python}\n# No prose.\n\\end{python}\\begin{asy}// Nor this.\\end{asy}It ran.", ["It ran."]),
    ("\\lstnewenvironment{ex}{}{}\n\\begin{ex}No prose.\\end{ex}It ran.", ["It ran."]),
    ("\\begin{tabular}{l l} a b & c d \\\\[1ex] \\hline e \\end{tabular}", ["a b", "c d", "e"]),
    (
        "\\section*[A]{A cat}\\begin{itemize}[a b]\\item[C d] It ran \\item We hid\\end{itemize}",
        ["A cat", "It ran", "We hid"],
    ),
    ("\\newcommand{\\a}[1]\n{No prose.}\nSee \\href{a%20b}{this} \\url{c%d} page.", ["See this \\url{c%d} page."]),
    ("See \\link{a%20b}.\n\nWe hid.", ["See \\link{a%20b}.", "We hid."]),
    ("It costs $5.\n\nWe hid. }\\", ["It costs", "We hid."]),
]
SUBTITLE_PROSE = [
    (build_cues("It ran\n<i>far</i>", "and fast. We", "hid."), ["It ran far and fast.", "We hid."]),
    (build_cues("It ran", "we hid.", interval=30), ["It ran", "we hid."]),
    (build_cues("{\\an8}- It ran\n-We hid", "[a door slams]", "♪ la la ♪"), ["It ran", "We hid"]),
    (build_cues("It ran", "far.").replace("\n\n", "\n"), ["It ran far."]),
    (
        "WEBVTT A b\n\nNOTE C d\n\ne f\n00:01.000 --> 00:02.000 line:0\n<v Tom>It <c.red>ran</c> &amp; hid.",
        ["It ran & hid."],
    ),
]


@pytest.mark.parametrize(
    ("format_name", "source", "expected"),
    [
        *(("markdown", *case) for case in MARKDOWN_PROSE),
        *(("html", *case) for case in HTML_PROSE),
        *(("latex", *case) for case in LATEX_PROSE),
        *(("srt", *case) for case in SUBTITLE_PROSE),
    ],
    ids=lambda value: str(value)[:30],
)
def test_prose_is_extracted(format_name, source, expected):
    assert read_prose(format_name, source) == expected


@pytest.mark.parametrize(
    ("format_name", "source", "words", "expected"),
    [
        ("markdown", "We use **often** it.", "often use", "We **often** use it."),
        ("markdown", "We **use often** it.", "often use", "We **often use** it."),
        ("markdown", "*Often* we [go out](a).", "we often", "We *often* [go out](a)."),
        ("markdown", "We ***very* often** go.", "go very often", "We go ***very* often**."),
        ("markdown", "We go[^1] often.\n\n[^1]: a", "often go", "We often go[^1].\n\n[^1]: a"),
        ("markdown", "> We saw\n> `a b` never.", "`a␣b` saw", "> We `a b`\n> saw never."),
        ("markdown", "We **really use** often it.", "often use", None),
        ("markdown", "We add +\nthis often.", "this +", None),
        ("markdown", "We use {{ a }} often.", "often {{␣a␣}}", None),
        (
            "html",
            "<p>We see <a href='a'><b>R&amp;D</b></a> often.",
            "often r&d",
            "<p>We see often <a href='a'><b>R&amp;D</b></a>.",
        ),
        ("html", "We <!-- a --> go <b> out </b> often.", "go we", "Go <!-- a --> we <b> out </b> often."),
        ("html", "We go <b> out </b> often.", "often out", None),
        ("plain", "We use Java™ often.", "often java_™", "We use often Java™."),
        ("plain", "We go 🐱 often.", "often 🐱", None),
        ("html", "We go <b>out<i> now</b> often</i>.", "often now", None),
        ("html", "Often &eacute;lan helps.", "élan often", None),
        ("latex", "We use {\\em often} it.", "often use", "We {\\em often} use it."),
        ("latex", "We use % a\n$k$\\index{b} often.", "$k$ use", "We $k$\\index{b} % a\nuse often."),
        ("latex", "We use\\footnote{A b.} often it.", "often use", None),
        ("latex", "We use often \\LaTeX.", "\\latex often", None),
        ("latex", "We use \\a{b}+c often.", "often \\a{b}_+_c", None),
        ("latex", "We use \\bf often it.", "often use", None),
        ("srt", build_cues("We use", "<i>often</i> it."), "often use", build_cues("We <i>often</i>", "use it.")),
        ("srt", build_cues("We go", "<i>very often</i>."), "very often go", None),
    ],
)
def test_markup_moves_with_its_words_or_the_edit_is_refused(format_name, source, words, expected):
    assert swap_words(format_name, source, words) == expected


@pytest.mark.parametrize(
    ("format_name", "source", "expected"),
    [
        ("markdown", "# It ran.\n\nwe hid.\n\nYou sat\n", ["we hid.", "You sat"]),
        ("markdown", "| It ran. |\n|---|\n| We hid |\n| You sat. |\n", ["You sat."]),
        ("markdown", "It can:\n\n- run far.\n- We hid\n", ["It can:", "We hid"]),
        ("latex", "It ran \\[ a \\] and we hid. You sat.", ["It ran", "You sat."]),
        ("srt", build_cues("It ran", "and we hid.", "You sat.", interval=10), ["You sat."]),
        ("plain", "it ran\n\nlet a = sum. We hid.", ["it ran", "We hid."]),
    ],
)
def test_headings_and_fragments_are_not_judged(format_name, source, expected):
    sentences = flatten_passages(open_document(format_name, source).sentences)
    assert [sentence.text for sentence in sentences if sentence.is_judged] == expected


@pytest.mark.parametrize(
    ("format_name", "source"),
    [
        ("markdown", "`<!-- no -->`\nIt <!-- a note --> ran.\n\n    <!-- no -->\n"),
        ("html", "<script>// <!-- no --></script>\nIt <!-- a note --> ran."),
        ("latex", "\\verb|% no| 5\\% \nIt % a note\nran."),
        ("vtt", "WEBVTT\n\nNOTE a note\n\n00:01.000 --> 00:02.000\nNOTE no"),
    ],
)
def test_comments_are_listed(format_name, source):
    assert [comment.text for comment in open_document(format_name, source).document.comments] == ["a note"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<!-- a -->\n<!DOCTYPE html>\n<p>It ran.", "html"),
        ("% a\n\\documentclass{book}", "latex"),
        (build_cues("It ran."), "srt"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nIt ran.", "vtt"),
        ("---\ntitle: A\n---\nIt ran.", "markdown"),
        ("It ran <b>far</b>.", "plain"),
        ("<p>\n<s>\nIt\tit\tPRP\nran\trun\tVBD\n</s>\n", "vertical"),
    ],
)
def test_format_of_a_stream_is_detected_by_its_start(source, expected):
    assert open_input(io.BytesIO(source.encode()), "en", shuffled=False).format == expected


@pytest.mark.parametrize(
    ("format_name", "opening"), [("markdown", ">"), ("html", "<div>"), ("latex", "{"), ("latex", "\\a{")]
)
def test_deep_nesting_is_refused(format_name, opening):
    with pytest.raises(CeskeVetyError, match=f"line 2: the markup is nested over {MAX_NESTING_DEPTH} levels"):
        open_document(format_name, "\n" + opening * 100_000 + "It ran.")


def test_document_over_the_size_limit_is_refused(write_file):
    with pytest.raises(CeskeVetyError, match="a.md: the document has over 20,000,000 characters"):
        open_input(write_file("a" * (MAX_DOCUMENT_CHARACTERS + 1), "a.md"), "en", shuffled=False)
