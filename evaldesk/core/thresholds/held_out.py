"""What a rule achieves on rows that it was not tuned on."""

from dataclasses import replace

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import Rule, pick
from evaldesk.core.thresholds.sweep import Ranked, Sweep
from evaldesk.errors import InputError
from evaldesk.messages import msg

FOLDS = 5
_SEED = 5
_MOST_REPEATED = 10**6
_EXACT_DEAL_LIMIT = 10**9  # of numpy's hypergeometric sampler


def deal(sweep: Sweep) -> list[Ints]:
    """Deals each class's rows into folds. The deal is seeded, so every rule gets the same folds."""
    generator = np.random.default_rng(_SEED)
    return [_deal(_as_single_rows(side), generator) for side in sweep.sides]


def held_out_cells(sweep: Sweep, rule: Rule, terms: Terms, dealt: list[Ints] | None = None) -> Cells | None:
    """Pick on four stratified folds, count on the fifth, and add up the five. None if a fold cannot meet the rule."""
    if min(side.total for side in sweep.sides) < 2:
        return None
    positives, negatives = map(_as_single_rows, sweep.sides)
    positive_folds, negative_folds = dealt or deal(sweep)
    # top=N speaks of the whole population, whichever part of the rows is tuned on.
    terms = replace(terms, population=terms.population or sweep.total)
    pooled = np.zeros(4, dtype=np.int64)
    for fold in range(FOLDS):
        progress.report(msg("Cross-validating…"), fold / FOLDS)
        tuning_positives, held_positives = _split(positives, positive_folds, fold)
        tuning_negatives, held_negatives = _split(negatives, negative_folds, fold)
        tuning = replace(sweep, positives=tuning_positives, negatives=tuning_negatives)
        held = replace(sweep, positives=held_positives, negatives=held_negatives)
        try:
            picked = pick(tuning.curve() if _may_want_alarms(rule, terms) else tuning.corners(), rule, terms)
        except InputError:
            return None
        pooled += held.cells(picked.threshold)
    return Cells(*map(int, pooled))


def _may_want_alarms(rule: Rule, terms: Terms) -> bool:
    """Whether one more false alarm, with nothing gained, could make a threshold the better one."""
    return rule.key == "top" or (rule.key == "cost" and terms.costs is not None and terms.costs.fp < terms.costs.tn)


def _as_single_rows(side: Ranked) -> Ranked:
    """Repeats each score by its count, where that is cheap, so that it gets the folds that repeated rows would."""
    counts = side.counts
    return side if counts is None or side.total > _MOST_REPEATED else Ranked(np.repeat(side.values, counts))


def _deal(side: Ranked, generator: np.random.Generator) -> Ints:
    """Each row's fold; or, where rows stand for many, how many of each go to each fold."""
    left = side.counts
    if left is None:
        in_turn = np.tile(np.arange(FOLDS, dtype=np.int8), side.total // FOLDS + 1)  # `resize` would hold the GIL
        return generator.permutation(in_turn[: side.total])
    folds = []
    for remaining in range(FOLDS, 0, -1):
        progress.report(msg("Cross-validating…"))
        if side.total < _EXACT_DEAL_LIMIT:
            folds.append(generator.multivariate_hypergeometric(left, int(left.sum()) // remaining))
        else:
            folds.append(generator.binomial(left, 1 / remaining))
        left = left - folds[-1]
    return np.array(folds)


def _split(side: Ranked, dealt: Ints, fold: int) -> tuple[Ranked, Ranked]:
    """The rows outside a fold, and those in it."""
    counts = side.counts
    if counts is None:
        return Ranked(side.values[dealt != fold]), Ranked(side.values[dealt == fold])
    return Ranked.counted(side.values, counts - dealt[fold]), Ranked.counted(side.values, dealt[fold])
