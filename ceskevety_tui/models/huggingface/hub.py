"""Resolves a model name to files on disk, and downloads missing ones in a cancellable subprocess."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from ceskevety_tui.core.errors import ModelError
from ceskevety_tui.packs.pack import Pack

CONFIG_FILE = "config.json"
WEIGHTS_FILE, SHARD_INDEX_FILE = "model.safetensors", "model.safetensors.index.json"
FAILURE_PREFIX = "failed: "
"""Starts the line in which the download subprocess reports an HTTP status code or an exception."""
POLL_INTERVAL_SECONDS = 0.1


def resolve_model_names(pack: Pack, model: str | None, include_rescoring_model: bool) -> list[str]:
    """Return `model` or the pack's default. Only the default can be followed by the pack's larger rescoring model."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            "the pretrained method requires the `pretrained` extra; "
            "in the project's directory, use `uv run --extra pretrained ceskevety ...`"
        )
    default_model, rescoring_model = pack.conventions.pretrained.model, pack.conventions.pretrained.judge
    name = model or default_model
    if not name:
        raise ModelError(f"the pack {pack.name} has no default pretrained model; specify one with --model")
    if include_rescoring_model and rescoring_model and name == default_model:
        return [name, rescoring_model]
    return [name]


def _split_revision(name: str) -> tuple[str, str | None]:
    """Return the repository and the optional revision of `owner/model@revision`."""
    repository, _, revision = name.partition("@")
    return repository, revision or None


def get_display_name(name: str) -> str:
    """Return a directory's `name` unchanged, or a repository's without its revision."""
    return name if os.path.isdir(name) else _split_revision(name)[0]


def find_local_model(name: str) -> Path | None:
    """Return the directory `name`, else the repository's complete snapshot in the cache, else None."""
    if os.path.isdir(directory := Path(os.path.expanduser(name))):
        return directory
    from huggingface_hub import try_to_load_from_cache

    repository, revision = _split_revision(name)
    try:
        config_path = try_to_load_from_cache(repository, CONFIG_FILE, revision=revision)
    except ValueError:
        raise _create_hub_error(name, 404) from None
    if not isinstance(config_path, str):
        return None
    snapshot = Path(config_path).parent
    return None if describe_missing_files(snapshot) else snapshot


def describe_missing_files(directory: Path) -> str:
    """Return a description of the first required file that a model's `directory` lacks, or "" if it is complete."""
    if not (directory / WEIGHTS_FILE).exists():
        try:
            shards = json.loads((directory / SHARD_INDEX_FILE).read_bytes())["weight_map"].values()
        except OSError, ValueError, KeyError, TypeError, AttributeError:
            return "weights in the safetensors format"
        if missing_shard := next((shard for shard in shards if not (directory / shard).exists()), None):
            return str(missing_shard)
    return "" if any(_is_vocabulary_file(path.name) for path in directory.iterdir()) else "tokenizer files"


def _is_vocabulary_file(file_name: str) -> bool:
    return file_name in ("tokenizer.json", "vocab.json", "vocab.txt", "tekken.json") or file_name.endswith(".model")


def _select_files(file_names: list[str]) -> list[str]:
    """Return the files to download: no code, no pickles, no subdirectories, and one copy of the weights."""

    def is_required(file_name: str) -> bool:
        if "/" in file_name:
            return False
        if WEIGHTS_FILE in file_names and ("-of-" in file_name or file_name == SHARD_INDEX_FILE):
            return False
        is_weights_file = re.fullmatch(r"(?:model|(?!consolidated).+-of-\d+)\.safetensors", file_name)
        return bool(is_weights_file) or file_name.endswith((".json", ".txt", ".model"))

    return list(filter(is_required, file_names))


def get_status_code(error: Exception) -> int | None:
    """Return the status code of an HTTP client's `error`, or None if there was no response."""
    return getattr(getattr(error, "response", None), "status_code", None)


def _create_hub_error(name: str, status_code: int | None, is_gated: bool = False) -> ModelError:
    if status_code != 404:  # For 404, the revision may be what is wrong.
        name = get_display_name(name)
    if is_gated:
        return ModelError(f"{name} is gated: accept its terms on Hugging Face, and log in with `hf auth login`")
    if status_code in (401, 403, 404):
        return ModelError(f"{name!r} is not a directory or a public Hugging Face model; check the value of --model")
    if status_code:
        cause = "is rate-limiting requests" if status_code == 429 else f"returned HTTP error {status_code}"
        return ModelError(f"{name} is not downloaded, and Hugging Face {cause}; try again in a few minutes")
    return ModelError(
        f"{name} is not downloaded, and Hugging Face is unreachable; go online once, or pass a directory to --model"
    )


@dataclass(frozen=True)
class Download:
    """The files to download from the repository `name`."""

    name: str
    file_sizes: dict[str, int]
    revision: str | None = None

    @property
    def size(self) -> int:
        """The total size in bytes."""
        return sum(self.file_sizes.values())

    @classmethod
    def plan_if_missing(cls, name: str) -> Download | None:
        """Return None, without using the network, if the model is on disk. Otherwise query the Hub for its files."""
        if find_local_model(name):
            return None
        from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info
        from huggingface_hub.errors import GatedRepoError

        repository, revision = _split_revision(name)
        try:
            remote_files = model_info(repository, revision=revision, timeout=20).siblings or ()
            file_sizes = {
                file_name: get_hf_file_metadata(hf_hub_url(repository, file_name, revision=revision)).size or 0
                for file_name in _select_files([file.rfilename for file in remote_files])
            }
        except Exception as error:  # The exception types depend on the version of the Hub's HTTP client.
            raise _create_hub_error(name, get_status_code(error), isinstance(error, GatedRepoError)) from error
        if CONFIG_FILE not in file_sizes or file_sizes.keys().isdisjoint((WEIGHTS_FILE, SHARD_INDEX_FILE)):
            raise ModelError(f"{name} has no weights in the safetensors format; choose another --model")
        if not any(map(_is_vocabulary_file, file_sizes)):
            raise ModelError(f"{name} has no tokenizer; choose another --model")
        return cls(repository, file_sizes, revision)

    def run(self, report_progress: Callable[[int], None] = lambda byte_count: None) -> None:
        """Download the files. `report_progress` periodically gets the bytes so far, and cancels by raising."""
        # The config is last, so that a cached config implies a complete download.
        file_names = sorted(self.file_sizes, key=lambda file_name: file_name == CONFIG_FILE)
        module = "ceskevety_tui.models.huggingface.download_worker"
        byte_count, failure = 0, ""
        with subprocess.Popen(
            [sys.executable, "-P", "-m", module, self.name, self.revision or "", *file_names],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
        ) as process:

            def read_output() -> None:
                nonlocal byte_count, failure
                for line in process.stdout or ():
                    if line.strip().lstrip("-").isdecimal():
                        byte_count += int(line)
                    else:
                        failure = line.strip().removeprefix(FAILURE_PREFIX)

            reader = Thread(target=read_output, daemon=True)
            reader.start()
            try:
                while process.poll() is None:
                    report_progress(min(byte_count, self.size))
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(POLL_INTERVAL_SECONDS)
            finally:
                if process.stdin:
                    process.stdin.close()
                reader.join()
        if failure == "429":
            raise _create_hub_error(self.name, 429)
        if process.returncode:
            raise ModelError(f"the download of {self.name} failed ({failure or 'interrupted'}); run again to retry")
