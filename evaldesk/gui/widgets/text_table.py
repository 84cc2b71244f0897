"""A table of text and numbers, drawn by Qt from its model's roles."""

from PySide6.QtCore import QAbstractItemModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QAbstractItemDelegate, QItemDelegate, QStyleOptionViewItem

from evaldesk.gui.widgets.copying_table import PADDING, CopyingTable
from evaldesk.gui.widgets.theme import color

LONG_TEXT = 24  # characters; a longer text may have been shortened, so its tooltip repeats it
# The decoration of a cell that is set to the left. It keeps the text clear of the number before it, as padding would.
INDENT = QColor(Qt.GlobalColor.transparent)


class _EdgeDelegate(QItemDelegate):
    """For a column that the viewport's edge cuts through, where a part of a number would read as another number."""

    def __init__(self, view: CopyingTable) -> None:
        super().__init__(view)
        self._viewport = view.viewport()

    def drawDisplay(self, painter: QPainter, option: QStyleOptionViewItem, rect: QRect, text: str) -> None:
        visible = QRect(rect)
        visible.setLeft(max(rect.left(), 0))
        visible.setRight(min(rect.right(), self._viewport.width() - 1))
        if text and option.displayAlignment & Qt.AlignmentFlag.AlignRight:
            fits = option.fontMetrics.horizontalAdvance(text) + PADDING <= visible.width()
            if visible.right() < rect.right() or not fits:
                text = "…"
                option.palette.setColor(QPalette.ColorRole.Text, color("muted"))
        super().drawDisplay(painter, option, visible, text)


class TextTable(CopyingTable):
    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__(model, name)
        self._edge_delegate = _EdgeDelegate(self)
        self._cut_columns: dict[int, QAbstractItemDelegate] = {}  # with the delegates to give back to them
        self.setItemDelegate(QItemDelegate(self))  # the styled delegate takes half as long again, which a drag feels
        self.setIconSize(QSize(1, 1))
        self.setProperty("role", "text")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setHighlightSections(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._mark_cut_columns()
        super().paintEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:  # Qt only shifts the old picture, with what was left out at the edge
            self.viewport().update()

    def _mark_cut_columns(self) -> None:
        columns = self.columns_in_view()
        cut = {column for column in (*columns[:1], *columns[-1:]) if self._is_cut(column)}
        for column in self._cut_columns.keys() - cut:
            self.setItemDelegateForColumn(column, self._cut_columns.pop(column))
        for column in cut - self._cut_columns.keys():
            self._cut_columns[column] = self.itemDelegateForColumn(column) or self.itemDelegate()
            self.setItemDelegateForColumn(column, self._edge_delegate)

    def _is_cut(self, column: int) -> bool:
        left = self.columnViewportPosition(column)
        return left < 0 or left + self.columnWidth(column) > self.viewport().width()
