"""The sample behind a sweep's ledger at any lines. Without clusters running sums give it, and no row is passed over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evaldesk.core.data.sampling import Sampling, Tally, running_sums
from evaldesk.core.data.zones import Lines
from evaldesk.core.inference.money.amounts import CellAmounts, Moments, Tails
from evaldesk.core.inference.money.ledger_sample import LedgerSample, TailsByColumn
from evaldesk.core.inference.sampled.at_thresholds import weight_ratio
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.thresholds.ranked import Ranked
from evaldesk.core.thresholds.sweep import Sweep


@dataclass(frozen=True, eq=False)
class LedgerSamples:
    """What that takes. It does not hold the sweep, so that it can be cached."""

    weight_ratio: float
    tails: TailsByColumn
    _running: Mapping[str, tuple[Moments, ...]]  # by column, for each class

    @classmethod
    def of(cls, sweep: Sweep) -> "LedgerSamples":
        sweep.tallied(Tally.SQUARES)  # made here, among the slow work
        columns = sweep.positives.money_before
        tails = {column: tuple(Tails.of(each.money[column], each) for each in sweep.samplings) for column in columns}
        running = {column: tuple(_running(side, column) for side in sweep.sides) for column in columns}
        return cls(weight_ratio(sweep), tails, running)

    def at(self, sweep: Sweep, lines: Lines) -> LedgerSample:
        """For rows without clusters."""
        totals, rows, squares = (sweep.tallied(tally).ledger(lines).cases for tally in Tally)
        cases = Sample.of_sums(totals, rows, squares, self.weight_ratio, None)
        stretches = sweep.stretches(lines)
        amounts = {}
        for column, running in self._running.items():
            sums = [[each[stop] - each[start] for each in running[side]] for side, start, stop in stretches]
            amounts[column] = CellAmounts(cases, Moments(*np.transpose(sums)), self.tails[column])
        return LedgerSample(cases, amounts)

    def of_parts(self, parts: Sequence[tuple[Sweep, Lines]]) -> LedgerSample:
        """Of the sweep's rows in parts, each at lines of its own. It passes over the rows."""
        zones = 1 + len(parts[0][1].thresholds)
        cells = [
            number * zones + part.zones_of(side.values, lines)
            for part, lines in parts
            for number, side in enumerate(part.sides)
        ]
        sampling = Sampling.joined([sampling for part, _ in parts for sampling in part.samplings])
        return LedgerSample.of_rows(np.concatenate(cells), 2 * zones, sampling, self.weight_ratio, self.tails)


def _running(side: Ranked, column: str) -> Moments:
    _, cross, squares = Moments.of_rows(side.sampling.money[column], side.sampling)
    totals = side.money_before[column]
    return Moments(totals, totals if side.sampling.weights is None else running_sums(cross), running_sums(squares))
