"""The list of metrics: name, value, a bar with its whisker, and the interval in figures."""

import math
from functools import lru_cache, partial
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from evaldesk.core.metrics.values import Value
from evaldesk.export.tables.pasting import pasted_table
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.metric_editor import KEY_ROLE, MetricEditor
from evaldesk.gui.widgets.copying_table import LEFT, PADDING, RIGHT, Index, Role, put_on_clipboard
from evaldesk.gui.widgets.painted_table import PaintedTable, ShapedModel, Span, write
from evaldesk.gui.widgets.text import text_width, tip
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.catalog import on_paper
from evaldesk.present.tables.metrics import metrics_for_people, metrics_table
from evaldesk.workspace import edits

_BOX = 20  # the width taken by the box that keeps a metric on show
_COLUMNS = range(5)
_NAME, _VALUE, _BAR, _INTERVAL, _ASIDE = _COLUMNS


class MetricRow(NamedTuple):
    key: str
    name: str
    kept: bool | None  # whether it stays on show; None while the list is not being chosen from
    range: tuple[float, float]
    editable: bool
    value: Value | None = None  # None while it is being worked out
    text: str = "…"
    interval: str = ""
    brief_interval: str = ""  # for where a long value leaves too little room
    aside: str = ""  # its change in a what-if, whether it is restated, or n/N
    aside_color: str = "muted"

    @property
    def defined(self) -> bool:
        return self.value is not None and self.value.value is not None

    @property
    def has_bar(self) -> bool:
        return not math.isinf(self.range[1] - self.range[0])

    @property
    def indent(self) -> int:
        """The room that its box takes before its name."""
        return 0 if self.kept is None else _BOX


class _Places(NamedTuple):
    """Where the parts of a row stand."""

    whole: QRect
    name: QRect
    after_name: QRect
    numbers: QRect  # the value and its interval, with the bar between them
    bar: QRect
    aside: QRect


@lru_cache(maxsize=64)
def _places_in_row(columns: tuple[Span, ...], top: int, width: int, height: int) -> _Places:
    name, value, bar, interval, aside = (QRect(left, top, across, height) for left, across in columns)
    whole = QRect(0, top + 1, width - 1, height - 2)
    after_name = whole.adjusted(value.left(), 0, 0, 0)
    return _Places(whole, name, after_name, value.united(interval), bar.adjusted(4, 0, -4, 0), aside)


class _Model(ShapedModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[MetricRow] = []

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.column() == _VALUE and self.rows[index.row()].editable
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if editable else super().flags(index)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        reason = str(row.value.undefined or "") if row.value else ""
        if role == Role.DisplayRole:
            return (row.name, row.text, reason, row.interval, row.aside)[index.column()]
        if role == KEY_ROLE:
            return row.key
        if role == Role.CheckStateRole and index.column() == _NAME and row.kept is not None:
            return Qt.CheckState.Checked if row.kept else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            return tip(reason or f"{row.name} {row.text}  {row.interval}")
        return None


class MetricsView(PaintedTable):
    def __init__(self, desk: Desk) -> None:
        self._model = _Model()
        super().__init__(self._model, tr("Metrics"))
        self.desk = desk
        self._bold = scaled(self.font(), 1.1, bold=True)
        self._small = scaled(self.font(), 0.92)
        self._text_widths = [0 for _ in _COLUMNS]
        self.setObjectName("metrics_table")
        self.setItemDelegate(MetricEditor(desk, self))
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def present(self, rows: list[MetricRow]) -> None:
        with self._model.changing(len(rows), len(_COLUMNS)):
            self._model.rows = rows
        row_height = self.verticalHeader().defaultSectionSize()
        self.setMinimumHeight(min(4, len(rows)) * row_height)
        self.setMaximumHeight(len(rows) * row_height)
        widths = self._measure(rows)
        if self.desk.dragging:  # columns only widen then, so that the bars hold still
            widths = list(map(max, widths, self._text_widths))
        if widths != self._text_widths:
            self._text_widths = widths
            self._fit()

    def _measure(self, rows: list[MetricRow]) -> list[int]:
        plain = partial(text_width, self.font())
        bold = partial(text_width, self._bold)
        small = partial(text_width, self._small)

        def of_value(row: MetricRow) -> int:
            return bold(row.text if row.defined else "−0.000")

        # A metric with no bar, such as a sum of money, may take the bars' room for its long numbers.
        with_bars = [row for row in rows if row.has_bar] or rows
        value = max(map(of_value, with_bars))
        interval = max(small(row.interval) for row in with_bars)
        longest = max(of_value(row) + small(row.interval) for row in rows)
        return [
            max(row.indent + plain(row.name) for row in rows),
            value,
            max(0, longest + PADDING - value - interval),  # and whatever is left
            interval,
            max(small(row.aside) for row in rows),
        ]

    def _fit(self) -> None:
        room = self.viewport().width()
        widths = [width + 2 * PADDING + 1 if width else 0 for width in self._text_widths]
        beside_name = sum(widths) - widths[_NAME] - widths[_BAR]
        widths[_NAME] = min(widths[_NAME], max(80, room - beside_name))
        widths[_BAR] = max(0, room - sum(widths) + widths[_BAR])
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paint_cells(self, painter: QPainter) -> None:
        columns = self.column_spans()
        current = self.currentIndex().row() if self.hasFocus() else None
        font, width, height = self.font(), self.viewport().width(), self.verticalHeader().defaultSectionSize()
        for place in self.rows_in_view():
            row = self._model.rows[place]
            places = _places_in_row(columns, self.rowViewportPosition(place), width, height)
            is_explained = row.key == self.desk.focus
            if place == current or is_explained:
                painter.setPen(QPen(color("accent", 0.6)) if place == current else Qt.PenStyle.NoPen)
                painter.setBrush(color("info") if is_explained else Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(places.whole, 5, 5)
            if row.kept is not None:
                _paint_box(painter, places.name, row.kept)
            write(painter, places.name.adjusted(row.indent, 0, 0, 0), row.name, font, "ink")
            self._paint_value(painter, row, places)

    def _paint_value(self, painter: QPainter, row: MetricRow, places: _Places) -> None:
        if not (row.value and row.defined):
            text = f"{row.text}: {row.value.undefined}" if row.value else row.text
            write(painter, places.after_name, text, self._small, "muted")
            return
        beside_value = places.numbers.adjusted(text_width(self._bold, row.text) + PADDING, 0, 0, 0)
        fits = text_width(self._small, row.interval) <= beside_value.width() - 2 * PADDING
        interval = row.interval if fits else row.brief_interval or row.interval
        write(painter, beside_value, interval, self._small, "muted", RIGHT)
        write(painter, places.aside, row.aside, self._small, row.aside_color, RIGHT)
        write(painter, places.numbers, row.text, self._bold, "ink", LEFT)
        if row.has_bar:
            _paint_bar(painter, places.bar, row.range, row.value)

    def _toggle(self, place: int) -> None:
        row = self._model.rows[place]
        self.desk.apply(edits.show_metric, row.key, not row.kept)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = self.rowAt(int(event.position().y()))
        if place >= 0:
            self.setCurrentIndex(self._model.index(place, _VALUE))  # so that typing goes to the value
            row = self._model.rows[place]
            if row.kept is not None and event.position().x() < _BOX + PADDING:
                self._toggle(place)
            else:
                self.desk.look_at(None if row.key == self.desk.focus else row.key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = self.rowAt(int(event.position().y()))
        if place >= 0 and self._model.rows[place].editable and event.position().x() >= _BOX + PADDING:
            self.desk.look_at(self._model.rows[place].key)
            self.edit(self._model.index(place, _VALUE))
        else:
            self.mousePressEvent(event)

    def moveCursor(self, action: QAbstractItemView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        return super().moveCursor(action, held).siblingAtColumn(_VALUE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() != Qt.Key.Key_Space:  # which would start an edit
            super().keyPressEvent(event)
        elif before >= 0 and self._model.rows[before].kept is not None:
            self._toggle(before)
            return
        place = self.currentIndex().row()
        if place >= 0 and (place != before or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space)):
            self.desk.look_at(self._model.rows[place].key)

    def copy(self) -> None:
        keys = [row.key for row in self._model.rows if row.value]
        evaluation = self.desk.evaluation
        put_on_clipboard(pasted_table(metrics_table(evaluation, keys), metrics_for_people(on_paper(evaluation), keys)))


def _paint_box(painter: QPainter, cell: QRect, kept: bool) -> None:
    box = QRectF(cell.left() + PADDING + 0.5, cell.center().y() - 5.5, 12, 12)
    painter.setPen(color("accent" if kept else "faint"))
    painter.setBrush(color("accent" if kept else "card"))
    painter.drawRoundedRect(box, 3, 3)
    if kept:
        painter.setPen(QPen(color("card"), 1.8))
        x, y = box.left(), box.top()
        painter.drawLines([QLineF(x + 3, y + 6.5, x + 5, y + 9), QLineF(x + 5, y + 9, x + 9.5, y + 3.5)])


def _paint_bar(painter: QPainter, room: QRect, limits: tuple[float, float], value: Value) -> None:
    """From zero, which is in the middle for a metric that can be negative."""
    low, high = limits
    start, top, length, height = room.x(), room.y(), room.width(), room.height()
    if length < 24 or value.value is None:
        return

    def x(number: float) -> float:
        return start + length * (number - low) / (high - low)

    middle = top + height // 2
    painter.fillRect(start, middle - 3, length, 6, color("track"))
    first, last = sorted((x(0), x(value.value)))
    painter.fillRect(QRectF(first, middle - 3, last - first, 6), color("series0", 0.75))
    if value.low is not None and value.high is not None:
        left, right = x(value.low), x(value.high)
        painter.setPen(color("ink"))
        caps = [QLineF(end, middle - 6, end, middle + 6) for end in (left, right)]
        painter.drawLines([QLineF(left, middle, right, middle), *caps])
