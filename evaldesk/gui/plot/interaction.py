"""A live plot that the hand can work: dragging moves the threshold, and the wheel zooms."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.plot.frame import PlotFrame
from evaldesk.gui.plot.view import PlotView
from evaldesk.gui.widgets.text import tip
from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.curves.traces import reading_at
from evaldesk.present.figures.description import Canvas, Range
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice

_GRIP = 7  # pixels from the line within which a press takes hold of it where it is
_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_PageDown: -25,
    Qt.Key.Key_PageUp: 25,
}
_STEP_SHARE = 0.015
_ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class Plot(PlotView):
    group_clicked = Signal(int)  # its place, in a plot of groups

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__()
        self.desk = desk
        self.name = name
        self._on_move: Callable[[QPointF], None] | None = None  # what a move does, while a button is down
        self._selecting = False
        self._gesture = object()  # new at each press, so that its moves make one undo step
        self._unzoomed: dict[str, tuple[Range, Range]] = {}  # each figure's x and y ranges
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.line_moved.connect(lambda x: self._move_to(x, y=0.0, pixel=(0.0, 0.0), gesture="line"))

    def draw(self, evaluation: Evaluation) -> None:
        canvas = Canvas(
            width=max(160, self.width() - 64),  # less the room that the axes take
            height=max(60, self.height() - 42),
            density=self.devicePixelRatioF(),
            focus=self.desk.focus,
            selected=self.desk.rows.scores,
        )
        figure = figure_named(self.name, evaluation, canvas)
        if evaluation.view.zoom(self.name) is None:
            self._unzoomed[self.name] = (figure.x.range, figure.y.range)
        self.setAccessibleName(figure.title)
        self.show_figure(figure)

    def follow(self, evaluation: Evaluation) -> None:
        """Only the lines have moved since it was drawn."""
        if self.figure and self.figure.follow:
            self.show_marks(self.figure.follow(evaluation))
        else:
            self.draw(evaluation)

    @property
    def _draggable(self) -> bool:
        return bool(self.figure and (self.figure.threshold_at or self.figure.edit_at))

    def _is_nearer_to_second(self, point: QPointF) -> bool:
        """A line that is off the axis counts as at its edge. Where both lie together, the second's side is its own."""
        if not (self.first_line and self.second_line):
            return False
        rect = self.frame.rect
        first, second = (
            min(max(self.frame.across(x), rect.left()), rect.right()) for x in (self.first_line.x, self.second_line.x)
        )
        is_left = point.x() < (first + second) / 2
        return is_left != self.desk.evaluation.workspace.lower_is_positive

    def _gap_to_line(self, point: QPointF) -> float | None:
        """In pixels to the nearer line, if the point is near enough to take hold of it."""
        line = self.second_line if self._is_nearer_to_second(point) else self.first_line
        if line is None:
            return None
        gap = self.frame.across(line.x) - point.x()
        return gap if abs(gap) <= _GRIP else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.figure:
            return
        point = event.position()
        if not self._draggable:
            if self.figure.group_at:
                self.group_clicked.emit(self.figure.group_at(*self.frame.place(point)))
            return
        if not self.frame.rect.adjusted(-_GRIP, -2 * _GRIP, _GRIP, _GRIP).contains(point):
            return
        self._gesture = object()
        self._selecting = False
        self.desk.set_dragging(True)
        QToolTip.hideText()
        if event.button() != Qt.MouseButton.LeftButton:
            self._on_move = partial(self._pan, self.frame, point)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.figure.to_score:
            self._selecting = True
            self._on_move = partial(self._select, point)
        else:
            gap = self._gap_to_line(point)
            self._on_move = partial(self._drag, gap or 0.0, self._is_nearer_to_second(point))
            if gap is None:  # the nearer line jumps to the pointer
                self._on_move(point)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._on_move:
            self._on_move(event.position())
        elif self.figure:
            self._hover(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._on_move:
            return
        self._on_move = None
        self.desk.set_dragging(False)
        if self._selecting and self.desk.rows.scores:
            self.desk.rows_wanted.emit()

    def _drag(self, gap: float, is_second: bool, point: QPointF) -> None:
        frame = self.frame
        x, y = frame.place(point + QPointF(gap, 0))
        if is_second and self.figure and self.figure.threshold_at:
            self.desk.apply(edits.set_review, self.figure.threshold_at(x, y, frame.pixel), gesture=self._gesture)
        else:
            self._move_to(x, y, frame.pixel, self._gesture)

    def _move_to(self, x: float, y: float, pixel: Range, gesture: object) -> None:
        if self.figure and self.figure.threshold_at:
            self.desk.apply(edits.set_threshold, self.figure.threshold_at(x, y, pixel), gesture=gesture)
        elif self.figure and self.figure.edit_at:
            self.desk.apply(self.figure.edit_at(x, y), gesture=gesture)

    def _select(self, start: QPointF, point: QPointF) -> None:
        if self.figure and self.figure.threshold_at:
            frame = self.frame
            low, high = sorted(self.figure.threshold_at(*frame.place(end), frame.pixel) for end in (start, point))
            self.desk.choose_rows(RowChoice(scores=(low, high)))

    def _pan(self, start_frame: PlotFrame, start: QPointF, point: QPointF) -> None:
        if self.desk.evaluation.view.zoom(self.name):
            moved = point - start
            pixel_width, pixel_height = start_frame.pixel
            x = _shifted(start_frame.x, -moved.x() * pixel_width)
            y = _shifted(start_frame.y, moved.y() * pixel_height)
            self._zoom_to(x, y, self._gesture)

    def _hover(self, event: QMouseEvent) -> None:
        figure = self.figure
        assert figure
        frame = self.frame
        point = event.position()
        inside = self._draggable and frame.rect.contains(point)
        if self._gap_to_line(point) is not None:
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        else:
            self.viewport().setCursor(Qt.CursorShape.CrossCursor if inside else Qt.CursorShape.ArrowCursor)
        if inside and figure.threshold_at and not figure.to_score:
            reading = reading_at(self.desk.evaluation, figure.threshold_at(*frame.place(point), frame.pixel))
            QToolTip.showText(event.globalPosition().toPoint(), tip(reading), self)
        elif figure.text_at and frame.rect.contains(point):
            QToolTip.showText(event.globalPosition().toPoint(), tip(figure.text_at(*frame.place(point))), self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.figure and self.figure.threshold_at:
            notches = event.angleDelta().y() / 120
            self._zoom_by(0.8**notches, event.position())
        else:
            event.ignore()

    def reset_zoom(self, gesture: object = None) -> None:
        self.desk.apply(edits.set_zoom, self.name, None, None, gesture=gesture)

    def _zoom_by(self, factor: float, centre: QPointF) -> None:
        frame = self.frame
        centre_x, centre_y = frame.place(centre)
        x = _stretched(frame.x, factor, centre_x)
        y = _stretched(frame.y, factor, centre_y)
        gesture = ("zoom", self.name)
        whole_x, _ = self._unzoomed.get(self.name, (None, None))
        if whole_x and _length(x) >= _length(whole_x):
            self.reset_zoom(gesture)
        elif _length(x) > 1e-9 * max(map(abs, x)):  # any closer, and floats could not tell the pixels apart
            self._zoom_to(x, y, gesture)

    def _zoom_to(self, x: Range, y: Range, gesture: object) -> None:
        assert self.figure
        if self.name in self._unzoomed:
            whole_x, whole_y = self._unzoomed[self.name]
            x = _slid_within(x, whole_x)
            y = _slid_within(y, whole_y)
        if to_score := self.figure.to_score:  # an axis of scores zooms alone, and is saved as scores
            low, high = map(to_score, x)
            if low < high:
                self.desk.apply(edits.set_zoom, self.name, (low, high), None, gesture=gesture)
        else:
            self.desk.apply(edits.set_zoom, self.name, x, y, gesture=gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and self._draggable:
            if not event.isAutoRepeat():
                self._gesture = object()
            if self.second_line and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.desk.apply(edits.step_review, _STEPS[key], gesture=self._gesture)
            else:
                self._step(_STEPS[key])
        elif not (self.figure and self.figure.threshold_at):
            event.ignore()
        elif key in _ZOOMS:
            centre = self.frame.rect.center()
            if self.first_line:
                centre.setX(self.frame.across(self.first_line.x))
            self._zoom_by(_ZOOMS[key], centre)
        else:
            event.ignore()

    def _step(self, steps: int) -> None:
        """A threshold goes from score to score, and any other line by a share of its axis."""
        assert self.figure
        if self.figure.threshold_at:
            self.desk.apply(edits.step_threshold, steps, gesture=self._gesture)
        elif self.first_line:
            left, right = self.figure.x.range
            x = self.first_line.x + steps * _STEP_SHARE * (right - left)
            self._move_to(min(max(x, left), right), 0.0, self.frame.pixel, self._gesture)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.mark_focus(event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.mark_focus(False)


def _length(span: Range) -> float:
    return span[1] - span[0]


def _shifted(span: Range, by: float) -> Range:
    return span[0] + by, span[1] + by


def _stretched(span: Range, factor: float, centre: float) -> Range:
    return centre + (span[0] - centre) * factor, centre + (span[1] - centre) * factor


def _slid_within(part: Range, whole: Range) -> Range:
    if part[0] < whole[0]:
        return _shifted(part, whole[0] - part[0])
    return _shifted(part, min(0.0, whole[1] - part[1]))
