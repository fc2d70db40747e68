"""Stores each lesson in a JSON file of its own, named after the path of its text. It holds no pupils' marks."""

import json
import os
from hashlib import sha256
from pathlib import Path

import msgspec

from ceskevety_tui.core.errors import InputError, OutputError
from ceskevety_tui.exercises.lessons.lesson import Lesson
from ceskevety_tui.formats.atomic import open_atomic

FORMAT_VERSION = 1


class LessonStore:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def load_lesson(self, source_path: str) -> Lesson | None:
        """Return the stored lesson, if there is one. An invalid file is renamed, and raises InputError."""
        path = self._get_path(source_path)
        try:
            return _read_lesson(path)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise InputError(f"the saved lesson cannot be read: {error.strerror}", file=str(path)) from error
        except ValueError as error:
            damaged_path = path.replace(path.with_suffix(".damaged"))
            raise InputError(f"the saved lesson is invalid ({error}), and is kept as {damaged_path}") from error

    def find_latest_source(self) -> str | None:
        """Return the source path of the most recently saved lesson, or `None` if it cannot be read."""
        try:
            return _read_lesson(max(self._directory.glob("*.json"), key=os.path.getmtime)).source_path
        except OSError, ValueError:
            return None

    def save_lesson(self, lesson: Lesson) -> None:
        try:
            self._directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot write {self._directory}: {error.strerror}") from error
        with open_atomic(self._get_path(lesson.source_path)) as stream:
            stream.write(json.dumps({"format": FORMAT_VERSION, **msgspec.to_builtins(lesson)}))

    def _get_path(self, source_path: str) -> Path:
        return self._directory / f"{sha256(os.fsencode(source_path)).hexdigest()[:16]}.json"


def _read_lesson(path: Path) -> Lesson:
    fields = msgspec.convert(json.loads(path.read_bytes()), dict[str, object])
    if fields.get("format") != FORMAT_VERSION:
        raise ValueError(f"`format` must be {FORMAT_VERSION}, got {fields.get('format')!r}")
    return msgspec.convert(fields, Lesson)
