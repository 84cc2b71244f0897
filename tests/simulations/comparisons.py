"""Comparisons of models, and the metrics of class scores and of many labels: false alarms at 0.05, and 95% coverage.

It fails if a test fires more than 7% of the time where nothing differs, or a coverage is under 90%.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, softmax

from evaldesk.core.data.predictions import ClassScores, Label, Outputs, Predictions, Score, ScoreKind
from evaldesk.core.data.sampling import Sampling, exactly_addable
from evaldesk.core.metrics.changes import sure_part
from evaldesk.core.metrics.many_labels import MANY_LABEL_METRICS
from evaldesk.workspace.evaluation.comparing.comparison import Unpaired, beyond_chance
from evaldesk.workspace.evaluation.comparing.models import comparisons
from evaldesk.workspace.evaluation.subgroups import subgroups_of
from tests.simulations.common import Coverage, repeats
from tests.simulations.designs import noise_in_clusters
from tests.simulations.sampling import MOST_ALARMS, evaluated

LEAST_COVERAGE = 0.90
GRADES = tuple("12345")
CLASS_SHARES = (0.35, 0.25, 0.2, 0.12, 0.08)
LABEL_SHARES = (0.4, 0.3, 0.2, 0.15, 0.1, 0.05)
SKILL, BETTER = 1.5, 2.0  # how far a row's own class stands above the unit noise
TESTED = ("recall", "specificity", "accuracy", "roc_auc")
OF_TWO = (*TESTED, "precision", "f1", "mcc", "average_precision", "brier", "log_loss")
OF_SCORES = ("roc_auc", "log_loss", "brier", "overconfidence", "kappa_quadratic")
OF_MANY = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "mcc", "kappa", "top_2", *OF_SCORES)


@dataclass(frozen=True)
class Setting:
    name: str
    rows: int
    weighted: bool = False
    clusters: int | None = None


SETTINGS = (
    Setting("100 rows", 100),
    Setting("1,000 rows", 1000),
    Setting("300 rows, lognormal weights, σ = 1", 300, weighted=True),
    Setting("30 clusters of 10 rows, 0.5", 300, clusters=30),
)
POPULATION = Setting("", 500_000)


class Draw:
    """One data set. Its models share half of their noise, as models of one task do."""

    def __init__(self, setting, generator):
        self.generator, self.rows = generator, setting.rows
        self.clusters = np.arange(setting.rows) % setting.clusters if setting.clusters else None
        weights = exactly_addable(generator.lognormal(size=setting.rows)) if setting.weighted else None
        self.sampling = Sampling(None, weights, self.clusters)

    def noise(self, columns):
        if self.clusters is None:
            return self.generator.normal(size=(self.rows, columns))
        return np.column_stack([noise_in_clusters(self.generator, self.clusters, 0.5) for _ in range(columns)])

    def latents(self, marks, skills):
        shared = self.noise(marks.shape[1])
        return [skill * marks + (shared + self.noise(marks.shape[1])) / np.sqrt(2) for skill in skills]

    def two_classes(self, *skills, groups=None):
        truth = (self.generator.random(self.rows) < 0.3).astype(np.int8)
        first, *others = (_score(each[:, 0]) for each in self.latents(truth[:, None], skills))
        rivals = tuple(Outputs(score=each) for each in others)
        return evaluated(Predictions(("0", "1"), truth, score=first, sampling=self.sampling, rivals=rivals), groups)

    def five_classes(self, *skills):
        truth = self.generator.choice(5, self.rows, p=CLASS_SHARES).astype(np.int8)
        first, *others = (_class_scores(each) for each in self.latents(np.eye(5)[truth], skills))
        outputs = {"predicted": first.predicted, "class_scores": first.class_scores, "rivals": tuple(others)}
        return evaluated(Predictions(GRADES, truth, sampling=self.sampling, **outputs))

    def six_labels(self):
        """A row's labels go together, and so do the model's mistakes on them."""
        has = (self.generator.random((self.rows, 1)) + self.generator.random((self.rows, 6)) / 3) % 1 < LABEL_SHARES
        latents = 2.5 * has + (self.noise(1) + self.noise(6)) / np.sqrt(2) - 0.5
        labels = tuple(
            Label(f"label {place}", (~own).astype(np.int8), Outputs(score=_score(latent)))
            for place, (own, latent) in enumerate(zip(has.T, latents.T, strict=True))
        )
        predictions = Predictions(("any", "none"), (~has.any(axis=1)).astype(np.int8), sampling=self.sampling)
        return evaluated(replace(predictions, labels=labels))


def _score(latent):
    return Score("", expit(1.5 * (latent - 1)), ScoreKind.PROBABILITY)


def _class_scores(latents):
    shares = softmax(1.5 * latents, axis=1)
    return Outputs(
        shares.argmax(axis=1).astype(np.int8), class_scores=ClassScores(GRADES, shares, ScoreKind.PROBABILITY)
    )


def _pairs(setting, generator, skill):
    """Of two and of five classes, each on the same rows and on other rows."""
    for make, keys in ((Draw.two_classes, OF_TWO), (Draw.five_classes, OF_MANY)):
        (paired,) = comparisons(make(Draw(setting, generator), SKILL, skill))
        yield "paired", keys, paired
        yield "unpaired", keys, Unpaired(paired.first, make(Draw(setting, generator), skill))


def alarms(setting, generator):
    """Whether each verdict says better or worse, where nothing differs."""
    for how, keys, comparison in _pairs(setting, generator, SKILL):
        classes = len(comparison.first.classes)
        for key in keys:
            kind = "tests" if key in (TESTED if classes == 2 else ("accuracy",)) else "intervals"
            yield f"{classes} classes, {how}, {kind}", key, bool(sure_part(comparison.change(key), 0.95))
        if classes > 2:
            yield f"any class, {how}", "", bool(beyond_chance(comparison.class_changes(), 0.95))
    draw = Draw(setting, generator)
    units = np.arange(setting.rows) if draw.clusters is None else draw.clusters
    for count in (2, 4):
        gaps = subgroups_of(draw.two_classes(SKILL, groups=units % count)).auc_gaps
        yield "AUCs of any two groups", count, any(gap.adjusted_p < 0.05 for gap in gaps)


def estimates(setting, generator):
    """Each change, and each metric of class scores and of many labels."""
    for how, keys, comparison in _pairs(setting, generator, BETTER):
        classes = len(comparison.first.classes)
        yield from ((f"{classes} classes, {how}", key, comparison.change(key)) for key in keys)
    five, six = Draw(setting, generator).five_classes(SKILL), Draw(setting, generator).six_labels()
    yield from (("metrics of class scores", key, five.value(key)) for key in OF_SCORES)
    yield from (("metrics of labels", key, six.value(key)) for key in MANY_LABEL_METRICS)


def false_alarms(setting, times):
    """For each kind of verdict, the rate of each metric."""
    generator, fired = np.random.default_rng(0), defaultdict(lambda: defaultdict(float))
    for _ in range(times):
        for kind, key, has_fired in alarms(setting, generator):
            fired[kind][key] += has_fired / times
    return fired


def coverages(setting, times, true):
    generator, coverage = np.random.default_rng(1), Coverage()
    for _ in range(times):
        for kind, key, found in estimates(setting, generator):
            coverage.add(kind, key, found, true[kind, key])
    return {kind: coverage.rates(kind) for kind in coverage.tallies}


def _worst_of(by_setting, worst):
    """Prints each kind's worst rate in each setting, and gives the worst of all."""
    for kind in by_setting[0]:
        keys = [worst(each[kind], key=each[kind].get) for each in by_setting]
        cells = (f"{100 * each[kind][key]:.1f} {key}" for each, key in zip(by_setting, keys, strict=True))
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)
    return worst(rate for each in by_setting for rates in each.values() for rate in rates.values())


def main():
    times = repeats(__doc__, 2000)
    print(f"| False alarms, highest | {' | '.join(setting.name for setting in SETTINGS)} |")
    highest = _worst_of([false_alarms(setting, times) for setting in SETTINGS], max)
    true = {(kind, key): found.value for kind, key, found in estimates(POPULATION, np.random.default_rng(2))}
    print("\n| Coverage, lowest |")
    lowest = _worst_of([coverages(setting, times, true) for setting in SETTINGS], min)
    return 0 if highest <= MOST_ALARMS and lowest >= LEAST_COVERAGE else 1


if __name__ == "__main__":
    sys.exit(main())
