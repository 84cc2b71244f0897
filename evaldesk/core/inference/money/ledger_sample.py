"""The rows behind a ledger, and the interval of any formula of it. `docs/policy.md` gives the coverage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.sampling import Sampling, sums_by
from evaldesk.core.data.zones import Ledger
from evaldesk.core.inference.intervals import from_draws
from evaldesk.core.inference.money.amounts import CellAmounts, Moments, Tails
from evaldesk.core.inference.sampled.sample import Ends, Sample
from evaldesk.core.inference.sampled.spread import Spread, small_sample_factor
from evaldesk.lazy import cached_property

Formula = Callable[[Ledger], Any]
TailsByColumn = Mapping[str, tuple[Tails, ...]]

_NUDGE = 1e-6  # of a sum, for a derivative


class _Products(NamedTuple):
    """For each pair of a ledger's sums, the products of their parts, added up over the rows and over the clusters."""

    of_rows: Floats
    of_clusters: Floats

    @classmethod
    def of(cls, cells: Ints, size: int, sampling: Sampling) -> "_Products | None":
        if sampling.clusters is None or not sampling.money:
            return None
        masses = [np.ones(len(cells)), *sampling.money.values()]
        clusters = 1 + int(sampling.clusters.max(initial=0))
        places = cells.astype(np.int64) * clusters + sampling.clusters
        parts = np.concatenate([sums_by(places, sampling.times(mass), size * clusters) for mass in masses])
        parts = parts.reshape(-1, clusters)
        squares = 1 if sampling.squares is None else sampling.squares
        of_rows = np.block([[np.diag(sums_by(cells, squares * a * b, size)) for b in masses] for a in masses])
        return cls(of_rows, np.einsum("ic,jc->ij", parts, parts))


@dataclass(frozen=True, eq=False)
class LedgerSample:
    """A cell's money is drawn as its cases, which `cases` draws as for any metric, times their mean amount."""

    cases: Sample
    amounts: Mapping[str, CellAmounts]
    _products: _Products | None = None

    @classmethod
    def of_rows(
        cls, cells: Ints, size: int, sampling: Sampling, weight_ratio: float, tails: TailsByColumn
    ) -> "LedgerSample":
        """From each row's place among so many cells."""
        cases = Sample.of_rows(cells, sampling, weight_ratio, size)
        amounts = {}
        for column, values in sampling.money.items():
            moments = Moments(*(sums_by(cells, each, size) for each in Moments.of_rows(values, sampling)))
            amounts[column] = CellAmounts(cases, moments, tails[column])
        return cls(cases, amounts, _Products.of(cells, size, sampling))

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.cases.totals, {column: each.moments.totals for column, each in self.amounts.items()})

    def interval(self, formula: Formula, value: float, level: float) -> Ends | None:
        """It spans the draws with a large unseen row and those without, as Fay and Feuer's gamma interval does."""
        with np.errstate(divide="ignore", invalid="ignore"):
            if not self.amounts:
                return self.cases.interval(lambda tables: formula(Ledger(tables)), value, level)
            effect = self._design_effect(formula, level)
            if effect is None:
                return None
            draws = [formula(ledger) for ledger in (self._independent_draws if effect == 1 else self._draws(effect))]
        if not all(np.isfinite(each).all() for each in draws):
            return None
        lows, highs = zip(*(from_draws(each, value, level) for each in draws), strict=True)
        return min(lows), max(highs)

    @cached_property
    def _independent_draws(self) -> list[Ledger]:
        return self._draws(1.0)

    def _draws(self, effect: float) -> list[Ledger]:
        cases = self.cases.draws(effect)
        seen, with_losses, with_gains = {}, {}, {}
        has_losses = False
        for number, (column, amounts) in enumerate(self.amounts.items()):
            seen[column] = cases * amounts.mean_draws(number, effect)
            losses, gains = amounts.unseen_draws(effect)
            with_losses[column], with_gains[column] = seen[column] + losses, seen[column] + gains
            has_losses = has_losses or bool(losses[:, 0].any())
        return [Ledger(cases, money) for money in (seen, with_gains, *([with_losses] if has_losses else []))]

    def _design_effect(self, formula: Formula, level: float) -> float | None:
        """How many rows are worth one independent row. None where there is only one cluster to go by."""
        if self._products is None or self.cases.clusters is None:
            return 1.0
        gradient = self._gradient(formula)
        independent, clustered = (float(gradient @ products @ gradient) for products in self._products)
        clustered *= small_sample_factor(self.cases.clusters.number)
        return Spread(max(independent, clustered), self.cases.units).design_effect(independent, level)

    def _gradient(self, formula: Formula) -> Floats:
        """By each of the ledger's sums, with the number of cases held fixed."""
        ledger = self.ledger
        sums = np.concatenate([ledger.cases, *ledger.money.values()])
        nudges = _NUDGE * np.abs(sums)
        tables = sums[:, None] + np.hstack([np.diag(nudges), -np.diag(nudges)])
        tables *= ledger.cases.sum() / tables[: len(ledger.cases)].sum(axis=0)
        cases, *money = np.split(tables, 1 + len(ledger.money))
        higher, lower = formula(Ledger(cases, dict(zip(ledger.money, money, strict=True)))).reshape(2, -1)
        return np.asarray(np.divide(higher - lower, 2 * nudges, out=np.zeros(len(sums)), where=nudges > 0))
