"""Long tables of plain numbers: a figure's points, and every threshold with its counts and metrics."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.data.confusion import Cells
from evaldesk.core.thresholds.picks import metric_along
from evaldesk.present.figures.description import Boxes, Figure, Line, Mark, Points, Whiskers
from evaldesk.present.scopes import CURVES
from evaldesk.present.text.departures import basis_line
from evaldesk.workspace.evaluation import Evaluation, stages

Columns = dict[str, NDArray[Any]]
Named = dict[str, tuple[list[str], NDArray[Any]]]


def _write(path: Path, columns: Columns, texts: Named, basis: str) -> None:
    from evaldesk.load.rows.frame_rows import memory_rows

    size = len(next(iter(columns.values())))
    if basis:
        texts = texts | {"basis": ([basis], np.zeros(size, dtype=np.int8))}
    # What is undefined is masked, and so becomes an empty cell.
    masked = {name: np.ma.masked_where(np.isnan(values), values, copy=False) for name, values in columns.items()}
    memory_rows(masked).write(path, np.arange(size), texts)


def _columns(mark: Mark, figure: Figure) -> Columns:
    match mark:
        case Boxes(counts=counts) if counts is not None:
            score = np.vectorize(figure.to_score or float, otypes=[float])  # the axis may be of logits
            return {"from": score(mark.left), "to": score(mark.right), "count": counts}
        case Line(thresholds=thresholds) if mark.label or not mark.guide:
            return {"x": mark.x, "y": mark.y} | ({} if thresholds is None else {"threshold": thresholds})
        case Points():
            return {"x": mark.x, "y": mark.y}
        case Whiskers():
            return {"x": mark.x, "y": mark.y, "x_end": mark.x_end, "y_end": mark.y_end}
    return {}


def write_points(path: Path, figure: Figure) -> None:
    """One table for all series. The figure should have been described with every point."""
    series = [(mark.label or mark.id, found) for mark in figure.marks if (found := _columns(mark, figure))]
    sizes = [len(next(iter(found.values()))) for _, found in series]
    names = dict.fromkeys(name for _, found in series for name in found) or {"x": None}
    headings = {"x": figure.x.label or "x", "y": figure.y.label or "y"}
    columns = {
        headings.get(name, name): np.concatenate(
            [found.get(name, np.full(size, np.nan)) for (_, found), size in zip(series, sizes, strict=True)]
            or [np.zeros(0)]
        )
        for name in names
    }
    codes = np.repeat(np.arange(len(series)), sizes)
    texts: Named = {"series": ([name for name, _ in series], codes)}
    if figure.name == "groups" and figure.y.ticks:
        texts["group"] = ([name for _, name in figure.y.ticks], columns.pop("y").astype(np.int64))
        del columns["y_end"]
    _write(path, columns, texts, figure.basis)


def write_thresholds(path: Path, evaluation: Evaluation) -> None:
    curve = stages.curve(CURVES.admit(evaluation).sweep)
    columns: Columns = {"threshold": curve.thresholds, **dict(zip(Cells._fields, curve.cells(), strict=True))}
    for key in evaluation.keys:
        if evaluation.metrics[key].of_counts_alone and key != "prevalence":
            values = metric_along(curve, key, evaluation.terms)
            columns[key] = np.where(np.isfinite(values), values, np.nan)
    _write(path, columns, {}, basis_line(evaluation, "what_if"))
