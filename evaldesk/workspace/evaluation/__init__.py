"""Everything that follows from a workspace. An evaluation is one of four kinds:

                   no line to drag      a line to drag: `Scored`
`TwoClass`         `TwoClassCounts`     `TwoClassScores`
`ManyClass`        `ManyClassCounts`    `ManyClassScores`
"""

from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.many_class import ManyClass, ManyClassCounts, ManyClassScores
from evaldesk.workspace.evaluation.kinds.resolving import evaluation_of, prepared
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass, TwoClassCounts
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores

__all__ = [
    "Evaluation",
    "ManyClass",
    "ManyClassCounts",
    "ManyClassScores",
    "Scored",
    "TwoClass",
    "TwoClassCounts",
    "TwoClassScores",
    "evaluation_of",
    "prepared",
]
