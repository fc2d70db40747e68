"""Writes a page of feedback for each pupil."""

import ntpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.exercises.classes.error_kinds import compute_error_totals
from ceskevety_tui.exercises.classes.marking import MarkedResponse, select_wording
from ceskevety_tui.exercises.export.templating import render_template
from ceskevety_tui.formats.atomic import check_not_input, open_atomic
from ceskevety_tui.packs.pack import open_pack

PAGE_SUFFIX = ".feedback.html"
MAX_STEM_BYTES = 120


def write_feedback_pages(
    marked: Sequence[MarkedResponse],
    directory: Path,
    title: str = "",
    input_paths: Sequence[Path] = (),
    default_stem: str = "pupil",
) -> list[Path]:
    """Write `NAME.feedback.html` for each pupil who has a marked answer, and return the paths.

    A page shows only that pupil's answers. `directory` is created if it does not exist. `default_stem`
    replaces a name that is empty or has no character that a file name may have.
    """
    by_pupil: dict[str, list[MarkedResponse]] = {}
    for row in marked:
        by_pupil.setdefault(row.response.name, []).append(row)
    by_pupil = {name: rows for name, rows in by_pupil.items() if any(row.mark for row in rows)}
    paths = [directory / f"{stem}{PAGE_SUFFIX}" for stem in _iter_file_stems(by_pupil, default_stem)]
    for path in paths:
        check_not_input(path, input_paths)
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot create the directory {directory}: {error.strerror}") from error
    for path, (name, rows) in zip(paths, by_pupil.items(), strict=True):
        with open_atomic(path) as stream:
            stream.write(_render_page(name, rows, title))
    return paths


def _iter_file_stems(names: Iterable[str], default_stem: str) -> Iterator[str]:
    """Yield for each name a stem that is valid on every system, and distinct even where case is ignored."""
    used_stems: set[str] = set()
    for name in names:
        stem = _sanitize_stem(name) or _sanitize_stem(default_stem) or "_"
        candidates = chain([stem], (f"{stem} ({number})" for number in count(2)))
        stem = next(text for text in candidates if text.casefold() not in used_stems and not ntpath.isreserved(text))
        used_stems.add(stem.casefold())
        yield stem


def _sanitize_stem(name: str) -> str:
    stem = " ".join(re.sub(r"[^\w()@'-]", " ", unicodedata.normalize("NFC", name)).split()).lstrip("- ")
    return stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore").rstrip()


def _render_page(name: str, rows: Sequence[MarkedResponse], title: str) -> str:
    wording, marks = select_wording(rows), [row.mark for row in rows if row.mark]
    return render_template(
        "feedback.html",
        wording=wording,
        pupil=name,
        title=" ".join(title.split()) or wording.format_message("sheet.title"),
        rows=sorted((row for row in rows if row.response.item is not None), key=lambda row: row.response.item or 0),
        language_codes={mark.language: open_pack(mark.language).conventions.code for mark in marks},
        accepted_count=sum(mark.accepted for mark in marks),
        unsure_count=sum(mark.verdict == "unsure" for mark in marks),
        marked_count=len(marks),
        error_totals=[total for total in compute_error_totals(rows) if total.kind != "blank"],
    )
