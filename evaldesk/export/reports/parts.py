"""What the HTML and the PDF report have in common: their headings, and the sizes of their figures."""

from dataclasses import replace
from typing import NamedTuple

from evaldesk import progress
from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.layout import FigureLayout, lay_out
from evaldesk.export.figures.sheet import POINTS_PER_MM
from evaldesk.export.figures.style import FigureStyle
from evaldesk.messages import msg, tr
from evaldesk.present.catalog import OF_TABLES
from evaldesk.present.tables.description import Cell
from evaldesk.workspace.evaluation import Evaluation

TEXT_WIDTH = 174.0  # in mm: A4 within its margins
HALF_WIDTH = 85.0
MOST_TABULATED = 30  # classes; a larger matrix is shown only as its figure

_TALLEST = 215.0
_TALLEST_MATRIX = 168.0  # it then fits on the first page, under a short summary
_STYLE = FigureStyle(font_size=8.0)
_STYLES = {
    "matrix": replace(_STYLE, title="", font_size=9.0),
    "histogram": replace(_STYLE, width=TEXT_WIDTH, height=82.0),
    "groups": replace(_STYLE, width=TEXT_WIDTH),
    "labels": replace(_STYLE, width=TEXT_WIDTH),
    "difference": replace(_STYLE, font_size=9.0),
}
_WIDE_AND_LOW = replace(_STYLE, width=TEXT_WIDTH, height=66.0)
_HALF = replace(_STYLE, width=HALF_WIDTH, height=79.0)  # three rows to a page


class Headings(NamedTuple):
    report: str
    summary: str
    warnings: str
    counts: str
    figures: str
    notes: str
    methods: str
    provenance: str


def headings() -> Headings:
    return Headings(
        report=tr("Classifier evaluation"),
        summary=tr("Summary"),
        warnings=tr("Warnings"),
        counts=tr("The counts as a table"),
        figures=tr("Figures"),
        notes=tr("Notes"),
        methods=tr("Methods"),
        provenance=tr("To reproduce this report"),
    )


def _laid_out(name: str, style: FigureStyle, evaluation: Evaluation, fonts: Fonts) -> FigureLayout:
    progress.report(msg("Drawing the figures…"))
    widest = TEXT_WIDTH * POINTS_PER_MM
    layout = lay_out(name, evaluation, style, fonts, widest)
    tallest = _TALLEST_MATRIX if name in OF_TABLES else _TALLEST
    too_tall = layout.height > tallest * POINTS_PER_MM
    return lay_out(name, evaluation, replace(style, height=tallest), fonts, widest) if too_tall else layout


def figure_layouts(names: list[str], evaluation: Evaluation, fonts: Fonts) -> tuple[FigureLayout, list[FigureLayout]]:
    """The matrix, and the others in the order in which they pair up."""
    others = [_laid_out(name, _STYLES.get(name, _HALF), evaluation, fonts) for name in names if name != "matrix"]
    # The histogram, then the squares of half the width, the other halves, and the wide ones.
    others.sort(key=lambda layout: (layout.figure.name != "histogram", is_wide(layout), not layout.figure.square))
    halves = [place for place, layout in enumerate(others) if not is_wide(layout)]
    if len(halves) % 2:  # the last has no partner, and takes the whole width unless it is square
        alone = others[halves[-1]].figure
        if not alone.square:
            others[halves[-1]] = _laid_out(alone.name, _WIDE_AND_LOW, evaluation, fonts)
    return _laid_out("matrix", _STYLES["matrix"], evaluation, fonts), others


def is_wide(layout: FigureLayout) -> bool:
    return layout.width > (HALF_WIDTH + 1) * POINTS_PER_MM


def value_and_aside(cell: Cell) -> tuple[str, str]:
    """A number, and the interval or the change that follows it in brackets."""
    if cell.number is None:
        return cell.text, ""
    value, bracket, rest = cell.text.partition(" (")
    return value, bracket.strip() + rest
