"""Teach's two exports: the sheet with its key and practice page, and the marks with the feedback pages."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from ceskevety_tui.core.errors import CeskeVetyError, OutputError
from ceskevety_tui.exercises.classes.export import write_marks
from ceskevety_tui.exercises.classes.feedback_pages import write_feedback_pages
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.practice_page import PRACTICE_PAGE_NOTICE
from ceskevety_tui.exercises.export.writer import write_worksheet
from ceskevety_tui.exercises.lessons.lesson import Lesson, get_file_version
from ceskevety_tui.formats.atomic import check_not_input, open_atomic
from ceskevety_tui.formats.registry import REPORT_FORMATS, SHEET_FORMATS, FormatSpec, resolve_format
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.dialogs.base import request_confirmation
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.teach.export_form import ExportForm, ExportRequest, PathField
from ceskevety_tui.tui.teach.session import Session, mark_lesson

SHEET_FORMATS_BY_FIELD = {
    field: {name: SHEET_FORMATS[name] for name in names}
    for field, names in {
        "sheet": ("html", "docx", "text", "markdown"),
        "key": ("xlsx", "csv", "tsv", "jsonl"),
        "page": ("practice",),
    }.items()
}


def show_sheet_export(view: View, session: Session) -> None:
    lesson = session.lesson
    if lesson.pending_entries or not lesson.items:
        view.show_info("The items are still being made." if lesson.pending_entries else "Tick some sentences first.")
        return
    stem = Path(lesson.source_path).stem
    if lesson.is_sheet_current and lesson.is_key_file_current:
        key_field = PathField("key", "Key", "", f"Leave it empty: {Path(lesson.key_path).name} is up to date")
    else:
        key_path = lesson.key_path if lesson.key_path not in ("", lesson.source_path) else f"{stem}-key.xlsx"
        key_field = PathField("key", "Key", _shorten_path(key_path), ".xlsx or .csv; without it, the sheet has the key")
    fields = [
        PathField("sheet", "Sheet", f"{stem}-sheet.html", ".html to print, or .docx, .txt, .md"),
        key_field,
        PathField("page", "Page", f"{stem}.practice.html", PRACTICE_PAGE_NOTICE),
    ]
    title = f"Export {format_count(len(lesson.items), 'item')}"
    _show_form(view, session, title, fields, SHEET_FORMATS_BY_FIELD, _export_sheet)


def show_marks_export(view: View, session: Session) -> None:
    if not session.marked:
        view.show_info("Open the class's answers first, with o.")
        return
    stem = Path(session.lesson.answers_path).stem
    unsure_count = sum(bool(mark and mark.verdict == "unsure") for _, mark in session.marked)
    unsure_note = f". {format_count(unsure_count, 'unsure answer')} will have no points" if unsure_count else ""
    fields = [
        PathField("marks", "Marks", f"{stem}-marks.xlsx", f".xlsx or .csv, with a row an answer{unsure_note}"),
        PathField("feedback", "Feedback", f"{stem}-feedback", "A directory, with a page for each pupil"),
    ]
    _show_form(view, session, "Export marks and feedback", fields, {"marks": REPORT_FORMATS}, _export_marks)


def _show_form(
    view: View,
    session: Session,
    title: str,
    fields: Sequence[PathField],
    formats_by_field: Mapping[str, Mapping[str, FormatSpec]],
    export: Callable[[View, Session, Mapping[str, Path]], None],
) -> None:
    """Prompt for the paths, confirm overwriting, and call `export` with the paths by field."""

    def validate_paths(paths: Mapping[str, Path]) -> str:
        try:
            _check_paths(paths, formats_by_field, session.lesson)
        except CeskeVetyError as error:
            return str(error)
        return ""

    def handle_request(request: ExportRequest | None) -> None:
        if not request:
            return

        def start_export() -> None:
            session.save_lesson(replace(session.lesson, title=request.title, wording_code=request.wording_code))
            export(view, session, request.paths)

        if existing := [str(path) for path in request.paths.values() if os.path.exists(path)]:
            verb = "exist" if len(existing) > 1 else "exists"
            request_confirmation(view.app, f"{', '.join(existing)} already {verb}.", "Overwrite", start_export)
        else:
            start_export()

    lesson = session.lesson
    view.app.push_screen(ExportForm(title, lesson.title, lesson.wording_code, fields, validate_paths), handle_request)


def _check_paths(
    paths: Mapping[str, Path], formats_by_field: Mapping[str, Mapping[str, FormatSpec]], lesson: Lesson
) -> None:
    """Raise OutputError for no paths, a repeated one, a suffix of another format, or the path of an input."""
    if not paths:
        raise OutputError("name at least one file")
    if len(set(map(os.path.realpath, paths.values()))) < len(paths):
        raise OutputError("each output must have a name of its own")
    for field, path in paths.items():
        inputs = [lesson.source_path, lesson.answers_path, "" if field == "key" else lesson.key_path]
        check_not_input(path, map(Path, filter(None, inputs)))
        if field in formats_by_field:
            resolve_format(path, formats_by_field[field])


def _export_sheet(view: View, session: Session, paths: Mapping[str, Path]) -> None:
    lesson = session.lesson
    items, key_path = lesson.items, lesson.key_path if lesson.is_sheet_current else ""
    if "key" in paths:
        key_path = os.path.realpath(paths["key"])

    def check_cancelled() -> None:
        if session.export_stop_event.is_set():
            raise OutputError("the export was cancelled, and no file has changed")

    def write_files(job: Job) -> str:
        def show_progress(completed: int, total: int) -> None:
            job.post(view.status.set_message, f"Making the practice page: {completed} of {total} items · Esc cancels")

        labels = WorksheetLabels.from_language(lesson.get_pack().conventions, lesson.title, lesson.wording_code)
        write = partial(write_worksheet, items, labels, check_cancelled=check_cancelled, on_progress=show_progress)
        try:
            with ExitStack() as stack:  # No file is replaced until all are complete.
                for field, path in paths.items():
                    output_format = resolve_format(path, SHEET_FORMATS_BY_FIELD[field])
                    write(stack.enter_context(open_atomic(path)), output_format, not key_path)
        finally:
            job.post(session.notify_change)
        return f"Exported {_describe_paths(paths)}"

    def record_export() -> None:
        current = replace(session.lesson, key_path=key_path).with_exported_items(items)
        if key_path != lesson.key_path or "key" in paths:
            # The orders that were edited while the files were being written are not in the new key yet.
            written = replace(lesson, key_path=key_path, unsaved_decisions=()).with_exported_items(items)
            current = current.with_decisions_since(written).with_file_version(key_path, get_file_version(key_path))
        session.clear_history()
        session.save_lesson(current)

    session.export_stop_event.clear()
    view.exports.start_job(write_files, record_export)


def _export_marks(view: View, session: Session, paths: Mapping[str, Path]) -> None:
    lesson = session.lesson

    def write_files(job: Job) -> str:
        marked = mark_lesson(lesson, job.check_cancelled, output_paths=list(paths.values()))
        if path := paths.get("marks"):
            with open_atomic(path) as stream:
                write_marks(marked, stream, resolve_format(path, REPORT_FORMATS))
        if directory := paths.get("feedback"):
            input_paths = [Path(path) for path in (lesson.source_path, lesson.answers_path, lesson.key_path) if path]
            write_feedback_pages(marked, directory, lesson.title, input_paths)
        return f"Exported {_describe_paths(paths)}"

    view.exports.start_job(write_files)


def _describe_paths(paths: Mapping[str, Path]) -> str:
    directories = {path.absolute().parent for path in paths.values()}
    if len(directories) > 1:
        return ", ".join(str(path.absolute()) for path in paths.values())
    return f"{', '.join(path.name for path in paths.values())} to {directories.pop()}"


def _shorten_path(path: str) -> str:
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path
