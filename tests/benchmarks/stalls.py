"""The longest time for which the window answers nothing, while slow work goes on behind it."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from evaldesk.core.thresholds.picks import Rule
from evaldesk.export import outputs
from evaldesk.load.source import FileSource
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.state import Split
from tests.benchmarks import data
from tests.benchmarks.driving import opened, run_until
from tests.benchmarks.lines import Line

_FELT = 100  # milliseconds


def longest_stall(window, steps: Sequence[Callable[[], object]]) -> float:
    """In milliseconds. Each step is one act of the user's, who then waits for all the work that it starts."""
    gaps = []
    for step in steps:
        beats = [time.perf_counter()]

        def at_rest(beats: list[float] = beats) -> bool:
            beats.append(time.perf_counter())
            return window.desk.workers.current is None

        step()
        run_until(at_rest)
        gaps.append(np.diff(beats).max())
    assert not window.desk.workers.failures
    return 1000 * max(gaps)


def tasks(window, path: Path, folder: Path) -> dict[str, list[Callable[[], object]]]:
    desk = window.desk

    def refused(error: Exception) -> None:
        raise error

    def export(write: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return lambda: desk.workers.run(partial(write, desk.evaluation, *arguments), lambda _: None, refused)

    return {
        "loading": [partial(window.opener.open, FileSource.at(path))],
        "picking": [partial(window.show_tab, "decide"), partial(desk.apply, edits.set_rule, Rule("mcc"))],
        "grouping": [partial(window.show_tab, "groups"), partial(desk.apply, edits.change, by=Split("region"))],
        "listing rows": [
            partial(window.show_tab, "rows"),
            partial(desk.choose_rows, RowChoice(cell=(1, 0), sort=("region", False))),
        ],
        "exporting": [
            export(outputs.write_rows, RowChoice(), folder / "rows.csv"),
            export(outputs.write_report, folder / "report.html"),
        ],
    }


def stalls(sizes: Sequence[int]) -> Iterator[Line]:
    for rows in sizes:
        lines = []
        with opened() as window, tempfile.TemporaryDirectory() as folder:
            for name, steps in tasks(window, data.with_groups(rows), Path(folder)).items():
                stall = longest_stall(window, steps)
                lines.append(Line(f"Longest stall, {name}", rows, stall, "what is felt", _FELT, "ms", 1))
        yield from lines
        yield replace(max(lines, key=lambda line: line.measured), work="Longest stall")
