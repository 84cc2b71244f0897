"""Opens a file in a window that is already up. Seconds and peak megabytes until it drags, and until all is drawn."""

import os
import resource
import sys
import time

from evaldesk.load.source import FileSource
from tests.benchmarks.driving import opened, run_until, settle

with opened() as window:
    source = FileSource.at(sys.argv[1])
    started = time.perf_counter()

    def note() -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(time.perf_counter() - started, peak / 1e6, flush=True)

    window.opener.open(source)
    run_until(lambda: window.desk.evaluation.workspace.source == source)
    note()
    settle(window)
    note()
    assert not window.desk.workers.failures
    os._exit(0)
