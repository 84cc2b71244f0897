"""Shows a figure description live. pyqtgraph keeps the axes and the threshold line."""

import html
import math
from dataclasses import replace
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from evaldesk.gui.plot.marks import PlotFrame, legend_places, paint_legend, paint_marks, paint_second_line
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.text import elided
from evaldesk.present.figures.description import Axis, Boxes, Figure, HeatMap, Line, Mark, Text, ThresholdLine

_FARTHEST_LINE = 1e100
_NARROWEST_NAME = 60  # pixels
_MARGINS = 11  # left and right together


def _holds_still(mark: Mark) -> bool:
    """Curves and their small print do not change in a drag, and cost by the point, so they are painted once."""
    return isinstance(mark, Line) or (isinstance(mark, Text) and mark.scale < 1)


class _Legend(NamedTuple):
    marks: list[Mark]
    places: list[QPointF]  # of the marks' entries, within `rect`
    rect: QRectF


class _StillImage(NamedTuple):
    """The marks that hold still, as they were last painted."""

    setting: object  # all else that the picture depends on
    marks: list[Mark]
    image: QPixmap

    def shows(self, setting: object, marks: list[Mark]) -> bool:
        return setting == self.setting and len(marks) == len(self.marks) and all(map(Mark.same_as, self.marks, marks))


class PlotView(pg.PlotWidget):  # type: ignore[misc]
    resized = Signal()
    line_moved = Signal(float)  # by something other than a new figure, such as an accessibility tool

    def __init__(self) -> None:
        super().__init__(background=theme.color("card"), enableMenu=False)
        self.figure: Figure | None = None
        self.second_line: ThresholdLine | None = None
        self._small = theme.scaled(self.font(), 0.88)
        self._axes: dict[str, Axis] = {}
        self._laid_out: object = None
        self._still: _StillImage | None = None
        self._placing_line = False
        self._ringed = False
        self.setMinimumSize(120, 90)
        self.setAcceptDrops(False)  # a dropped file is the window's to open
        # The marks are painted with the background, once for each new figure.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        item = self.getPlotItem()
        # pyqtgraph leaves this menu without a parent, and so to the garbage collector, which is no safe end for one.
        item.ctrlMenu.setParent(self, item.ctrlMenu.windowFlags())
        item.hideButtons()
        item.setMouseEnabled(x=False, y=False)
        item.disableAutoRange()
        for side in ("left", "bottom"):
            axis = item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=self._small, tickLength=4, maxTickLevel=0, hideOverlappingLabels=False)
            axis.label.setFont(self._small)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            axis.label.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.line = pg.InfiniteLine(movable=True)
        self.line.hide()
        self.line.sigPositionChanged.connect(self._line_changed)
        item.addItem(self.line, ignoreBounds=True)

    def _line_changed(self) -> None:
        if not self._placing_line:
            self.line_moved.emit(float(self.line.value()))

    @property
    def frame(self) -> PlotFrame:
        assert self.figure
        box = self.getPlotItem().getViewBox()
        return PlotFrame(box.mapRectToScene(box.rect()), self.figure.x.range, self.figure.y.range)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        labels = [mark.label for mark in figure.marks if mark.label]
        wanted = (figure.x, figure.y, figure.legend, labels, self.size())
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._set_axis("left", self._legible(figure.y))
            self._set_axis("bottom", self._legible_across(figure.x))
            above = self._legend().rect.height() if figure.legend == "above" else 0
            self.getPlotItem().layout.setContentsMargins(1, int(above) + 9, 10, 1)
            self.getPlotItem().layout.activate()
        lines = {mark.id: mark for mark in figure.marks if isinstance(mark, ThresholdLine)}
        self.second_line = lines.pop("review", None)
        self._place_line(next(iter(lines.values()), None))
        self.viewport().update()

    def _place_line(self, mark: ThresholdLine | None) -> None:
        self.line.setVisible(mark is not None)
        if mark:
            self._placing_line = True
            self.line.setValue(max(-_FARTHEST_LINE, min(_FARTHEST_LINE, mark.x)))
            self._placing_line = False
            shade = theme.color(mark.color, mark.alpha)
            if self.line.pen.color() != shade:
                width = 2 if mark.alpha == 1 else 1
                self.line.setPen(shade, width=round(width * self.devicePixelRatioF()))

    def _legible(self, axis: Axis) -> Axis:
        """The vertical axis, without the ticks whose names would lie on top of one another."""
        if not axis.ticks:
            return axis
        span = abs(axis.range[1] - axis.range[0])
        line_height = QFontMetrics(self._small).height() * span / max(1, self.height() - 44)
        kept: list[tuple[float, str]] = []
        for position, name in axis.ticks:
            if all(abs(position - other) >= 0.8 * line_height for other, _ in kept):
                kept.append((position, name))
        return replace(axis, ticks=tuple(kept))

    def _legible_across(self, axis: Axis) -> Axis:
        """Names along the bottom are cut to their room, and thinned where that is too narrow for any."""
        if not (axis.categories and axis.ticks):
            return axis
        metrics = QFontMetrics(self._small)
        across = self.width() - self.getPlotItem().getAxis("left").maximumWidth() - _MARGINS
        gap, step = metrics.averageCharWidth(), max(1.0, across / len(axis.ticks))
        needed = min(_NARROWEST_NAME, max(metrics.horizontalAdvance(name) for _, name in axis.ticks))
        every = math.ceil((needed + gap) / step)
        room = int(every * step) - gap
        kept = axis.ticks[every // 2 :: every]
        return replace(axis, ticks=tuple((place, elided(name, metrics, room)) for place, name in kept))

    def _set_axis(self, side: str, axis: Axis) -> None:
        if self._axes.get(side) == axis:
            return
        self._axes[side] = axis
        item = self.getPlotItem().getAxis(side)
        box = self.getPlotItem().getViewBox()
        item.setLabel(html.escape(axis.label) or None, color=theme.palette()["muted"])
        item.setPen(QPen(Qt.PenStyle.NoPen) if axis.categories else theme.color("faint"))
        item.setTextPen(theme.color("muted"))
        item.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        metrics = QFontMetrics(self._small)
        label_room = metrics.height() if axis.label else 0
        if side == "left":
            texts = [text for _, text in axis.ticks] if axis.ticks is not None else [_widest_tick(axis)]
            tick_room = max((metrics.horizontalAdvance(text) + 12 for text in texts), default=0)
            item.setWidth(tick_room + label_room)
            box.invertY(axis.range[0] > axis.range[1])
            box.setYRange(*sorted(axis.range), padding=0)
        else:
            tick_room = 0 if axis.ticks == () else metrics.height() + 6
            item.setHeight(tick_room + label_room)
            box.setXRange(*axis.range, padding=0)

    def _legend(self) -> _Legend:
        assert self.figure
        marks = self.figure.legend_marks
        where = self.figure.legend
        plot = self.frame.rect.adjusted(6, 4, -6, -4)
        places, size = legend_places(marks, self._small, self.width() - 16, stacked=where != "above")
        rect = QRectF(QPointF(8, 0) if where == "above" else plot.topLeft(), size)
        if "right" in where:
            rect.moveRight(plot.right())
        if "lower" in where:
            rect.moveBottom(plot.bottom())
        return _Legend(marks, places, rect)

    def _still_image(self, frame: PlotFrame, marks: list[Mark]) -> QPixmap:
        """The curves and the legend."""
        ratio = self.devicePixelRatioF()
        setting = (frame, self._laid_out, ratio)
        if self._still and self._still.shows(setting, marks):
            return self._still.image
        image = QPixmap(self.viewport().size() * ratio)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        legend = self._legend()
        with QPainter(image) as painter:
            painter.setClipRect(frame.rect)
            paint_marks(painter, frame, marks, self.font())
            painter.setClipping(False)
            painter.fillRect(legend.rect, theme.color("card", 0.75))
            paint_legend(painter, legend.marks, legend.places, legend.rect.topLeft(), self._small)
        self._still = _StillImage(setting, marks, image)
        return image

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, theme.color("card"))
        if self.figure:
            frame = self.frame
            marks = self.figure.marks
            painter.save()
            painter.setClipRect(frame.rect)
            paint_marks(painter, frame, (mark for mark in marks if isinstance(mark, Boxes | HeatMap)), self.font())
            if self.second_line:
                paint_second_line(painter, frame, self.second_line)
            painter.restore()
            if any(_holds_still(mark) or mark.label for mark in marks):
                painter.drawPixmap(0, 0, self._still_image(frame, list(filter(_holds_still, marks))))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.figure:
            frame = self.frame
            painter.save()
            if self._ringed:
                painter.setPen(theme.color("accent"))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))
            painter.setClipRect(frame.rect.adjusted(-6, -9, 6, 2))
            moving = (
                mark for mark in self.figure.marks if not (isinstance(mark, Boxes | HeatMap) or _holds_still(mark))
            )
            paint_marks(painter, frame, moving, self.font())
            painter.restore()

    def mark_focus(self, ringed: bool) -> None:
        self._ringed = ringed
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this itself, with nothing, while it is being built
            self.resized.emit()


def _widest_tick(axis: Axis) -> str:
    """A text as wide as any that pyqtgraph will write along this axis."""
    low, high = sorted(axis.range)
    span = high - low
    sign = "-" if low < -0.05 * span else ""
    if span < 1:
        return sign + "0.000"
    if span < 10:
        return sign + "0.0"
    largest = max(abs(low), abs(high))
    return sign + "0" * min(7, len(f"{largest:.0f}"))
