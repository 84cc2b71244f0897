"""Shows a figure description live. pyqtgraph keeps the axes, and a handle for the threshold line."""

import html
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from evaldesk.gui.plot.changes import area_changed
from evaldesk.gui.plot.frame import Edges, PlotFrame
from evaldesk.gui.plot.marks import legend_places, paint_legend, paint_marks
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.text import elided
from evaldesk.present.figures.description import Axis, Band, Boxes, Figure, HeatMap, Line, Mark, Text, ThresholdLine

_FARTHEST_LINE = 1e100
_NARROWEST_NAME = 60  # pixels
_MARGINS = 11  # left and right together


def _holds_still(mark: Mark) -> bool:
    """Curves and their small print do not change in a drag, and cost by the point, so they are painted once."""
    return isinstance(mark, (Line, Band)) or (isinstance(mark, Text) and mark.scale < 1)


def _are_same(marks: list[Mark], others: list[Mark]) -> bool:
    return marks == others or (len(marks) == len(others) and all(map(Mark.same_as, marks, others)))


class _Legend(NamedTuple):
    marks: list[Mark]
    places: list[QPointF]  # of the marks' entries, within `rect`
    rect: QRectF


class _Layers(NamedTuple):
    """A figure's marks, from the bottom up."""

    under: list[Mark]
    still: list[Mark]
    over: list[Mark]

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> "_Layers":
        layers = cls([], [], [])
        for mark in marks:
            if isinstance(mark, (Boxes, HeatMap)):
                layers.under.append(mark)
            elif isinstance(mark, ThresholdLine):  # words and dots lie on it
                layers.over.insert(0, mark)
            else:
                (layers.still if _holds_still(mark) else layers.over).append(mark)
        return layers


class PlotView(pg.PlotWidget):  # type: ignore[misc]
    resized = Signal()
    line_moved = Signal(float)  # by something other than a new figure, such as an accessibility tool

    def __init__(self) -> None:
        super().__init__(background=theme.color("card"), enableMenu=False)
        self.figure: Figure | None = None
        self.first_line: ThresholdLine | None = None
        self.second_line: ThresholdLine | None = None
        self._font = self.font()
        self._small = theme.scaled(self.font(), 0.88)
        self._axes: dict[str, Axis] = {}
        self._laid_out: object = None
        self._layers = _Layers.of(())
        self._frame: PlotFrame | None = None
        self._still: QPixmap | None = None
        self._ringed = False
        self.setMinimumSize(120, 90)
        self.setAcceptDrops(False)  # a dropped file is the window's to open
        # The marks are no items of the scene, so `show_marks` says what is to be repainted.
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
        self.line = pg.InfiniteLine(movable=True)
        self.line.hide()
        self.line.setFlags(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)  # it is painted with the marks
        self.line.sigPositionChanged.connect(self._line_changed)
        item.addItem(self.line, ignoreBounds=True)
        item.getViewBox().geometryChanged.connect(self._start_afresh)

    def _line_changed(self) -> None:
        self.line_moved.emit(float(self.line.value()))

    @property
    def frame(self) -> PlotFrame:
        assert self.figure
        if self._frame is None:
            box = self.getPlotItem().getViewBox()
            self._frame = PlotFrame(box.mapRectToScene(box.rect()), self.figure.x.range, self.figure.y.range)
        return self._frame

    def _start_afresh(self) -> None:
        self._frame = None
        self._still = None
        self.viewport().update()

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        labels = [(mark.label, mark.color) for mark in figure.marks if mark.label]
        wanted = (figure.x, figure.y, figure.legend, labels, self.size())
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._lay_out(figure)
        self.show_marks(figure.marks)

    def show_marks(self, marks: tuple[Mark, ...]) -> None:
        """On the same axes, and with the same legend. Only what differs from before is repainted."""
        assert self.figure
        self.figure = replace(self.figure, marks=marks)
        layers = _Layers.of(marks)
        if self._still and _are_same(self._layers.still, layers.still):
            before, after = ([*each.under, *each.over] for each in (self._layers, layers))
            self.viewport().update(area_changed(self.frame, before, after, self._font))
        else:
            self._start_afresh()
        self._layers = layers
        lines = {mark.id: mark for mark in self._layers.over if isinstance(mark, ThresholdLine)}
        self.second_line = lines.pop("review", None)
        self.first_line = next(iter(lines.values()), None)
        self._place_handle(self.first_line if self.first_line and self.first_line.grip else None)

    def _lay_out(self, figure: Figure) -> None:
        self._set_axis("left", self._legible(figure.y))
        self._set_axis("bottom", self._legible_across(figure.x))
        above = self._legend().rect.height() if figure.legend == "above" else 0
        self.getPlotItem().layout.setContentsMargins(1, int(above) + 9, 10, 1)
        self.getPlotItem().layout.activate()
        self._start_afresh()

    def _place_handle(self, mark: ThresholdLine | None) -> None:
        self.line.setVisible(mark is not None)
        if mark:
            with QSignalBlocker(self.line):
                self.line.setValue(max(-_FARTHEST_LINE, min(_FARTHEST_LINE, mark.x)))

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
        item.resizeEvent()  # which centres the new label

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

    def _still_image(self) -> QPixmap:
        """The axes, the curves and the legend."""
        ratio = self.devicePixelRatioF()
        if self._still and self._still.devicePixelRatio() == ratio:
            return self._still
        self.scene().prepareForPaint()
        frame, legend = self.frame, self._legend()
        image = QPixmap(self.viewport().size() * ratio)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        whole = QRectF(self.viewport().rect())
        with QPainter(image) as painter:
            self.scene().render(painter, whole, whole)
            painter.setClipRect(frame.rect)
            paint_marks(painter, frame, self._layers.still, self._font, frame.edges)
            painter.setClipping(False)
            painter.fillRect(legend.rect, theme.color("card", 0.75))
            paint_legend(painter, legend.marks, legend.places, legend.rect.topLeft(), self._small)
        self._still = image
        return image

    def paintEvent(self, event: QPaintEvent) -> None:
        exposed = Edges.of(event.rect())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.color("card"))
            if self.figure:
                self._paint_within(painter, self._layers.under, self.frame.rect, exposed)
                painter.drawPixmap(0, 0, self._still_image())
                self._paint_within(painter, self._layers.over, self.frame.rect.adjusted(-6, -9, 6, 2), exposed)
            if self._ringed:
                painter.setPen(theme.color("accent"))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def _paint_within(self, painter: QPainter, marks: list[Mark], clip: QRectF, exposed: Edges) -> None:
        if marks:
            painter.save()
            painter.setClipRect(clip)
            paint_marks(painter, self.frame, marks, self._font, exposed)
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
