"""The commands reconstruct, repair, score, shuffle and similarity."""

import json

from ceskevety_tui.packs.locations import get_essay_path


def test_result_goes_to_stdout_and_detected_language_to_stderr(run_cli):
    process = run_cli("reconstruct", "se Jak máš ?")
    assert process.stdout == "Jak se máš?\n"
    assert "Czech" in process.stderr


def test_blank_lines_are_preserved(run_cli):
    process = run_cli("reconstruct", "--style", "tokens", stdin="\nare How you ?\n\n\nis It late .")
    assert process.stdout == "\nHow are you ?\n\n\nIt is late .\n"


def test_json_and_top_include_alternatives(run_cli):
    record = json.loads(run_cli("reconstruct", "--json", "--top", 3, stdin="are How you ?\tHow are you ?").stdout)
    assert (record["input"], record["output"], record["index"]) == ("are How you ?", "How are you?", 0)
    assert len(record["alternatives"]) == 3
    assert record["alternatives"][0]["probability"] == record["confidence"]
    cells = run_cli("reconstruct", "--top", 2, "are How you ?").stdout.split("\t")
    assert cells[0] == "How are you?"
    assert float(cells[1]) > float(cells[3])


def test_score_is_below_threshold_only_for_a_line_that_repair_changes(run_cli):
    lines = ["I want to go home.", "I want go to home."]
    assert run_cli("repair", stdin="\n".join(lines)).stdout.splitlines() == [lines[0], lines[0]]
    correct_score, incorrect_score = map(float, run_cli("score", stdin="\n".join(lines)).stdout.split())
    assert 0.5 <= correct_score <= 1
    assert 0 <= incorrect_score < 0.5
    assert "cannot repair" in run_cli("repair", "-m", "syntactic", "a b", expected_status=1).stderr


def test_suggestions_are_counted_by_default_and_applied_with_all(run_cli):
    text = get_essay_path("en").read_text("utf-8") + "\nThat film I never saw.\n"
    records = list(map(json.loads, run_cli("repair", "--json", stdin=text).stdout.splitlines()))
    suggestion_count = sum(len(record.get("suggestions", ())) for record in records)
    default, applied = run_cli("repair", stdin=text), run_cli("repair", "--all", stdin=text)
    assert suggestion_count
    assert f"{suggestion_count} suggestion" in default.stderr
    assert applied.stdout != default.stdout
    assert "suggestion" not in applied.stderr
    assert run_cli("repair", "--explain", stdin=text).stdout.count(": suggestion: ") == suggestion_count


def test_shuffle_and_similarity(run_cli, write_file):
    original = write_file("Pokud tam půjdu, tak přijdu pozdě.\n\nJak se máš?\n")
    run_cli("shuffle", "-i", original, "-o", "shuffled", "--seed", 1, "--uniform")
    first, blank, _ = run_cli("similarity", original, "shuffled").stdout.splitlines()
    assert int(first) > 0
    assert blank == ""
    assert run_cli("similarity", "a b c d", "c d a b").stdout == "1\n"
    assert run_cli("similarity", "--swaps", "a b c d", "c d a b").stdout == "2\n"
    assert run_cli("shuffle", "--pairs", "Jak se máš?").stdout.endswith("?\tJak se máš ?\n")


def test_long_lines_are_copied_and_reported(run_cli, write_file):
    many_tokens, huge_line = "a  b " * 200 + "c", "word " * 700_000 + "end"
    source = write_file(f"{many_tokens}\n{huge_line}\nare How you ?\n")
    process = run_cli("reconstruct", "-l", "en", "-i", source, expected_status=3)
    assert process.stdout == f"{many_tokens}\n{huge_line}\nHow are you?\n"
    assert "line 1: longer than" in process.stderr
    assert "line 2: longer than" in process.stderr
    records = run_cli("reconstruct", "-l", "en", "-i", source, "--json", expected_status=3).stdout.splitlines()
    assert json.loads(records[1])["output"] == huge_line
