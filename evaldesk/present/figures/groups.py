"""One metric of each group, as a dot plot."""

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.metrics.values import Value
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.description import (
    Axis,
    Canvas,
    Figure,
    Line,
    Mark,
    Points,
    Range,
    Whiskers,
    floats,
    padded,
)
from evaldesk.present.scopes import GROUPS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.groups import groups_basis, plotted_key
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import group_name, short
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.subgroups import Subgroup, subgroups_of, tested_rates

# How a group stands, and the colour and the size of its dot.
_STANDINGS = {"usual": ("series0", 7), "small": ("faint", 7), "worse": ("worse", 11)}


@serves(GROUPS)
def groups_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    groups = subgroups_of(evaluation)
    key = plotted_key(evaluation)
    tested = key in tested_rates(evaluation)
    top, bottom = -0.6, len(groups.members) - 0.4
    values = {place: group.evaluation.value(key) for place, group in enumerate(groups.members)}
    defined = {place: value for place, value in values.items() if value.value is not None}

    marks: list[Mark] = []
    if (overall := groups.overall.value(key).value) is not None:
        marks.append(Line("overall", floats(overall, overall), floats(top, bottom), guide=True, color="muted"))
    for standing, (color, size) in _STANDINGS.items():
        places = [place for place in defined if _standing(groups.members[place], key, tested) == standing]
        middle, low, high = _ends([defined[place] for place in places])
        y = floats(*places)
        marks.append(Whiskers(f"{standing} intervals", low, y, high, y, color=color))
        marks.append(Points(standing, middle, y, hollow=standing == "small", size=size, color=color))

    longest = max(18, canvas.width // 22)
    ticks = tuple((float(place), short(group_name(group.name), longest)) for place, group in enumerate(groups.members))
    level = numbers.exact_percent(evaluation.terms.level)
    caption = [tr("{level} intervals. Dashed: all rows. Hollow: too small to judge.", level=level)]
    if tested:
        caption.append(tr("Large: worse than chance explains."))
    return Figure(
        "groups",
        tr("{metric} by {column}", metric=metric_name(key, evaluation), column=groups.split.column),
        Axis(metric_name(key, evaluation), padded(_limits(list(defined.values())))),
        Axis("", (bottom, top), ticks),
        tuple(marks),
        caption=paragraph(caption),
        basis=groups_basis(evaluation),
    )


def _standing(group: Subgroup, key: str, tested: bool) -> str:
    """It goes by the plotted metric, and not by another that the group may be worse in."""
    if key in group.worse_in:
        return "worse"
    too_small = key in group.too_small_for if tested else group.too_small
    return "small" if too_small else "usual"


def _limits(values: list[Value]) -> Range:
    """Whole numbers, so that the axis holds still through most of a drag."""
    _, low, high = _ends(values)
    return float(np.floor(low.min(initial=0))), float(np.ceil(high.max(initial=1)))


def _ends(values: list[Value]) -> tuple[Floats, Floats, Floats]:
    """The values, and their intervals' low and high ends. One with no interval is its own ends."""
    triples = [
        (each.value, each.value if each.low is None else each.low, each.value if each.high is None else each.high)
        for each in values
    ]
    middle, low, high = np.array(triples, dtype=np.float64).reshape(-1, 3).T
    return middle, low, high
