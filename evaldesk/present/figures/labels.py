"""Each of many labels' F1, as a dot plot."""

import numpy as np

from evaldesk.messages import tr
from evaldesk.present.figures.description import Axis, Canvas, Figure, Line, Mark, Points, Whiskers, floats, padded
from evaldesk.present.figures.palette import series
from evaldesk.present.scopes import LABELS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.labels import labels_basis
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import board_of

_ROW_HEIGHT = 17  # pixels
_MOST_IN_PRINT = 40


@serves(LABELS)
def labels_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    """The lowest first, and as many as have room."""
    board = board_of(evaluation)
    values = board.label_values("f1")
    defined = np.flatnonzero(~np.isnan(values))
    room = max(3, canvas.height // _ROW_HEIGHT) if canvas.height else _MOST_IN_PRINT
    shown = defined[np.argsort(values[defined], kind="stable")][: None if canvas.every_point else room].tolist()
    measured = [board.label_value(label, "f1") for label in shown]
    middle, low, high = np.array([(each.value, each.low, each.high) for each in measured], float).reshape(-1, 3).T
    places = np.arange(len(shown), dtype=np.float64)
    top, bottom = -0.6, max(1, len(shown)) - 0.4
    marks: list[Mark] = []
    if (macro := board.value("f1_macro", interval=False).value) is not None:
        name = metric_name("f1_macro", evaluation)
        marks.append(Line("macro", floats(macro, macro), floats(top, bottom), guide=True, color="muted", label=name))
    marks.append(Whiskers("intervals", np.fmin(low, middle), places, np.fmax(high, middle), places, color=series(0)))
    marks.append(Points("labels", middle, places, size=7, color=series(0)))
    longest = max(18, canvas.width // 22)
    ticks = tuple((float(place), canvas.fitted(board.names[label], longest)) for place, label in enumerate(shown))
    title = tr("F1 of each label")
    if len(shown) < len(values):
        title = tr("F1 of the lowest {shown} of {count} labels", shown=len(shown), count=len(values))
    level = numbers.exact_percent(evaluation.terms.level)
    return Figure(
        "labels",
        title,
        Axis(metric_name("f1", evaluation), padded((0.0, 1.0))),
        Axis("", (bottom, top), ticks, of_names=True),
        tuple(marks),
        legend="above",
        caption=tr("The lines are {level} intervals.", level=level),
        basis=labels_basis(evaluation),
        group_at=lambda _, y: shown[round(y)] if 0 <= round(y) < len(shown) else -1,
    )
