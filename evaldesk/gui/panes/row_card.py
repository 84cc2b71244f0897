"""The selected row, whole: how it came out, its picture, and all its text."""

import math
from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtGui import (
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.pictures import Pictures
from evaldesk.gui.widgets.layouts import across
from evaldesk.gui.widgets.theme import SMALL, color, scaled
from evaldesk.messages import tr
from evaldesk.present.text import numbers
from evaldesk.present.text.rows import ListedRow, columns_to_read

_LARGEST_PICTURE = 480  # pixels
_LONG = 40  # characters; a longer value has a paragraph of its own, before the short ones


class _Picture(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.path: Path | None = None
        self.pictures = Pictures(desk.workers, self, math.ceil(_LARGEST_PICTURE * self.devicePixelRatioF()), 16)
        self.pictures.arrived.connect(self.update)
        self.setObjectName("row_picture")
        self.setAccessibleName(tr("Picture"))

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.pictures.paint(painter, QRect(0, 0, self.width(), self.width()), self.path)
        self.pictures.want([self.path] if self.path else [])


class RowCard(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._row: ListedRow | None = None
        self._picture = _Picture(desk)
        self._text = QTextEdit(readOnly=True)
        self._text.setObjectName("row_text")
        self._text.setAccessibleName(tr("The selected row"))
        self._text.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._text.setMinimumHeight(40)
        self._text.setUndoRedoEnabled(False)
        layout = across(self._picture, self._text, grow=self._text)
        layout.setContentsMargins(0, SMALL, 0, 0)
        self.setLayout(layout)

    def present(self, row: ListedRow | None) -> None:
        self.setVisible(row is not None)
        if row is self._row:
            return
        self._row = row
        self._text.clear()
        self._picture.path = row.picture if row else None
        self._picture.setVisible(self._picture.path is not None)
        self._picture.update()
        if row:
            _write(QTextCursor(self._text.document()), row)
            self._text.moveCursor(QTextCursor.MoveOperation.Start)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._picture.setFixedWidth(min(self.height() - SMALL, 2 * self.width() // 5, _LARGEST_PICTURE))


def _write(cursor: QTextCursor, row: ListedRow) -> None:
    """As plain runs of text, so that nothing in a cell is taken for markup."""

    def run(text: str, role: str, *, bold: bool = False) -> None:
        look = QTextCharFormat()
        look.setForeground(color(role))
        look.setFont(scaled(cursor.document().defaultFont(), bold=bold))
        cursor.insertText(text, look)

    def paragraph(pairs: list[tuple[str, str]]) -> None:
        spaced = QTextBlockFormat()
        spaced.setTopMargin(4)
        cursor.insertBlock(spaced)
        for place, (name, text) in enumerate(pairs):
            run(f"{'   ' if place else ''}{name}:\N{NO-BREAK SPACE}", "muted")
            run("\N{LINE SEPARATOR}".join(text.splitlines()), "ink")

    run(row.title, row.color, bold=True)
    run("  " + tr("row {number}", number=numbers.count(row.number)), "muted")
    paragraph(row.facts())
    if top := row.top_classes():
        paragraph([(tr("Top three"), top)])
    cells = ((row.listing.columns[place], row.cells[place]) for place in columns_to_read(row.evaluation))
    own = [(name, str(cell)) for name, cell in cells if cell is not None]
    for name, text in own:
        if len(text) > _LONG:
            paragraph([(name, text)])
    if short := [(name, text) for name, text in own if len(text) <= _LONG]:
        paragraph(short)
