"""Typing over a metric, to have the counts follow."""

from PySide6.QtCore import QAbstractItemModel, QObject
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from evaldesk.core.metrics.aiming import MISTAKES_MOVED
from evaldesk.errors import InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.copying_table import Index, Role
from evaldesk.load.counts import parse_number, parse_share
from evaldesk.messages import tr
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

KEY_ROLE = Role.UserRole
_NARROWEST = 76  # pixels


def can_type_over(key: str, evaluation: Evaluation) -> bool:
    return key in MISTAKES_MOVED and BOTH_CLASSES.covers(evaluation) and not evaluation.has_band


def _with_metric(evaluation: Evaluation, key: str, text: str) -> Workspace:
    return edits.set_metric(evaluation, key, _wanted(evaluation, key, text))


def _wanted(evaluation: Evaluation, key: str, text: str) -> float:
    _, highest = evaluation.metrics[key].range
    return parse_share(text) if highest == 1 else parse_number(text)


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
        if editor.text() == index.data():  # the rounded value on show may stand for other counts
            return
        key = index.data(KEY_ROLE)
        refusals: list[InputError] = []
        self._desk.apply(_with_metric, key, editor.text(), failed=refusals.append)
        if refusals:
            self._desk.refused.emit(refusals[0])
        else:
            self._tell_if_missed(key, editor.text())

    def _tell_if_missed(self, key: str, text: str) -> None:
        evaluation = self._desk.evaluation
        reached = numbers.value_text(key, evaluation.value(key), evaluation.view)
        if reached != numbers.metric_number(
            key, _wanted(evaluation, key, text), evaluation.value(key), evaluation.view
        ):
            self._desk.noted.emit(tr("{value} is the nearest that whole cases allow.", value=reached))

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        cell = option.rect
        editor.setGeometry(cell.left() - 3, cell.top(), max(_NARROWEST, cell.width()), cell.height())
