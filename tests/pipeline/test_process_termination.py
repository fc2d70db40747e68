"""Termination of a worker process or of its parent."""

import os
import subprocess
import sys

import pytest

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
KILL_SCRIPT = """
import multiprocessing, os, signal, sys
from ceskevety_tui import Orderer
from ceskevety_tui.pipeline import batching

if __name__ == "__main__":
    batching.PROCESS_POOL_DELAY_SECONDS, batching.MAX_CHUNK_SIZE, batching.get_cpu_count = -1, 500, lambda: 2
    results = Orderer("en", "ngram").run(["ran He off ."] * 4000, processes=True)
    next(results)
    os.kill(multiprocessing.active_children()[0].pid if sys.argv[1] == "worker" else os.getpid(), signal.SIGKILL)
    print(sum(result.text == "He ran off." for result in results))
"""


@requires_posix
@pytest.mark.parametrize(("killed_process", "output"), [("worker", "3999\n"), ("parent", "")])
def test_killed_worker_loses_no_result_and_killed_parent_leaves_no_worker(write_file, killed_process, output):
    # The pipe reaches end of file only after every worker has exited.
    process = subprocess.run(
        [sys.executable, write_file(KILL_SCRIPT, "kill.py"), killed_process], capture_output=True, timeout=120
    )
    assert process.stdout.decode() == output
