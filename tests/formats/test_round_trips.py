"""CoNLL-U and JSON Lines, written and read back through the command line."""

import json

from ceskevety_tui import open_input
from ceskevety_tui.packs.locations import get_sample_path

CONLLU = """# sent_id = s-7
# text = Home doesn't he go.
1\tHome\thome\tADV\tRB\t_\t5\tadvmod\t5:advmod|5.1:advmod\tGloss=x
2-3\tdoesn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdoes\tdo\tAUX\tVBZ\tPerson=3\t5\taux\t5:aux\t_
3\tn't\tnot\tPART\tRB\t_\t5\tadvmod\t5:advmod\t_
4\the\the\tPRON\tPRP\tCase=Nom\t5\tnsubj\t5:nsubj\t_
5\tgo\tgo\tVERB\tVB\t_\t0\troot\t0:root\tSpaceAfter=No
5.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t5:conj\t_
6\t.\t.\tPUNCT\t.\t_\t5\tpunct\t5:punct\t_

"""
REORDERED = """# sent_id = s-7
# text = he doesn't go Home.
1\the\the\tPRON\tPRP\tCase=Nom\t4\tnsubj\t4:nsubj\t_
2-3\tdoesn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdoes\tdo\tAUX\tVBZ\tPerson=3\t4\taux\t4:aux\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t4:advmod\t_
4\tgo\tgo\tVERB\tVB\t_\t0\troot\t0:root\t_
4.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t4:conj\t_
5\tHome\thome\tADV\tRB\t_\t4\tadvmod\t4:advmod|4.1:advmod\tGloss=x|SpaceAfter=No
6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t4:punct\t_

"""


def test_conllu_output_keeps_every_column_and_renumbers_ids(run_cli, write_file):
    source = write_file(CONLLU, "in.conllu")
    constraint_options = ["--starts-with", "he doesn't go"]
    assert run_cli("reconstruct", "-i", source, "--as", "conllu", *constraint_options).stdout == REORDERED
    shuffled = run_cli("shuffle", "-i", source, "--as", "conllu", "--uniform", "--seed", 1).stdout
    assert shuffled != CONLLU
    assert run_cli("reconstruct", "--as", "conllu", *constraint_options, stdin=shuffled).stdout == REORDERED


def test_plain_text_is_written_as_readable_conllu(run_cli):
    output = run_cli("reconstruct", "--as", "conllu", stdin="late / it is / .\n\nran He .\n").stdout
    assert [sentence.words for sentence in open_input(output).sentences] == [
        ("it is", "late", "."),
        ("He", "ran", "."),
    ]
    assert "# sent_id = 2\n# text = He ran.\n" in output


def test_json_lines_output_is_readable_as_pairs(run_cli, write_file):
    for command in (["reconstruct", "-i", get_sample_path("en")], ["worksheet", "-i", get_sample_path("en"), "-n", 3]):
        output = run_cli(*command, "--json").stdout
        keys = [json.loads(line).get("original") or json.loads(line)["key"] for line in output.splitlines()]
        sentences = list(open_input(write_file(output, "out.jsonl")).sentences)
        assert ["".join(sentence.original) for sentence in sentences] == [key.replace(" ", "") for key in keys]


def test_json_lines_text_field_is_inferred_or_selected(run_cli):
    lines = '{"id": 1, "text": "ran He .", "note": "x y"}\n{"id": 2}\n{oops\n\n{"text": ["won", "We", "."]}\n'
    process = run_cli("reconstruct", stdin=lines, expected_status=3)
    assert process.stdout == 'He ran.\n{"id": 2}\n{oops\n\nWe won.\n'
    assert "columns A 'id', C 'note'" in process.stderr
    unnamed = '{"a": "ran He .", "b": "won We ."}\n'
    assert "--columns" in run_cli("reconstruct", stdin=unnamed, expected_status=1).stderr
    assert run_cli("reconstruct", "--columns", "b", stdin=unnamed).stdout == "We won.\n"
