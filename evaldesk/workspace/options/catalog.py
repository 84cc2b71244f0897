"""Every option that sets something in a workspace."""

from pathlib import Path
from typing import Any

from evaldesk.load.source import Source
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.data import DataOptions
from evaldesk.workspace.options.judging import JudgingOptions
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import options_in, value_at
from evaldesk.workspace.options.policy import PolicyOptions
from evaldesk.workspace.options.reporting import ReportingOptions
from evaldesk.workspace.options.showing import ShowingOptions
from evaldesk.workspace.state import Bundled, Workspace, file_of


class WorkspaceOptions(DataOptions, PolicyOptions, JudgingOptions, ShowingOptions, ReportingOptions, total=False):
    pass


OPTIONS = options_in(WorkspaceOptions)


def checked(workspace: Workspace) -> Workspace:
    """Holds what was typed in the window, or read from a file, to the ranges of the options."""
    for option in OPTIONS.values():
        if option.check and option.place and (value := value_at(workspace, option.place)) is not None:
            option.check(value)
    return workspace


def options_of(evaluation: Evaluation, folder: Path | None = None) -> dict[str, Any]:
    """The keyword arguments that give what is on show. Paths within `folder` are given from there."""
    shown = OnShow(evaluation, folder)
    source = shown.workspace.source
    found = {}
    if isinstance(source, Source | Bundled) and shown.example is None:
        found["source"] = shown.path(file_of(source))
    return found | {name: value for name, option in OPTIONS.items() if (value := option.copied(shown)) is not None}
