"""Everything that follows from a workspace. An evaluation is one of four kinds:

                   no line to drag      a line to drag: `Scored`
`TwoClass`         `TwoClassCounts`     `TwoClassScores`
`ManyClass`        `ManyClassCounts`    `ManyClassScores`

`ManyLabels` is a fifth, of multi-label output as a whole. Each of its labels is a `TwoClass`.
"""

from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.many_class import ManyClass, ManyClassCounts, ManyClassScores
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.kinds.resolving import evaluation_of, prepared
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass, TwoClassCounts
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores

__all__ = [
    "Evaluation",
    "ManyClass",
    "ManyClassCounts",
    "ManyClassScores",
    "ManyLabels",
    "Scored",
    "TwoClass",
    "TwoClassCounts",
    "TwoClassScores",
    "evaluation_of",
    "prepared",
]
