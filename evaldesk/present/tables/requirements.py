"""The requirements, each with its verdict."""

from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.scopes import REQUIREMENTS, TEST_SET
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import ignores_band
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.comparing.models import comparisons
from evaldesk.workspace.evaluation.requirements import Verdict, judged_model, meets, verdicts_on

_MOST_PLACES = 15


@serves(REQUIREMENTS)
def requirements_table(evaluation: Evaluation) -> ResultTable:
    verdicts = verdicts_on(evaluation)
    rows = [
        (
            Cell(str(each.requirement)),
            Cell(_value_text(each), each.value),
            Cell(tr("holds"), color="better") if each.holds else Cell(tr("fails"), color="worse"),
            Cell(paragraph([*_without_review(evaluation, each), _remark(each)]), color="muted"),
        )
        for each in verdicts
    ]
    header = (tr("Requirement"), tr("Value"), tr("Verdict"), tr("Note"))
    notes = (tally_text(verdicts), *_whose(evaluation))
    return ResultTable("requirements", tr("Requirements"), header, rows, notes, basis_line_with_tuning(evaluation))


def requirements_sentences(evaluation: Evaluation, verdicts: list[Verdict]) -> list[str]:
    """Those that fail come first."""
    sentences = [
        said.filled(requirements=listed)
        for holds, said in (
            (False, msg("Required, and not met: {requirements}.")),
            (True, msg("Required, and met: {requirements}.")),
        )
        if (listed := [f"{each.requirement} ({_value_text(each)})" for each in verdicts if each.holds == holds])
    ]
    of_one_line = dict.fromkeys(said for each in verdicts for said in _without_review(evaluation, each))
    return [*sentences, *_whose(evaluation), *of_one_line] if verdicts else []


def tally_text(verdicts: list[Verdict]) -> str:
    return tr("Requirements met: {met} of {count}", met=sum(each.holds for each in verdicts), count=len(verdicts))


def _value_text(verdict: Verdict) -> str:
    """With enough digits that 0.8996 does not fail as 0.900."""
    if verdict.value is None:
        return tr("undefined")
    places = 3
    while places < _MOST_PLACES and meets(verdict.requirement, round(verdict.value, places)) != verdict.holds:
        places += 1
    text = numbers.decimal(verdict.value, places) if abs(verdict.value) < 1000 else f"{verdict.value:,.{places - 1}f}"
    return numbers.signed(text) if verdict.requirement.of_change and verdict.value else text


def _remark(verdict: Verdict) -> str:
    """A value may be on one side of its bound by chance alone."""
    measured, requirement = verdict.measured, verdict.requirement
    if verdict.reason:
        return str(verdict.reason)
    if requirement.end or measured.low is None or measured.high is None:
        return ""
    is_open = meets(requirement, measured.low) != meets(requirement, measured.high)
    return tr("The bound is within its interval.") if is_open else ""


def _without_review(evaluation: Evaluation, verdict: Verdict) -> list[str]:
    key = verdict.requirement.key
    return [tr("“{key}” is of the first line alone, without review.", key=key)] if ignores_band(key, evaluation) else []


def _whose(evaluation: Evaluation) -> list[str]:
    """Where a report has other numbers that they could be taken for."""
    said = [tr("The test set is not judged.")] if TEST_SET.covers(evaluation) else []
    if not evaluation.models:
        return said
    names = {"last": judged_model(evaluation).model_name, "first": evaluation.model_name}
    if any(each.of_change for each in evaluation.workspace.requirements):
        whose = [tr("They judge the model “{last}”, and a change is from “{first}”.", **names)]
    else:
        whose = [tr("They judge the model “{last}”, and not “{first}”.", **names)]
    if gaps := comparisons(evaluation)[-1].gaps:
        whose.append(tr("Rows that it has no output for are not judged: {count}.", count=numbers.count(gaps)))
    return [*whose, *said]
