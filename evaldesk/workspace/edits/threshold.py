"""Moving the line: by hand, by a rule, or by a step."""

from dataclasses import replace

from evaldesk.core.thresholds.cheapest_band import CHEAPEST
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.edits.general import change_view
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.evaluation import Evaluation, Scored, TwoClassScores, stages
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.state import LabelLine, Workspace


def refuse_if_locked(evaluation: Evaluation) -> None:
    if evaluation.workspace.test_set:
        raise InputError(
            msg("The threshold is locked while it is judged on a test set. Remove the test set to move it.")
        )


def _for_all_on_show(evaluation: Evaluation) -> Workspace:
    """While many labels are on show together, a line is set for every one of them."""
    workspace = evaluation.workspace
    return replace(workspace, label_lines=()) if isinstance(evaluation, ManyLabels) else workspace


def set_threshold(evaluation: Evaluation, threshold: float | None) -> Workspace:
    refuse_if_locked(evaluation)
    own = () if threshold is None else evaluation.workspace.own_thresholds
    moved = replace(_for_all_on_show(evaluation), threshold=threshold, own_thresholds=own, rule=None, what_if=False)
    if moved.review_rule == CHEAPEST:  # or it would move too, under the hand
        moved = replace(moved, review=evaluation.review, review_rule=None)
    return keeping_own_thresholds(evaluation, moved)


def set_rule(evaluation: Evaluation, rule: Rule) -> Workspace:
    refuse_if_locked(evaluation)
    return replace(_for_all_on_show(evaluation), threshold=None, own_thresholds=(), rule=rule, what_if=False)


def set_lower_is_positive(evaluation: Evaluation, lower: bool) -> Workspace:
    refuse_if_locked(evaluation)
    workspace = replace(evaluation.workspace, lower_is_positive=lower)
    if lower == evaluation.workspace.lower_is_positive or workspace.review is None or workspace.rule:
        return workspace
    return replace(workspace, threshold=evaluation.review, review=evaluation.threshold)  # the band stays between them


def reverse_direction(evaluation: Evaluation) -> Workspace:
    return set_lower_is_positive(evaluation, not evaluation.workspace.lower_is_positive)


def step_threshold(evaluation: Evaluation, steps: int) -> Workspace:
    """Each step goes to the next threshold that gives other counts."""
    if not isinstance(evaluation, Scored):
        return evaluation.workspace
    scores = evaluation.sorted_scores
    threshold = scores.extent[0] if evaluation.threshold is None else evaluation.threshold
    return set_threshold(evaluation, scores.stepped(threshold, steps))


def go_to_nearest(evaluation: Evaluation) -> Workspace:
    """To the threshold that comes closest to the typed counts."""
    if not isinstance(evaluation, TwoClassScores) or evaluation.typed is None:
        return evaluation.workspace
    return set_threshold(evaluation, stages.nearest_threshold(evaluation.sweep, evaluation.typed.cells))


def set_target(evaluation: Evaluation, rule: Rule) -> Workspace:
    """Offers this rule in place of the one of its kind. If that one is in use, this one is now."""
    others = tuple(each for each in evaluation.view.offered if each.key != rule.key)
    workspace = change_view(evaluation, offered=(*others, rule))
    if workspace.rule is None or workspace.rule.key != rule.key:
        return workspace
    refuse_if_locked(evaluation)
    return replace(workspace, rule=rule)


def set_rule_of_all_labels(evaluation: Evaluation, rule: Rule) -> Workspace:
    """While one of them is on the desk."""
    workspace = set_rule(evaluation, rule)
    return replace(workspace, label_lines=tuple(LabelLine(line.label, rule=rule) for line in workspace.label_lines))
