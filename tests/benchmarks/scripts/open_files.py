"""Opens files in turn in a window that is already up. For each: seconds until it drags, and megabytes once at rest."""

import os
import sys
import time
from pathlib import Path

from evaldesk.load.source import FileSource
from tests.benchmarks.driving import opened, run_until, settle


def resident_megabytes() -> float:
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if pages.exists() else float("nan")


with opened() as window:
    for source in map(FileSource.at, sys.argv[1:]):
        started = time.perf_counter()
        window.opener.open(source)
        run_until(lambda source=source: window.desk.evaluation.workspace.source == source)
        seconds = time.perf_counter() - started
        if len(sys.argv) > 2:
            settle(window)
        print(seconds, resident_megabytes(), flush=True)
    os._exit(0)
