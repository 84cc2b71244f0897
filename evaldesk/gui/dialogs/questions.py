"""Short questions. None of them blocks: the answer comes by a call."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from evaldesk.messages import tr

Answer = tuple[str | QMessageBox.StandardButton, Callable[[], object]]  # a button, and what it does


def ask(parent: QWidget, question: str, answers: Sequence[Answer]) -> None:
    """Offers the answers, and Cancel."""

    def once_box_is_gone(act: Callable[[], object]) -> None:
        QTimer.singleShot(0, parent, act)

    box = QMessageBox(parent)
    box.setWindowTitle("evaldesk")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, act in answers:
        role = QMessageBox.ButtonRole.AcceptRole
        button = box.addButton(name, role) if isinstance(name, str) else box.addButton(name)
        button.clicked.connect(partial(once_box_is_gone, act))
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.open()


def ask_for_test_sheet(parent: QWidget, sheets: Sequence[str], chosen: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setObjectName("test_sheet_dialog")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr("Apply to a test set"))
    dialog.setLabelText(tr("Which sheet holds the test set?"))
    dialog.setComboBoxItems(sheets)
    dialog.textValueSelected.connect(chosen)
    dialog.open()
