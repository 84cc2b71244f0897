"""Small, awkward, seeded data sets, with the slow and obvious answers about them."""

import sys
from dataclasses import dataclass

import numpy as np

from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.sweep import Sweep

LARGEST = sys.float_info.max


def sweep_of(scores, truth, counts=None, lower=False, kind=ScoreKind.PROBABILITY):
    counts = None if counts is None else np.asarray(counts, dtype=np.int64)
    return Sweep.of(Score("score", np.asarray(scores), kind), np.asarray(truth, dtype=bool), Sampling(counts), lower)


@dataclass
class Sample:
    scores: np.ndarray
    truth: np.ndarray
    counts: np.ndarray | None
    lower: bool
    kind: ScoreKind

    @property
    def sweep(self):
        return sweep_of(self.scores, self.truth, self.counts, self.lower, self.kind)

    @property
    def repeated(self):
        times = 1 if self.counts is None else self.counts
        return Sample(np.repeat(self.scores, times), np.repeat(self.truth, times), None, self.lower, self.kind)

    @property
    def ranks(self):
        """Finite stand-ins for the scores, higher where more positive."""
        return np.unique(self.scores, return_inverse=True)[1] * (-1.0 if self.lower else 1.0)

    def cells(self, threshold):
        rows = self.repeated
        flagged = rows.scores <= threshold if self.lower else rows.scores >= threshold
        return tuple(int(((rows.truth == actual) & (flagged == said)).sum()) for actual in (1, 0) for said in (1, 0))

    def matrices(self):
        """The cells at every threshold, from the fewest rows flagged to the most."""
        scores = sorted(set(self.repeated.scores), reverse=not self.lower)
        found = [self.cells(score) for score in scores]
        tp, _, fp, _ = found[-1]
        unavoidable = scores[0] == (-np.inf if self.lower else np.inf)
        return found if unavoidable else [(0, tp, 0, fp), *found]


def samples(number, probabilities=False, fewest=0):
    """So many samples, each with at least `fewest` rows of either class."""
    generator = np.random.default_rng(1)
    while number:
        size = generator.choice([1, 2, 5, 12, 40])
        dtype = generator.choice([np.float32, np.float64])
        pools = [np.arange(1, 10) / 10, generator.uniform(0.001, 0.999, 60), generator.uniform(0.1, 0.9, 3)]
        if not probabilities:
            neighbours = [dtype(0.7), np.nextafter(dtype(0.7), dtype(1)), np.nextafter(dtype(0.7), dtype(0))]
            pools += [np.arange(-3, 4), neighbours, [-np.inf, -1e30, -0.0, 0.0, 1e-42, 2, np.inf], [-np.inf, np.inf]]
        scores = generator.choice(pools[generator.integers(len(pools))], size).astype(dtype)
        rank = np.argsort(np.argsort(scores)) / size
        truth = generator.random(size) < generator.uniform(0.1, 0.6) + generator.uniform(-0.3, 0.7) * rank
        counts = generator.integers(0, 5, size) if generator.random() < 0.5 else None
        lower = not probabilities and generator.random() < 0.5
        sample = Sample(scores, truth, counts, lower, ScoreKind.PROBABILITY if probabilities else ScoreKind.OTHER)
        rows = sample.repeated.truth
        if len(rows) and min(rows.sum(), (~rows).sum()) >= fewest:
            number -= 1
            yield sample


def class_weights(truth, prevalence):
    if prevalence is None:
        return np.ones(len(truth))
    return len(truth) * np.where(truth, prevalence / truth.sum(), (1 - prevalence) / (~truth).sum())


def naive_delong(truth, *models):
    """Each model's AUC and their covariance, from every pair of a positive and a negative."""
    wins = np.array([(np.sign(ranks[truth][:, None] - ranks[~truth]) + 1) / 2 for ranks in models])
    covariance = np.cov(wins.mean(axis=2)) / truth.sum() + np.cov(wins.mean(axis=1)) / (~truth).sum()
    return wins.mean(axis=(1, 2)), covariance


MANY = [key for key, metric in MANY_CLASS_METRICS.items() if metric.of_counts_alone]


def overall(matrix, key, level):
    return MANY_CLASS_METRICS[key].of(matrix, Terms(level=level))
