"""Rows, columns and frames."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QSizePolicy, QWidget

from evaldesk.gui.widgets.theme import GAP, SMALL, color

UNLIMITED = 2**24 - 1  # the largest size that Qt has

Item = QWidget | QLayout | None  # None is stretch


def _box(direction: QBoxLayout.Direction, items: Sequence[Item], spacing: int, grow: Item) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        stretch = 1 if item is grow else 0
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def across(*items: Item, spacing: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, grow)


def down(*items: Item, spacing: int = SMALL, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, grow)


def in_shares(*parts: tuple[QWidget, int], spacing: int = GAP) -> QBoxLayout:
    """A row in which each widget has its share of the width, whatever it holds."""
    row = across(spacing=spacing)
    for widget, share in parts:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row.addWidget(widget, share)
    return row


def framed(layout: QLayout, role: str = "", margins: tuple[int, int] = (0, 0)) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    layout.setContentsMargins(*margins, *margins)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    page = framed(layout, "page")
    page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(page)
    return area


def empty_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Backdrop(QFrame):
    """A part of a card. What changes on it is repainted without all that lies behind it."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), color("card"))
