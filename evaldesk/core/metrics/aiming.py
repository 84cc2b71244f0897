"""The counts at which a metric has a wanted value, with each class keeping its size."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.errors import InputError
from evaldesk.messages import msg

# Two cells are free, and one value fixes only one of them. So each metric moves the mistakes that it is about.
MISTAKES_MOVED = {
    **dict.fromkeys(("recall", "npv", "lr_negative"), ("fn",)),
    **dict.fromkeys(("specificity", "precision", "lr_positive"), ("fp",)),
    **dict.fromkeys(
        ("f1", "fbeta", "mcc", "accuracy", "balanced_accuracy", "kappa", "youden", "odds_ratio"), ("fn", "fp")
    ),
}


class _Path(NamedTuple):
    """Tables from the best to the worst, one mistake a step."""

    table_at: Callable[[int], Cells]
    steps: range


def cells_aimed_at(key: str, wanted: float, cells: Cells, terms: Terms) -> Cells:
    """The nearest that whole cases allow. A value that is out of reach is refused."""
    if not (cells.positives and cells.negatives):
        raise InputError(msg("A metric can be set only where both classes have cases."))
    metric = TWO_CLASS_METRICS[key]
    path = _path(cells, MISTAKES_MOVED[key])

    def value_at(step: int) -> float:
        return float(metric.of(path.table_at(step), terms))

    def badness(step: int) -> float:
        value = value_at(step)
        return 0.0 if math.isnan(value) else -metric.better * value

    ends = [value_at(step) for step in (*path.steps[:2], *path.steps[-2:])]
    low = min((end for end in ends if not math.isnan(end)), default=0.0)
    high = max((end for end in ends if not math.isnan(end)), default=0.0)
    crossing = bisect_left(path.steps, -metric.better * wanted, key=badness)
    nearby = [step for step in path.steps[max(0, crossing - 2) : crossing + 2] if math.isfinite(value_at(step))]
    if not (low <= wanted <= high and nearby):
        raise _out_of_reach(key, wanted, low, high)
    # Of two that are equally near, the worse, which does not flatter.
    return path.table_at(min(reversed(nearby), key=lambda step: round(abs(value_at(step) - wanted), 15)))


def _path(cells: Cells, moved: tuple[str, ...]) -> _Path:
    def with_mistakes(fn: int, fp: int) -> Cells:
        return Cells(tp=cells.positives - fn, fn=fn, fp=fp, tn=cells.negatives - fp)

    if moved == ("fn",):
        return _Path(lambda fn: with_mistakes(fn, cells.fp), range(cells.positives + 1))
    if moved == ("fp",):
        return _Path(lambda fp: with_mistakes(cells.fn, fp), range(cells.negatives + 1))
    mistakes = cells.fn + cells.fp

    def in_proportion(step: int) -> Cells:
        """Mistakes are mended in proportion to the present ones, and added in proportion to the right answers."""
        if step < mistakes:
            fn = _share_of(step, cells.fn, mistakes)
        else:
            fn = cells.fn + _share_of(step - mistakes, cells.tp, cells.tp + cells.tn)
        return with_mistakes(fn, step - fn)

    return _Path(in_proportion, range(cells.total + 1))


def _share_of(count: int, part: int, whole: int) -> int:
    """Rounded, in whole numbers throughout, since a float does not hold every count."""
    return (2 * count * part + whole) // (2 * whole) if whole else 0


def _out_of_reach(key: str, wanted: float, low: float, high: float) -> InputError:
    facts = {"wanted": f"{wanted:g}", "low": f"{low:.4g}", "high": "∞" if math.isinf(high) else f"{high:.4g}"}
    moved = [cell.upper() for cell in MISTAKES_MOVED[key]]
    return InputError(
        msg(
            "{wanted} is out of reach. With the class totals kept and {moved} changing, it runs from {low} to {high}.",
            moved=moved,
            **facts,
        )
    )
