"""Whether the requirements are met."""

import math
from typing import NamedTuple

from evaldesk.core.metrics.values import Value, undefined
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation.comparing.models import comparisons, each_model, missed_range
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.state import Requirement


class Verdict(NamedTuple):
    requirement: Requirement
    measured: Value  # the metric or its change, with its interval

    @property
    def value(self) -> float | None:
        """The number that is held to the bound."""
        number: float | None = getattr(self.measured, self.requirement.end or "value")
        return number

    @property
    def reason(self) -> Message | None:
        """Why there is no number."""
        return None if self.value is not None else self.measured.undefined or msg("It has no interval.")

    @property
    def holds(self) -> bool:
        return self.value is not None and meets(self.requirement, self.value)


def meets(requirement: Requirement, value: float) -> bool:
    # 0.29 − 0.3 is −0.010000000000000009.
    if math.isclose(value, requirement.bound, rel_tol=1e-13, abs_tol=1e-15):
        return True
    return bool(value < requirement.bound if requirement.at_most else value > requirement.bound)


def judged_model(evaluation: Evaluation) -> Evaluation:
    """Among several, the last."""
    return each_model(evaluation)[-1] if evaluation.models else evaluation


def why_unfit(evaluation: Evaluation, requirement: Requirement) -> Message | None:
    """Why this data can never meet it, whatever the threshold."""
    keys = judged_model(evaluation).keys
    if requirement.key not in keys:
        return msg("This data has no “{key}”. It has: {keys}.", key=requirement.key, keys=list(keys))
    if requirement.of_change and not evaluation.models:
        return msg("A change needs two models, and there is only one.")
    if requirement.of_change and requirement.key not in (compared := comparisons(evaluation)[-1].keys):
        return msg("The change in “{key}” is not measured. These are: {keys}.", key=requirement.key, keys=compared)
    return None


def _measured(evaluation: Evaluation, requirement: Requirement) -> Value:
    if reason := why_unfit(evaluation, requirement):
        return undefined(reason)
    if not requirement.of_change:
        return judged_model(evaluation).value(requirement.key)
    comparison = comparisons(evaluation)[-1]
    misses_scores = any(missed_range(model) and model.review is None for model in (comparison.first, comparison.other))
    if misses_scores and comparison.first.metrics[requirement.key].of_decisions:
        return undefined(msg("The threshold is outside the scores of one of the models."))
    if comparison.in_one_average(requirement.key):
        return undefined(msg("The two models' averages are over other classes."))
    return comparison.change(requirement.key)


def _verdict(evaluation: Evaluation, requirement: Requirement) -> Verdict:
    try:
        return Verdict(requirement, _measured(evaluation, requirement))
    except InputError as error:  # a compared model may lack the group on show, or be unable to meet the rule
        return Verdict(requirement, undefined(error.message))


def verdicts_on(evaluation: Evaluation) -> list[Verdict]:
    return [_verdict(evaluation, each) for each in evaluation.workspace.requirements]
