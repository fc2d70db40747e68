"""Downloads a method's Hugging Face models, with progress on standard error."""

from typing import TYPE_CHECKING

from ceskevety_tui.cli.console import ProgressLine, print_diagnostic

if TYPE_CHECKING:
    from ceskevety_tui.models.huggingface.hub import Download
    from ceskevety_tui.ordering.config import OrdererConfig
    from ceskevety_tui.packs.pack import Pack


def download_models(pack: Pack, config: OrdererConfig) -> None:
    """Download the models that `config` requires for `pack`, unless they are cached."""
    from ceskevety_tui.pipeline.downloads import iter_required_downloads

    for download in iter_required_downloads(pack, config):
        _run_download(download)


def _run_download(download: Download) -> None:
    total_size = f"{download.size / 1e6:,.0f} MB"
    print_diagnostic(f"Downloading {download.name} from Hugging Face, once: {total_size}")
    with ProgressLine() as progress:
        download.run(lambda byte_count: progress.set_message(f"{byte_count / 1e6:,.0f} of {total_size}"))
    print_diagnostic("Downloaded")
