"""What a rule achieves on rows that it was not tuned on."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.data.zones import Lines
from evaldesk.core.inference.money.at_lines import LedgerSamples
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.cheapest_band import cheapest_band
from evaldesk.core.thresholds.picks import Rule, pick
from evaldesk.core.thresholds.placing import Settings, place_lines
from evaldesk.core.thresholds.ranked import Ranked
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.messages import msg

FOLDS = 5
_SEED = 5
_MOST_REPEATED = 10**6
_EXACT_DEAL_LIMIT = 10**9  # of numpy's hypergeometric sampler


class Pooled(NamedTuple):
    """The held-out rows of all folds together."""

    cells: Cells  # at the first line
    sample: Sample | None  # None for plain rows
    policy: LedgerSample | None  # None without a second line or money


def deal(sweep: Sweep) -> list[Ints]:
    """Deals each class's rows into folds, or else whole clusters. It is seeded, so every rule gets the same folds."""
    generator = np.random.default_rng(_SEED)
    of_positives, of_negatives = (sampling.clusters for sampling in sweep.samplings)
    if of_positives is not None and of_negatives is not None:
        return _deal_clusters(of_positives, of_negatives, generator)
    return [_deal(_as_single_rows(side), generator) for side in sweep.sides]


def held_out(sweep: Sweep, settings: Settings, terms: Terms, dealt: list[Ints] | None = None) -> Pooled | None:
    """Pick on four stratified folds, count on the fifth, and add up the five. None if a fold cannot meet a rule."""
    if min(side.total for side in sweep.unweighted.sides) < 2:
        return None
    positives, negatives = map(_as_single_rows, sweep.sides)
    positive_folds, negative_folds = dealt or deal(sweep)
    # top=N speaks of the whole population, whichever part of the rows is tuned on.
    terms = replace(terms, population=terms.population or sweep.total)
    judged = []
    for fold in range(FOLDS):
        progress.report(msg("Cross-validating…"), fold / FOLDS)
        tuning_positives, held_positives = _split(positives, positive_folds, fold)
        tuning_negatives, held_negatives = _split(negatives, negative_folds, fold)
        tuning = replace(sweep, positives=tuning_positives, negatives=tuning_negatives)
        try:
            lines = _lines_for(tuning, settings, terms)
        except InputError:
            return None
        judged.append((replace(sweep, positives=held_positives, negatives=held_negatives), lines))
    cells = Cells(*map(sum, zip(*(held.cells(lines.first) for held, lines in judged), strict=True)))
    has_policy = settings.second is not None or bool(sweep.positives.money_before)
    if sweep.is_plain and not has_policy:
        return Pooled(cells, None, None)
    samples = LedgerSamples.of(sweep)
    pooled = samples.of_parts(judged)
    if sweep.is_plain:
        return Pooled(cells, None, pooled)
    if settings.second is None:
        return Pooled(cells, pooled.cases, pooled if has_policy else None)
    at_first_lines = samples.of_parts([(held, Lines(lines.first)) for held, lines in judged])
    return Pooled(cells, at_first_lines.cases, pooled)


def _lines_for(tuning: Sweep, settings: Settings, terms: Terms) -> Lines:
    every_point = settings.second is not None or any(_may_want_alarms(rule, terms) for rule in settings.rules)
    curve = tuning.curve() if every_point else tuning.corners()
    picking = partial(pick, curve, terms=terms)
    return place_lines(settings, tuning.lower_is_positive, picking, partial(cheapest_band, tuning, curve, terms)).lines


def _may_want_alarms(rule: Rule, terms: Terms) -> bool:
    """Whether one more false alarm, with nothing gained, could make a threshold the better one."""
    if rule.key == "cost" and terms.costs is not None:
        return terms.costs.fp < terms.costs.tn or bool(terms.cost_columns)
    return rule.key == "top"


def _as_single_rows(side: Ranked) -> Ranked:
    """Repeats each score by its count, where that is cheap, so that it gets the folds that repeated rows would."""
    counts = side.sampling.counts
    if counts is None or counts.sum() > _MOST_REPEATED or side.sampling.clusters is not None:
        return side
    rows = np.repeat(np.arange(len(counts)), counts)
    return Ranked.in_order(side.values[rows], _recounted(side.sampling, None)[rows])


def _recounted(sampling: Sampling, counts: Ints | None) -> Sampling:
    """Of the same rows, if they had these counts."""
    if sampling.weights is None:
        return replace(sampling, counts=counts)
    return replace(
        sampling, counts=counts, weights=np.asarray(sampling.weights_of_one * (1 if counts is None else counts))
    )


def _deal_clusters(of_positives: Ints, of_negatives: Ints, generator: np.random.Generator) -> list[Ints]:
    """In turn, by their numbers of positives and then of negatives, so that the folds are about alike."""
    size = 1 + int(max(of_positives.max(initial=0), of_negatives.max(initial=0)))
    positives, negatives = (np.bincount(each, minlength=size) for each in (of_positives, of_negatives))
    folds = np.empty(size, dtype=np.int8)
    folds[np.lexsort((generator.permutation(size), -negatives, -positives))] = np.arange(size) % FOLDS
    return [folds[of_positives], folds[of_negatives]]


def _deal(side: Ranked, generator: np.random.Generator) -> Ints:
    """Each row's fold; or, where rows stand for many, how many of each go to each fold."""
    left = side.sampling.counts
    rows = len(side.values) if left is None else int(left.sum())
    if left is None:
        in_turn = np.tile(np.arange(FOLDS, dtype=np.int8), rows // FOLDS + 1)  # `resize` would hold the GIL
        return generator.permutation(in_turn[:rows])
    folds = []
    for remaining in range(FOLDS, 0, -1):
        progress.report(msg("Cross-validating…"))
        if rows < _EXACT_DEAL_LIMIT:
            folds.append(generator.multivariate_hypergeometric(left, int(left.sum()) // remaining))
        else:
            folds.append(generator.binomial(left, 1 / remaining))
        left = left - folds[-1]
    return np.array(folds)


def _split(side: Ranked, dealt: Ints, fold: int) -> tuple[Ranked, Ranked]:
    """The rows outside a fold, and those in it."""
    sampling = side.sampling
    if dealt.ndim == 1:
        outside, inside = (
            Ranked.in_order(side.values[rows], sampling[rows]) for rows in (dealt != fold, dealt == fold)
        )
    else:
        parts = (sampling.counts - dealt[fold], dealt[fold])
        outside, inside = (Ranked.in_order(side.values, _recounted(sampling, each)) for each in parts)
    return outside, inside
