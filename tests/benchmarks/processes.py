"""Whole processes: their time and their peak memory."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from tests.benchmarks import data
from tests.benchmarks.data import MILLION
from tests.benchmarks.lines import Line

REPEATS = 3
_ROOT = Path(__file__).parents[2]
_FLOOR = "the floor"

Command = Sequence[object]  # the arguments of `python`


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: list[str]


def _script(name: str, *arguments: object) -> Command:
    return [Path(__file__).with_name("scripts") / f"{name}.py", *arguments]


def _report(path: Path) -> Command:
    return ["-m", "evaldesk", "report", path]


def _run(command: Command) -> Run:
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {
            "QT_QPA_PLATFORM": os.environ.get("QT_QPA_PLATFORM", "offscreen"),
            "XDG_CONFIG_HOME": settings,
            "PYTHONPATH": str(_ROOT),
            # An installed program starts from compiled code.
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(data.FOLDER / "compiled"),
        }
        words = [sys.executable, "-S", *_script("measured"), sys.executable, *command]
        done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    *output, figures = done.stdout.splitlines()
    return Run(*map(float, figures.split()), output)


@cache
def _compile() -> None:
    small = data.two_classes(1000)
    for name in ("usual_report", "floor", "open_files", "bare_window", "first_paint"):
        _run(_script(name, small))
    _run(_report(small))


def _in_turn(*commands: Command, repeats: int = REPEATS) -> list[list[Run]]:
    """Each command's runs. They take turns, so that a drift in the machine's speed meets all alike."""
    _compile()
    rounds = [[_run(command) for command in commands] for _ in range(repeats)]
    return [list(runs) for runs in zip(*rounds, strict=True)]


def _seconds(runs: list[Run]) -> float:
    return median(run.seconds for run in runs)


def _megabytes(runs: list[Run]) -> float:
    return median(run.megabytes for run in runs)


def _until_it_drags(runs: list[Run]) -> float:
    return median(float(run.output[0].split()[0]) for run in runs)


def report(sizes: Sequence[int]) -> Iterator[Line]:
    work = "`evaldesk report`"
    usually = "pandas and scikit-learn"
    reports = {}
    for rows in sizes:
        path = data.two_classes(rows)
        quick = (_report(path), _script("floor", path), _script("open_files", path))
        # The usual report takes so long that it runs once, in the middle of the others.
        early = _in_turn(*quick, repeats=2)
        (usual,) = _in_turn(_script("usual_report", path), repeats=1)
        late = _in_turn(*quick, repeats=3 if rows > MILLION else 1)
        own, floor, window = (first + second for first, second in zip(early, late, strict=True))
        reports[rows] = own
        has_targets = rows >= 10 * MILLION
        lines = (
            Line(work, rows, _seconds(own), usually, _seconds(usual), "s", 1 / 7),
            Line(f"{work}, peak memory", rows, _megabytes(own), usually, _megabytes(usual), "MB", 2 / 3),
            Line(work, rows, _seconds(own), _FLOOR, _seconds(floor), "s", 1.5),
            Line("Open, until it drags", rows, _until_it_drags(window), _FLOOR, _seconds(floor), "s", 1.5),
        )
        yield from (line if has_targets else line.without_target() for line in lines)
    if (small := reports.get(MILLION)) and (large := reports.get(10 * MILLION)):
        rows = 10 * MILLION
        beside = "the same at 1,000,000 rows"
        yield Line(work, rows, _seconds(large), beside, _seconds(small), "s", 12)
        yield Line(f"{work}, peak memory", rows, _megabytes(large), beside, _megabytes(small), "MB", 12)


def figures(_: Sequence[int]) -> Iterator[Line]:
    rows = 30 * MILLION
    alone = _report(data.two_classes(rows))
    with tempfile.TemporaryDirectory() as folder:
        wanted = [f"--figure={name}={folder}/{name}.png" for name in ("roc", "pr", "thresholds")]
        drawing, plain = _in_turn([*alone, *wanted], alone)
    yield Line("`evaldesk report` with three curves", rows, _seconds(drawing), "without", _seconds(plain), "s", 2)


def curves(_: Sequence[int]) -> Iterator[Line]:
    rows = 100 * MILLION
    (runs,) = _in_turn(_script("open_curves", data.two_classes(rows, "parquet")))
    (dragging_seconds, dragging_peak), (seconds, peak) = np.median([np.loadtxt(run.output) for run in runs], axis=0)
    work = "Open, until the curves are drawn"
    yield Line(work, rows, seconds, "until it drags", dragging_seconds, "s", 1.5)
    yield Line(f"{work}, peak memory", rows, peak, "until it drags", dragging_peak, "MB", 1.3)


def start(_: Sequence[int]) -> Iterator[Line]:
    own, bare = _in_turn(_script("first_paint"), _script("bare_window"), repeats=5 * REPEATS)
    yield Line("Start, until the example is painted", None, _seconds(own), "a bare plot", _seconds(bare), "s", 1.5)


def wide(_: Sequence[int]) -> Iterator[Line]:
    path = data.many_classes(50_000, 1000)
    read = ["-c", "import polars, sys; polars.read_csv(sys.argv[1])", path]
    window, floor = _in_turn(_script("open_files", path), read)
    yield Line("Open 1,000 classes", 50_000, _until_it_drags(window), "polars' read", _seconds(floor), "s", 3)


def features(_: Sequence[int]) -> Iterator[Line]:
    rows = MILLION // 2
    own, plain = _in_turn(_report(data.with_features(rows)), _report(data.two_classes(rows)))
    work = "`evaldesk report` with 200 feature columns, peak memory"
    yield Line(work, rows, _megabytes(own), "the same without them", _megabytes(plain), "MB", 1.5)


def quoting(_: Sequence[int]) -> Iterator[Line]:
    paths = {
        "one doubled quotation mark": data.with_notes(MILLION, "quote", 'He said, "no"', MILLION),
        "a quoted line break in every tenth row": data.with_notes(MILLION, "breaks", "one\ntwo", 10),
    }
    plain, *quoted = _in_turn(*map(_report, (data.with_notes(MILLION, "plain", "plain", 1), *paths.values())))
    for kind, runs in zip(paths, quoted, strict=True):
        work = f"`evaldesk report` with {kind}"
        beside = "the same without"
        yield Line(work, MILLION, _seconds(runs), beside, _seconds(plain), "s", 1.5)
        yield Line(f"{work}, peak memory", MILLION, _megabytes(runs), beside, _megabytes(plain), "MB", 1.5)


def json(_: Sequence[int]) -> Iterator[Line]:
    records, plain = _in_turn(_report(data.two_classes(MILLION, "json")), _report(data.two_classes(MILLION)))
    work = "`evaldesk report` on JSON records"
    beside = "the same as CSV"
    yield Line(work, MILLION, _seconds(records), beside, _seconds(plain), "s")
    yield Line(f"{work}, peak memory", MILLION, _megabytes(records), beside, _megabytes(plain), "MB")


def files(_: Sequence[int]) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        copies = [shutil.copy(data.two_classes(MILLION), Path(folder) / f"{number}.csv") for number in range(20)]
        ((run,),) = _in_turn(_script("open_files", *copies), repeats=1)
    held = [float(line.split()[1]) for line in run.output]
    yield Line("Memory over files 16 to 20", MILLION, max(held[15:]), "over files 1 to 5", max(held[:5]), "MB", 1.1)
