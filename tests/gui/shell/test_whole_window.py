import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QWidget,
)

from evaldesk.gui.tabs.tab_strip import TABS
from evaldesk.gui.widgets.text import ShortLabel


def every_page(user):
    for key in TABS:
        if user.window.findChild(QAction, f"tab_{key}").isEnabled():
            page = user.tab(key)
            buttons = (each for each in page.findChildren(QPushButton) if each.isVisible())
            for button in [each for each in buttons if each.property("role") == "page"] or [None]:
                if button:
                    button.click()
                    user.settle()
                yield key


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    "options",
    [
        {"example": "breast-cancer", "cost": "fn=20,fp=1", "what_if": "9,1;2,8"},
        {"example": "digits"},
        {"example": "payments", "cost": "fn=amount,fp=0.3*amount", "pick": "precision>=0.8", "review": "recall>=0.9"},
        {"counts": "90,10;5,95", "clinical": True},
        {"counts": "0,0;0,0"},
        {"truth": list("abcabc"), "predicted": {"old": list("abcbca"), "new": list("abcaba"), "third": list("aaabbb")}},
        {"truth": [[1, 1], [0, 1], [1, 0]], "score": [[0.9, 0.8], [0.6, 0.7], [0.2, 0.1]], "pick": "f1"},
        {"truth": [[1, 1], [0, 1], [1, 0]], "score": [[0.9, 0.8], [0.6, 0.7], [0.2, 0.1]], "positive": 1},
    ],
)
def test_every_control_has_a_name_a_place_in_the_tab_order_and_room_at_1280_by_720(start, options, language):
    user = start(lang=language, **options)
    for key in every_page(user):
        assert (user.window.width(), user.window.height()) == (1280, 720), key
        for widget in (each for each in user.window.centralWidget().findChildren(QWidget) if each.isVisible()):
            plain = isinstance(widget, QLabel) and not widget.wordWrap() and not isinstance(widget, ShortLabel)
            if plain or (isinstance(widget, QPushButton) and widget.property("role") != "chip"):
                assert widget.width() >= widget.sizeHint().width(), (key, widget.text())
            table_or_plot = isinstance(widget, QAbstractScrollArea) and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
            if isinstance(widget, QPushButton | QCheckBox | QComboBox | QLineEdit | QSlider) or (
                table_or_plot and not isinstance(widget, QHeaderView)
            ):
                assert widget.accessibleName(), (key, widget)
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, (key, widget)


def test_no_stray_window_flashes_up_while_the_panes_are_built(start, qapp):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    watcher = Watcher()
    qapp.installEventFilter(watcher)
    try:
        assert len(list(every_page(start(example="breast-cancer")))) == 13
    finally:
        qapp.removeEventFilter(watcher)
    assert shown == ["MainWindow"]
