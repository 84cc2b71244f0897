"""The slow steps to the rows behind a matrix, where they have weights or come in clusters."""

import numpy as np

from evaldesk import progress
from evaldesk.core.data.predictions import Predictions, Score, ScoreKind
from evaldesk.core.data.zones import Lines
from evaldesk.core.inference.money.at_lines import LedgerSamples
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.inference.roc_band import Rates, RocBand, band_thresholds, roc_band
from evaldesk.core.inference.sampled.at_thresholds import Samples
from evaldesk.core.inference.sampled.class_sample import ClassesOfClusters
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.caching import stage

BETWEEN_LABELS = 0.5  # the threshold of `sweep_of_labels`
_DRAWS_OF_A_BAND = 10**6  # take as long as a pass over so many rows


@stage(keep=1, work=lambda sweep: 3 * stages.sweep_rows(sweep))
def samples_of(sweep: Sweep) -> Samples:
    progress.report(msg("Adding up the weights and clusters…"))
    return Samples.of(sweep)


def sample_at(sweep: Sweep, threshold: float) -> Sample | None:
    """None for plain rows."""
    return None if sweep.is_plain else samples_of(sweep).at(sweep, threshold)


@stage(keep=1, work=lambda sweep: 3 * stages.sweep_rows(sweep))
def ledger_samples_of(sweep: Sweep) -> LedgerSamples:
    progress.report(msg("Adding up the amounts…"))
    return LedgerSamples.of(sweep)


def ledger_sample_at(sweep: Sweep, lines: Lines) -> LedgerSample:
    if sweep.positives.sampling.clusters is None:
        return ledger_samples_of(sweep).at(sweep, lines)
    return _clustered_ledger_sample(sweep, lines)


@stage(keep=2, work=stages.sweep_rows)
def _clustered_ledger_sample(sweep: Sweep, lines: Lines) -> LedgerSample:
    """No running sums can give it for two lines, so it passes over the rows."""
    return ledger_samples_of(sweep).of_parts([(sweep, lines)])


@stage(keep=2, work=lambda predictions: 3 * len(predictions))
def sweep_of_labels(predictions: Predictions, positive: int) -> Sweep:
    """A predicted label is a score of 0 or 1."""
    flags = Score("", (stages.given_answers(predictions) == positive).astype(np.float32), ScoreKind.OTHER)
    return Sweep.of(flags, predictions.truth == positive, predictions.sampling)


@stage(keep=2)
def classes_of_clusters(predictions: Predictions, threshold: float | None) -> ClassesOfClusters:
    """Of the rows that are not set aside. No running sums can give these, so each threshold passes over the rows."""
    rows: slice | np.ndarray = slice(None)
    if threshold is not None:
        tops = stages.top_scores(predictions)
        rows = tops.right_and_wrong.flags(tops.top.values, threshold)
    answers = stages.given_answers(predictions)[rows]
    return ClassesOfClusters.of(predictions.truth[rows], answers, len(predictions.classes), predictions.sampling[rows])


@stage(keep=1)
def cluster_count(predictions: Predictions) -> int:
    sampling = predictions.sampling
    assert sampling.clusters is not None
    return int(np.count_nonzero(np.bincount(sampling.clusters, sampling.amounts)))


def band_of_roc(sweep: Sweep, terms: Terms) -> RocBand | None:
    """None where the rates have no intervals."""
    return _band_of_roc(sweep, Terms().under(terms))


@stage(keep=2, work=lambda sweep: 0 if sweep.is_plain else _DRAWS_OF_A_BAND + stages.sweep_rows(sweep))
def _band_of_roc(sweep: Sweep, terms: Terms) -> RocBand | None:
    thresholds = band_thresholds(sweep)
    if sweep.is_plain:
        cells = sweep.cells_at(thresholds)
        parts = ((cells.tp, cells.positives), (cells.tn, cells.negatives))
        return roc_band(*(Rates(hits / trials, *terms.of_proportion(hits, trials)) for hits, trials in parts))
    points = [(sweep.cells(line), sample_at(sweep, line)) for line in thresholds.tolist()]
    rates = []
    for key in ("recall", "specificity"):
        values = (of_cells(key, cells, terms, sample=sample) for cells, sample in points)
        rates.append(Rates(*np.array([(each.value, each.low, each.high) for each in values], dtype=np.float64).T))
    return None if np.isnan(rates).any() else roc_band(*rates)
