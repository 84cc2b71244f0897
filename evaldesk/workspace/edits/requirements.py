"""Reading a requirement such as `recall.low>=0.9`, and adding and removing one."""

import re
from dataclasses import replace

from evaldesk.errors import InputError
from evaldesk.load.counts import narrow, parse_number
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.requirements import judged_model, why_unfit
from evaldesk.workspace.metric_keys import SYNONYMS
from evaldesk.workspace.state import Requirement, Workspace

_FORM = re.compile(
    r"(?P<key>[\w-]+)(?P<change>\.change)?(?:\.(?P<end>low|high))?\s*(?P<sign>[<>]=|[≥≤≧≦])(?P<bound>.+)"
)


def requirement_from(text: str) -> Requirement:
    found = _FORM.fullmatch(narrow(text).strip().lower())
    if not found:
        form = "recall>=0.9, brier<=0.1, recall.low>=0.8, recall.change>=-0.01"
        raise InputError(msg("“{text}” should have the form {form}.", text=text, form=form))
    name = found["key"].replace("-", "_")
    key = SYNONYMS.get(name, name)
    return Requirement(
        key, parse_number(found["bound"]), found["sign"][0] in "<≤≦", bool(found["change"]), found["end"]
    )


def add_requirement(evaluation: Evaluation, text: str) -> Workspace:
    requirement = requirement_from(text)
    if reason := why_unfit(evaluation, requirement) or _why_pointless(evaluation, requirement):
        raise InputError(msg("“{rule}” cannot be required. {reason}", rule=text, reason=reason))
    workspace = evaluation.workspace
    return replace(workspace, requirements=(*workspace.requirements, requirement))


def _why_pointless(evaluation: Evaluation, requirement: Requirement) -> Message | None:
    """A percentage that lacks its sign would make a check that cannot fail."""
    low, high = judged_model(evaluation).metrics[requirement.key].range
    if requirement.of_change:
        low, high = low - high, high - low
    if requirement.bound > high if requirement.at_most else requirement.bound < low:
        return msg("No value can fail it. Write 2 points as 0.02 or 2%.")
    return None


def remove_requirement(evaluation: Evaluation, place: int) -> Workspace:
    kept = evaluation.workspace.requirements
    return replace(evaluation.workspace, requirements=kept[:place] + kept[place + 1 :])
