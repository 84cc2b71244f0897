"""Each class's scores in order, from which the counts at any threshold follow exactly and at once."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import PLAIN, Sampling, Tally, exactly_addable, running_sums
from evaldesk.core.data.zones import Ledger, Lines
from evaldesk.core.sorting import places_among
from evaldesk.core.thresholds.ranked import Ranked, as_threshold, first_of_each, in_precision, saturated
from evaldesk.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Curve:
    """The counts at every threshold that differs, from flagging nothing to flagging everything."""

    thresholds: Floats
    tp: Amounts
    fp: Amounts

    money: Mapping[str, "Curve"] = field(default_factory=dict)  # the same, adding up each column of amounts

    def __len__(self) -> int:
        return len(self.thresholds)

    def cells(self, where: Any = slice(None)) -> Cells:
        tp = self.tp[where]
        fp = self.fp[where]
        return Cells(tp, self.tp[-1] - tp, fp, self.fp[-1] - fp)

    def ledger(self, where: Any = slice(None)) -> Ledger:
        return Ledger(self.cells(where), {column: curve.cells(where) for column, curve in self.money.items()})

    def place_of(self, cells: Cells) -> int:
        """Of the cells that some threshold gives."""
        return int(max(self.tp.searchsorted(cells.tp), self.fp.searchsorted(cells.fp)))


@dataclass(frozen=True, eq=False)
class Sweep:
    """One model's scores, sorted within each of the two classes."""

    positives: Ranked
    negatives: Ranked
    kind: ScoreKind
    lower_is_positive: bool = False

    @classmethod
    def of(
        cls, score: Score, is_positive: Mask, sampling: Sampling = PLAIN, lower_is_positive: bool = False
    ) -> "Sweep":
        """Rows that have no score are left out."""
        positives, negatives = (Ranked.of(score.values, side, sampling) for side in (is_positive, ~is_positive))
        return cls(positives, negatives, score.kind, lower_is_positive)

    @property
    def sides(self) -> tuple[Ranked, Ranked]:
        return self.positives, self.negatives

    @property
    def total(self) -> Any:
        return self.positives.total + self.negatives.total

    @property
    def samplings(self) -> tuple[Sampling, Sampling]:
        return self.positives.sampling, self.negatives.sampling

    @property
    def is_plain(self) -> bool:
        return self.positives.sampling.is_plain

    @property
    def is_weighted(self) -> bool:
        return self.positives.sampling.weights is not None

    def tallied(self, tally: Tally) -> "Sweep":
        """The same scores, adding up something else."""
        if tally is Tally.AMOUNTS or not self.is_weighted:
            return self
        if tally not in self._tallied:
            positives, negatives = (
                Ranked(side.values, running_sums(side.sampling.tallied(tally))) for side in self.sides
            )
            self._tallied[tally] = replace(self, positives=positives, negatives=negatives)
        return self._tallied[tally]

    @cached_property
    def _tallied(self) -> dict[Tally, "Sweep"]:
        return {}

    @property
    def unweighted(self) -> "Sweep":
        """Bins and ranks go by the rows, so that weighting does not move them."""
        return self.tallied(Tally.ROWS)

    @property
    def rows(self) -> int:
        """All that have a score."""
        return int(self.unweighted.total) + self.positives.weightless + self.negatives.weightless

    @property
    def probabilities(self) -> bool:
        return self.kind is ScoreKind.PROBABILITY and not self.lower_is_positive

    @property
    def _flagging_order(self) -> slice:
        """Puts ascending scores in the order in which they come to be flagged."""
        return slice(None) if self.lower_is_positive else slice(None, None, -1)

    def flagged(self, side: Ranked, threshold: Any) -> Any:
        return side.below(threshold, inclusive=True) if self.lower_is_positive else side.total - side.below(threshold)

    def _cells_from(self, tp: Any, fp: Any) -> Cells:
        return Cells(tp, self.positives.total - tp, fp, self.negatives.total - fp)

    def cells_at(self, thresholds: Floats) -> Cells:
        return self._cells_from(self.flagged(self.positives, thresholds), self.flagged(self.negatives, thresholds))

    def cells_along(self, ascending: Floats) -> Cells:
        """As `cells_at`, and quicker for many scores in order."""
        return self.cells_around(self.positives.around(ascending), self.negatives.around(ascending))

    def cells_around(self, positives: tuple[Amounts, Amounts], negatives: tuple[Amounts, Amounts]) -> Cells:
        """At some scores, from each class's cases below them, and up to and including them."""
        if self.lower_is_positive:
            return self._cells_from(positives[1], negatives[1])
        return self._cells_from(self.positives.total - positives[0], self.negatives.total - negatives[0])

    def cells(self, threshold: float) -> Cells:
        return Cells(*(cell.item() for cell in self.cells_at(np.asarray(threshold))))

    def stretches(self, lines: Lines) -> list[tuple[int, int, int]]:
        """For each cell, its class and where its scores start and stop. The most flagged of each class are first."""
        found = []
        for number, side in enumerate(self.sides):
            cuts = [int(Ranked(side.values).below(line, self.lower_is_positive)) for line in lines.thresholds]
            bounds = [0, *cuts, len(side.values)] if self.lower_is_positive else [len(side.values), *cuts, 0]
            found += [(number, min(ends), max(ends)) for ends in pairwise(bounds)]
        return found

    def ledger(self, lines: Lines) -> Ledger:
        stretches = self.stretches(lines)
        cases = [
            np.asarray(self.sides[side].rows_before(stop) - self.sides[side].rows_before(start)).item()
            for side, start, stop in stretches
        ]

        def sums(column: str) -> list[float]:
            before = [side.money_before[column] for side in self.sides]
            return [float(before[side][stop] - before[side][start]) for side, start, stop in stretches]

        return Ledger(cases, {column: sums(column) for column in self.positives.money_before})

    def in_money(self, column: str) -> "Sweep":
        """The same scores, each weighted by its amount. No amount may be negative."""
        weights = exactly_addable(np.concatenate([each.times(each.money[column]) for each in self.samplings]))
        positives, negatives = (
            Ranked.in_order(side.values, Sampling(side.sampling.counts, own))
            for side, own in zip(self.sides, np.split(weights, [len(self.positives.values)]), strict=True)
        )
        return replace(self, positives=positives, negatives=negatives)

    def zones_of(self, scores: Floats, lines: Lines) -> Ints:
        """For each of these scores, how many of the lines do not flag it."""
        return np.asarray(sum((~self.flags(scores, line)).astype(np.int8) for line in lines.thresholds))

    def flags(self, scores: Floats, threshold: float) -> Mask:
        """Which of these scores are predicted positive."""
        limit = in_precision(threshold, scores)
        if np.isinf(limit):
            scores = saturated(scores)
        return scores <= limit if self.lower_is_positive else scores >= limit

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The lowest and highest finite scores."""
        ends = [side.finite[end] for side in self.sides if len(side.finite) for end in (0, -1)]
        return (as_threshold(min(ends)), as_threshold(max(ends))) if ends else (0.0, 1.0)

    def at_rank(self, rank: int) -> float:
        """Among both classes together, the score that has `rank` rows before it."""

        def rows_through(score: Any) -> int:
            return sum(int(side.below(score, inclusive=True)) for side in self.sides)

        places = ((side.values, bisect_right(side.values, rank, key=rows_through)) for side in self.sides)
        return as_threshold(min(values[place] for values, place in places if place < len(values)))

    def flagging(self, share: float) -> float:
        """A threshold that flags this share of the rows, or as few more as ties allow."""
        rows = self.unweighted
        count = round(share * rows.total)
        if not count:
            return self.step(self.extent[not self.lower_is_positive], upward=not self.lower_is_positive)
        return rows.at_rank(count - 1 if self.lower_is_positive else rows.total - count)

    @cached_property
    def first_threshold(self) -> float:
        """Where the threshold starts: 0.5 for scores within 0 to 1, 0 for those of both signs, else the median."""
        low, high = self.extent
        if low >= 0 and high <= 1:
            return 0.5
        if low < 0 < high:
            return 0.0
        rows = self.unweighted
        return rows.at_rank((rows.total - 1) // 2) / 2 + rows.at_rank(rows.total // 2) / 2

    def _beyond(self, score: Any) -> Any:
        """The next float past a score, on the side that flags less."""
        away = type(score)(-np.inf if self.lower_is_positive else np.inf)
        if score == -away:  # the next float is the largest, which stands for this same infinity
            return type(score)(0)
        with np.errstate(over="ignore"):
            return np.nextafter(score, away)

    def _neighbour(self, limit: Any, upward: bool, inclusive: bool = False) -> Any:
        near = [score for side in self.sides for score in side.neighbour(limit, upward, inclusive)]
        return min(near, default=None) if upward else max(near, default=None)

    def step(self, threshold: float, upward: bool) -> float:
        """The nearest threshold in this direction that gives other counts; the same one where there is none."""
        limit = in_precision(threshold, self.positives.values)
        flags_more = upward == self.lower_is_positive
        found = self._neighbour(limit, upward, inclusive=not flags_more)
        if found is None:
            return threshold
        if flags_more:
            return as_threshold(found)
        # That score is the last one flagged now, so the line has to pass it.
        following = self._neighbour(found, upward)
        if following is None:
            following = self._beyond(found)
        return threshold if following == found else as_threshold(following)

    def stepped(self, threshold: float, steps: int) -> float:
        """So many steps upward, or downward if they are negative."""
        for _ in range(abs(steps)):
            threshold = self.step(threshold, upward=steps > 0)
        return threshold

    def curve(self) -> Curve:
        """Merges the two classes' scores. It works in place where it can, since there may be millions."""
        positives = self.positives.values
        negatives = self.negatives.values
        size = len(positives) + len(negatives)
        is_positive = np.zeros(size, dtype=bool)
        is_positive[places_among(negatives, positives)[0] + np.arange(len(positives))] = True

        # Index i stands for having flagged the first i scores, so the first is left for flagging nothing.
        scores = np.empty(size + 1, dtype=positives.dtype)
        ascending = scores[1:][self._flagging_order]  # a view
        ascending[is_positive] = positives
        ascending[~is_positive] = negatives
        tp = np.zeros(size + 1, dtype=np.int64)
        tp[1:] = is_positive[self._flagging_order]
        np.cumsum(tp, out=tp)
        fp = np.arange(size + 1)
        fp -= tp

        last_of_tie = np.ones(size + 1, dtype=bool)
        np.not_equal(scores[1:-1], scores[2:], out=last_of_tie[1:-1])
        if not last_of_tie.all():
            scores, tp, fp = scores[last_of_tie], tp[last_of_tie], fp[last_of_tie]
        return self._counted(scores, tp, fp)

    def curve_through(self, scores: Floats) -> Curve:
        """Only the curve's ends, and its points at these of the rows' scores."""
        ends = [side.values[[0, -1]] for side in self.sides if len(side.values)]
        scores = np.concatenate([scores, *ends])
        scores.sort(kind="stable")
        scores = scores[first_of_each(scores)]
        bare = Sweep(Ranked(self.positives.values), Ranked(self.negatives.values), self.kind, self.lower_is_positive)
        cells = bare.cells_along(scores)

        def after_nothing(ascending: Any) -> Any:
            """In the order of flagging, after a 0 for the point that flags nothing."""
            return np.insert(ascending[self._flagging_order], 0, 0)

        return self._counted(after_nothing(scores), after_nothing(cells.tp), after_nothing(cells.fp))

    def corners(self) -> Curve:
        """The points where a positive is gained. At all others, only false alarms were added."""
        return self.curve_through(self.positives.values)

    def _counted(self, scores: Floats, tp: Ints, fp: Ints) -> Curve:
        """From how many of each class's scores are flagged, to what those rows add up to."""
        cases = self._as_curve(scores, self._summed(self.positives.before, tp), self._summed(self.negatives.before, fp))
        kept = slice(-len(cases), None)
        money = {
            column: Curve(
                cases.thresholds,
                self._summed(self.positives.money_before[column], tp[kept]),
                self._summed(self.negatives.money_before[column], fp[kept]),
            )
            for column in self.positives.money_before
        }
        return replace(cases, money=money)

    def _summed(self, before: Amounts | None, scores_flagged: Ints) -> Amounts:
        """Turns numbers of a class's flagged scores into what those add up to, by the class's running sums."""
        if before is None:
            return scores_flagged
        if self.lower_is_positive:
            return before[scores_flagged]
        return np.asarray(before[-1] - before[::-1][scores_flagged])

    def _as_curve(self, scores: Floats, tp: Amounts, fp: Amounts) -> Curve:
        """The first point flags nothing, and gets its threshold here."""
        if len(scores) == 1:
            return Curve(np.zeros(1), tp, fp)
        scores[0] = self._beyond(scores[1])
        if scores[0] == scores[1]:  # no threshold passes over an infinite score
            return Curve(scores[1:], tp[1:], fp[1:])
        return Curve(scores, tp, fp)
