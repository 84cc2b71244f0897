"""Typing over a metric, to have the counts follow."""

from PySide6.QtCore import QAbstractItemModel, QObject
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from evaldesk.core.metrics.aiming import MISTAKES_MOVED
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.copying_table import Index, Role
from evaldesk.load.counts import narrow, parse_number
from evaldesk.messages import tr
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import View, Workspace

KEY_ROLE = Role.UserRole
_NARROWEST = 76  # pixels


def can_type_over(key: str, evaluation: Evaluation) -> bool:
    return key in MISTAKES_MOVED and BOTH_CLASSES.covers(evaluation)


def parse_metric(key: str, text: str, view: View) -> float:
    """Where the metric is shown as a percentage, 95 is 95%."""
    number = parse_number(text)
    lacks_sign = numbers.in_percent(key, view) and number > 1 and not narrow(text).endswith("%")
    return parse_number(f"{text}%") if lacks_sign else number


def _with_metric(evaluation: Evaluation, key: str, text: str) -> Workspace:
    return edits.set_metric(evaluation, key, parse_metric(key, text, evaluation.view))


class MetricEditor(QStyledItemDelegate):
    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk = desk

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName(tr("Value"))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if not editor.isModified():
            editor.setText(index.data())
            editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.text() != index.data():  # the rounded value on show may stand for other counts
            self._desk.apply(_with_metric, index.data(KEY_ROLE), editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        cell = option.rect
        editor.setGeometry(cell.left() - 3, cell.top(), max(_NARROWEST, cell.width()), cell.height())
