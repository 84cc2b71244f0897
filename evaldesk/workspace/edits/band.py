"""The second line: adding it, moving it, and finding the cheapest band."""

from dataclasses import replace

from evaldesk.core.data.zones import Lines
from evaldesk.core.thresholds.cheapest_band import CHEAPEST
from evaldesk.core.thresholds.picks import Rule
from evaldesk.core.thresholds.placing import uncrossed
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.edits.threshold import refuse_if_locked
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.state import Workspace

_FIRST_SHARE = 0.1  # of the rows, that a new band reviews


def add_review(evaluation: Evaluation) -> Workspace:
    """It starts at a round number near to where a tenth of the rows would be reviewed."""
    assert isinstance(evaluation, TwoClassScores)
    rows = evaluation.unfiltered.sweep.unweighted
    flagged = rows.cells(evaluation.threshold).flagged / rows.total
    exact = rows.flagging(min(flagged + _FIRST_SHARE, (1 + flagged) / 2))
    if not rows.ledger(Lines(evaluation.threshold, exact)).zones().reviewed > 0:
        exact = rows.step(evaluation.threshold, upward=rows.lower_is_positive)
    wanted = rows.cells(exact).flagged
    rounded = (float(f"{exact:.{digits}g}") for digits in range(2, 7))
    near = (each for each in rounded if abs(rows.cells(each).flagged - wanted) <= rows.total * _FIRST_SHARE / 4)
    return set_review(evaluation, next(near, exact))


def set_review(evaluation: Evaluation, review: float) -> Workspace:
    """It stops at the first line. That stays where it is, also if it had been the cheapest beside this one."""
    refuse_if_locked(evaluation)
    assert evaluation.threshold is not None
    lines = uncrossed(Lines(evaluation.threshold, review), evaluation.workspace.lower_is_positive)
    workspace = evaluation.workspace.with_second_line(lines.thresholds[-1])
    if workspace.rule != CHEAPEST:
        return workspace
    return keeping_own_thresholds(evaluation, replace(workspace, threshold=lines.first, rule=None))


def type_review(evaluation: Evaluation, review: float) -> Workspace:
    refuse_wrong_side(evaluation, review)
    return set_review(evaluation, review)


def refuse_wrong_side(evaluation: Evaluation, review: float) -> None:
    assert evaluation.threshold is not None
    lower = evaluation.workspace.lower_is_positive
    if uncrossed(Lines(evaluation.threshold, review), lower).second != review:
        raise InputError(
            msg(
                "The second line (--review) lies on the side that flags more, so it must be {sign} {threshold:g}, "
                "and {review:g} is not.",
                sign="≥" if lower else "≤",
                threshold=evaluation.threshold,
                review=review,
            )
        )


def step_review(evaluation: Evaluation, steps: int) -> Workspace:
    assert isinstance(evaluation, TwoClassScores) and evaluation.review is not None
    return set_review(evaluation, evaluation.sweep.stepped(evaluation.review, steps))


def set_review_rule(evaluation: Evaluation, rule: Rule) -> Workspace:
    refuse_if_locked(evaluation)
    return evaluation.workspace.with_second_line(rule)


def remove_review(evaluation: Evaluation) -> Workspace:
    refuse_if_locked(evaluation)
    return evaluation.workspace.with_one_line()


def use_cheapest_band(evaluation: Evaluation) -> Workspace:
    return replace(set_review_rule(evaluation, CHEAPEST), threshold=None, own_thresholds=(), rule=CHEAPEST)


def set_review_budget(evaluation: Evaluation, budget: int | None) -> Workspace:
    """A budget asks for the cheapest band within it."""
    refuse_if_locked(evaluation)
    workspace = evaluation.workspace if budget is None else use_cheapest_band(evaluation)
    return replace(workspace, terms=replace(workspace.terms, review_budget=budget))
