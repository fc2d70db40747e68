"""Reads a language pack: a directory with a manifest, text tables and arrays."""

import io
import json
import math
import os
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import ZipFile
from zlib import crc32

import numpy as np

from ceskevety_tui.core.errors import ArgumentError, PackError
from ceskevety_tui.packs.locations import (
    CONVENTIONS_FILE,
    GRAMMAR_FILE,
    MANIFEST_FILE,
    RESOURCES_DIRECTORY,
    list_bundled_languages,
    read_conventions,
)
from ceskevety_tui.packs.upgrades import upgrade_files

FORMAT_VERSION = 3


class Pack:
    """An opened pack. `language` is the code or path by which it was requested. Files are verified when read."""

    def __init__(self, directory: Path, language: str) -> None:
        self.directory, self.language = directory, language
        self._components: dict[object, Any] = {}
        self._locks: dict[object, Lock] = {}
        try:
            manifest = json.loads((directory / MANIFEST_FILE).read_bytes())
            if manifest["format"] > FORMAT_VERSION:
                raise PackError(
                    f"the pack {directory} has format {manifest['format']} and this ceskevety reads up to "
                    f"{FORMAT_VERSION}; upgrade ceskevety"
                )
            self.methods: tuple[str, ...] = tuple(manifest["methods"])
            self.source_count = int(manifest["sources"])
            self._checksums: dict[str, int] = dict(manifest["files"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._create_damage_error(f"{MANIFEST_FILE} cannot be read") from error
        # Users may edit the conventions, so their checksum is not verified.
        self._checksums.pop(CONVENTIONS_FILE, None)
        stored_files = {name: partial(self._read_stored_file, name) for name in self._checksums}
        self._files = upgrade_files(stored_files, manifest["format"])
        self.conventions = read_conventions(directory / CONVENTIONS_FILE)

    @property
    def name(self) -> str:
        return self.conventions.name or self.directory.name

    @property
    def fingerprint(self) -> str:
        """A CRC-32 of the pack's models, conventions and grammar, for the signatures of evaluation reports."""
        grammar = [path.read_bytes() for path in self.directory.glob(GRAMMAR_FILE)]
        return f"{crc32(repr((sorted(self._checksums.items()), self.conventions.to_json(), grammar)).encode()):08x}"

    def _create_damage_error(self, cause: str) -> PackError:
        return PackError(f"the pack {self.directory} is damaged: {cause}; build it again with `ceskevety train`")

    @property
    def file_names(self) -> list[str]:
        return list(self._files)

    def has_file(self, name: str) -> bool:
        return name in self._files

    def read_file(self, name: str) -> bytes:
        """Return the file's content in the current format."""
        if name not in self._files:
            raise self._create_damage_error(f"{MANIFEST_FILE} does not list {name}")
        return self._files[name]()

    def _read_stored_file(self, name: str) -> bytes:
        try:
            data = (self.directory / name).read_bytes()
        except OSError as error:
            raise self._create_damage_error(f"{name} cannot be read ({error.strerror})") from error
        if crc32(data) != self._checksums[name]:
            raise self._create_damage_error(f"{name} does not match its checksum")
        return data

    def read_lines(self, name: str) -> list[str]:
        """Return the entries of a text table, which has one on each line."""
        return self.read_file(name).decode().split("\n")[:-1]

    def read_index(self, name: str) -> dict[str, int]:
        """Return the 0-based line number of each entry of a text table."""
        entries = self.read_lines(name)
        return dict(zip(entries, range(len(entries)), strict=True))

    def read_arrays(self, name: str) -> dict[str, np.ndarray]:
        """Return the read-only arrays of an uncompressed .npz file by name."""
        # They are views of the file's bytes. `np.load` would copy and verify those again, a tenth of the start-up time.
        data, arrays = self.read_file(name), {}
        stream = io.BytesIO(data)
        for member in ZipFile(stream).infolist():
            stream.seek(data.index(np.lib.format.MAGIC_PREFIX, member.header_offset) + np.lib.format.MAGIC_LEN)
            shape, is_fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
            values = np.require(np.frombuffer(data, dtype, math.prod(shape), stream.tell()), requirements="ALIGNED")
            arrays[member.filename.removesuffix(".npy")] = values.reshape(shape, order="F" if is_fortran_order else "C")
        return arrays

    def get_component[Component](self, load: Callable[[Pack], Component]) -> Component:
        """Return the cached value of `load(self)`, such as a model. It is computed once, even across threads."""
        if load not in self._components:
            with self._locks.setdefault(load, Lock()):
                if load not in self._components:
                    self._components[load] = load(self)
        return self._components[load]


def open_pack(language: str | Path | Pack) -> Pack:
    """Return the cached pack for `language`, which is a bundled language's code or a pack directory."""
    if isinstance(language, Pack):
        return language
    if not isinstance(language, str | Path):
        raise ArgumentError(f"`language` must be a language code or a pack directory, got {type(language).__name__}")
    bundled_codes = list_bundled_languages()
    if language in bundled_codes:
        return _open_bundled_pack(language)
    directory = Path(os.path.expanduser(language))
    try:
        mtime_ns = max(path.stat().st_mtime_ns for path in (directory / MANIFEST_FILE, *directory.glob("*.json")))
    except OSError, ValueError:
        if language and os.path.isdir(directory):
            cause = f"{directory} is not a pack, since it has no {MANIFEST_FILE}"
        else:
            cause = f"there is no language {str(language)!r}"
        raise PackError(f"{cause}; use {', '.join(bundled_codes)} or a pack directory") from None
    return _open_pack_directory(directory.resolve(), str(language), mtime_ns)


@cache
def _open_bundled_pack(code: str) -> Pack:
    return Pack(RESOURCES_DIRECTORY / code, code)


@lru_cache(maxsize=8)
def _open_pack_directory(directory: Path, language: str, mtime_ns: int) -> Pack:
    """Return the pack in `directory`. `mtime_ns` is part of the cache key, so a rebuilt or edited pack is reopened."""
    return Pack(directory, language)
