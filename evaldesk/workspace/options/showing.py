"""The options that say how things are shown. None of them changes a number."""

from dataclasses import replace
from typing import Annotated, Any, Literal, TypedDict

from evaldesk.core.data.class_order import ORDERS
from evaldesk.core.decimals import shortest
from evaldesk.errors import InputError, one_of
from evaldesk.messages import msg
from evaldesk.workspace.edits.clinical import for_clinical_use, is_switched_on
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.comparing.models import chosen_model
from evaldesk.workspace.options.argument_types import Names, Number
from evaldesk.workspace.options.forms import MORE_NAMES, NAMES, NUMBER, SWITCH, TEXT, joined, listed, number, wrong_form
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Option, Request, with_value
from evaldesk.workspace.ranges import among, between
from evaldesk.workspace.state import MOST_BINS, SCALES, SHARES, Workspace, Zoom

_HISTOGRAM_SWITCHES = {"overlaid": "overlaid", "log": "log_counts", "logit": "logit_axis", "money": "in_money"}


def _style_histogram(workspace: Workspace, words: tuple[str, ...], _: Request) -> Workspace:
    for word in words:
        if one_of("--histogram", word, (*_HISTOGRAM_SWITCHES, *SCALES)) in SCALES:
            workspace = with_value(workspace, "view.scale", word)
        else:
            workspace = with_value(workspace, f"view.{_HISTOGRAM_SWITCHES[word]}", True)
    return workspace


def _histogram_in_use(shown: OnShow) -> str | None:
    view = shown.workspace.view
    words = [word for word, name in _HISTOGRAM_SWITCHES.items() if getattr(view, name)]
    if view.scale != "auto":
        words.append(view.scale)
    return joined(words) or None


def _set_bins(workspace: Workspace, bins: float, _: Request) -> Workspace:
    return with_value(workspace, "view.bins", int(bins))


def _zooms(given: Any) -> tuple[Zoom, ...]:
    ends = sorted(map(number, listed(given)))
    if len(ends) != 2 or ends[0] == ends[1]:
        raise wrong_form(given, "--zoom LOW,HIGH")
    return (Zoom("histogram", (ends[0], ends[1])),)


def _zoom_in_use(shown: OnShow) -> str | None:
    zoom = shown.workspace.view.zoom("histogram")
    return joined(map(shortest, zoom.x)) if zoom else None


def _switch_to_clinical(workspace: Workspace, _: bool, request: Request) -> Workspace:
    view = for_clinical_use(workspace.view, on=True)
    if "metrics" in request.given:
        view = replace(view, metrics=workspace.view.metrics)
    return replace(workspace, view=view)


def _choose_model(workspace: Workspace, name: str, request: Request) -> Workspace:
    names = [model.name for model in request.store.opened(workspace).models[1:]]
    if not names:
        raise InputError(msg("--compared names one of several models, and there is only one."))
    return with_value(workspace, "view.compared", one_of("--compared", name, names))


def _chosen_model(evaluation: Evaluation) -> str | None:
    return evaluation.view.compared if chosen_model(evaluation) > 1 else None


class ShowingOptions(TypedDict, total=False):
    clinical: Annotated[
        bool | None,
        Option(
            "",
            SWITCH,
            msg("clinical use: its terms, metrics, layout, percentages, rules and warnings"),
            apply=_switch_to_clinical,
            needs_data=True,  # so that its layout has no say in how the counts of other options are read
            in_use=lambda shown: is_switched_on(shown.workspace.view) or None,
        ),
    ]
    histogram: Annotated[
        Names | None,
        Option(
            "A,B",
            MORE_NAMES,
            msg("any of overlaid, log, logit, money, shared, magnified and per-class"),
            apply=_style_histogram,
            in_use=_histogram_in_use,
        ),
    ]
    bins: Annotated[
        Number | None,
        Option(
            "N",
            NUMBER,
            msg("the number of the histogram's bars"),
            "view.bins",
            check=between("--bins", 2, MOST_BINS),
            apply=_set_bins,
        ),
    ]
    zoom: Annotated[
        Names | None,
        Option(
            "LOW,HIGH",
            replace(NAMES, parse=_zooms),
            msg("the histogram's range of scores"),
            "view.zooms",
            in_use=_zoom_in_use,
        ),
    ]
    shares: Annotated[
        Literal["counts", "row", "column", "whole"] | None,
        Option(
            "OF",
            TEXT,
            msg("show the matrix as shares of each row, each column or the whole"),
            "view.shares",
            check=among("--shares", SHARES),
        ),
    ]
    order: Annotated[
        Literal["given", "name", "size", "recall", "confusion"] | None,
        Option(
            "BY",
            TEXT,
            msg("order many classes by name, size, recall or confusion"),
            "view.order",
            check=among("--order", ORDERS),
        ),
    ]
    compared: Annotated[
        str | None,
        Option(
            "MODEL",
            TEXT,
            msg("the model whose difference from the first is drawn, and whose rows are written"),
            apply=_choose_model,
            needs_data=True,
            in_use=lambda shown: _chosen_model(shown.evaluation),
        ),
    ]
