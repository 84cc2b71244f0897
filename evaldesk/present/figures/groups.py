"""One metric of each group, as a dot plot, or for dates as a line over time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.grouping import MISSING, OTHER, period_number
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.description import (
    Axis,
    Band,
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
from evaldesk.present.figures.totals_axis import metric_axis
from evaldesk.present.scopes import GROUPS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.groups import groups_basis, plotted_key
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import group_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.evaluation.subgroups import Subgroup, subgroups_of, tested_rates

# How a group stands, and the colour and the size of its dot.
_STANDINGS = {"usual": ("series0", 7), "small": ("faint", 7), "worse": ("worse", 11)}


class _Dots(NamedTuple):
    """Each array has an entry for each group that has a value. One with no interval is its own ends."""

    places: Floats
    values: Floats
    low: Floats
    high: Floats
    standings: NDArray[np.str_]

    @classmethod
    def of(cls, groups: list[Subgroup], places: Ints, key: str, evaluation: Evaluation) -> "_Dots":
        measured = [group.evaluation.value(key) for group in groups]
        values, low, high = np.array([(each.value, each.low, each.high) for each in measured], dtype=np.float64).T
        standings = np.array([_standing(group, key, key in tested_rates(evaluation)) for group in groups])
        dots = cls(places.astype(np.float64), values, np.fmin(low, values), np.fmax(high, values), standings)
        return dots.where(~np.isnan(values))

    def where(self, chosen: Mask) -> "_Dots":
        return _Dots._make(each[chosen] for each in self)

    @property
    def limits(self) -> Range:
        """Whole numbers, so that the axis holds still through most of a drag."""
        return float(np.floor(self.low.min(initial=0))), float(np.ceil(self.high.max(initial=1)))


@serves(GROUPS)
def groups_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    groups = subgroups_of(evaluation)
    key = plotted_key(evaluation)
    period = grouping(evaluation.loaded, groups.split).period
    dated = [group for group in groups.members if group.name not in (OTHER, MISSING)]
    if period and len(dated) > 1 and not canvas.every_point:  # as data, each point has its group's name
        return _over_time(evaluation, canvas, key, dated, period)
    top, bottom = -0.6, len(groups.members) - 0.4
    dots = _Dots.of(groups.members, np.arange(len(groups.members)), key, evaluation)
    marks: list[Mark] = []
    if (overall := groups.overall.value(key).value) is not None:
        marks.append(Line("overall", floats(overall, overall), floats(top, bottom), guide=True, color="muted"))
    for standing, (color, size) in _STANDINGS.items():
        own = dots.where(dots.standings == standing)
        marks.append(Whiskers(f"{standing} intervals", own.low, own.places, own.high, own.places, color=color))
        marks.append(Points(standing, own.values, own.places, hollow=standing == "small", size=size, color=color))
    longest = max(18, canvas.width // 22)
    ticks = tuple(
        (float(place), canvas.fitted(group_name(group.name), longest)) for place, group in enumerate(groups.members)
    )
    return Figure(
        "groups",
        _title(evaluation, key),
        metric_axis(key, evaluation, padded(dots.limits), canvas.width // 110),
        Axis("", (bottom, top), ticks, of_names=True),
        tuple(marks),
        caption=paragraph(_caption(evaluation, key)),
        basis=groups_basis(evaluation),
        group_at=lambda _, y: round(y),
    )


def _over_time(evaluation: Evaluation, canvas: Canvas, key: str, dated: list[Subgroup], period: str) -> Figure:
    """The line breaks where a period has no value, since nothing is known of it."""
    groups = subgroups_of(evaluation)
    times = np.array([period_number(group.name, period) for group in dated])
    step = float(np.quantile(np.diff(times), 0.5, method="lower"))  # monthly data may be dated by the day
    x_range = (float(times.min()) - step / 2, float(times.max()) + step / 2)
    dots = _Dots.of(dated, times, key, evaluation)
    marks: list[Mark] = []
    runs = np.cumsum(np.diff(dots.places, prepend=-np.inf) > 1.5 * step)
    for run in np.unique(runs).tolist():
        own = dots.where(runs == run)
        x, low, high = own.places, own.low, own.high
        if len(x) == 1:  # a band needs some width
            x, low, high = x + floats(-step, step) / 4, np.repeat(low, 2), np.repeat(high, 2)
        marks.append(Band(f"band {run}", x, low, high, color="series0", alpha=0.16))
        marks.append(Line(f"line {run}", own.places, own.values, color="series0"))
    if (overall := groups.overall.value(key).value) is not None:
        marks.append(Line("overall", floats(*x_range), floats(overall, overall), guide=True, color="muted"))
    for standing, (color, size) in _STANDINGS.items():
        own = dots.where(dots.standings == standing)
        marks.append(Points(standing, own.places, own.values, hollow=standing == "small", size=size - 2, color=color))
    caption = _caption(evaluation, key)
    rows = {name: numbers.count(each.rows_used) for name, each in groups.evaluations.items()}
    if OTHER in rows:
        caption.append(tr("Only the fullest periods are drawn. The others hold {count} rows.", count=rows[OTHER]))
    if MISSING in rows:
        caption.append(tr("Rows with no date: {count}.", count=rows[MISSING]))
    return Figure(
        "groups",
        _title(evaluation, key),
        Axis("", x_range, _time_ticks(dated, times, x_range, canvas)),
        metric_axis(key, evaluation, padded(dots.limits), 6),
        tuple(marks),
        caption=paragraph(caption),
        basis=groups_basis(evaluation),
        group_at=lambda x, _: int(np.abs(times - x).argmin()),  # the dated groups come first
    )


def _time_ticks(dated: list[Subgroup], times: Ints, x_range: Range, canvas: Canvas) -> tuple[tuple[float, str], ...]:
    """As many names as have room, and none that would hang over the right edge."""
    room = (x_range[1] - x_range[0]) * (8 * len(dated[0].name) + 6) / canvas.width
    ticks: list[tuple[float, str]] = []
    for time, group in zip(times.tolist(), dated, strict=True):
        if time - (ticks[-1][0] if ticks else x_range[0] - 0.85 * room) >= room and x_range[1] - time >= 0.3 * room:
            ticks.append((float(time), group.name))
    return tuple(ticks) or ((float(times[0]), dated[0].name),)


def _title(evaluation: Evaluation, key: str) -> str:
    return tr("{metric} by {column}", metric=value_name(key, evaluation), column=subgroups_of(evaluation).split.column)


def _caption(evaluation: Evaluation, key: str) -> list[str]:
    level = numbers.exact_percent(evaluation.terms.level)
    caption = [tr("{level} intervals. Dashed: all rows. Hollow: too small to judge.", level=level)]
    if key in tested_rates(evaluation):
        caption.append(tr("Large: worse than chance explains."))
    return caption


def _standing(group: Subgroup, key: str, tested: bool) -> str:
    """It goes by the plotted metric, and not by another that the group may be worse in."""
    if key in group.worse_in:
        return "worse"
    too_small = key in group.too_small_for if tested else group.too_small
    return "small" if too_small else "usual"
