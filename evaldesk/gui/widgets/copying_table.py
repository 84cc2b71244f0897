"""What every table in the window shares."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QStringListModel, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from evaldesk.export.tables.pasting import Pasted

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
PADDING = 6


def put_on_clipboard(pasted: Pasted) -> None:
    # One that Python had made would crash the process as it ends, where the clipboard outlives the interpreter.
    maker = QStringListModel([""])
    data = maker.mimeData([maker.index(0)])
    data.clear()
    data.setText(pasted.text)
    if pasted.html:
        data.setHtml(pasted.html)
    QGuiApplication.clipboard().setMimeData(data)


class CopyingTable(QTableView):
    """A table that decides for itself what Copy puts on the clipboard. Qt's would copy only the current cell."""

    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__()
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def copy(self) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def rows_in_view(self) -> range:
        return _sections_in_view(self.verticalHeader(), self.viewport().height())

    def columns_in_view(self) -> range:
        return _sections_in_view(self.horizontalHeader(), self.viewport().width())


def _sections_in_view(header: QHeaderView, length: int) -> range:
    first = header.logicalIndexAt(0)
    last = header.logicalIndexAt(length - 1)  # −1 where the table ends before the viewport does
    return range(max(0, first), header.count() if last < 0 else last + 1)
