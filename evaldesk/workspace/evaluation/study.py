"""The size of a study that would pin down recall and specificity."""

import math
from fractions import Fraction
from typing import NamedTuple

from evaldesk.core.inference.study_size import trials_for_margin
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass

USUAL_MARGIN = 0.05


class Need(NamedTuple):
    of_class: int  # positives for recall, and negatives for specificity
    cases: int  # among which that many are expected


class Study(NamedTuple):
    margin: float
    prevalence: float
    needs: dict[str, Need]  # by the metric's key

    @property
    def cases(self) -> int:
        return max(need.cases for need in self.needs.values())


def study_for(evaluation: TwoClass) -> Study:
    """It expects the values on show, and the prevalence in use. Both classes must have cases.

    With two lines, recall is that of the second, which rules out, and specificity that of the first.
    """
    cells = evaluation.matrix.cells
    margin = evaluation.view.margin or USUAL_MARGIN
    given = evaluation.terms.prevalence
    prevalence = Fraction(repr(given)) if given else Fraction(cells.positives) / Fraction(cells.total)

    def need(expected: float, class_share: Fraction) -> Need:
        of_class = trials_for_margin(expected, margin, evaluation.terms.level)
        return Need(of_class, math.ceil(of_class / class_share))

    needs = {
        "recall": need(evaluation.zones.caught / cells.positives, prevalence),
        "specificity": need(cells.tn / cells.negatives, 1 - prevalence),
    }
    return Study(margin, float(prevalence), needs)
