"""Each model's evaluation, and its comparison with the first."""

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.comparing.comparison import Comparison, Unpaired
from evaldesk.workspace.evaluation.comparing.many_classes import PairedManyClass
from evaldesk.workspace.evaluation.comparing.two_classes import PairedTwoClass
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.evaluation.kinds.many_class import ManyClass
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores

NO_ANSWER = -1


@stage(keep=1, work=instant)
def each_model(evaluation: Evaluation) -> list[Evaluation]:
    """Empty unless several are compared."""
    if not evaluation.models:
        return []
    observed = evaluation.varied(what_if=False, test_set=None)
    return [observed.for_model(index) for index in range(len(evaluation.models))]


def scored_models(evaluation: Evaluation) -> list[TwoClassScores]:
    return [model for model in each_model(evaluation) if isinstance(model, TwoClassScores)]


@stage(keep=1, work=instant)
def comparisons(evaluation: Evaluation) -> list[Comparison[Evaluation]]:
    """One for each model after the first."""
    models = each_model(evaluation)
    return [_compared(models[0], other) for other in models[1:]]


def _compared(first: Evaluation, other: Evaluation) -> Comparison[Evaluation]:
    if other.first_file:
        return Unpaired(first, other)
    if isinstance(first, TwoClass) and isinstance(other, TwoClass):
        return PairedTwoClass(first, other)
    assert isinstance(first, ManyClass) and isinstance(other, ManyClass)
    return PairedManyClass(first, other)


def chosen_model(evaluation: Evaluation) -> int:
    """The one that is looked at closely, where there is room for only one beside the first."""
    names = [model.name for model in evaluation.models]
    return names.index(evaluation.view.compared) if evaluation.view.compared in names[1:] else 1


def chosen_comparison(evaluation: Evaluation) -> Comparison[Evaluation]:
    return comparisons(evaluation)[chosen_model(evaluation) - 1]


def rival_answers(first: Evaluation, model: int) -> Ints:
    """A paired model's predicted class for each of the first's rows, or NO_ANSWER. It passes over the rows."""
    rival = first.models[model].rival
    assert rival is not None
    _, own = first.for_model(model).classes_of_rows()
    judged = first.predictions.rivals[rival].judged
    if judged is None:
        return own
    answers = np.full(len(judged), NO_ANSWER, dtype=np.int16)
    answers[judged] = own
    return answers


def missed_range(model: Evaluation) -> tuple[float, float] | None:
    """The range of a compared model's scores, if it was given a threshold that lies outside it."""
    if not isinstance(model, TwoClassScores):
        return None
    sweep = model.unfiltered.sweep
    given = model.given_threshold
    if given is None or not sweep.total or model.workspace.rule:
        return None
    low, high = sweep.extent
    return None if low <= given <= high else (low, high)
