import gzip
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from ceskevety_tui import check
from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.checking.diffs import iter_diff_lines
from ceskevety_tui.checking.runner import check_sources
from ceskevety_tui.core.errors import ArgumentError
from ceskevety_tui.pipeline.engine import Engine
from tests.checking.samples import ADVERB_CORRECTION, ADVERB_ERROR, CLITIC_CORRECTION, CLITIC_ERROR, list_locations
from tests.formats.word.building import build_docx, build_paragraph, parse_part


def test_each_file_gets_its_own_findings_and_language(write_tree):
    write_tree({"a.md": CLITIC_ERROR, "b.md": "```\ncode\n```\n", "c.txt": " \n", "d.txt": f"\n{ADVERB_ERROR}"})
    assert list_locations(".") == [("a.md", 1), ("d.txt", 2)]


def test_small_files_share_batches(write_tree, monkeypatch):
    batch_sizes, process_batch = [], Engine.process_batch
    monkeypatch.setattr(
        Engine,
        "process_batch",
        lambda self, batch, *rest: batch_sizes.append(len(batch)) or process_batch(self, batch, *rest),
    )
    write_tree({f"{index}.md": ADVERB_CORRECTION for index in range(40)})
    check(".")
    assert max(batch_sizes) > 10


@pytest.mark.parametrize(
    ("name", "content", "expected_cause"),
    [
        ("a.txt", b"\0\1\2\3", "binary data"),
        ("a.docx", b"PK\3\4 truncated", "a.docx: "),
        ("a.py", ADVERB_ERROR, ".py is not a supported document format"),
        ("a.md", ">" * 2000 + " deep", "nest"),
    ],
)
def test_an_unreadable_file_is_reported_and_the_rest_are_checked(write_tree, name, content, expected_cause):
    write_tree({name: content, "b.md": ADVERB_ERROR})
    unreadable, missing, readable = check(name, "missing.md", "b.md")
    assert expected_cause in unreadable.error
    assert missing.error.startswith("missing.md: cannot be read")
    assert len(readable.findings) == 1


def test_a_file_that_is_mostly_in_another_language_is_left_alone(write_tree):
    text = f"Wir fahren morgen mit dem Zug nach Hause. Die Kinder spielen heute im Garten. {ADVERB_ERROR}"
    write_tree({"a.md": text})
    [report] = check("a.md", fix=True)
    assert (report.is_checked, report.findings, report.error) == (False, [], "")
    assert Path("a.md").read_text("utf-8") == text


def test_a_sentence_over_the_length_limit_is_a_warning(write_tree):
    write_tree({"a.md": "We walk and " * 100 + f"we rest.\n\n{ADVERB_ERROR}"})
    [report] = check("a.md")
    assert report.warnings[0].startswith("a.md, line 1: longer than 250 tokens")
    assert len(report.findings) == 1


def test_progress_covers_files_without_prose(write_tree):
    write_tree({"a.md": "", "b.md": f"{ADVERB_CORRECTION}\n"})
    updates = []
    list(check_sources([Path()], CheckConfig(), updates.append))
    assert [update[1:] for update in updates] == [(1, 2, 0, 23), (2, 2, 11, 23), (2, 2, 23, 23)]


def test_a_list_of_paths_is_an_argument_error():
    with pytest.raises(ArgumentError, match="each of `paths`"):
        check(["a.md"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_fix_keeps_the_encoding_and_the_line_terminators(write_tree, encoding):
    template = "Příští týden přijede babička z Třeboně.\r\n\r\n{}"
    write_tree({"a.md": template.format(CLITIC_ERROR).encode(encoding)})
    check("a.md", fix=True)
    assert Path("a.md").read_bytes() == template.format(CLITIC_CORRECTION).encode(encoding)


def test_fix_keeps_compression(write_tree):
    write_tree({"a.md.gz": gzip.compress(ADVERB_ERROR.encode())})
    check("a.md.gz", fix=True)
    assert gzip.decompress(Path("a.md.gz").read_bytes()).decode() == ADVERB_CORRECTION


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and POSIX modes")
def test_fix_keeps_the_mode_and_a_symbolic_link(write_tree):
    write_tree({"a.md": ADVERB_ERROR})
    Path("a.md").chmod(0o750)
    Path("link.md").symlink_to("a.md")
    check("link.md", fix=True)
    assert Path("a.md").read_text("utf-8") == ADVERB_CORRECTION
    assert Path("a.md").stat().st_mode & 0o777 == 0o750
    assert Path("link.md").is_symlink()


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can set a file's owner")
def test_fix_keeps_the_owner(write_tree):
    write_tree({"a.md": ADVERB_ERROR})
    os.chown("a.md", 1234, 5678)
    [report] = check("a.md", fix=True)
    assert report.is_fixed
    assert (Path("a.md").stat().st_uid, Path("a.md").stat().st_gid) == (1234, 5678)


def test_fix_gives_a_word_document_tracked_changes_once(write_tree):
    write_tree({"a.docx": build_docx(build_paragraph("It is late."), build_paragraph(ADVERB_ERROR))})
    assert list_locations(".", fix=True) == [("a.docx", 2)]
    assert parse_part(Path("a.docx").read_bytes()).findall(".//{*}del")
    assert list_locations(".") == []


def test_fix_does_not_rewrite_a_file_without_findings(write_tree):
    write_tree({"a.md": ADVERB_CORRECTION})
    inode = Path("a.md").stat().st_ino
    check("a.md", fix=True)
    assert Path("a.md").stat().st_ino == inode


def test_fix_keeps_a_file_that_was_saved_during_the_check(write_tree):
    write_tree({"a.md": ADVERB_ERROR})
    [report] = check_sources([Path("a.md")], CheckConfig(fix=True), lambda progress: write_tree({"a.md": "New."}))
    assert report.error == "cannot fix a.md: its content differs from what was checked"
    assert Path("a.md").read_text("utf-8") == "New."


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    "template",
    ["{0}", "\ufeff{0}\r\n\r\nIt is late.\r\n", "{0}\n\n{0}\n" + "\nIt is late.\n" * 5 + "\nShe drinks\nalways tea.\n"],
)
def test_applying_the_diff_equals_fix(write_tree, template):
    write_tree(dict.fromkeys(["my notes.md", "fixed.md"], template.format(ADVERB_ERROR)))
    diff = "".join(iter_diff_lines(*check("my notes.md")))
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=diff.encode(), check=True)
    check("fixed.md", fix=True)
    assert Path("my notes.md").read_bytes() == Path("fixed.md").read_bytes()
