"""Writes a pack to a staging directory and then renames it, so that a failure leaves an existing pack intact."""

import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4
from zlib import crc32

import numpy as np

from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.packs.locations import (
    CONVENTIONS_FILE,
    GRAMMAR_FILE,
    MANIFEST_FILE,
    MOVES_FILE,
    TAG_DESCRIPTIONS_FILE,
)
from ceskevety_tui.packs.pack import FORMAT_VERSION, Pack
from ceskevety_tui.text.conventions import LanguageConfig


class PackWriter:
    """Writes the files of a pack, and records their checksums for the manifest."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._checksums: dict[str, int] = {}

    def write_file(self, name: str, data: bytes) -> None:
        (self.directory / name).write_bytes(data)
        self._checksums[name] = crc32(data)

    def copy_files(self, pack: Pack, *names: str) -> None:
        for name in filter(pack.has_file, names):
            self.write_file(name, pack.read_file(name))

    def write_editable_files(self, conventions: LanguageConfig, template_directory: Path | None) -> None:
        """Write `conventions`, and copy the other user-editable files from `template_directory`, without checksums."""
        (self.directory / CONVENTIONS_FILE).write_bytes(conventions.to_json().encode())
        for name in (GRAMMAR_FILE, TAG_DESCRIPTIONS_FILE, MOVES_FILE):
            if template_directory and (template_directory / name).is_file():
                shutil.copyfile(template_directory / name, self.directory / name)

    def write_lines(self, name: str, entries: Iterable[str]) -> None:
        self.write_file(name, "".join(f"{entry}\n" for entry in entries).encode())

    def write_arrays(self, name: str, /, **arrays: np.ndarray) -> None:
        """Write an .npz file without timestamps, for reproducible builds, and without compression, for fast loading."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for key, values in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w") as member:
                    np.save(member, values, allow_pickle=False)
        self.write_file(name, buffer.getvalue())

    def write_manifest(self, methods: Sequence[str], source_count: int) -> None:
        manifest = {"format": FORMAT_VERSION, "methods": methods, "sources": source_count, "files": self._checksums}
        (self.directory / MANIFEST_FILE).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _list_manifest_files(directory: Path) -> set[str]:
    """Return the names of the manifest and the files that it lists, or an empty set if there is no valid manifest."""
    try:
        manifest = json.loads((directory / MANIFEST_FILE).read_bytes())
        return {MANIFEST_FILE, *manifest["files"]} if {"format", "methods", "sources"} <= set(manifest) else set()
    except OSError, ValueError, KeyError, TypeError:
        return set()


def _can_replace(directory: Path) -> bool:
    """Whether `directory` is absent, empty, or a pack, possibly with a damaged manifest."""
    if not directory.exists() or _list_manifest_files(directory):
        return True
    if all((directory / name).exists() for name in (MANIFEST_FILE, "ngram.npz")):
        return True
    return directory.is_dir() and not any(directory.iterdir())


@contextmanager
def open_pack_writer(directory: Path) -> Iterator[PackWriter]:
    """Yield a writer whose files replace the pack in `directory` on success. The user's other files are preserved."""
    directory = Path(os.path.realpath(directory))
    staging_directory = directory.with_name(f".{directory.name}.{uuid4().hex[:8]}")
    backup_directory = staging_directory.with_name(staging_directory.name + ".old")
    try:
        if not _can_replace(directory):
            raise OutputError(f"{directory} exists and is not a pack; specify a new or empty directory")
        staging_directory.mkdir(parents=True)
        yield PackWriter(staging_directory)
        if directory.exists():
            replaced_names = _list_manifest_files(directory) | {path.name for path in staging_directory.iterdir()}
            shutil.copytree(
                directory,
                staging_directory,
                symlinks=True,
                ignore=lambda parent, _: replaced_names if Path(parent) == directory else (),
                dirs_exist_ok=True,
            )
            directory.rename(backup_directory)
        staging_directory.rename(directory)
    except OSError as error:
        raise OutputError(f"cannot write the pack {directory}: {error.strerror or error}") from error
    finally:
        if backup_directory.exists() and not directory.exists():
            backup_directory.rename(directory)
        for temporary_directory in (staging_directory, backup_directory):
            shutil.rmtree(temporary_directory, ignore_errors=True)
