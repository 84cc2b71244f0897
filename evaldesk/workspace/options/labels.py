"""The options that set the thresholds of many labels."""

import re
from dataclasses import replace
from typing import Any

from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.edits.labels import with_label_open
from evaldesk.workspace.evaluation.kinds.positive import place_of_label
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Request
from evaldesk.workspace.options.policy import line_setting
from evaldesk.workspace.state import LabelLine, Workspace

_FIRST_THRESHOLD = "default"


def set_positive(workspace: Workspace, label: str, _: Request) -> Workspace:
    """The label that a saved workspace had open keeps its line."""
    lines = workspace.label_lines
    if workspace.positive is not None and workspace.reading.labels:
        lines += (LabelLine(workspace.positive, workspace.threshold, workspace.rule),)
    return replace(workspace, positive=label, label_lines=lines)


def set_label_lines(workspace: Workspace, given: list[tuple[str, Any]], _: Request) -> Workspace:
    return replace(workspace, label_lines=(*workspace.label_lines, *(_line(*each) for each in given)))


def _line(name: str, setting: Any) -> LabelLine:
    if found := re.fullmatch(r"(.*)=((?:recall|sensitivity|precision|specificity)>|top)", name):  # a rule's own sign
        name, setting = found[1], f"{found[2]}={setting}"
    if setting == _FIRST_THRESHOLD:
        return LabelLine(name)
    line = line_setting(setting)
    return LabelLine(name, rule=line) if isinstance(line, Rule) else LabelLine(name, threshold=line)


def label_lines_in_use(shown: OnShow) -> dict[str, float | str] | None:
    workspace = shown.workspace
    own = (line for line in workspace.label_lines if line != LabelLine(line.label, workspace.threshold, workspace.rule))
    return {line.label: _setting(line) for line in own} or None


def _setting(line: LabelLine) -> float | str:
    if line.rule:
        return line.rule.in_full
    return _FIRST_THRESHOLD if line.threshold is None else line.threshold


def with_lines_settled(workspace: Workspace, request: Request) -> Workspace:
    """Each line under its label's exact name, and that of the open label on the desk."""
    if workspace.positive is None and not workspace.label_lines:
        return workspace
    loaded = request.store.opened(workspace)
    names = loaded.label_names
    if not names:
        if "label_threshold" in request.given:
            raise InputError(msg("--label-threshold is for multi-label output."))
        return workspace
    own = {names[place_of_label(line.label, loaded)]: line for line in workspace.label_lines}
    named = replace(workspace, label_lines=tuple(replace(line, label=name) for name, line in own.items()))
    if workspace.positive is None:
        return named
    lines = replace(named, positive=None).lines_of(names)
    return with_label_open(named, lines, lines[place_of_label(workspace.positive, loaded)])
