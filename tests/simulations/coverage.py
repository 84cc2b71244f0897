"""Coverage of two-class 95% intervals at 100 rows with 20 positives. Fails if a main metric or AUC is under 92%."""

import sys
from functools import cache
from itertools import product

import numpy as np
from scipy.special import expit, ndtr, ndtri
from scipy.stats import binom

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.metrics.measure import of_cells, of_scores
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_MAIN, TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value
from tests.simulations.common import Coverage, repeats, separation, sweep_of

RECALLS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
SPECIFICITIES = (0.6, 0.7, 0.8, 0.9, 0.95)
AUCS = (0.8, 0.85, 0.9, 0.95)
OTHERS = (
    "specificity",
    "npv",
    "fbeta",
    "balanced_accuracy",
    "kappa",
    "youden",
    "lr_positive",
    "lr_negative",
    "odds_ratio",
)
PLAIN, RARE = Terms(), Terms(prevalence=0.01)

measured = cache(of_cells)  # the same few matrices come up again and again


def matrices(sizes, recall, specificity):
    """Every matrix that is not too rare to matter, with its chance: count metrics need no simulating."""
    for positives, chance in sizes.items():
        negatives = 100 - positives
        hits = binom.pmf(range(positives + 1), positives, recall)
        chances = chance * np.outer(hits, binom.pmf(range(negatives + 1), negatives, specificity))
        for tp, tn in np.argwhere(chances > 1e-6).tolist():
            yield Cells(tp, positives - tp, negatives - tn, tn), chances[tp, tn].item()


def of_counts(coverage, sizes):
    for recall, specificity in product(RECALLS, (*SPECIFICITIES, 0.99)):
        true = Cells(20 * recall, 20 * (1 - recall), 80 * (1 - specificity), 80 * specificity)
        possible, setting = list(matrices(sizes, recall, specificity)), f"recall {recall}, specificity {specificity}"
        plain = (*TWO_CLASS_MAIN, *OTHERS) if specificity in SPECIFICITIES else ()
        for key, terms in (*product(plain, [PLAIN]), *product(("precision", "f1", "mcc"), [RARE])):
            name, value = key + (" at 1%" if terms is RARE else ""), float(TWO_CLASS_METRICS[key].of(true, terms))
            for cells, chance in possible:
                coverage.add(name, setting, measured(key, cells, terms), value, chance)


def true_values(gap, prevalence):
    """For unit normals `gap` apart, scored with the true probability at a prevalence of 0.2."""
    noise = ndtri((np.arange(200_000) + 0.5) / 200_000)
    hits, alarms = prevalence * ndtr(-noise), (1 - prevalence) * ndtr(-noise - gap)
    right = probability(noise + gap, gap), 1 - probability(noise, gap)
    shares = np.array([prevalence, 1 - prevalence])
    return {
        "average_precision": np.mean(hits / (hits + alarms)),
        "brier": shares @ np.mean((1 - np.array(right)) ** 2, axis=1),
        "log_loss": shares @ np.mean(-np.log(right), axis=1),
        "calibration_slope": 1.0,
        "calibration_intercept": 0.0,
    }


def probability(x, gap):
    return expit(gap * x - gap**2 / 2 + np.log(0.25))


def of_ranked_scores(coverage, generator, positives):
    for auc in AUCS:
        gap, setting = separation(auc), f"AUC {auc}"
        true, true_rare = true_values(gap, 0.2), true_values(gap, 0.01)
        for index, count in enumerate(positives):
            truth = np.arange(100) < count
            sweep = sweep_of(probability(generator.normal(gap * truth), gap), truth, ScoreKind.PROBABILITY)
            found = of_scores(sweep, "roc_auc", PLAIN)
            plain = Value(found.value, found.value - 1.959964 * found.se, found.value + 1.959964 * found.se)
            coverage.add("roc_auc", setting, found, auc)
            coverage.add("(AUC ± 1.96 se, not used)", setting, plain, auc)
            if index % 10 == 0:  # these are slower, and have no floor to be held to
                for key in true:
                    coverage.add(key, setting, of_scores(sweep, key, PLAIN), true[key])
                for key in ("average_precision", "brier", "log_loss"):
                    coverage.add(f"{key} at 1%", setting, of_scores(sweep, key, RARE), true_rare[key])


def main():
    times, generator, enough = repeats(__doc__, 20_000), np.random.default_rng(0), True
    for title, sizes in (
        ("Exactly 20 positives in 100 rows", {20: 1.0}),
        ("Each of 100 rows positive with chance 0.2", dict(enumerate(binom.pmf(range(101), 100, 0.2)))),
    ):
        coverage = Coverage()
        of_counts(coverage, sizes)
        of_ranked_scores(coverage, generator, generator.choice(list(sizes), times, p=list(sizes.values())))
        coverage.show(title)
        enough &= all(rate >= 0.92 for key in (*TWO_CLASS_MAIN, "roc_auc") for rate in coverage.rates(key).values())
    return 0 if enough else 1


if __name__ == "__main__":
    sys.exit(main())
