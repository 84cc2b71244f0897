"""The list of metrics: name, value, a bar with its whisker, and the interval in figures."""

import math
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from evaldesk.core.metrics.values import Value
from evaldesk.export.tables.as_text import delimited
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.painted_table import LEFT, PADDING, RIGHT, Index, PaintedTable, Role, ShapedModel, write
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.tables.metrics import metrics_table
from evaldesk.workspace import edits

_BOX = 20  # the width taken by the box that keeps a metric on show
_NAME, _VALUE, _BAR, _INTERVAL, _EXTRA = range(5)


@dataclass(frozen=True)
class MetricRow:
    key: str
    name: str
    value: Value | None  # None while it is being worked out
    text: str
    interval: str = ""
    extra: str = ""  # its change in a what-if, whether it is restated, or n/N
    extra_color: str = "muted"
    kept: bool | None = None  # whether it stays on show; None while the list is not being chosen from
    range: tuple[float, float] = (0.0, 1.0)


class _Model(ShapedModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[MetricRow] = []

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        reason = str(row.value.undefined or "") if row.value else ""
        if role == Role.DisplayRole:
            return (row.name, row.text, reason, row.interval, row.extra)[index.column()]
        if role == Role.CheckStateRole and index.column() == _NAME and row.kept is not None:
            return Qt.CheckState.Checked if row.kept else Qt.CheckState.Unchecked
        return tip(reason or f"{row.name} {row.text}  {row.interval}") if role == Role.ToolTipRole else None


class MetricsView(PaintedTable):
    def __init__(self, desk: Desk) -> None:
        self._model = _Model()
        super().__init__(self._model, tr("Metrics"))
        self.desk = desk
        self._bold, self._small = scaled(self.font(), 1.1, bold=True), scaled(self.font(), 0.92)
        self._widths: list[int] = []
        self.setObjectName("metrics_table")
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def present(self, rows: list[MetricRow]) -> None:
        self._model.renew((len(rows), 5), lambda: setattr(self._model, "rows", rows))
        self._model.dataChanged.emit(self._model.index(0, 0), self._model.index(len(rows) - 1, 4))
        line = self.verticalHeader().defaultSectionSize()
        self.setMinimumHeight(min(4, len(rows)) * line)
        self.setMaximumHeight(len(rows) * line)
        plain, bold, small = (QFontMetrics(font).horizontalAdvance for font in (self.font(), self._bold, self._small))
        widths = [
            max(plain(row.name) + _BOX * (row.kept is not None) for row in rows),
            max(bold(row.text if row.value and row.value.value is not None else "−0.000") for row in rows),
            0,
            max(small(row.interval) for row in rows),
            max(small(row.extra) for row in rows),
        ]
        # Columns only widen during a drag, so that the bars hold still.
        self._widths = list(map(max, widths, self._widths)) if self.desk.dragging and self._widths else widths
        self._fit()

    def _fit(self) -> None:
        widths, room = [width and width + 2 * PADDING + 1 for width in self._widths], self.viewport().width()
        if widths:
            widths[_NAME] = min(widths[_NAME], max(80, room - sum(widths[1:])))
            widths[_BAR] = max(0, room - sum(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paint_cells(self, painter: QPainter, rows: range, _: range) -> None:
        for place in rows:
            row, rects = self._model.rows[place], [self.cell_rect(place, column) for column in range(5)]
            whole = QRect(0, rects[0].top() + 1, self.viewport().width() - 1, rects[0].height() - 2)
            current = self.hasFocus() and place == self.currentIndex().row()
            painter.setPen(QPen(color("accent", 0.6)) if current else Qt.PenStyle.NoPen)
            painter.setBrush(color("info", float(row.key == self.desk.focus)))
            painter.drawRoundedRect(whole, 5, 5)
            if row.kept is not None:
                _paint_box(painter, rects[_NAME], row.kept)
            painter.setFont(self.font())
            write(painter, rects[_NAME].adjusted(_BOX * (row.kept is not None), 0, 0, 0), row.name, "ink")
            painter.setFont(self._small)
            if row.value is None or row.value.value is None:
                text = f"{row.text}: {row.value.undefined}" if row.value else row.text
                write(painter, whole.adjusted(rects[_VALUE].left(), 0, 0, 0), text, "muted")
                continue
            write(painter, rects[_INTERVAL], row.interval, "muted", RIGHT)
            write(painter, rects[_EXTRA], row.extra, row.extra_color, RIGHT)
            painter.setFont(self._bold)
            write(painter, rects[_VALUE], row.text, "ink", LEFT)
            _paint_bar(painter, QRectF(rects[_BAR]).adjusted(4, 0, -4, 0), row.range, row.value)

    def _toggle(self, place: int) -> None:
        row = self._model.rows[place]
        self.desk.apply(edits.show_metric, row.key, not row.kept)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = self.rowAt(int(event.position().y()))
        if place >= 0:
            row = self._model.rows[place]
            if row.kept is not None and event.position().x() < _BOX + PADDING:
                self._toggle(place)
            else:
                self.desk.look_at(None if row.key == self.desk.focus else row.key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and before >= 0 and self._model.rows[before].kept is not None:
            self._toggle(before)
            return
        super().keyPressEvent(event)
        place = self.currentIndex().row()
        if place >= 0 and (place != before or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space)):
            self.desk.look_at(self._model.rows[place].key)

    def copy(self) -> None:
        keys = [row.key for row in self._model.rows if row.value]
        QGuiApplication.clipboard().setText(delimited(metrics_table(self.desk.evaluation, keys), "\t"))


def _paint_box(painter: QPainter, cell: QRect, kept: bool) -> None:
    box = QRectF(cell.left() + PADDING + 0.5, cell.center().y() - 5.5, 12, 12)
    painter.setPen(color("accent" if kept else "faint"))
    painter.setBrush(color("accent" if kept else "card"))
    painter.drawRoundedRect(box, 3, 3)
    if kept:
        painter.setPen(QPen(color("card"), 1.8))
        x, y = box.left(), box.top()
        painter.drawLines([QLineF(x + 3, y + 6.5, x + 5, y + 9), QLineF(x + 5, y + 9, x + 9.5, y + 3.5)])


def _paint_bar(painter: QPainter, room: QRectF, limits: tuple[float, float], value: Value) -> None:
    """From zero, which is in the middle for a metric that can be negative. An unbounded metric has none."""
    low, high = limits
    if room.width() < 24 or math.isinf(high - low) or value.value is None:
        return

    def x(number: float) -> float:
        return room.left() + room.width() * (number - low) / (high - low)

    middle = round(room.center().y())
    painter.fillRect(QRectF(room.left(), middle - 3, room.width(), 6), color("track"))
    painter.fillRect(QRectF(x(0), middle - 3, x(value.value) - x(0), 6).normalized(), color("series0", 0.75))
    if value.low is not None and value.high is not None:
        left, right = x(value.low), x(value.high)
        painter.setPen(QPen(color("ink"), 1))
        caps = [QLineF(end, middle - 6, end, middle + 6) for end in (left, right)]
        painter.drawLines([QLineF(left, middle, right, middle), *caps])
