"""Edits of the terms, the view, the filters and the simulation, and opening other data."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.prices import Price
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import SAMPLED
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Filter, Split, View, Workspace, Zoom

Edit = Callable[[Evaluation], Workspace]


def change(evaluation: Evaluation, **fields: Any) -> Workspace:
    return replace(evaluation.workspace, **fields)


def change_view(evaluation: Evaluation, **fields: Any) -> Workspace:
    return replace(evaluation.workspace, view=replace(evaluation.view, **fields))


def change_terms(evaluation: Evaluation, **fields: Any) -> Workspace:
    if fields.keys() & {"prevalence", "negatives_kept"}:  # either takes the other's place
        fields = {"prevalence": None, "negatives_kept": None} | fields
    if "population" in fields:
        fields = {"per_day": False, "day_column": None} | fields
    return _with_terms(evaluation, replace(evaluation.workspace.terms, **fields))


def set_price(evaluation: Evaluation, outcome: str, price: Price) -> Workspace:
    terms = evaluation.workspace.terms
    prices = terms.prices | {outcome: price}
    return _with_terms(
        evaluation, terms.with_prices(prices if any(each != Price() for each in prices.values()) else None)
    )


def _with_terms(evaluation: Evaluation, terms: Terms) -> Workspace:
    """Rules give way to the lines that they had picked if their costs go, or if a test set has been applied."""
    workspace = evaluation.workspace
    lacks_costs = terms.costs is None and any(rule.key == "cost" for rule in workspace.rules)
    if workspace.rules and (workspace.test_set or lacks_costs):
        return keeping_own_thresholds(evaluation, evaluation.at_fixed_lines(terms=terms).workspace)
    return replace(workspace, terms=terms)


def open_other(evaluation: Evaluation, other: Workspace) -> Workspace:
    """Other data, keeping what belongs to the person and not to the file, and the way of showing."""
    old = evaluation.workspace
    view = other.view
    if view == View():
        view = View(
            transposed=old.view.transposed,
            shares=old.view.shares,
            metrics=old.view.metrics,
            clinical=old.view.clinical,
            numbers=old.view.numbers,
            curves=old.view.curves,
        )
    terms = other.terms.under(old.terms)
    if other.basis & SAMPLED:  # it has methods of its own
        terms = replace(terms, interval_method=Terms.interval_method, ratio_method=Terms.ratio_method)
    return replace(other.with_work_of(old), terms=terms, view=view)


def simulate(evaluation: Evaluation, **fields: Any) -> Workspace:
    source = evaluation.workspace.source
    assert isinstance(source, Simulation)
    return replace(evaluation.workspace, source=replace(source, **fields), what_if=False)


def set_zoom(
    evaluation: Evaluation, figure: str, x: tuple[float, float] | None, y: tuple[float, float] | None
) -> Workspace:
    """Without `x`, the figure is shown whole again."""
    zooms = [zoom for zoom in evaluation.view.zooms if zoom.figure != figure]
    if x:
        zooms.append(Zoom(figure, x, y))
    return change_view(evaluation, zooms=tuple(zooms))


def show_metric(evaluation: Evaluation, key: str, shown: bool) -> Workspace:
    """Hiding the last metric brings back the default ones."""
    keys = [other for other in evaluation.keys_on_show if other != key]
    if shown:
        keys.append(key)
    return change_view(evaluation, metrics=tuple(keys) or None)


def filter_to(evaluation: Evaluation, split: Split, group: str) -> Workspace:
    others = tuple(kept for kept in evaluation.workspace.filters if kept.split.column != split.column)
    return replace(evaluation.workspace, filters=(*others, Filter(split, group)), what_if=False)


def remove_filter(evaluation: Evaluation, removed: Filter) -> Workspace:
    others = tuple(kept for kept in evaluation.workspace.filters if kept != removed)
    return replace(evaluation.workspace, filters=others)
