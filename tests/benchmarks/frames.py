"""Whole frames at 1440×900: the event, the edit, the metrics and the paint."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import numpy as np

from tests.benchmarks import data
from tests.benchmarks.data import MILLION
from tests.benchmarks.driving import Step, bare_plot, dragging, editing, finish_frame, opened, scrolling
from tests.benchmarks.lines import Line

FRAMES = 60
_WARM_UP = 5


def frame_times(steps: Sequence[Step], frames: int = FRAMES) -> np.ndarray:
    """Milliseconds, a row for each step. They take turns, so that a drift in the machine's speed meets all alike."""
    times = np.zeros((len(steps), _WARM_UP + frames))
    for frame in range(times.shape[1]):
        for index, step in enumerate(steps):
            started = time.perf_counter()
            step(frame + 1)
            finish_frame()
            times[index, frame] = 1000 * (time.perf_counter() - started)
    return times[:, _WARM_UP:]


def _line(work: str, rows: int, times: np.ndarray, beside: str, others: np.ndarray, most: float) -> Line:
    return Line(work, rows, np.median(times), beside, np.median(others), "ms", most, p95=np.percentile(times, 95))


def _against_plain(work: str, rows: int, plain, window, hand, most: float) -> Line:
    with dragging(plain) as usual, hand(window) as step:
        others, times = frame_times([usual, step])
    return _line(work, rows, times, "a two-class drag frame", others, most)


def drag(sizes: Sequence[int]) -> Iterator[Line]:
    with ExitStack() as stack:
        windows = [stack.enter_context(opened(data.two_classes(rows))) for rows in (1000, *sizes)]
        hands = [bare_plot(windows[0].panes.histogram.plot.size()), *map(dragging, windows)]
        bare, small, *large = frame_times([stack.enter_context(hand) for hand in hands])
    for rows, times in zip(sizes, large, strict=True):
        yield _line("Drag frame, Curves tab", rows, times, "a line moved across 100 bars", bare, 6)
        yield _line("Drag frame, Curves tab", rows, times, "the same at 1,000 rows", small, 1.5)


def _many_classes(classes: int, rows: int, hands: dict, most: float) -> Iterator[Line]:
    with opened(data.two_classes(MILLION)) as plain, opened(data.many_classes(rows, classes), "classes") as window:
        for name, hand in hands.items():
            yield _against_plain(f"{name} frame, {classes:,} classes", rows, plain, window, hand, most)


def ten_classes(_: Sequence[int]) -> Iterator[Line]:
    return _many_classes(10, MILLION, {"Drag": dragging, "Cell edit": editing}, most=1.5)


def thousand_classes(_: Sequence[int]) -> Iterator[Line]:
    return _many_classes(1000, 50_000, {"Drag": dragging, "Scroll": scrolling, "Cell edit": editing}, most=3)


def groups(_: Sequence[int]) -> Iterator[Line]:
    with opened(data.two_classes(MILLION)) as plain, opened(data.with_groups(MILLION), "groups", by="region") as window:
        yield _against_plain("Drag frame, 20 groups, Groups tab", MILLION, plain, window, dragging, 2)


def models(_: Sequence[int]) -> Iterator[Line]:
    with (
        opened(data.two_classes(MILLION)) as plain,
        opened(data.with_models(MILLION), "compare", score=data.model_names(5)) as window,
    ):
        yield _against_plain("Drag frame, 5 models, Compare tab", MILLION, plain, window, dragging, 2)


def labels(_: Sequence[int]) -> Iterator[Line]:
    """The averages and the table of all labels follow the line of one."""
    rows = 100_000
    with (
        opened(data.two_classes(MILLION)) as plain,
        opened(data.many_labels(rows, 200), "labels", positive="tag0") as window,
    ):
        yield _against_plain("Drag frame, 200 labels, Labels tab", rows, plain, window, dragging, 2)


def sampling(_: Sequence[int]) -> Iterator[Line]:
    with (
        opened(data.two_classes(MILLION)) as plain,
        opened(data.with_sampling(MILLION, 100_000), weight="weight", cluster="customer") as window,
    ):
        yield _against_plain("Drag frame, weights and 100,000 clusters", MILLION, plain, window, dragging, 1.5)


def policy(sizes: Sequence[int]) -> Iterator[Line]:
    """The other line stands beyond the swing, so that every frame moves one."""
    rows = max(sizes)
    settings = {
        "first line": {"threshold": 0.5, "review": 0.03},
        "second line": {"threshold": 0.97, "review": 0.5},
        "first line, histogram in money": {"threshold": 0.5, "review": 0.03, "histogram": "money"},
    }
    with opened(data.two_classes(rows)) as plain:
        for name, options in settings.items():
            with opened(data.with_amounts(rows), cost=data.PRICES, **options) as window:
                yield _against_plain(f"Drag frame, two lines and money: {name}", rows, plain, window, dragging, 1.5)
