"""Formats a file's findings as a unified diff."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby

from ceskevety_tui.checking.reports import FileReport

CONTEXT_LINE_COUNT = 3


def iter_diff_lines(report: FileReport) -> Iterator[str]:
    """Yield the lines of the diff, with their terminators.

    An edit keeps the number of lines, so they are compared pairwise. `difflib` would take quadratic time, and it omits
    the marker of a missing final newline.
    """
    if not (document := report.document):
        return
    byte_order_mark = "\ufeff" if document.encoding.byte_order_mark else ""
    old_lines, new_lines = (
        list(io.StringIO(byte_order_mark + text, newline="\n"))
        for text in (document.text, document.edit_text(report.findings))
    )
    is_changed = [old_line != new_line for old_line, new_line in zip(old_lines, new_lines, strict=True)]

    def is_displayed(index: int) -> bool:
        return any(is_changed[max(0, index - CONTEXT_LINE_COUNT) : index + CONTEXT_LINE_COUNT + 1])

    # A tab ends the name, so that `patch` accepts one with spaces.
    name = report.path.as_posix() + ("\t" if " " in str(report.path) else "")
    yield from (f"--- {name}\n", f"+++ {name}\n")
    for is_hunk, group in groupby(range(len(old_lines)), is_displayed):
        if is_hunk:
            hunk = list(group)
            yield f"@@ -{hunk[0] + 1},{len(hunk)} +{hunk[0] + 1},{len(hunk)} @@\n"
            for is_change, run in groupby(hunk, is_changed.__getitem__):
                indices = list(run)
                yield from _prefix_lines("-" if is_change else " ", old_lines, indices)
                yield from _prefix_lines("+", new_lines, indices if is_change else [])


def _prefix_lines(prefix: str, lines: Sequence[str], indices: Sequence[int]) -> Iterator[str]:
    for index in indices:
        if lines[index].endswith("\n"):
            yield prefix + lines[index]
        else:
            yield from (f"{prefix}{lines[index]}\n", "\\ No newline at end of file\n")
