"""What a metric may depend on besides the counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Ledger
from evaldesk.core.inference.intervals import PROPORTION_METHODS
from evaldesk.core.metrics.prices import OUTCOMES, Price, factors_by_column


class ClassWeights(NamedTuple):
    positive: Any
    negative: Any


@dataclass(frozen=True)
class Terms:
    """The settings under which metrics are measured."""

    beta: float = 2.0  # of F-beta
    level: float = 0.95  # of the intervals
    costs: Cells | None = None  # of one row in each cell, or of one unit of its column in `cost_columns`
    prevalence: float | None = None  # restate for this share of positives
    population: int | None = None  # rows of the restated population; by default as many as were observed
    negatives_kept: float | None = None  # the share that was sampled; each then weighs more, whatever `prevalence` is

    review_cost: float = 0.0
    cost_columns: tuple[tuple[str, str], ...] = ()  # an outcome, and the column that its cost is a multiple of
    review_budget: int | None = None  # the most reviews in the population
    per_day: bool = False  # the population is one day's rows
    day_column: str | None = None  # of dates, from which an evaluation works out that population

    interval_method: str = "wilson"  # of a proportion of plain rows; or "clopper-pearson"
    ratio_method: str = "drawn"  # of a likelihood ratio of plain rows; or "log"

    def of_proportion(self, hits: Any, trials: Any) -> tuple[Floats, Floats]:
        """The ends of its interval."""
        return PROPORTION_METHODS[self.interval_method](hits, trials, self.level)

    def for_population(self, cases: float | None) -> "Terms":
        """Only one that the user gives is whole. An average day's cases, or a sum of weights, need not be."""
        return replace(self, population=cast(int | None, cases))

    def under(self, other: "Terms") -> "Terms":
        """With the other's beta, and its way of making intervals."""
        return replace(
            self,
            beta=other.beta,
            level=other.level,
            interval_method=other.interval_method,
            ratio_method=other.ratio_method,
        )

    @property
    def prices(self) -> dict[str, Price]:
        """Of each outcome."""
        factors = (*(self.costs or Cells(0.0, 0.0, 0.0, 0.0)), self.review_cost)
        columns = dict(self.cost_columns)
        return {outcome: Price(factor, columns.get(outcome)) for outcome, factor in zip(OUTCOMES, factors, strict=True)}

    def with_prices(self, prices: Mapping[str, Price] | None) -> "Terms":
        """An outcome that is not named costs nothing. None takes the costs away."""
        tp, fn, fp, tn, review = ((prices or {}).get(outcome, Price()).factor for outcome in OUTCOMES)
        columns = {outcome: price.column for outcome, price in (prices or {}).items() if price.column is not None}
        return replace(
            self,
            costs=None if prices is None else Cells(tp, fn, fp, tn),
            review_cost=review,
            cost_columns=tuple((outcome, columns[outcome]) for outcome in OUTCOMES if outcome in columns),
        )

    @property
    def amount_columns(self) -> tuple[str, ...]:
        """Those that the costs are multiples of."""
        return tuple(sorted({column for _, column in self.cost_columns}))

    @property
    def money_column(self) -> str | None:
        """The one that is meant by the money caught or missed: a miss's, if that has one. Never a review's."""
        columns = dict(self.cost_columns)
        return next((columns[outcome] for outcome in ("fn", "tp", "fp", "tn") if outcome in columns), None)

    def cost_of(self, ledger: Ledger) -> Any:
        """The ledger is taken as it is, and not restated."""
        costs = (
            factor * amount
            for column, factors in factors_by_column(self.prices).items()
            for factor, amount in zip(factors, ledger.zones(column), strict=True)
            if factor
        )
        return sum(costs) + 0.0 * ledger.cases[0]  # an array for arrays, also where nothing has a price

    @property
    def fixes_prevalence(self) -> bool:
        """It is given, and not estimated from the rows."""
        return self.prevalence is not None and self.negatives_kept is None

    def for_classes(self, positives: float, negatives: float) -> "Terms":
        """With the prevalence that thinned negatives imply for these rows. One class alone is not restated."""
        if self.negatives_kept is None:
            return self
        if not (positives and negatives):
            return replace(self, prevalence=None, negatives_kept=None)
        return replace(self, prevalence=positives / (positives + negatives / self.negatives_kept))

    def for_scores(self) -> "Terms":
        """Only those that a metric of all the scores depends on."""
        restating = Terms(prevalence=self.prevalence, negatives_kept=self.negatives_kept)
        return replace(restating, level=self.level, interval_method=self.interval_method)

    @property
    def restates(self) -> bool:
        return not (self.prevalence is None and self.population is None and self.negatives_kept is None)

    def standing_for(self, positives: Any, negatives: Any) -> ClassWeights:
        """How many of the population that these terms describe one observed case of each class stands for."""
        if not self.restates:
            return ClassWeights(1.0, 1.0)
        positives, negatives = np.asarray(positives, dtype=np.float64), np.asarray(negatives, dtype=np.float64)
        size = positives + negatives if self.population is None else self.population
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.negatives_kept is not None:
                per_positive = size / (positives + negatives / self.negatives_kept)
                return ClassWeights(per_positive, per_positive / self.negatives_kept)
            if self.prevalence is None:
                return ClassWeights(size / (positives + negatives), size / (positives + negatives))
            return ClassWeights(size * self.prevalence / positives, size * (1 - self.prevalence) / negatives)

    def restated(self, observed: Cells) -> Cells:
        """The expected cells of the population that these terms describe, as floats."""
        cells = observed.as_floats()
        if not self.restates:
            return cells
        positive, negative = self.standing_for(cells.positives, cells.negatives)
        with np.errstate(invalid="ignore"):
            return Cells(cells.tp * positive, cells.fn * positive, cells.fp * negative, cells.tn * negative)

    def restated_ledger(self, observed: Ledger) -> Ledger:
        if not self.restates:
            return observed
        cases = observed.zones()
        positive, negative = self.standing_for(cases.positives, cases.negatives)

        def scaled(cells: Any) -> list[Any]:
            half = len(cells) // 2
            return [cell * (positive if place < half else negative) for place, cell in enumerate(cells)]

        with np.errstate(invalid="ignore"):
            return observed.mapped(scaled)

    def class_weights(self, positives: float, negatives: float) -> ClassWeights:
        """What one row of each class counts for, so that all rows together count for 1."""
        if self.prevalence is not None and self.fixes_prevalence:
            return ClassWeights(self.prevalence / positives, (1 - self.prevalence) / negatives)
        kept = self.negatives_kept or 1
        whole = positives + negatives / kept
        return ClassWeights(1 / whole, 1 / whole / kept)
