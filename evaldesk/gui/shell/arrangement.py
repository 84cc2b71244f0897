"""Where the panes stand."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.panes.histogram import HistogramPane
from evaldesk.gui.panes.matrix import GridPane
from evaldesk.gui.panes.metrics import MetricsPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.tab_strip import Tabs
from evaldesk.gui.widgets.theme import GAP
from evaldesk.present.scopes import TWO_CLASS

# Shares, which a splitter scales to the room that it has.
_USUAL_ROWS = [3500, 3000]
_GRID_ABOVE_METRICS = [2550, 3950]


def _splitter(
    orientation: Qt.Orientation, parts: tuple[QWidget, QWidget], sizes: list[int], state: str = ""
) -> QSplitter:
    splitter = QSplitter(orientation)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(sizes)
    splitter.restoreState(QByteArray.fromHex(state.encode(errors="ignore")))
    splitter.setOrientation(orientation)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    return splitter


class Panes:
    def __init__(self, services: Services, preferences: Preferences) -> None:
        self._desk = services.desk
        self.histogram, self.grid, self.metrics = HistogramPane(services), GridPane(services), MetricsPane(services)
        self.tabs = Tabs(services, preferences.tab, preferences.folded)
        self._left = _splitter(Qt.Orientation.Vertical, (self.histogram, self.tabs), _USUAL_ROWS, preferences.rows)
        self._right = _splitter(Qt.Orientation.Vertical, (self.grid, self.metrics), _GRID_ABOVE_METRICS)
        self.widget = _splitter(Qt.Orientation.Horizontal, (self._left, self._right), [8100, 4450], preferences.columns)
        self.grid.setMinimumHeight(230)
        self.histogram.setMinimumHeight(240)
        self._right.setMinimumWidth(380)
        self.tabs.unfolded.connect(lambda: self._left.setSizes(_USUAL_ROWS))
        self.tabs.room_wanted.connect(self.share_room)
        self.arrange()

    def share_room(self) -> None:
        """Between the usual shares, and as much for the tabs as leaves the histogram usable."""
        above, below = self._left.sizes()
        self.tabs.fold(False)
        self._left.setSizes(_USUAL_ROWS if below > 1.3 * above else [2000, 4500])

    def arrange(self) -> None:
        """Among many classes the grid needs the large place, and the histogram takes the small one."""
        large, small = (
            (self.histogram, self.grid) if TWO_CLASS.covers(self._desk.evaluation) else (self.grid, self.histogram)
        )
        if self._left.widget(0) is not large:
            sizes = self._left.sizes() if self._left.isVisible() else _USUAL_ROWS
            self._left.insertWidget(0, large)
            self._right.insertWidget(0, small)
            self._left.setSizes(sizes)
            self._right.setSizes(_GRID_ABOVE_METRICS if small is self.grid else _USUAL_ROWS)

    def focus_next(self) -> None:
        stops: list[QWidget] = [self.histogram.plot, self.grid.view, self.metrics.view, self.tabs.tabs.tabBar()]
        here = next((place for place, stop in enumerate(stops) if stop.hasFocus()), -1)
        stops[(here + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)

    def remember(self, preferences: Preferences) -> None:
        preferences.tab, preferences.folded = self.tabs.current, self.tabs.folded
        preferences.columns = bytes(self.widget.saveState().data()).hex()
        preferences.rows = bytes(self._left.saveState().data()).hex()
