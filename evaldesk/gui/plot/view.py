"""Shows a figure description live. pyqtgraph keeps the axes and the threshold line."""

import html
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from evaldesk.gui.plot.marks import Frame, legend_places, paint_legend, paint_marks
from evaldesk.gui.widgets import theme
from evaldesk.present.figures.description import Axis, Boxes, Figure, Line, Mark, Text, ThresholdLine

_FARTHEST_LINE = 1e100


def _holds_still(mark: Mark) -> bool:
    """Curves and their small print do not change in a drag, and cost by the point, so they are painted once."""
    return isinstance(mark, Line) or (isinstance(mark, Text) and mark.scale < 1)


class PlotView(pg.PlotWidget):  # type: ignore[misc]
    resized = Signal()
    line_moved = Signal(float)  # by something other than a new figure, such as an accessibility tool

    def __init__(self) -> None:
        super().__init__(background=theme.color("card"), enableMenu=False)
        self.figure: Figure | None = None
        self._small = theme.scaled(self.font(), 0.88)
        self._axes: dict[str, Axis] = {}
        self._laid_out: object = None
        self._still: tuple[object, list[Mark], QPixmap] | None = None
        self._placing = self._ringed = False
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
        if not self._placing:
            self.line_moved.emit(float(self.line.value()))

    @property
    def frame(self) -> Frame:
        assert self.figure
        box = self.getPlotItem().getViewBox()
        return Frame(box.mapRectToScene(box.rect()), self.figure.x.range, self.figure.y.range)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        wanted = (figure.x, figure.y, figure.legend, [mark.label for mark in figure.marks if mark.label], self.size())
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._set_axis("bottom", figure.x)
            self._set_axis("left", self._legible(figure.y))
            above = self._legend()[2].height() if figure.legend == "above" else 0
            self.getPlotItem().layout.setContentsMargins(1, int(above) + 6, 10, 1)
            self.getPlotItem().layout.activate()
        self._place_line(next((mark for mark in figure.marks if isinstance(mark, ThresholdLine)), None))
        self.viewport().update()

    def _place_line(self, rule: ThresholdLine | None) -> None:
        self.line.setVisible(rule is not None)
        if rule:
            self._placing = True
            self.line.setValue(max(-_FARTHEST_LINE, min(_FARTHEST_LINE, rule.x)))
            self._placing = False
            shade = theme.color(rule.color, rule.alpha)
            if self.line.pen.color() != shade:
                self.line.setPen(shade, width=round((2 if rule.alpha == 1 else 1) * self.devicePixelRatioF()))

    def _legible(self, axis: Axis) -> Axis:
        """Without those of its ticks' names that would lie on top of one another."""
        if not axis.ticks:
            return axis
        line = QFontMetrics(self._small).height() * abs(axis.range[1] - axis.range[0]) / max(1, self.height() - 44)
        kept: list[tuple[float, str]] = []
        for tick in axis.ticks:
            if all(abs(tick[0] - other) >= 0.8 * line for other, _ in kept):
                kept.append(tick)
        return replace(axis, ticks=tuple(kept))

    def _set_axis(self, side: str, axis: Axis) -> None:
        if self._axes.get(side) == axis:
            return
        self._axes[side] = axis
        item, box = self.getPlotItem().getAxis(side), self.getPlotItem().getViewBox()
        item.setLabel(html.escape(axis.label) or None, color=theme.palette()["muted"])
        item.setPen(QPen(Qt.PenStyle.NoPen) if axis.categories else theme.color("faint"))
        item.setTextPen(theme.color("muted"))
        item.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        metrics = QFontMetrics(self._small)
        caption = metrics.height() * bool(axis.label)
        if side == "left":
            texts = [text for _, text in axis.ticks] if axis.ticks is not None else [_widest_tick(axis)]
            item.setWidth(max((metrics.horizontalAdvance(text) + 12 for text in texts), default=0) + caption)
            box.invertY(axis.range[0] > axis.range[1])
            box.setYRange(*sorted(axis.range), padding=0)
        else:
            item.setHeight((metrics.height() + 6) * (axis.ticks != ()) + caption)
            box.setXRange(*axis.range, padding=0)

    def _legend(self) -> tuple[list[Mark], list[QPointF], QRectF]:
        assert self.figure
        marks = sorted((mark for mark in self.figure.marks if mark.label), key=lambda mark: mark.color)
        where, plot = self.figure.legend, self.frame.rect.adjusted(6, 4, -6, -4)
        places, size = legend_places(marks, self._small, self.width() - 16, stacked=where != "above")
        rect = QRectF(QPointF(8, 0) if where == "above" else plot.topLeft(), size)
        if "right" in where:
            rect.moveRight(plot.right())
        if "lower" in where:
            rect.moveBottom(plot.bottom())
        return marks, places, rect

    def _still_image(self, frame: Frame, marks: list[Mark]) -> QPixmap:
        """The curves and the legend."""
        ratio = self.devicePixelRatioF()
        if self._still:
            setting, old, image = self._still
            if (
                setting == (frame, self._laid_out, ratio)
                and len(old) == len(marks)
                and all(map(Mark.same_as, old, marks))
            ):
                return image
        image = QPixmap(self.viewport().size() * ratio)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        named, places, corner = self._legend()
        with QPainter(image) as painter:
            painter.setClipRect(frame.rect)
            paint_marks(painter, frame, marks, self.font())
            painter.setClipping(False)
            painter.fillRect(corner, theme.color("card", 0.75))
            paint_legend(painter, named, places, corner.topLeft(), self._small)
        self._still = ((frame, self._laid_out, ratio), marks, image)
        return image

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, theme.color("card"))
        if self.figure:
            frame, marks = self.frame, self.figure.marks
            painter.save()
            painter.setClipRect(frame.rect)
            paint_marks(painter, frame, (mark for mark in marks if isinstance(mark, Boxes)), self.font())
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
            painter.setClipRect(frame.rect.adjusted(-2, -4, 6, 2))
            moving = (mark for mark in self.figure.marks if not (isinstance(mark, Boxes) or _holds_still(mark)))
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
    span, largest = abs(axis.range[1] - axis.range[0]), max(map(abs, axis.range))
    digits = "0.000" if span < 1 else "0.0" if span < 10 else "0" * min(7, len(f"{largest:.0f}"))
    return "-" * (min(axis.range) < -0.05 * span) + digits
