"""The similarity index of two files, line by line."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, Severity
from ceskevety_tui.core.errors import InputError
from ceskevety_tui.core.similarity import similarity
from ceskevety_tui.formats.lines import LineStream


def compare_files(
    original_path: Path, other_path: Path, encoding: str | None, swaps: bool
) -> Iterator[tuple[int | None, Diagnostic | None]]:
    """Yield the index of each line pair, or a diagnostic if their words differ. Two blank lines have neither.

    Raises InputError if one file has text after the end of the other.
    """
    for original, other in zip_longest(LineStream(original_path, encoding), LineStream(other_path, encoding)):
        if not original or not other:
            line, path = (original, original_path) if original else (other, other_path)
            if line.stripped:
                raise InputError("the other file ends before this line", line.number, str(path))
        elif not original.stripped and not other.stripped:
            yield None, None
        else:
            try:
                yield similarity(original.stripped, other.stripped, swaps=swaps), None
            except InputError as error:
                code = DiagnosticCode.REFERENCE_MISMATCH
                yield None, Diagnostic(code, error.cause, Severity.ERROR, str(other_path), other.number)
