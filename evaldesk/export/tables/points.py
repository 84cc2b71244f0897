"""Long tables of plain numbers: a figure's points, and every threshold with its counts and metrics."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.thresholds.picks import metric_along
from evaldesk.export.tables.long_tables import Numbers, RepeatedNames
from evaldesk.present.figures.description import Band, Boxes, Figure, Line, Mark, Points, Whiskers
from evaldesk.present.scopes import CURVES
from evaldesk.present.text.departures import basis_line
from evaldesk.workspace.evaluation import Evaluation, stages

Columns = dict[str, NDArray[Any]]


def points_of(figure: Figure) -> Numbers:
    """One table for all series. The figure should have been described with every point."""
    names, series = [], []
    for mark in sorted(figure.marks, key=lambda mark: isinstance(mark, Band)):  # the curves' columns come first
        if points := _columns_of(mark, figure):
            names.append(mark.label or mark.id)
            series.append(points)
    headings = {"x": figure.x.label or "x", "y": figure.y.label or "y"}
    columns = {headings.get(name, name): values for name, values in _stacked(series).items()}
    labels = {"series": RepeatedNames(names, np.repeat(np.arange(len(series)), [_length(points) for points in series]))}
    if figure.name == "groups" and figure.y.ticks:  # its y is only a group's place
        labels["group"] = RepeatedNames([name for _, name in figure.y.ticks], columns.pop("y").astype(np.int64))
        del columns["y_end"]
    return Numbers(columns, labels | _basis_column(figure.basis, _length(columns)))


def every_threshold(evaluation: Evaluation) -> Numbers:
    curve = stages.curve(CURVES.admit(evaluation).sweep)
    columns: Columns = {"threshold": curve.thresholds, **curve.cells()._asdict()}
    for key in evaluation.keys:
        if evaluation.metrics[key].of_counts_alone and key != "prevalence":
            values = metric_along(curve, key, evaluation.terms)
            columns[key] = np.where(np.isfinite(values), values, np.nan)
    return Numbers(columns, _basis_column(basis_line(evaluation, leaving_out=("what_if",)), len(curve)))


def _columns_of(mark: Mark, figure: Figure) -> Columns:
    """No columns for a mark that holds no data, such as text or an unnamed guide."""
    match mark:
        case Boxes(counts=counts) if counts is not None:
            score = np.vectorize(figure.to_score or float, otypes=[float])  # the axis may be of logits
            return {"from": score(mark.left), "to": score(mark.right), "count": counts}
        case Line() if mark.guide and not mark.label:
            return {}
        case Line(thresholds=thresholds) if thresholds is not None:
            return {"x": mark.x, "y": mark.y, "threshold": thresholds}
        case Line() | Points():
            return {"x": mark.x, "y": mark.y}
        case Band():
            return {"x": mark.x, "y": mark.low, "x_end": mark.x, "y_end": mark.high}
        case Whiskers():
            return {"x": mark.x, "y": mark.y, "x_end": mark.x_end, "y_end": mark.y_end}
    return {}


def _stacked(series: list[Columns]) -> Columns:
    """One series under the other, with NaN where a series lacks a column."""
    if not series:
        return {"x": np.zeros(0)}
    names = dict.fromkeys(name for points in series for name in points)
    return {
        name: np.concatenate([points.get(name, np.full(_length(points), np.nan)) for points in series])
        for name in names
    }


def _length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _basis_column(basis: str, rows: int) -> dict[str, RepeatedNames]:
    return {"basis": RepeatedNames([basis], np.zeros(rows, dtype=np.int8))} if basis else {}
