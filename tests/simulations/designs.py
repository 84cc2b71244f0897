"""Ways of gathering rows other than a plain sample, each from a population whose metrics are known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, ndtri

from evaldesk.core.data.sampling import Sampling, exactly_addable

GAP = 1.5  # between the classes' unit normals, for an AUC of 0.856
LINE = 1.0  # on that scale


class Rows(NamedTuple):
    truth: np.ndarray
    latent: np.ndarray  # GAP for a positive, plus unit noise
    weights: np.ndarray | None = None
    clusters: np.ndarray | None = None

    @property
    def sampling(self):
        return Sampling(None, None if self.weights is None else exactly_addable(self.weights), self.clusters)


@dataclass(frozen=True)
class Design:
    name: str
    prevalence: float
    draw: Callable  # from a generator and the prevalence, to Rows
    wanted: tuple[int, int, int]  # coverage in percent: of five proportions, of F1 and MCC, and of the AUC
    correlation: float = 0.0  # of the noise within a cluster

    def rows(self, generator):
        return self.draw(generator, self.prevalence)

    def probabilities(self, latent):
        return expit(GAP * latent - GAP**2 / 2 + np.log(self.prevalence / (1 - self.prevalence)))


def plain(generator, prevalence, rows):
    truth = generator.random(rows) < prevalence
    return truth, generator.normal(GAP * truth)


def sampled(generator, prevalence, population, chance):
    truth, latent = plain(generator, prevalence, population)
    chances = chance(truth, latent)
    kept = generator.random(population) < chances
    return Rows(truth[kept], latent[kept], 1 / chances[kept])


def thinned(generator, prevalence):
    return sampled(generator, prevalence, 6000, lambda truth, _: np.where(truth, 1, 1 / 20))


def by_strata(generator, prevalence, population):
    chances = np.array([1 / 20, 1 / 4, 1])
    return sampled(generator, prevalence, population, lambda _, latent: chances[np.digitize(latent, [0, 1.3])])


def lognormal(generator, prevalence, harder=0.0):
    """With `harder`, light rows are drawn as the easy ones and heavy rows as the hard ones of the same population."""
    rows = 300
    truth = generator.random(rows) < prevalence
    own = generator.normal(size=rows)
    # Weighting by e^own moves the mean of `own` to 1, so the population's noise is a unit normal again.
    hardness = harder * (own - 1) + np.sqrt(1 - harder**2) * generator.normal(size=rows)
    return Rows(truth, GAP * truth + np.where(truth, -hardness, hardness), np.exp(own))


def noise_in_clusters(generator, clusters, correlation):
    shared = generator.normal(size=clusters.max() + 1)[clusters]
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * generator.normal(size=len(clusters))


def clustered(generator, prevalence, sizes, correlation, of_labels=None, weighted=False):
    clusters = np.repeat(np.arange(len(sizes)), sizes)
    truth = noise_in_clusters(generator, clusters, correlation if of_labels is None else of_labels) < ndtri(prevalence)
    latent = GAP * truth + noise_in_clusters(generator, clusters, correlation)
    weights = generator.lognormal(0, 0.5, len(sizes))[clusters] * np.where(truth, 1, 3) if weighted else None
    if weighted:  # two negatives in three were left out
        kept = truth | (generator.random(len(truth)) < 1 / 3)
        return Rows(truth[kept], latent[kept], weights[kept], clusters[kept])
    return Rows(truth, latent, weights, clusters)


def skewed(generator, prevalence):
    return clustered(generator, prevalence, np.ceil(generator.lognormal(1, 1, 200)).astype(int), 0.3)


DESIGNS = (
    Design("1 negative in 20 kept", 0.02, thinned, (94, 94, 94)),
    Design("labelled by strata of the score, weights 20:4:1", 0.1, partial(by_strata, population=1500), (94, 95, 98)),
    Design("lognormal weights, σ = 1", 0.3, lognormal, (91, 94, 95)),
    Design("the same, heavy rows being harder", 0.3, partial(lognormal, harder=0.4), (84, 94, 93)),
    Design(
        "30 clusters, latent correlation 0.5",
        0.3,
        partial(clustered, sizes=[10] * 30, correlation=0.5),
        (92, 94, 93),
        0.5,
    ),
    Design("200 clusters of skewed sizes, 0.3", 0.3, skewed, (93, 94, 94), 0.3),
    Design(
        "30 clusters of one label each",
        0.4,
        partial(clustered, sizes=[10] * 30, correlation=0.5, of_labels=1),
        (89, 94, 95),
        0.5,
    ),
    Design(
        "60 clusters, with weights",
        0.2,
        partial(clustered, sizes=[16] * 60, correlation=0.5, weighted=True),
        (93, 94, 95),
        0.5,
    ),
    Design("strata again, with four times the rows", 0.1, partial(by_strata, population=6000), (94, 94, 94)),
    Design("60 clusters of 8 rows, 0.5", 0.3, partial(clustered, sizes=[8] * 60, correlation=0.5), (93, 94, 94), 0.5),
)


def true_cells(prevalence):
    recall, specificity = ndtr(GAP - LINE), ndtr(LINE)
    return (
        prevalence * recall,
        prevalence * (1 - recall),
        (1 - prevalence) * (1 - specificity),
        (1 - prevalence) * specificity,
    )
