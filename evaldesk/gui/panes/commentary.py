"""The lower right of the window: the warnings, and the explanation of whatever is selected."""

import html
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, down, scrolling
from evaldesk.gui.widgets.text import label, literal
from evaldesk.gui.widgets.theme import GAP, SMALL
from evaldesk.messages import tr
from evaldesk.present.text.explanations import Explanation, explain
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace.evaluation import Evaluation

_MOST_REMEDIES = 2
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


class _Warning(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._caution: Caution | None = None
        self._text = label(wrap=True)
        self._buttons = [button("", partial(self._mend, place), "link") for place in range(_MOST_REMEDIES)]
        self.setProperty("role", "warning")
        layout = down(self._text, across(None, *self._buttons, spacing=0), spacing=0)
        layout.setContentsMargins(GAP, SMALL + 1, GAP, SMALL + 1)
        self.setLayout(layout)

    def _mend(self, place: int) -> None:
        if self._caution:
            _, edit = self._caution.remedies[place]
            self._desk.apply(edit)

    def present(self, caution: Caution | None) -> None:
        self._caution = caution
        if caution:
            self._text.setText(caution.message)
            names = [name for name, _ in caution.remedies]
            for place, remedy in enumerate(self._buttons):
                name = names[place] if place < len(names) else ""
                remedy.setText(literal(name))
                remedy.setAccessibleName(name)
                remedy.setVisible(bool(name))
        self.setVisible(caution is not None)


class Commentary(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._warnings: list[_Warning] = []  # kept and reused, since a drag shows them anew at each move
        self._warning_box = down()
        self._explained: str | None = None
        self._explanation = label(wrap=True)
        self._explanation.setObjectName("explanation")
        self._explanation.setTextFormat(Qt.TextFormat.RichText)
        self._explanation.setContentsMargins(6, 0, 0, 0)
        self._page = scrolling(down(self._warning_box, self._explanation, None, spacing=6))
        self._page.setMinimumHeight(64)
        self.setLayout(down(self._page))

    def warn(self, cautions: Sequence[Caution]) -> None:
        while len(self._warnings) < len(cautions):
            self._warnings.append(_Warning(self._desk))
            self._warning_box.addWidget(self._warnings[-1])
        for warning, caution in zip_longest(self._warnings, cautions):
            warning.present(caution)

    def explain(self, evaluation: Evaluation) -> None:
        focus = self._desk.focus
        if focus:
            self._explanation.setText(_as_html(explain(evaluation, focus)))
        elif evaluation.cell_keys:
            self._explanation.setText(_muted(tr("Select a metric or a cell to see what it means.")))
        else:
            self._explanation.setText(_muted(tr("Select a metric to see what it means.")))
        if focus != self._explained:
            self._explained = focus
            QTimer.singleShot(0, self, self._reveal_explanation)

    def _reveal_explanation(self) -> None:
        """Where warnings fill the pane, its first lines are brought into view."""
        top = self._explanation.y()
        hidden = top + min(self._explanation.height(), 100) - self._page.viewport().height()
        self._page.verticalScrollBar().setValue(min(hidden, top) if self._desk.focus else 0)
