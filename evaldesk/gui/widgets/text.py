"""Labels, and what keeps users' text plain in every widget."""

import html
import re
from functools import lru_cache

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from evaldesk.gui.widgets.layouts import UNLIMITED

# Qt would break the line before a currency's sign, and leave a loss without its minus.
_MINUS_BEFORE_A_SIGN = re.compile(r"−(?=[^\w\s])")


def literal(text: str) -> str:
    """For menus and buttons, which take & for a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """For tooltips, which take what looks like HTML for HTML."""
    escaped = html.escape(text).replace("\n", "<br>")
    return f"<qt>{escaped}</qt>" if text else ""


@lru_cache(maxsize=1024)
def text_width(font: QFont, text: str) -> int:
    return font_metrics(font).horizontalAdvance(text)


@lru_cache(maxsize=128)
def font_metrics(font: QFont) -> QFontMetrics:
    return QFontMetrics(font)


def elided(text: str, metrics: QFontMetrics, width: int) -> str:
    """A sentence loses its end, but a name its middle, since names often differ only at the end."""
    if metrics.horizontalAdvance(text) <= width:
        return text
    where = Qt.TextElideMode.ElideRight if text.endswith((".", "。")) else Qt.TextElideMode.ElideMiddle
    return metrics.elidedText(text, where, width + 1)


def set_role(widget: QWidget, role: str) -> None:
    """Restyles a widget that is already on show. The roles are those of theme.qss."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    found = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    found.setProperty("role", role)
    if wrap:
        found.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return found


def set_wrapped_text(widget: QLabel, text: str, *, hold_size: bool) -> None:
    """Unless it holds its size, each new text has the whole window laid out again, which a drag cannot afford."""
    if hold_size:
        widget.setFixedSize(widget.size())
    else:
        widget.setMinimumSize(0, 0)
        widget.setMaximumSize(UNLIMITED, UNLIMITED)
    widget.setText(_MINUS_BEFORE_A_SIGN.sub("−\u2060", text))


class ShortLabel(QLabel):
    """One line that is cut short where there is no room, and so never makes the window wider."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.gist = ""  # stands for the text where that does not fit

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), self.fontMetrics().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        fits = text_width(self.font(), self.text()) <= self.width()
        text = self.text() if fits else elided(self.gist or self.text(), self.fontMetrics(), self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)
