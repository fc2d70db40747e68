"""Downloads the external models of a method, after the user has confirmed each one."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ceskevety_tui.tui.base.status_bar import StatusBar
from ceskevety_tui.tui.dialogs.base import request_confirmation
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.run_config import RunConfig

if TYPE_CHECKING:
    from ceskevety_tui.models.huggingface.hub import Download


def ensure_models(status: StatusBar, config: RunConfig, on_ready: Callable[[], None], text: str | None = None) -> None:
    """Call `on_ready` once the selected method has a model for the language of `text`, or else of the input file."""
    if not config.has_external_model:
        on_ready()
        return
    method = config.settings.method

    def finish_job(message: str, next_step: Callable[[], None]) -> None:
        # The job is released first, because `next_step` may start another one.
        status.release_job()
        status.set_message(message)
        next_step()

    def check_models(job: Job) -> None:
        from ceskevety_tui.pipeline.downloads import iter_required_downloads

        packs = config.load_input().load_packs(job.check_cancelled) if text is None else [config.load_pack(text)]
        method_config = config.build_method_config(method)
        download = next((download for pack in packs for download in iter_required_downloads(pack, method_config)), None)
        if download is None:
            job.post(finish_job, "Ready", on_ready)
            return
        message = f"The {method} method needs {download.name}: {download.size / 1e6:,.0f} MB from Hugging Face, once."
        start_download = partial(status.start_job, partial(download_model, download))
        job.post(status.set_message, f"The {method} method needs a download; ctrl+r asks again")
        job.post(request_confirmation, status.app, message, "Download", start_download)

    def download_model(download: Download, job: Job) -> None:
        def report_progress(byte_count: int) -> None:
            job.check_cancelled()
            message = f"Downloading: {byte_count / 1e6:,.0f} of {download.size / 1e6:,.0f} MB"
            job.post(status.set_progress, byte_count, download.size, message)

        download.run(report_progress)
        job.post(finish_job, "Downloaded", partial(status.start_job, check_models))

    status.start_job(check_models)
