"""Coverage of 95% intervals, and false alarms at 0.05, where rows have weights or come in clusters.

It fails if a main coverage is more than two points under its target, or a test fires more than 7% of the time.
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.grouping import Grouping
from evaldesk.core.data.predictions import Outputs, Predictions, Score, ScoreKind
from evaldesk.core.data.sampling import PLAIN
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.per_class import PER_CLASS, per_class
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.load.loaded import Loaded, Model
from evaldesk.load.source import MemorySource, Reading
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.evaluation.comparing.models import comparisons
from evaldesk.workspace.evaluation.subgroups import subgroups_of
from evaldesk.workspace.state import Split, Workspace
from tests.simulations.common import Coverage, repeats
from tests.simulations.designs import DESIGNS, GAP, LINE, noise_in_clusters, true_cells

MAIN = (("precision", "recall", "specificity", "npv", "accuracy"), ("f1", "mcc"), ("roc_auc",))
OTHERS = (("average_precision",), ("brier", "log_loss"), ("calibration_slope", "calibration_intercept"))
OF_MANY = (("accuracy",), ("precision_macro", "recall_macro", "f1_macro", "mcc", "kappa"), PER_CLASS)
MOST_ALARMS = 0.07


class Given:
    """Stands in for the store and the file, so that the product's own evaluation is what is measured."""

    def __init__(self, predictions, groups):
        sampling = predictions.sampling
        reading = Reading(
            weight=None if sampling.weights is None else "w", cluster=None if sampling.clusters is None else "c"
        )
        self.workspace = Workspace(MemorySource("", b""), reading, by=None if groups is None else Split("g"))
        positive = "1" if len(predictions.classes) == 2 else None
        rivals = [Model(f"m{place + 1}", place) for place in range(len(predictions.rivals))]
        models = (Model("m0"), *rivals) if rivals else ()
        self._loaded = Loaded(predictions, positive, reading=reading, rows=self, models=models)
        self._groups = groups

    def opened(self, *_):
        return self._loaded

    def grouping(self, *_):
        return Grouping(tuple(map(str, range(self._groups.max() + 1))), self._groups)


def evaluated(predictions, groups=None, **fields):
    given = Given(predictions, groups)
    return prepared(replace(given.workspace, **fields), given)


def two_classes(design, truth, latents, sampling, groups=None, **fields):
    scores = tuple(
        Score(f"m{place}", design.probabilities(each), ScoreKind.PROBABILITY) for place, each in enumerate(latents)
    )
    predictions = Predictions(
        ("0", "1"),
        truth.astype(np.int8),
        score=scores[0],
        sampling=sampling,
        rivals=tuple(Outputs(score=each) for each in scores[1:]),
    )
    return evaluated(predictions, groups, threshold=float(design.probabilities(LINE)), **fields)


def true_values(design):
    share = design.prevalence
    cells = Cells(*true_cells(share))
    noise = ndtri((np.arange(200_000) + 0.5) / 200_000)
    hits, alarms = share * ndtr(-noise), (1 - share) * ndtr(-noise - GAP)
    right = np.array([design.probabilities(noise + GAP), 1 - design.probabilities(noise)])
    shares = np.array([share, 1 - share])
    return {key: float(TWO_CLASS_METRICS[key].of(cells, Terms())) for key in (*MAIN[0], *MAIN[1])} | {
        "roc_auc": ndtr(GAP / np.sqrt(2)),
        "average_precision": np.mean(hits / (hits + alarms)),
        "brier": shares @ np.mean((1 - right) ** 2, axis=1),
        "log_loss": shares @ np.mean(-np.log(right), axis=1),
        "calibration_slope": 1.0,
        "calibration_intercept": 0.0,
    }


def three_classes(rows, generator):
    """The negatives are two classes, and a false alarm or a miss goes to the next one."""
    truth = np.where(rows.truth, 0, generator.integers(1, 3, len(rows.truth)))
    wrong = (rows.latent >= LINE) != rows.truth
    return Predictions(("a", "b", "c"), truth, (truth + wrong) % 3, sampling=rows.sampling)


def true_of_three(design):
    tp, fn, fp, tn = true_cells(design.prevalence)
    matrix = Confusion(("a", "b", "c"), np.array([[tp, fn, 0], [0, tn / 2, fp / 2], [fp / 2, 0, tn / 2]]) * 1e6)
    values = {key: MANY_CLASS_METRICS[key].of(matrix, Terms()).value for key in (*OF_MANY[0], *OF_MANY[1])}
    return values | {key: per_class(matrix, key, Terms())[0].value for key in PER_CLASS}


def noise(design, rows, generator):
    if rows.clusters is None:
        return generator.normal(size=len(rows.truth))
    return noise_in_clusters(generator, rows.clusters, design.correlation)


def alarms(design, rows, sampling, generator):
    """Whether each test fires, where nothing differs."""
    twins = [rows.latent + noise(design, rows, generator) for _ in range(2)]
    (twin,) = comparisons(two_classes(design, rows.truth, twins, sampling))
    guessing = two_classes(design, rows.truth, [noise(design, rows, generator) + LINE / 2], sampling)
    units = np.arange(len(rows.truth)) if rows.clusters is None else rows.clusters
    whole = generator.choice(4, units.max() + 1, p=[0.4, 0.3, 0.2, 0.1])[units]
    across = generator.integers(3, size=len(units))
    grouped = [two_classes(design, rows.truth, [rows.latent], sampling, groups) for groups in (whole, across)]
    grouped.append(evaluated(replace(three_classes(rows, generator), sampling=sampling), whole))
    p_values = (twin.auc_difference().p, twin.swap.p, guessing.value("chi_square").p)
    flagged = (any(group.worse_in for group in subgroups_of(each).members) for each in grouped)
    return [*(p is not None and p < 0.05 for p in p_values), *flagged]


def simulate(design, times):
    """The coverage by kind of metric, and the tests' false alarms."""
    generator = np.random.default_rng(0)
    true, true_many = true_values(design), true_of_three(design)
    coverage, fired = Coverage(), []
    for _ in range(times):
        rows = design.rows(generator)
        evaluation = two_classes(design, rows.truth, [rows.latent], rows.sampling)
        for key, value in true.items():
            coverage.add(key, "two", evaluation.value(key), value)
        many = evaluated(three_classes(rows, generator))
        of_first = {values.key: values[0] for values in many.per_class()}
        for key, value in true_many.items():
            coverage.add(key, "three", of_first.get(key) or many.value(key), value)
        fired.append(alarms(design, rows, rows.sampling, generator))

    def worst(keys, setting):
        return 100 * min(coverage.rates(key)[setting] for key in keys)

    covered = [worst(keys, "two") for keys in (*MAIN, *OTHERS)] + [worst(keys, "three") for keys in OF_MANY]
    return covered, 100 * np.mean(fired, axis=0)


def thinned_negatives(times):
    """The first design's rows without their weights, and with --negatives-kept."""
    design, generator, coverage = DESIGNS[0], np.random.default_rng(0), Coverage()
    true = true_values(design)
    for _ in range(times):
        rows = design.rows(generator)
        evaluation = two_classes(design, rows.truth, [rows.latent], PLAIN, terms=Terms(negatives_kept=1 / 20))
        for key, value in true.items():
            coverage.add(key, "", evaluation.value(key), value)
    return [100 * min(coverage.rates(key)[""] for key in keys) for keys in (*MAIN, *OTHERS)]


def line(name, figures):
    return f"| {name} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |"


def main():
    times, enough, tests = repeats(__doc__, 2000), True, []
    print("Proportions, F1 and MCC, AUC, AP, losses, calibration; three classes: accuracy, averages, one class")
    for design in DESIGNS:
        covered, fired = simulate(design, times)
        print(line(design.name, covered), "wanted", design.wanted, flush=True)
        tests.append(line(design.name, fired))
        enough &= all(np.array(covered[:3]) >= np.array(design.wanted) - 2) and fired.max() <= 100 * MOST_ALARMS
    print(line("the first, by --negatives-kept", thinned_negatives(times)))
    print("\nAUCs, decisions, chi-square; any group flagged: of whole clusters, across clusters, three classes")
    print(*tests, sep="\n")
    return 0 if enough else 1


if __name__ == "__main__":
    sys.exit(main())
