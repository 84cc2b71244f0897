"""How far each row moves a metric of two classes' scores, in the order of the rows."""

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.inference.sampled.spread import within_classes
from evaldesk.core.metrics.scores.losses import LOSSES
from evaldesk.core.metrics.scores.of_rows import Linearised
from evaldesk.core.metrics.scores.ranking import auc_influences, precision_influences
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.sweep import Sweep


def row_moves(key: str, value: float, sweep: Sweep, data: Predictions, positive: int, terms: Terms) -> Linearised:
    """`sweep` is that of these rows, and `value` the metric's on them."""
    scores = data.score_of(positive).values
    amounts = data.sampling.amounts
    counted = np.ones(len(data), dtype=bool) if amounts is None else amounts > 0
    influences = _influences(key, value, sweep, terms)
    if terms.fixes_prevalence:
        influences = within_classes(influences, sweep)
    moves = np.zeros(len(data))
    is_positive = data.truth == positive
    for side, in_order in zip((is_positive, ~is_positive), influences, strict=True):
        rows = np.flatnonzero(side & counted)
        moves[rows[stable_order(scores[rows])]] = in_order
    return Linearised(value, moves)


def _influences(key: str, value: float, sweep: Sweep, terms: Terms) -> list[Floats]:
    if key == "average_precision":
        return precision_influences(sweep, value, terms)
    if key == "roc_auc":
        if sweep.lower_is_positive:
            return [-moves for moves in auc_influences(sweep, 1 - value)]
        return auc_influences(sweep, value)
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    sides = zip(sweep.sides, LOSSES[key], weights, strict=True)
    return [(loss(side.values.astype(np.float64)) - value) * weight for side, loss, weight in sides]
