"""A table's header in which columns have a cross that removes them."""

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip, QWidget

from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.text import tip
from evaldesk.messages import tr

CROSS_WIDTH = 20
_CROSS = 14


class ClosingHeader(QHeaderView):
    close_wanted = Signal(int)

    def __init__(self, first_closable: int, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._first_closable = first_closable
        self._icon = theme.icon("close")
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(0)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def cross_of(self, section: int) -> QRect:
        right = self.sectionViewportPosition(section) + self.sectionSize(section)
        return QRect(right - CROSS_WIDTH, 0, CROSS_WIDTH, self.height())

    def _closable_at(self, x: int) -> int | None:
        section = self.logicalIndexAt(x)
        return section if section >= self._first_closable and x >= self.cross_of(section).left() else None

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section < self._first_closable:
            super().paintSection(painter, rect, section)
            return
        painter.save()
        super().paintSection(painter, rect.adjusted(0, 0, -CROSS_WIDTH, 0), section)
        painter.restore()
        cross = self.cross_of(section)
        painter.fillRect(cross.left(), cross.bottom(), cross.width(), 1, theme.color("rule"))
        self._icon.paint(painter, QRect(cross.left() + 3, (cross.height() - _CROSS) // 2, _CROSS, _CROSS))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        section = self._closable_at(int(event.position().x()))
        if section is None or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self.close_wanted.emit(section)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._closable_at(event.x()) is not None:
            QToolTip.showText(event.globalPos(), tip(tr("Remove")), self)
            return True
        return super().viewportEvent(event)
