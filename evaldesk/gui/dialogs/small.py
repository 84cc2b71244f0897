"""The small dialogs: notes, about, and an unexpected error."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import Item, across, down
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import tr
from evaldesk.version import __version__
from evaldesk.workspace import edits


def open_dialog(parent: QWidget | None, title: str, *parts: Item, width: int, extra_button: Item = None) -> QDialog:
    """Opens a dialog with the parts one below another, and a Close button."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    close = button(tr("Close"), dialog.accept)
    close.setDefault(True)
    layout = down(*parts, across(extra_button, None, close), spacing=GAP)
    layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
    dialog.setLayout(layout)
    dialog.setMinimumWidth(width)
    dialog.open()
    return dialog


def edit_notes(parent: QWidget, desk: Desk) -> None:
    gesture = object()  # all that is typed in this dialog is one undo step
    title = QLineEdit(desk.evaluation.workspace.title, placeholderText=tr("Classifier evaluation"))
    title.setAccessibleName(tr("Title"))
    title.textChanged.connect(lambda typed: desk.apply(edits.change, title=typed, gesture=gesture))
    text = QPlainTextEdit(desk.evaluation.workspace.notes, placeholderText=tr("Notes"))
    text.setAccessibleName(tr("Notes"))
    text.setTabChangesFocus(True)
    text.textChanged.connect(lambda: desk.apply(edits.change, notes=text.toPlainText(), gesture=gesture))
    hint = label(tr("These are saved with the workspace, and open its reports."), "muted")
    open_dialog(parent, tr("Title and notes"), hint, across(label(tr("Title")), title, grow=title), text, width=520)


def show_about(parent: QWidget) -> None:
    lines = (
        tr("A desk for judging a classifier. It never uses the network, and only ever reads your files."),
        tr(
            "The real examples are predictions made on the Wisconsin Diagnostic Breast Cancer data (W. H. Wolberg, "
            "W. N. Street and O. L. Mangasarian) and on the Optical Recognition of Handwritten Digits data "
            "(E. Alpaydin and C. Kaynak), both from the UCI Machine Learning Repository. The others are simulated."
        ),
    )
    title = label(f"evaldesk {__version__}", "title")
    paragraphs = [label(line, wrap=True) for line in lines]
    open_dialog(parent, tr("About evaldesk"), title, *paragraphs, width=480)


def show_unexpected(parent: QWidget | None, details: str, log: str) -> QDialog:
    text = QPlainTextEdit(details, readOnly=True)
    text.setAccessibleName(tr("Details"))
    message = tr(
        "Something went wrong inside evaldesk. Your work is still open. The details are also in {log}.", log=log
    )
    copy = button(tr("Copy the details"), lambda: QGuiApplication.clipboard().setText(details))
    return open_dialog(parent, tr("Unexpected error"), label(message, wrap=True), text, width=640, extra_button=copy)
