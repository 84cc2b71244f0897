import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QContextMenuEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLabel, QLineEdit, QMessageBox, QPushButton, QWidget

import evaldesk
from evaldesk.gui.files import preferences

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    """Works the window with mouse and key events, and reads back what it shows."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self._monkeypatch = window, qtbot, monkeypatch
        window.resize(1280, 720)
        window.activateWindow()
        self.settle()

    def settle(self):
        for _ in range(3):
            self.qtbot.wait(2)
            self.qtbot.waitUntil(lambda: not self.window.desk.workers.busy, timeout=60_000)

    def find(self, name, kind=QWidget):
        found = [each for each in self.window.findChildren(kind, name) if each.isVisible()]
        assert found, f"{name} is not on show"
        return found[0]

    @property
    def grid(self):
        return self.find("confusion_grid")

    def matrix(self):
        model = self.grid.model()
        rows, columns = range(model.rowCount() - 1), range(model.columnCount() - 1)
        return [[model.index(row, column).data(Qt.ItemDataRole.EditRole) for column in columns] for row in rows]

    def cells(self, name):
        model = self.find(name).model()
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for row in range(model.rowCount())
        ]

    def metrics(self):
        return {row[0]: row[1] for row in self.cells("metrics_table")}

    def threshold(self):
        return float(self.find("threshold_box").text())

    def says(self):
        widgets = [*self.window.findChildren(QLabel), *self.window.findChildren(QPushButton)]
        return "\n".join(each.text() for each in widgets if each.isVisible())

    def turn_to_warning(self, words):
        """Steps through the warnings until one has these words."""
        for _ in range(10):
            if words in self.says():
                return
            self.click(next(line for line in self.says().splitlines() if line.endswith("›")))
        raise AssertionError(f"no warning says {words!r}")

    def tick(self, name):
        box = next(each for each in self.window.findChildren(QCheckBox) if each.isVisible() and each.text() == name)
        self.qtbot.mouseClick(box, LEFT, pos=QPoint(6, box.height() // 2))
        self.settle()

    def press(self, widget, *keys):
        for key in keys:
            self.qtbot.keyClick(widget, key)
        self.settle()

    def places(self):
        """Where the histogram, the grid and the metrics lie in the window."""
        panes = self.window.panes
        parts = [panes.histogram, panes.grid, panes.grid.view, panes.metrics]
        if panes.histogram.plot.isVisible() and panes.histogram.plot.line.isVisible():
            parts.append(panes.histogram.plot)
        corners = [part.mapTo(self.window, QPoint()) for part in (*parts, panes.tabs)]
        return corners, [part.size() for part in parts]

    def tabs(self):
        bar = self.window.panes.tabs.tabs.tabBar()
        return [bar.tabText(place) for place in range(bar.count()) if bar.isTabVisible(place)]

    def type_metric(self, name, text):
        view = self.find("metrics_table")
        self.click_cell(view, list(self.metrics()).index(name), 0)
        self.qtbot.keyClick(view, text[0])
        editor = next(each for each in view.findChildren(QLineEdit) if each.isVisible())
        self.qtbot.keyClicks(editor, text[1:])
        self.press(editor, Qt.Key.Key_Return)

    def click(self, name):
        found = [
            each for each in self.window.findChildren(QPushButton) if each.isVisible() and each.accessibleName() == name
        ]
        assert found, f"no button {name!r} among: {self.says()}"
        self.qtbot.mouseClick(found[0], LEFT)
        self.settle()

    def act(self, name):
        action = self.window.findChild(QAction, name)
        assert action.isEnabled(), name
        action.trigger()
        self.settle()

    def pick_from(self, menu, *path):
        for text in path:
            menu.aboutToShow.emit()
            action = next(each for each in menu.actions() if each.text().replace("&", "") == text)
            menu = action.menu()
        assert action.isEnabled(), text
        action.trigger()
        self.settle()

    def menu(self, title, *path):
        top = next(each for each in self.window.menuBar().actions() if each.text().replace("&", "") == title)
        self.pick_from(top.menu(), *path)

    def choose(self, combo, text):
        index = combo.findText(text)
        assert index >= 0, text
        combo.setCurrentIndex(index)
        combo.activated.emit(index)
        self.settle()

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        field.insert(text) if not text.isascii() else self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def click_cell(self, view, row, column):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.settle()

    def right_click_cell(self, view, row, column, text):
        point = view.visualRect(view.model().index(row, column)).center()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.viewport().mapToGlobal(point))
        QApplication.sendEvent(view.viewport(), event)
        menu = QApplication.activePopupWidget()
        action = next(each for each in menu.actions() if each.text() == text)
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def type_count(self, row, column, text):
        self.click_cell(self.grid, row, column)
        self.qtbot.keyClick(self.grid, Qt.Key.Key_F2)
        self.enter(next(each for each in self.grid.findChildren(QLineEdit) if each.isVisible()), text)

    def spot(self, plot, x, y=None):
        """Where pyqtgraph itself has this point, so that painting and pointing are held to agree."""
        box = plot.getPlotItem().getViewBox()
        return QPointF(
            plot.mapFromScene(box.mapViewToScene(QPointF(x, sum(box.viewRange()[1]) / 2 if y is None else y)))
        )

    def mouse(self, plot, kind, point, held=NO_KEY):
        button = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else LEFT
        down = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else LEFT
        QApplication.sendEvent(plot.viewport(), QMouseEvent(kind, point, plot.mapToGlobal(point), button, down, held))

    def drag(self, start, end, name="histogram", held=NO_KEY, meanwhile=None):
        plot = self.find(name)
        first, last = (self.spot(plot, *(at if isinstance(at, tuple) else (at,))) for at in (start, end))
        self.mouse(plot, QEvent.Type.MouseButtonPress, first, held)
        for step in range(1, 5):
            self.mouse(plot, QEvent.Type.MouseMove, first + (last - first) * step / 4, held)
            if meanwhile:
                meanwhile()
        self.mouse(plot, QEvent.Type.MouseButtonRelease, last, held)
        self.settle()

    def wheel(self, view, point, notches, held=NO_KEY):
        point, none = QPointF(point), Qt.MouseButton.NoButton
        turn = QWheelEvent(
            point, point, QPoint(), QPoint(0, 120 * notches), none, held, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(view.viewport(), turn)
        self.settle()

    def marks(self, name="histogram"):
        return {mark.id: mark for mark in self.find(name).figure.marks}

    def tab(self, key):
        self.act(f"tab_{key}")
        return self.window.panes.tabs.page(key)

    def question(self):
        return next((each for each in self.window.findChildren(QMessageBox) if each.isVisible()), None)

    def answer(self, text):
        assert self.question(), "nothing was asked"
        self.qtbot.mouseClick(
            next(each for each in self.question().buttons() if each.text().replace("&", "") == text), LEFT
        )
        self.settle()

    def will_choose(self, path):
        """What the next file dialog answers."""
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEY))
        self.settle()

    def open(self, path):
        self.will_choose(path)
        self.act("open")


@pytest.fixture
def start(qtbot, monkeypatch, tmp_path_factory):
    """Opens windows, closes them afterwards, and fails if any other is left on the screen."""
    folder, windows = tmp_path_factory.mktemp("own"), []
    monkeypatch.setattr(preferences, "own_folder", lambda: folder)  # XDG_CONFIG_HOME means nothing on Windows and macOS

    def start(*source, **options):
        windows.append(evaldesk.show(*source, block=False, **options))
        return User(windows[-1], qtbot, monkeypatch)

    start.folder = folder
    yield start
    for window in windows:
        window.close_without_asking()
    leaked = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    for each in (*leaked, *windows):
        each.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not leaked


@pytest.fixture
def user(start, payments):
    return start(payments.path, score="score")


@pytest.fixture
def write(tmp_path):
    def write(text, name="scores.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
