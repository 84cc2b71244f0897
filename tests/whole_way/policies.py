"""Simulated rows with amounts, and an oracle that judges a policy row by row, in exact fractions."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

OUTCOMES = ("tp", "fn", "fp", "tn", "review")
ACTED, REVIEWED, CLEARED = range(3)


def exact(number):
    """As it is written, so that 0.1 is a tenth."""
    return Fraction(str(number))


def ratio(numerator, denominator):
    return numerator / denominator if denominator else None


@dataclass(frozen=True)
class Rows:
    """Each row is a dict of its columns. A price is a factor, and a column or None."""

    rows: list
    prices: dict
    lower: bool = False
    mass: str | None = None  # the option that takes the column of that name: weight or count
    prevalence: float | None = None
    population: int | None = None

    @property
    def columns(self):
        return {name: [row[name] for row in self.rows] for name in self.rows[0]}

    @property
    def options(self):
        cost = ",".join(
            f"{outcome}={factor}*{column}" if column else f"{outcome}={factor}"
            for outcome, (factor, column) in self.prices.items()
        )
        given = {"cost": cost, "lower_is_positive": self.lower, "prevalence": self.prevalence}
        given |= {"population": self.population} | ({self.mass: self.mass} if self.mass else {})
        return {"truth": "label", "score": "score", "positive": 1} | {key: each for key, each in given.items() if each}

    def only(self, **wanted):
        return replace(self, rows=[row for row in self.rows if wanted.items() <= row.items()])

    def scored_by(self, column):
        return replace(self, rows=[row | {"score": row[column]} for row in self.rows])

    @property
    def thresholds(self):
        """All that differ, from flagging nothing to flagging everything."""
        scores = sorted({row["score"] for row in self.rows}, reverse=not self.lower)
        return [scores[0] + (-1 if self.lower else 1), *scores]

    def zone(self, row, first, second):
        def flags(line):
            return row["score"] <= line if self.lower else row["score"] >= line

        return ACTED if flags(first) else REVIEWED if flags(second) else CLEARED

    def _mass(self, row):
        return exact(row[self.mass]) if self.mass else 1

    def matrix(self, first, second, column=None):
        """As observed: the cases, or the sums of a column."""
        found = [[Fraction()] * 3, [Fraction()] * 3]
        for row in self.rows:
            found[1 - row["label"]][self.zone(row, first, second)] += self._mass(row) * exact(row.get(column, 1))
        return found

    def restated(self, first, second, column=None):
        sizes = [sum(cells) for cells in self.matrix(first, second)]
        population = self.population or sum(sizes)
        share = sizes[0] / sum(sizes) if self.prevalence is None else exact(self.prevalence)
        scales = [ratio(population * each, size) or 0 for each, size in zip((share, 1 - share), sizes, strict=True)]
        observed = self.matrix(first, second, column)
        return [[scale * cell for cell in cells] for scale, cells in zip(scales, observed, strict=True)]

    def reviews(self, first, second):
        return sum(cells[REVIEWED] for cells in self.restated(first, second))

    def cost(self, first, second):
        total = Fraction()
        for outcome, (factor, column) in self.prices.items():
            (tp, rp, fn), (fp, rn, tn) = self.restated(first, second, column)
            paying = {"tp": tp + rp, "fn": fn, "fp": fp, "tn": tn + rn, "review": rp + rn}
            total += exact(factor) * paying[outcome]
        return total

    def saving(self, first, second):
        nothing = self.thresholds[0]
        return self.cost(nothing, nothing) - self.cost(first, second)

    def band_metrics(self, first, second):
        (tp, rp, fn), (fp, rn, tn) = self.restated(first, second)
        positives, negatives = tp + rp + fn, fp + rn + tn

        def likelihood_ratio(of_positives, of_negatives):
            return ratio(of_positives * negatives, of_negatives * positives)

        return {
            "reviewed": (rp + rn) / (positives + negatives),
            "reviews": rp + rn,
            "recall_reviewed": ratio(tp + rp, positives),
            "errors_left": ratio(fn + fp, tp + fn + fp + tn),
            "pv_acted": ratio(tp, tp + fp),
            "pv_reviewed": ratio(rp, rp + rn),
            "pv_cleared": ratio(tn, tn + fn),
            "lr_acted": likelihood_ratio(tp, fp),
            "lr_reviewed": likelihood_ratio(rp, rn),
            "lr_cleared": likelihood_ratio(fn, tn),
        }

    def money_metrics(self, first, second):
        (tp, rp, fn), (fp, _, _) = self.restated(first, second, "amount")
        return {
            "money_caught": tp + rp,
            "money_missed": fn,
            "money_blocked": fp,
            "money_share": ratio(tp + rp, tp + rp + fn),
            "saving": self.saving(first, second),
        }


def random_rows(random, size, levels):
    """Scores take few levels and amounts few values, so that costs often tie. A miss always costs its amount."""

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    lower = one_of(False, False, True)
    labels = np.append([1, 0], random.random(size - 2) < 0.4).astype(int)

    def scores():
        high = np.clip(np.round(levels * (0.35 + 0.3 * labels + random.normal(0, 0.25, size))), 0, levels) / levels
        return (1 - high if lower else high).round(4)

    columns = {
        "label": labels,
        "score": scores(),
        "rival": scores(),
        "amount": random.choice(one_of([1, 2], [0, 0.1, 0.2, 0.3, 500], [-20, 0.7, 3, 19.99]), size),
        "fee": random.choice([0, 0.5, 1], size),
        "weight": random.choice(one_of([1, 3], [0.1, 0.2, 0.7, 25]), size),
        "count": random.integers(1, 4, size),
        "shop": random.choice(["north", "south"], size),
        "customer": random.integers(max(6, size // 3), size=size),
    }
    prices = {
        "fn": (one_of(1, 1, 2.5), "amount"),
        "fp": one_of((1, None), (0.1, "amount"), (1, "amount"), (1, "fee")),
        "review": one_of((0, None), (0.1, None), (0.5, None), (1, None), (1, "fee")),
    }
    prices |= one_of({}, {}, {"tp": (-0.1, "amount")}, {"tn": (-1, "fee"), "tp": (0.5, None)})
    rows = [{name: cells[place].item() for name, cells in columns.items()} for place in range(size)]
    return Rows(rows, prices, lower, one_of(None, "weight", "count"), one_of(None, None, 0.1), one_of(None, None, 200))
