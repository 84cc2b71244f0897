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
    """Each class's rows into folds, which are the same for every rule."""
    generator = np.random.default_rng(_SEED)
    return [_deal(_as_single_rows(side), generator) for side in sweep.sides]


def held_out_cells(sweep: Sweep, rule: Rule, terms: Terms, dealt: list[Ints] | None = None) -> Cells | None:
    """Pick on four stratified folds, count on the fifth, and add up the five. None if a fold cannot meet the rule."""
    if min(side.total for side in sweep.sides) < 2:
        return None
    sides, dealt = [_as_single_rows(side) for side in sweep.sides], dealt or deal(sweep)
    # top=N speaks of the whole population, whichever part of the rows is tuned on.
    terms = replace(terms, population=terms.population or sweep.total)
    pooled = np.zeros(4, dtype=np.int64)
    for fold in range(FOLDS):
        progress.report(msg("Cross-validating…"), fold / FOLDS)
        (up, held_up), (down, held_down) = (_split(*pair, fold) for pair in zip(sides, dealt, strict=True))
        tuned = replace(sweep, positives=up, negatives=down)
        try:
            threshold = pick(tuned.curve() if _may_want_alarms(rule, terms) else tuned.corners(), rule, terms).threshold
        except InputError:
            return None
        pooled += replace(sweep, positives=held_up, negatives=held_down).cells(threshold)
    return Cells(*map(int, pooled))


def _may_want_alarms(rule: Rule, terms: Terms) -> bool:
    """Whether one more false alarm, with nothing gained, could make a threshold the better one."""
    return rule.key == "top" or (rule.key == "cost" and terms.costs is not None and terms.costs.fp < terms.costs.tn)


def _as_single_rows(side: Ranked) -> Ranked:
    """Where that is cheap, so that a count column gets the very folds that repeated rows would."""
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
    counts = side.counts
    if counts is None:
        return Ranked(side.values[dealt != fold]), Ranked(side.values[dealt == fold])
    return Ranked.counted(side.values, counts - dealt[fold]), Ranked.counted(side.values, dealt[fold])
