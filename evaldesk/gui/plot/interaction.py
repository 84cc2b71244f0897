"""A live plot that the hand can work: dragging moves the threshold, and the wheel zooms."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.plot.marks import Frame
from evaldesk.gui.plot.view import PlotView
from evaldesk.gui.widgets.text import tip
from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.curves.traces import reading_at
from evaldesk.present.figures.description import Canvas, Range
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice

_GRIP = 7  # pixels from the line within which a press takes hold of it where it is
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
_STEPS |= {Qt.Key.Key_PageDown: -25, Qt.Key.Key_PageUp: 25}
_ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class Plot(PlotView):
    row_clicked = Signal(int)  # in a plot that has a row for each group

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__()
        self.desk, self.name = desk, name
        self._doing: str | None = None  # "drag", "select" or "pan", while a button is down
        self._start = QPointF()
        self._start_frame: Frame | None = None
        self._grip = QPointF()
        self._gesture = object()
        self._whole: dict[str, tuple[Range, Range]] = {}  # each figure's ranges before any zoom
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.line_moved.connect(lambda x: self._move_to(x, 0.0, (0.0, 0.0), "line"))

    def draw(self, evaluation: Evaluation) -> None:
        width = max(160, self.width() - 64)
        height, desk = max(60, self.height() - 42), self.desk
        canvas = Canvas(width, self.devicePixelRatioF(), focus=desk.focus, selected=desk.rows.scores, height=height)
        figure = figure_named(self.name, evaluation, canvas)
        if evaluation.view.zoom(self.name) is None:
            self._whole[self.name] = (figure.x.range, figure.y.range)
        self.setAccessibleName(figure.title)
        self.show_figure(figure)

    def _move_to(self, x: float, y: float, pixel: Range, gesture: object) -> None:
        if self.figure and self.figure.threshold_at:
            self.desk.apply(edits.set_threshold, self.figure.threshold_at(x, y, pixel), gesture=gesture)
        elif self.figure and self.figure.edit_at:
            self.desk.apply(self.figure.edit_at(x, y), gesture=gesture)

    def _beside_line(self, point: QPointF) -> float | None:
        gap = float(self.frame.across(self.line.value())) - point.x()
        return gap if self.line.isVisible() and abs(gap) <= _GRIP else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure, point = self.figure, event.position()
        if not figure or not (figure.threshold_at or figure.edit_at):
            if figure:
                self.row_clicked.emit(round(self.frame.place(point)[1]))
            return
        if not self.frame.rect.adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
            return
        self._start, self._start_frame, self._gesture = point, self.frame, object()
        self.desk.set_dragging(True)
        QToolTip.hideText()
        if event.button() != Qt.MouseButton.LeftButton:
            self._doing = "pan"
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and figure.to_score:
            self._doing = "select"
        else:
            gap = self._beside_line(point)
            self._doing, self._grip = "drag", QPointF(gap or 0.0, 0)
            if gap is None:
                self._follow(point)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._doing:
            self._follow(event.position())
        elif self.figure:
            self._hover(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        doing, self._doing = self._doing, None
        if doing:
            self.desk.set_dragging(False)
        if doing == "select" and self.desk.rows.scores:
            self.desk.rows_wanted.emit()

    def _follow(self, point: QPointF) -> None:
        frame, figure, start = self.frame, self.figure, self._start_frame
        assert figure and start
        if self._doing == "drag":
            self._move_to(*frame.place(point + self._grip), frame.pixel, self._gesture)
        elif self._doing == "select" and figure.threshold_at:
            low, high = sorted(figure.threshold_at(*frame.place(end), frame.pixel) for end in (self._start, point))
            self.desk.choose_rows(RowChoice(scores=(low, high)))
        elif self.desk.evaluation.view.zoom(self.name):
            moved = point - self._start
            right, up = -moved.x() * start.pixel[0], moved.y() * start.pixel[1]
            self._look((start.x[0] + right, start.x[1] + right), (start.y[0] + up, start.y[1] + up), self._gesture)

    def _hover(self, event: QMouseEvent) -> None:
        figure, frame, point = self.figure, self.frame, event.position()
        assert figure
        inside = frame.rect.contains(point) and bool(figure.threshold_at or figure.edit_at)
        shape = Qt.CursorShape.CrossCursor if inside else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape if self._beside_line(point) is None else Qt.CursorShape.SplitHCursor)
        if inside and figure.threshold_at and not figure.to_score:
            reading = reading_at(self.desk.evaluation, figure.threshold_at(*frame.place(point), frame.pixel))
            QToolTip.showText(event.globalPosition().toPoint(), tip(reading), self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.figure and self.figure.threshold_at:
            self._zoom(0.8 ** (event.angleDelta().y() / 120), self.frame.place(event.position()))
        else:
            event.ignore()

    def _zoom(self, factor: float, centre: tuple[float, float]) -> None:
        ranges = zip((self.frame.x, self.frame.y), centre, strict=True)
        x, y = ((at + (low - at) * factor, at + (high - at) * factor) for (low, high), at in ranges)
        whole = self._whole.get(self.name)
        if whole and x[1] - x[0] >= whole[0][1] - whole[0][0]:
            self.desk.apply(edits.set_zoom, self.name, None, None, gesture=("zoom", self.name))
        elif x[1] - x[0] > 1e-9 * max(map(abs, x)):
            self._look(x, y, ("zoom", self.name))

    def _look(self, x: Range, y: Range, gesture: object) -> None:
        assert self.figure
        if whole := self._whole.get(self.name):
            x, y = _slid_within(x, whole[0]), _slid_within(y, whole[1])
        score = self.figure.to_score
        if score and score(x[0]) < score(x[1]):
            self.desk.apply(edits.set_zoom, self.name, (score(x[0]), score(x[1])), None, gesture=gesture)
        elif not score:
            self.desk.apply(edits.set_zoom, self.name, x, y, gesture=gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if not (self.figure and self.figure.threshold_at):
            event.ignore()
        elif key in _STEPS:
            self._gesture = self._gesture if event.isAutoRepeat() else object()
            self.desk.apply(edits.step_threshold, _STEPS[key], gesture=self._gesture)
        elif key in _ZOOMS:
            centre = self.frame.rect.center()
            if self.line.isVisible():
                centre.setX(float(self.frame.across(self.line.value())))
            self._zoom(_ZOOMS[key], self.frame.place(centre))
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.mark_focus(event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.mark_focus(False)


def _slid_within(part: Range, whole: Range) -> Range:
    shift = max(0.0, whole[0] - part[0]) or min(0.0, whole[1] - part[1])
    return part[0] + shift, part[1] + shift
