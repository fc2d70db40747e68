"""The download subprocess: `python -m ...download_worker REPOSITORY REVISION FILE...`

It prints the byte count of each progress update on its own line, and exits when its standard input is closed.
"""

import _thread
import os
import signal
import sys
import threading
import time

from huggingface_hub import hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from ceskevety_tui.models.huggingface.hub import FAILURE_PREFIX, get_status_code

SHUTDOWN_TIMEOUT_SECONDS = 3


class PrintedProgress(tqdm):
    """A progress bar that prints its increments instead of drawing."""

    def update(self, n: float | None = 1) -> None:
        print(int(n or 0), flush=True)

    def update_transfer(self, n: float | None = 1) -> None:
        """Ignore the update. Xet reports each byte twice: here on arrival, and to `update` when it is written."""

    def set_transfer_postfix_str(self, *_: object, **__: object) -> None:
        pass


def _exit_on_stdin_close() -> None:
    """Wait for end of input, then interrupt the main thread, so that the Hub client removes its partial file."""
    os.read(sys.stdin.fileno(), 1)
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    time.sleep(SHUTDOWN_TIMEOUT_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_exit_on_stdin_close, daemon=True).start()
    repository, revision, *file_names = sys.argv[1:]
    try:
        for file_name in file_names:
            hf_hub_download(repository, file_name, revision=revision or None, tqdm_class=PrintedProgress)
    except Exception as error:
        print(f"{FAILURE_PREFIX}{get_status_code(error) or ascii(error)[:200]}")
        sys.exit(1)
