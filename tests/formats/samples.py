"""A sample of each input format, and a helper that reads one."""

from ceskevety_tui import open_input

CSTS = """<csts lang=cs><doc file="t" id=1><a><mod>?<id>001</a><c><p n=1>
<s id="empty">
<s id=s1><f cap>Tím<l>ten<t>PDZS7----------<r>1<g>2<A>Adv <f>hůř<A>ExD<g>0<r>2<MDt src="a">Dg-------2A----<MDt>X
<i>b <w ctcd>kdyby
<f gen>kdyby<MMt>J,-------------<r>3<MDg>2
<f gen>by<t>Vc-X---3-------<r>4<g>3
<d>&percnt;<t>Z:-------------<r>5<g>4 <f>a&unknown;<D>
<d>.<t>Z:-------------<r>7<g>0
<p n=2><f>Konec</c></doc></csts>"""
CONLLU = """# text = I don't #
1\tI\t_\tPRON\tPRP\t_\t2\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\t_\tAUX\tVBP\t_\t0\troot\t_\t_
3\tn't\t_\tPART\tRB\t_\t2\tadvmod\t_\t_
3.1\tgo\t_\tVERB\tVB\t_\t_\t_\t_\t_
4\t#\t_\t_\t_\t_\t_\t_\t_\t_
5\t10 000\t_\tNUM\tCD\t_\t3\tobj\t_\t_
"""
TAGGER = "a_b_NN -LRB-_-LRB- 1\\/2_CD -RRB-_-RRB- ``_`` is_VBZ n't_RB ._.\n"
PARSER = """(ROOT
  (SBARQ (WHADVP (WRB How))
    (SQ (VBP are) (NP (PRP hide-and-seek)))
    (. ?)))

advmod(are-2, How-1)
nsubj(are-2', hide-and-seek-3)
dep(How-1, hide-and-seek-3)

(ROOT (NP (NN Tree) (. .)))
"""
VERTICAL = (
    "<doc>\n<s>\nTěší\ttěšit\tVB-S---3P-AA---I\nse\tse\tP7--4-----------\n<hi>\n<\t<\tZ:--------------\n<g/>\n</s>\n"
)
SAMPLES_BY_FORMAT = {
    "jsonl": '{"input": "ran He .", "original": "He ran ."}\n{"input": ["won", "We"], "accepted": ["We won"]}\n',
    "csts": CSTS,
    "conllu": CONLLU,
    "stanford-tagger": TAGGER,
    "stanford-parser": PARSER,
    "vertical": VERTICAL,
    "pairs": "se Jak máš ?\tJak se máš ?\n",
    "table": "1,se Jak máš ?\n",
    "plain": "se Jak máš ?\n",
}


def read_segments(source, language="cs", **options):
    return list(open_input(source, language, **options).sentences)
