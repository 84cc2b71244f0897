"""The axis of a metric. A total is written out with its unit, where a plotting library would write 1e+06."""

import math

from evaldesk.present.figures.description import Axis, Range
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.evaluation import Evaluation


def round_up(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(number))
    return next(power * lead for lead in (1, 2, 5, 10) if power * lead >= number)


def metric_axis(key: str, evaluation: Evaluation, limits: Range, most_ticks: int) -> Axis:
    name = metric_name(key, evaluation)
    if key not in numbers.TOTAL_KEYS:
        return Axis(name, limits)
    step = round_up((limits[1] - limits[0]) / max(2, most_ticks))
    places = max(0, -math.floor(math.log10(step)))
    view = evaluation.view if key in numbers.MONEY_KEYS else None
    values = (step * index for index in range(math.ceil(limits[0] / step), math.floor(limits[1] / step) + 1))
    ticks = ((value, numbers.with_unit(f"{value:,.{places}f}".replace("-", "−"), view)) for value in values)
    return Axis(name, limits, tuple(ticks))
