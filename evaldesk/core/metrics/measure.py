"""Measures a two-class metric: its value with an interval, or the reason why it is undefined."""

import math
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Floats, Mask
from evaldesk.core.data.confusion import MAX_COUNT, Cells
from evaldesk.core.data.sampling import Sampling, sums_by
from evaldesk.core.inference.intervals import DRAWS, PROPORTION_METHODS, RATIO_METHODS, from_draws, plausible_cells
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS, TwoClassMetric, cell_sum
from evaldesk.core.metrics.values import Basis, Value, undefined
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError, one_of
from evaldesk.messages import Message, msg

NO_ROWS = msg("There are no rows.")
NO_AMOUNTS = msg("It comes from each row's amount, and counts alone have none.")
ONE_CLASS_RESTATED = msg("Restating it at another prevalence needs rows of both classes.")
NO_PROBABILITIES = msg("It needs the probability of the positive class, and these scores are not that.")

WHY_EMPTY = {
    "total": NO_ROWS,
    "positives": msg("No row is actually positive."),
    "negatives": msg("No row is actually negative."),
    "flagged": msg("Nothing was predicted positive."),
    "passed": msg("Nothing was predicted negative."),
    "fp": msg("There is no false positive to divide by."),
    "fn": msg("There is no false negative to divide by."),
    "tn": msg("There is no true negative to divide by."),
}


def _obstacle(metric: TwoClassMetric, cells: Cells, terms: Terms) -> Message | None:
    if not cells.total:
        return NO_ROWS
    if metric.restates and terms.prevalence is not None and not (cells.positives and cells.negatives):
        return ONE_CLASS_RESTATED
    if metric.needs is Needs.COSTS and terms.cost_columns:
        return NO_AMOUNTS
    return next((WHY_EMPTY[name] for name in metric.nonzero if not getattr(cells, name)), None)


def _basis(metric: TwoClassMetric, terms: Terms) -> Basis:
    return Basis.RESTATED if metric.restates and terms.prevalence is not None else Basis.OBSERVED


def proportion(hits: float, trials: float, terms: Terms) -> Value:
    if not trials:
        return undefined(NO_ROWS)
    low, high = terms.of_proportion(hits, trials)
    return Value(hits / trials, float(low), float(high), fraction=(hits, trials))


def of_cells(
    key: str,
    cells: Cells,
    terms: Terms,
    threshold: float | None = None,
    draws: int = DRAWS,
    sample: Sample | None = None,
) -> Value:
    """A metric of four counts. With no draws, only proportions get an interval. Without a sample, rows are plain."""
    metric = TWO_CLASS_METRICS[key]
    if reason := _obstacle(metric, cells, terms):
        return undefined(reason)
    if metric.needs is Needs.PROBABILITIES and (threshold is None or not 0 <= threshold < 1):
        return undefined(msg("It needs a threshold from 0 up to, but not including, 1."))
    value = float(metric.of(cells, terms, threshold))
    if not math.isfinite(value):
        return undefined(msg("Every row is of one class and was predicted as that class."))
    basis = _basis(metric, terms)
    if key == "prevalence" and terms.fixes_prevalence:
        return Value(value, basis=basis)
    if sample:
        return _sampled(metric, Value(value, basis=basis), sample, terms, threshold)
    if isinstance(cells.total, float):  # sums of weights do not say how many rows they rest on
        return Value(value, basis=basis)
    if metric.share and basis is Basis.OBSERVED:
        hits = cell_sum(cells, metric.share.numerator)
        trials = cell_sum(cells, metric.share.denominator)
        return proportion(hits, trials, terms)
    if metric.interval and (ends := metric.interval(cells, terms)):
        return Value(value, *ends, basis=basis)
    p = metric.p_value(value) if metric.p_value else None
    if not draws:
        return Value(value, basis=basis, p=p)
    drawn = metric.of(plausible_cells(cells, draws), terms, threshold)
    return Value(value, *from_draws(drawn, value, terms.level), basis=basis, p=p)


def _sampled(metric: TwoClassMetric, found: Value, sample: Sample, terms: Terms, threshold: float | None) -> Value:
    value = found.value
    assert value is not None

    def statistic(tables: Floats) -> Floats:
        return metric.of(Cells(*tables), terms, threshold)

    if metric.p_value:
        return replace(found, p=sample.independence_p())
    if metric.share and found.basis is Basis.OBSERVED:
        among = [Cells._fields.index(name) for name in metric.share.denominator]
        ends = sample.share_interval(statistic, value, terms.level, among)
        hits, trials = (cell_sum(Cells(*sample.totals.tolist()), names) for names in metric.share)
        found = replace(found, fraction=(hits, trials))
    else:
        ends = sample.interval(statistic, value, terms.level)
    return replace(found, low=ends[0], high=ends[1]) if ends else found


def share_of_rows(holds: Mask, sampling: Sampling, terms: Terms, *, interval: bool = True) -> Value:
    places = np.where(holds, 0, 3)  # as a hit, or else as a row that was passed
    cells = Cells(*sums_by(places, sampling.amounts, 4).tolist())
    sample = Sample.of_rows(places, sampling, 1.0) if interval and not sampling.is_plain else None
    found = of_cells("flagged", cells, Terms().under(terms), sample=sample)
    return found if interval else found.without_interval()


def count_metric(key: str, cells: Cells, terms: Terms | None = None) -> Value:
    """A metric of four counts, with its interval.

    Other programs call this, so an unknown key, or a count that is no whole number in range, raises InputError.
    """
    terms = (terms or Terms()).for_classes(cells.positives, cells.negatives)
    offered = {Needs.COUNTS, Needs.COSTS} if terms.costs else {Needs.COUNTS}
    one_of("key", key, [name for name, metric in TWO_CLASS_METRICS.items() if metric.needs in offered])
    one_of("interval_method", terms.interval_method, PROPORTION_METHODS)
    one_of("ratio_method", terms.ratio_method, RATIO_METHODS)
    if not all(0 <= count <= MAX_COUNT and count == int(count) for count in cells):
        raise InputError(msg("Counts must be whole numbers from 0 to {limit:,}.", limit=MAX_COUNT))
    return of_cells(key, Cells(*map(int, cells)), terms)


def of_scores(sweep: Sweep, key: str, terms: Terms) -> Value:
    """A metric that does not depend on the threshold."""
    metric = TWO_CLASS_METRICS[key]
    assert metric.measure
    if metric.needs is Needs.PROBABILITIES and not sweep.probabilities:
        return undefined(NO_PROBABILITIES)
    class_sizes = Cells(tp=sweep.positives.total, fn=0, fp=0, tn=sweep.negatives.total)
    if reason := _obstacle(metric, class_sizes, terms):
        return undefined(reason)
    value = metric.measure(sweep, terms)
    return replace(value, basis=_basis(metric, terms))
