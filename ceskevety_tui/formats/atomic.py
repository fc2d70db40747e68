"""Atomic file writes: an existing file is replaced only after the new one is complete."""

import errno
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TextIO
from uuid import uuid4

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.formats.compression import open_compressed

MAX_SYMLINKS = 40


def check_not_input(path: Path, inputs: Iterable[Path | int]) -> None:
    """Raise OutputError if `path` is the same file as one of `inputs`, which are paths or file descriptors."""
    for source in inputs:
        with suppress(OSError):
            if path.is_file() and os.path.samestat(path.stat(), os.stat(source)):
                raise OutputError(f"{path} is also the input; name another output file")


def _find_file_descriptor(path: Path) -> int | None:
    """Return the descriptor behind a path such as /dev/stdout. Opening it by path would truncate a redirection."""
    for _ in range(MAX_SYMLINKS):
        if path.name.isdecimal() and re.fullmatch(r"/dev/fd|/proc/\d+/fd", os.path.realpath(path.parent)):
            return int(path.name)
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


@contextmanager
def _wrap_as_text(stream: IO[bytes], path: Path) -> Iterator[TextIO]:
    with stream, io.TextIOWrapper(open_compressed(stream, path, "wb"), "utf-8", "replace", "") as wrapper:
        yield wrapper


def _copy_permissions(source: Path, destination: Path) -> None:
    """Copy the mode and, where the process may set them, the owner and the group."""
    if hasattr(os, "chown"):
        status = source.stat()
        with suppress(OSError):
            os.chown(destination, status.st_uid, status.st_gid)
    shutil.copymode(source, destination)


@contextmanager
def open_atomic(path: Path) -> Iterator[TextIO]:
    """Open `path` for an atomic write in UTF-8, without newline translation. Its suffix selects compression."""
    temporary_path: Path | None = None
    try:
        if (descriptor := _find_file_descriptor(path)) is not None:
            with _wrap_as_text(os.fdopen(descriptor, "wb", closefd=False), path) as stream:
                yield stream
            return
        if path.is_dir():
            raise OutputError(f"cannot write {path}: it is a directory")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"cannot write {path}: it is read-only")
        if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
            with _wrap_as_text(path.open("wb"), path) as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        temporary_path = target.with_name(f".ceskevety-{uuid4().hex[:8]}")
        with _wrap_as_text(temporary_path.open("xb"), path) as stream:
            if target.exists():
                _copy_permissions(target, temporary_path)
            yield stream
        temporary_path.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if temporary_path:
            with suppress(OSError):
                temporary_path.unlink()
