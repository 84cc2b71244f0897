"""How often a picked threshold truly reaches its target. Fails if a 95% guarantee holds clearly less often."""

import sys
from itertools import product

import numpy as np
from scipy.special import ndtr

from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import GUARANTEED, Rule, cases_needed, pick
from tests.simulations.common import repeats, sweep_of

GAP = 1.5


def true_rate(key, threshold, tied):
    cut = (np.ceil(threshold * 4) - 0.5) / 4 if tied else threshold  # tied scores are rounded to quarters
    return ndtr(GAP - cut) if key == "recall" else ndtr(cut)


def main():
    times, generator, holds = repeats(__doc__, 2000), np.random.default_rng(0), True
    print("rule               cases  scores    guaranteed  plain")
    for key, tied, target, cases in product(GUARANTEED, (False, True), (0.8, 0.9, 0.95), (30, 100, 1000)):
        if cases < cases_needed(target, 0.95):
            continue
        truth, reached = np.arange(2 * cases) < cases, []
        for _ in range(times):
            scores = generator.normal(GAP * truth)
            curve = sweep_of((scores * 4).round() / 4 if tied else scores, truth).curve()
            picks = (pick(curve, Rule(key, target, guarantee), Terms()) for guarantee in (True, False))
            reached.append([true_rate(key, found.threshold, tied) >= target for found in picks])
        guaranteed, plain = np.mean(reached, axis=0)
        print(f"{Rule(key, target)!s:18}{cases:6}  {'tied' if tied else 'distinct':10}{guaranteed:10.1%}{plain:7.1%}")
        holds &= guaranteed >= 0.95 - 3 * np.sqrt(0.05 * 0.95 / times)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
