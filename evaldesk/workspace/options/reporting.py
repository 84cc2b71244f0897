"""The options that say how results are reported: their intervals, what they must reach, and the user's words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Literal, TypedDict

from evaldesk.core.inference.intervals import PROPORTION_METHODS, RATIO_METHODS
from evaldesk.messages import msg
from evaldesk.workspace import ranges
from evaldesk.workspace.edits.requirements import add_requirement
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.options.argument_types import Number
from evaldesk.workspace.options.forms import LABELS, NUMBER, TEXT
from evaldesk.workspace.options.option import Option, Request
from evaldesk.workspace.state import NUMBER_STYLES, Workspace


def _require(workspace: Workspace, texts: Iterable[str], request: Request) -> Workspace:
    """They take the place of a saved workspace's. An empty one is none."""
    workspace = replace(workspace, requirements=())
    for text in filter(None, texts):
        workspace = add_requirement(prepared(workspace, request.store), text)
    return workspace


class ReportingOptions(TypedDict, total=False):
    level: Annotated[
        Number | None,
        Option("L", NUMBER, msg("of intervals and guarantees; 0.95 by default"), "terms.level", check=ranges.level),
    ]
    interval_method: Annotated[
        Literal["wilson", "clopper-pearson"] | None,
        Option(
            "NAME",
            TEXT,
            msg("the interval of a proportion: wilson, or clopper-pearson"),
            "terms.interval_method",
            check=ranges.among("--interval-method", PROPORTION_METHODS),
        ),
    ]
    ratio_method: Annotated[
        Literal["drawn", "log"] | None,
        Option(
            "NAME",
            TEXT,
            msg("the interval of a likelihood ratio: drawn, or log"),
            "terms.ratio_method",
            check=ranges.among("--ratio-method", RATIO_METHODS),
        ),
    ]
    numbers: Annotated[
        Literal["auto", "percent", "decimal"] | None,
        Option(
            "STYLE",
            TEXT,
            msg("write proportions as percent or decimal"),
            "view.numbers",
            check=ranges.among("--numbers", NUMBER_STYLES),
        ),
    ]
    require: Annotated[
        str | Sequence[str] | None,
        Option(
            "METRIC>=X",
            LABELS,
            msg("exit with status 1 unless this holds; also <=, and METRIC.low, .high or .change"),
            apply=_require,
            needs_data=True,
            in_use=lambda shown: [str(each) for each in shown.workspace.requirements] or None,
        ),
    ]
    report_title: Annotated[str | None, Option("TEXT", TEXT, msg("the title of the reports"), "title")]
    notes: Annotated[str | None, Option("TEXT", TEXT, msg("your own words, for the reports"), "notes")]
