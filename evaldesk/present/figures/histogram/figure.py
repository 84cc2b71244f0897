"""The histogram of scores, which the threshold cuts into the four cells, or two lines into six."""

import math

from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.description import Canvas, Figure, Text
from evaldesk.present.figures.histogram.areas import bar_for_each_class, four_areas
from evaldesk.present.figures.histogram.cut import CutHistogram, nearly_as_good
from evaldesk.present.figures.histogram.labels import sides_caption
from evaldesk.present.figures.histogram.layout import HistogramLayout
from evaldesk.present.scopes import ONE_TRUTH, SCORED
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.names import threshold_sentence
from evaldesk.workspace.evaluation import Evaluation, Scored

_SIDES = ("above", "below")


@serves(ONE_TRUTH)
def histogram_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    return variant_for(evaluation, _of_scores, four_areas, bar_for_each_class)(evaluation, canvas)


@serves(SCORED)
def _of_scores(evaluation: Scored, canvas: Canvas) -> Figure:
    layout = HistogramLayout(evaluation, canvas)
    histogram = CutHistogram(layout, evaluation)
    marks = histogram.marks()
    caption = _caption(evaluation, layout)
    if canvas.crowded:
        if off_axis := list(histogram.off_axis.values()):
            caption.append(tr("Dashed, and beyond the axis: {lines}.", lines=off_axis))
        marks = tuple(mark for mark in marks if not isinstance(mark, Text))
        above, below = (
            " · ".join(each.text for each in histogram.of_sides if each.id.endswith(side)) for side in _SIDES
        )
        caption.insert(0, sides_caption(above, below) if below else above)
    return Figure(
        "histogram",
        layout.words.title,
        layout.x_axis(),
        layout.y_axis(),
        marks,
        follow=lambda moved: CutHistogram(layout, moved).marks(),
        caption="\n".join(filter(None, (threshold_sentence(evaluation), paragraph(caption)))),
        legend="above",
        basis=basis_line(evaluation, leaving_out=("what_if", "restated", "population")),
        threshold_at=layout.axis.threshold_at,
        to_score=layout.axis.score,
    )


def _caption(evaluation: Scored, layout: HistogramLayout) -> list[str]:
    lines = []
    if nearly := nearly_as_good(evaluation):
        lines += layout.axis.nearly_caption(nearly, layout.x_range)
    if math.isfinite(layout.scale.ceiling):
        lines.append(tr("Both sides share one scale. Bars whose ends fade are taller than it."))
    if evaluation.what_if:
        lines.append(tr("It is pale because it shows the data, and not the what-if."))
    return lines
