"""A report's figures and tables, sized for an A4 page. The HTML and the PDF are both filled from these."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from evaldesk import progress
from evaldesk.export.figures.drawing import Frame, draw
from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.images import as_svg
from evaldesk.export.figures.style import POINTS_PER_MM, FigureStyle
from evaldesk.export.reports.page_tables import PageTable, page_table
from evaldesk.messages import current_language, msg, tr
from evaldesk.present import catalog
from evaldesk.present.figures.description import Text
from evaldesk.present.report import Appendix, FirstPage, appendix, first_page
from evaldesk.present.scopes import MANY_LABELS, SCORED
from evaldesk.present.text.names import threshold_sentence
from evaldesk.workspace.evaluation import Evaluation

TEXT_WIDTH = 174.0  # in mm: A4 within its margins
_HALF_WIDTH = 85.0
_GUTTER = 5.0
_TALLEST = 225.0
_MOST_TABULATED = 30  # classes; a larger matrix is shown only as its figure
_MOST_ON_FIRST_PAGE = 12  # classes or labels; more are drawn again in the appendix
_LONGEST_NOTES = 800  # characters, where a line break counts as 80; longer notes follow the first page
_STYLE = FigureStyle(font_size=8.0)
_WIDE = ("groups", "labels", "difference", "matrix")


class PageFigure(NamedTuple):
    name: str
    title: str
    svg: str
    width: float  # in points, as is the height
    height: float
    wide: bool
    has_numbers: bool  # written on its plot


@dataclass(frozen=True)
class Pages:
    language: str
    headings: dict[str, str]
    first: FirstPage
    notes_fit: bool
    picture: PageFigure
    matrix: PageFigure
    metrics: PageTable
    appendix: Appendix | None
    has_further_warnings: bool  # beyond the first page's caveat
    tables: list[PageTable]  # of the appendix, as are the figures
    figures: list[PageFigure]


def pages_of(evaluation: Evaluation, fonts: Fonts, *, with_appendix: bool) -> Pages:
    """To be called within `settings.drawing`."""
    first, printed = first_page(evaluation), catalog.on_paper(evaluation)
    picture = "labels" if MANY_LABELS.covers(printed) else "histogram"
    picture_height = 50 if SCORED.covers(printed) or picture == "labels" else 36
    matrix_width = 76.0 if len(printed.classes) <= 4 else 104.0
    beside_matrix = (TEXT_WIDTH - matrix_width - _GUTTER) * POINTS_PER_MM
    matrix = _figure("matrix", printed, fonts, matrix_width, 38)
    is_legible = matrix.has_numbers and len(printed.classes) <= _MOST_ON_FIRST_PAGE
    rest = appendix(evaluation) if with_appendix else None
    return Pages(
        language=current_language(),
        headings=_headings(),
        first=first,
        notes_fit=len(first.notes) + 80 * first.notes.count("\n") <= _LONGEST_NOTES,
        picture=_figure(picture, printed, fonts, TEXT_WIDTH, picture_height),
        matrix=matrix,
        metrics=page_table(first.metrics, fonts, beside_matrix, whole=True),
        appendix=rest,
        has_further_warnings=rest is not None and any(each not in first.caveat for each in rest.warnings),
        tables=list(_tables(printed, fonts, has_matrix=is_legible)) if with_appendix else [],
        figures=_figures(printed, fonts, has_matrix=is_legible) if with_appendix else [],
    )


def _headings() -> dict[str, str]:
    return {
        "caveat": tr("Caveat"),
        "notes": tr("Notes"),
        "notes_follow": tr("The notes follow on the next page."),
        "appendix": tr("Appendix"),
        "summary": tr("In more detail"),
        "warnings": tr("Warnings"),
        "figures": tr("Figures"),
        "methods": tr("Methods"),
        "provenance": tr("To reproduce this report"),
    }


def _figure(
    name: str, evaluation: Evaluation, fonts: Fonts, width: float | None, plot_height: float | None = None
) -> PageFigure:
    """The sizes are in mm. Only those of the first page have their height set."""
    progress.report(msg("Drawing the figures…"))
    style = replace(_STYLE, width=width)
    told = threshold_sentence(evaluation) if plot_height else ""
    frame = Frame(TEXT_WIDTH * POINTS_PER_MM, plot_height and plot_height * POINTS_PER_MM, told)
    drawn = draw(name, evaluation, style, fonts, frame)
    if drawn.size[1] > _TALLEST * POINTS_PER_MM:
        drawn = draw(name, evaluation, replace(style, height=_TALLEST), fonts, frame)
    is_wide = drawn.size[0] > (_HALF_WIDTH + 1) * POINTS_PER_MM
    has_numbers = any(isinstance(mark, Text) for mark in drawn.description.marks)
    return PageFigure(name, drawn.description.title, as_svg(drawn), *drawn.size, is_wide, has_numbers)


def _figures(evaluation: Evaluation, fonts: Fonts, *, has_matrix: bool) -> list[PageFigure]:
    """Those that the first page lacks, or has too little room for. Halves of a like height come together."""
    has_room = {
        "histogram": True,
        "matrix": has_matrix,
        "labels": len(evaluation.loaded.label_names) <= _MOST_ON_FIRST_PAGE,
    }
    names = [name for name in catalog.figures_in_use(evaluation) if not has_room.get(name)]
    widths = {name: None if name in catalog.OF_TABLES else TEXT_WIDTH for name in _WIDE}
    figures = [_figure(name, evaluation, fonts, widths.get(name, _HALF_WIDTH)) for name in names]
    return sorted(figures, key=lambda figure: (figure.wide, figure.height < figure.width))


def _tables(evaluation: Evaluation, fonts: Fonts, *, has_matrix: bool) -> Iterator[PageTable]:
    has_counts = has_matrix and evaluation.view.shares == "counts"
    is_needless = {
        "metrics": True,
        "matrix": has_counts or len(evaluation.classes) > _MOST_TABULATED,
        "confusions": has_counts,
    }
    for entry in catalog.tables_in_use(evaluation):
        if not is_needless.get(entry.name) and (table := entry.readable(evaluation)).rows:
            yield page_table(table, fonts, TEXT_WIDTH * POINTS_PER_MM)
