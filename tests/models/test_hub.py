"""Resolution and download of Hugging Face models."""

import json
from types import SimpleNamespace

import pytest

from ceskevety_tui import CeskeVetyError
from ceskevety_tui.core.errors import Cancelled
from ceskevety_tui.models.huggingface import hub
from ceskevety_tui.packs.pack import open_pack
from tests.models.pretrained_models import CAUSAL_MODEL, requires_pretrained_extra

pytestmark = requires_pretrained_extra


def test_cancelled_download_leaves_no_partial_files(tmp_path, monkeypatch):
    # The module reads the variable on import, so it is patched first, and its real default is restored afterwards.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    download = hub.Download.plan_if_missing(CAUSAL_MODEL)
    assert 300e6 < download.size < 400e6

    def cancel_after_start(byte_count):
        if byte_count > 5e6:
            raise Cancelled

    with pytest.raises(Cancelled):
        download.run(cancel_after_start)
    assert hub.find_local_model(CAUSAL_MODEL) is None
    assert not list(tmp_path.rglob("*.incomplete"))


def test_download_selects_one_copy_of_the_weights_and_no_code(monkeypatch):
    expected = ["config.json", "tokenizer.model", "model.safetensors.index.json", "model-00001-of-00002.safetensors"]
    file_names = [*expected, "consolidated.safetensors", "pytorch_model.bin", "onnx/config.json", "modeling.py"]
    siblings = [SimpleNamespace(rfilename=name) for name in file_names]
    monkeypatch.setattr("huggingface_hub.model_info", lambda *_, **__: SimpleNamespace(siblings=siblings))
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda url: SimpleNamespace(size=int("/v2/" in url)))
    assert hub.Download.plan_if_missing("a/b@v2") == hub.Download("a/b", dict.fromkeys(expected, 1), "v2")


@pytest.mark.parametrize(
    ("status_code", "expected_message"), [(403, "accept its terms"), (429, "rate-limiting"), (503, "HTTP error 503")]
)
def test_http_error_message_names_the_cause(monkeypatch, status_code, expected_message):
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError

    def raise_http_error(*_, **__):
        error_class = GatedRepoError if status_code == 403 else HfHubHTTPError
        raise error_class("no", response=SimpleNamespace(status_code=status_code, headers={}, request=None))

    monkeypatch.setattr("huggingface_hub.model_info", raise_http_error)
    with pytest.raises(CeskeVetyError, match=expected_message):
        hub.Download.plan_if_missing("a/b")


def test_xet_progress_counts_each_byte_once(capsys):
    from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

    from ceskevety_tui.models.huggingface.download_worker import PrintedProgress

    byte_counts = dict.fromkeys(["total_bytes", "total_bytes_completed", "total_transfer_bytes_completed"], 70)
    progress = SimpleNamespace(**byte_counts, total_bytes_completion_rate=1, total_transfer_bytes_completion_rate=1)
    reporter = XetDownloadProgressReporter(reconstruction_desc="", total=70, log_level=0, tqdm_class=PrintedProgress)
    with reporter:
        reporter.update_progress(progress)
    assert sum(map(json.loads, capsys.readouterr().out.split())) == 70


@pytest.mark.parametrize("language", ["cs", "en"])
def test_default_models_are_pinned_to_commits(language):
    names = hub.resolve_model_names(open_pack(language), None, include_rescoring_model=True)
    assert [len(name.partition("@")[2]) for name in names] == [40, 40]
