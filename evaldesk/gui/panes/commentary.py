"""The lower right of the window: a warning, and whatever is selected: a metric, a cell or a row."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from evaldesk.gui.panes.notice import Notice
from evaldesk.gui.panes.row_card import RowCard
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import down, scrolling
from evaldesk.gui.widgets.text import label
from evaldesk.messages import counted, tr
from evaldesk.present.grid import Grid
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.present.text.explanations import Explanation, explain
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace.evaluation import Evaluation

_LEAST_HEIGHT = 100  # pixels: a warning with its action
_ONE_LINE = 52  # characters; formulas that are shorter than this together share a line


def _plain(text: str) -> str:
    return html.escape(text, quote=False)


def _muted(markup: str) -> str:
    return f'<span style="color:{theme.palette()["muted"]}">{markup}</span>'


def _term(text: str, cell: str | None) -> str:
    """A part of a formula, in the colour of the cell that it stands for."""
    if cell is None:
        return _plain(text)
    shade = theme.palette()[f"{cell}_text"]
    return f'<b style="color:{shade}">{_plain(text)}</b>'


def _as_html(explanation: Explanation) -> str:
    formulas = ["".join(_term(text, cell) for text, cell in formula) for formula in explanation.formulas]
    length = sum(len(text) for formula in explanation.formulas for text, _ in formula)
    separator = " " if length < _ONE_LINE else "<br>"
    paragraphs = [
        f"<b>{_plain(explanation.title)}</b>: {_plain(explanation.question)}",
        _plain(explanation.sentence),
        separator.join(formulas),
        _muted("<br>".join(map(_plain, explanation.notes))),
    ]
    return "".join(f'<p style="margin:0 0 6px 0">{paragraph}</p>' for paragraph in paragraphs if paragraph)


def _invitation(evaluation: Evaluation) -> str:
    if not TWO_CLASS.covers(evaluation):
        return tr("Select a metric to see what it means.")
    if evaluation.review is not None:
        return tr("Select a metric or a cell to see what it means.")
    return tr("Select a metric or a cell to see what it means. Type over either to try a what-if.")


class Commentary(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._desk = services.desk
        self._banner = services.banner
        self._notice = Notice(services)
        self.waiting = button("", self._make_way_for_notice, "alert")  # for the pane's heading
        self.waiting.setIcon(theme.icon("warning"))
        self._row = RowCard(services.desk)
        self._explanation = label(wrap=True)
        self._explanation.setObjectName("explanation")
        self._explanation.setTextFormat(Qt.TextFormat.RichText)
        self._explanation.setContentsMargins(6, 0, 0, 0)
        self._page = scrolling(down(self._notice, self._explanation, None, spacing=6))
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.setLayout(down(self._page, self._row, spacing=0))

    def warn(self, cautions: Sequence[Caution]) -> None:
        """While a message, a row or a metric has their place, the warnings wait behind a button.

        A cell does not take it, since a cell is as often selected just to type in it.
        """
        cautions = [caution for caution in cautions if caution.code not in self._desk.dismissed]
        has_place = (
            self._banner.isHidden() and self._desk.row is None and self._desk.focus not in self._desk.evaluation.keys
        )
        self._notice.present(cautions if has_place else ())
        self.waiting.setVisible(bool(cautions) and not has_place)
        if not self.waiting.isHidden():
            self.waiting.setText(str(len(cautions)))
            self.waiting.setAccessibleName(str(counted("{n:,} warning", "{n:,} warnings", len(cautions))))
            self.waiting.setToolTip(self.waiting.accessibleName())

    @property
    def is_warning(self) -> bool:
        return self._notice.isVisible()

    def _make_way_for_notice(self) -> None:
        self._banner.hide()
        self._desk.look_at(None)

    def explain(self, evaluation: Evaluation) -> None:
        self._page.setVisible(self._desk.row is None)
        self._row.present(self._desk.row)
        text = self._about_selection(evaluation)
        self._explanation.setText(text or _muted(_invitation(evaluation)))
        self._explanation.setVisible(bool(text) or self._notice.isHidden())  # a warning is enough to read

    def _about_selection(self, evaluation: Evaluation) -> str:
        if self._desk.focus:
            return _as_html(explain(evaluation, self._desk.focus))
        if self._desk.rows.cell and not evaluation.cell_keys:
            grid = Grid(evaluation)
            return _plain(grid.describe(*grid.place_of(*self._desk.rows.cell)))
        return ""
