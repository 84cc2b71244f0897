"""Where a matrix lies on a plot of one rate against another."""

from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Basis
from evaldesk.messages import first_few, tr
from evaldesk.present.figures.curves.traces import coordinate
from evaldesk.present.figures.description import Canvas, Mark, Points, Text, floats
from evaldesk.present.text.names import scenario_origin
from evaldesk.workspace.evaluation import Scored, TwoClass
from evaldesk.workspace.evaluation.scenarios import is_of_this_data


def place_of(cells: Cells, keys: tuple[str, str], terms: Terms) -> tuple[Floats, Floats]:
    """One point's x and y, or none where either is undefined."""
    x, y = (float(coordinate(key, cells, terms)) for key in keys)
    return (floats(x), floats(y)) if np.isfinite(x + y) else (floats(), floats())


def pinned_points(evaluation: TwoClass, keys: tuple[str, str], canvas: Canvas) -> tuple[list[Mark], list[str]]:
    """The scenarios' points and names, and a sentence about those that are not from this data."""
    marks: list[Mark] = []
    strangers = []
    for index, scenario in enumerate(evaluation.workspace.scenarios if canvas.pins else ()):
        if not scenario.counts.binary:
            continue
        name = f"scenario{index}"
        text = canvas.fitted(scenario.name, 16)
        own = is_of_this_data(evaluation, scenario)
        if not own:
            stranger = f"{scenario.name} ({scenario_origin(scenario)})"
            strangers.append(stranger)
            name = f"{name}: {stranger}"  # an export of the points calls its series by this
        if not own and isinstance(evaluation, Scored):  # beside a curve it could be taken for one of its points
            what_if = Basis.WHAT_IF in scenario.workspace.basis
            text += f"\n({tr('what-if') if what_if else tr('other data')})"
        place = place_of(scenario.counts.cells, keys, evaluation.terms)
        point = Points(name, *place, hollow=not own, size=8, color="muted")
        if canvas.crowded:
            shape = max(1, len(evaluation.models)) + index
            marks.append(replace(point, shape=shape, size=9, label=text.replace("\n", " ") if len(point.x) else None))
            continue
        marks.append(point)
        for x, y in zip(*place, strict=True):
            anchor = (1.1 if x > 0.6 else -0.1, 1.0 if y < 0.3 else 0.0)
            marks.append(Text(f"scenario_name{index}", x, y, text, anchor, color="muted", scale=0.9))
    if not strangers:
        return marks, []
    return marks, [tr("Small hollow marks are not from this data: {scenarios}.", scenarios=first_few(strangers, 5))]
