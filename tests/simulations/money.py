"""Coverage of the 95% intervals of money, where a few amounts are far larger than the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import Sampling, exactly_addable
from evaldesk.core.data.zones import Ledger, Lines
from evaldesk.core.inference.money.at_lines import LedgerSamples
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.metrics.policy import COST, POLICY_METRICS, of_ledger, policy_cost_change
from evaldesk.core.metrics.prices import Price
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from tests.simulations.common import Coverage, repeats

POPULATION = 1000
PRICES = {"fn": Price(1.0, "amount"), "fp": Price(0.1, "amount"), "review": Price(0.05)}
TERMS = Terms(population=POPULATION).with_prices(PRICES)
LINES = Lines(2.0, 1.0)
SEPARATIONS = (2.0, 2.3)  # of the old model, and of the new
KEYS = ("policy_cost", "saving", "money_missed", "money_share", "errors_left", "lr_reviewed")
CHANGE = "change"
USUAL = "saving, usual"


@dataclass(frozen=True)
class Design:
    """Scores are unit normals. A log amount has the spread `sigma`, and the correlation `tie` with the score."""

    rows: int
    prevalence: float
    sigma: float = 0.0
    pareto: float = 0.0  # its index, in place of `sigma`
    tie: float = 0.0
    refunds: float = 0.0  # the share of amounts that are negative
    clusters: int = 0  # their rows share half the variance of the score, and of the log amount
    strata: bool = False  # rows are kept the more often the higher they score, with weights of 20, 4 and 1

    def draw(self, random):
        cluster = random.integers(self.clusters, size=self.rows) if self.clusters else None

        def normal():
            own = random.normal(size=self.rows)
            return own if cluster is None else (own + random.normal(size=self.clusters)[cluster]) / np.sqrt(2)

        truth = random.random(self.rows) < self.prevalence
        shared = normal()
        noises = [0.8 * shared + 0.6 * normal() for _ in SEPARATIONS]
        old, new = (noise + separation * truth for noise, separation in zip(noises, SEPARATIONS, strict=True))
        tie = self.tie / 0.8
        amounts = np.exp(self.sigma * (tie * shared + np.sqrt(1 - tie**2) * normal()))
        if self.pareto:
            amounts = 1 + random.pareto(self.pareto, self.rows)
        amounts *= np.where(random.random(self.rows) < self.refunds, -1, 1)
        if not self.strata:
            return truth, old, new, Sampling(clusters=cluster, money={"amount": amounts})
        weights = np.array([20.0, 4.0, 1.0])[np.digitize(old, [0.5, 1.5])]
        kept = random.random(self.rows) * weights < 1
        sampling = Sampling(weights=exactly_addable(weights[kept]), money={"amount": amounts[kept]})
        return truth[kept], old[kept], new[kept], sampling

    def true_ledger(self, separation):
        mean = self.pareto / (self.pareto - 1) if self.pareto else np.exp(self.sigma**2 / 2)

        def shares(shift):
            classes = ((self.prevalence, separation), (1 - self.prevalence, 0.0))
            return np.concatenate(
                [share * np.diff([0, *ndtr(at + shift - np.array(LINES)), 1]) for share, at in classes]
            )

        return Ledger(shares(0.0), {"amount": mean * (1 - 2 * self.refunds) * shares(self.sigma * self.tie)})


DESIGNS = {
    "400 rows, 80 positive, σ = 1": Design(400, 0.2, sigma=1),
    "400 rows, 80 positive, σ = 2": Design(400, 0.2, sigma=2),
    "2,000 rows, 20 positive, σ = 1.5": Design(2000, 0.01, sigma=1.5),
    "20,000 rows, 1,000 positive, σ = 1": Design(20_000, 0.05, sigma=1),
    "20,000 rows, 1,000 positive, σ = 2": Design(20_000, 0.05, sigma=2),
    "2,000 rows, 200 positive, Pareto 2.5": Design(2000, 0.1, pareto=2.5),
    "the same, Pareto 1.5": Design(2000, 0.1, pareto=1.5),
    "the same, σ = 1.5, large amounts scoring low": Design(2000, 0.1, sigma=1.5, tie=-0.5),
    "the same, σ = 1.5, a tenth refunds": Design(2000, 0.1, sigma=1.5, refunds=0.1),
    "the same, σ = 1.5, 60 clusters": Design(2000, 0.1, sigma=1.5, clusters=60),
    "8,000 rows thinned by strata, σ = 1.5": Design(8000, 0.1, sigma=1.5, strata=True),
}


def usual_interval(truth, scores, sampling):
    """The saving plus and minus 1.96 standard errors, as if the rows were independent and their mean normal."""
    amounts = sampling.money["amount"]
    acted, flagged = (scores >= line for line in LINES)
    saved = flagged * truth * amounts - acted * ~truth * 0.1 * amounts - (flagged & ~acted) * 0.05
    weights = sampling.times(np.ones(len(saved)))
    mean = np.average(saved, weights=weights)
    half = 1.96 * np.sqrt(np.sum((weights * (saved - mean)) ** 2)) / weights.sum()
    return Value(*(POPULATION * (mean + step) for step in (0, -half, half)))


def simulate(name, times, coverage):
    """Returns the median width of the saving's interval, over that of the usual one."""
    design, random = DESIGNS[name], np.random.default_rng(0)
    true, true_of_new = map(design.true_ledger, SEPARATIONS)
    widths = []
    for _ in range(times):
        truth, old, new, sampling = design.draw(random)
        sweep = Sweep.of(Score("", old, ScoreKind.OTHER), truth, sampling)
        samples = LedgerSamples.of(sweep)
        sample = samples.of_parts([(sweep, LINES)]) if design.clusters else samples.at(sweep, LINES)
        found = {key: of_ledger(POLICY_METRICS[key], sweep.ledger(LINES), TERMS, sample) for key in KEYS}
        for key, value in found.items():
            coverage.add(key, name, value, POLICY_METRICS[key].of(true, TERMS))
        cells = (~truth * 3 + sweep.zones_of(old, LINES)) * 3 + sweep.zones_of(new, LINES)
        crossed = LedgerSample.of_rows(cells, 18, sampling, samples.weight_ratio, samples.tails)
        change = COST.of(true_of_new, TERMS) - COST.of(true, TERMS)
        coverage.add(CHANGE, name, policy_cost_change(crossed, TERMS), change)
        usual = usual_interval(truth, old, sampling)
        coverage.add(USUAL, name, usual, POLICY_METRICS["saving"].of(true, TERMS))
        widths.append((found["saving"].high - found["saving"].low) / (usual.high - usual.low))
    return float(np.median(widths))


def main():
    times, coverage = repeats(__doc__, 2000), Coverage()
    columns = (*KEYS, CHANGE, USUAL)
    print(f"{'':46}", *columns, "width")
    for name in DESIGNS:
        width = simulate(name, times, coverage)
        print(f"{name:46}", *(f"{100 * coverage.rates(key)[name]:{len(key)}.1f}" for key in columns), f"{width:5.2f}")


if __name__ == "__main__":
    main()
