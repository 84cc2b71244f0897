"""How often the 95% band of the ROC curve holds the true curve: at one false positive rate, and all along."""

from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from evaldesk.core.inference.intervals import PROPORTION_METHODS
from evaldesk.core.metrics.terms import Terms
from evaldesk.workspace.evaluation.samples import band_of_roc
from tests.simulations.common import repeats, separation, sweep_of

RATES = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
AUCS = (0.7, 0.85, 0.95)
SPREADS = (1.0, 2.0)  # of the positives' scores; the negatives' is 1
SIZES = ((10, 200), (20, 80), (200, 800))


def held(positives, negatives, auc, spread, terms, times, generator):
    """For each data set and each of the rates, whether the band held the curve."""
    shift = separation(auc) * np.sqrt((1 + spread**2) / 2)
    true = ndtr((shift + ndtri(RATES)) / spread)
    truth = np.arange(positives + negatives) < positives
    for _ in range(times):
        noise = generator.normal(size=len(truth))
        x, low, high = band_of_roc(sweep_of(np.where(truth, shift + spread * noise, noise), truth), terms)
        yield (np.interp(RATES, x, low) <= true) & (true <= np.interp(RATES, x, high))


def main():
    times, generator = repeats(__doc__, 2000), np.random.default_rng(0)
    settings = list(product(AUCS, SPREADS))
    for method, (positives, negatives) in product(PROPORTION_METHODS, SIZES):
        terms = Terms(interval_method=method)
        found = np.array([list(held(positives, negatives, *each, terms, times, generator)) for each in settings])
        each, together = found.mean(axis=1), found.all(axis=2).mean(axis=1)
        setting, rate = np.unravel_index(each.argmin(), each.shape)
        print(
            f"{method}, {positives} and {negatives}: mean {each.mean():.1%}, lowest {each.min():.1%} "
            f"(AUC and spread {settings[setting]}, rate {RATES[rate]}), all at once {together.min():.1%}"
        )


if __name__ == "__main__":
    main()
