"""Coverage of the 95% intervals of a saving, and of the change in cost from one model to another."""

from itertools import product

import numpy as np

from evaldesk.core.data.confusion import Cells, Crossed
from evaldesk.core.metrics.costs import cost_change, savings
from evaldesk.core.metrics.terms import Terms
from tests.simulations.common import Coverage, repeats

MISS = 20.0
TERMS = Terms(costs=Cells(tp=0.0, fn=MISS, fp=1.0, tn=0.0))


def matrices(kinds):
    """Of the old model, the new one and both, from each class's rows that both, old, new or neither flag."""
    for flagged in ((0, 1), (0, 2), (0,)):
        (tp, fp), (positives, negatives) = kinds[:, flagged].sum(axis=1).tolist(), kinds.sum(axis=1).tolist()
        yield Cells(tp, positives - tp, fp, negatives - fp)


def main():
    times, generator = repeats(__doc__, 2000), np.random.default_rng(0)
    for rows in (100, 1000):
        coverage = Coverage()
        for recall, lost, gained in product((0.6, 0.85), (0.02, 0.1), (0.02, 0.1)):
            shares = np.array([[recall - lost, lost, gained, 1 - recall - gained], [0.1, 0.05, 0.05, 0.8]])
            shares *= [[0.2], [0.8]]
            old, new, _ = matrices(rows * shares)
            true = old.tn - MISS * old.fn, MISS * old.tp - old.fp, MISS * (new.fn - old.fn) + new.fp - old.fp
            for kinds in generator.multinomial(rows, shares.ravel(), times):
                old, new, both = matrices(kinds.reshape(2, 4))
                found = (*savings(old, TERMS), cost_change(Crossed.of(old, new, both).changes, TERMS))
                names = ("over flagging everything", "over flagging nothing", "from one model to another")
                for name, each, value in zip(names, found, true, strict=True):
                    coverage.add(name, f"recall {recall}, less {lost}, plus {gained}", each, value)
        coverage.show(f"{rows} rows, each positive with chance 0.2")


if __name__ == "__main__":
    main()
