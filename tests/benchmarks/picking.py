"""The cheapest pair of lines beside the cheapest single line, each from the counts at every threshold."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.thresholds.cheapest_band import CHEAPEST, cheapest_band
from evaldesk.core.thresholds.picks import pick
from tests.benchmarks import data
from tests.benchmarks.lines import Line
from tests.evaluations import evaluated

_RUNS = 7
_BUDGET = 0.02  # of the rows


def _median_times(works: Sequence[Callable[[], object]]) -> np.ndarray:
    times = np.zeros((_RUNS, len(works)))
    for run, index in np.ndindex(times.shape):
        started = time.perf_counter()
        works[index]()
        times[run, index] = 1000 * (time.perf_counter() - started)
    return np.median(times, axis=0)


def cheapest(sizes: Sequence[int]) -> Iterator[Line]:
    rows = max(sizes)
    evaluation = evaluated(data.with_amounts(rows), cost=data.PRICES)
    sweep, terms = evaluation.sweep, evaluation.terms
    curve = sweep.curve()
    within_budget = replace(terms, review_budget=int(_BUDGET * rows))
    single, pair, budgeted = _median_times(
        [
            lambda: pick(curve, CHEAPEST, terms),
            lambda: cheapest_band(sweep, curve, terms, None, None),
            lambda: cheapest_band(sweep, curve, within_budget, None, None),
        ]
    )
    yield Line("Cheapest pair of lines", rows, pair, "the cheapest single line", single, "ms", 3)
    yield Line("Cheapest pair within a review budget", rows, budgeted, "the cheapest single line", single, "ms", 3)
