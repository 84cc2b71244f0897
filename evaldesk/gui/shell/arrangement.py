"""Where the panes stand, which of them is in view, and which has the focus."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QWidget

from evaldesk.gui.files.preferences import Preferences, decode_state, encode_state
from evaldesk.gui.panes.histogram import HistogramPane
from evaldesk.gui.panes.matrix import GridPane
from evaldesk.gui.panes.metrics import MetricsPane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.tab_strip import Tabs
from evaldesk.gui.widgets.layouts import down, framed
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.present.scopes import MANY_CLASS, MANY_CLASS_SCORES, MANY_LABELS, TWO_CLASS_SCORES

# Shares, which a splitter scales to the room that it has.
_COLUMNS = [8100, 4450]
_USUAL_ROWS = [3500, 3000]
_ENLARGED_TABS = [2000, 4500]
_LARGE_MATRIX = [4700, 1800]
_ABOVE_METRICS = [2550, 3950]
_HISTOGRAM_ABOVE_METRICS = [3050, 3450]

_MOST_IN_USUAL_ROOM = 12  # classes
_ENLARGED_RATIO = 1.3  # tabs that are this much taller than the pane above them count as enlarged


def _splitter(
    orientation: Qt.Orientation, parts: tuple[QWidget, QWidget], sizes: list[int], state: str = ""
) -> QSplitter:
    splitter = QSplitter(orientation)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(sizes)
    splitter.restoreState(decode_state(state))
    # A saved state also holds these three, and may be damaged.
    splitter.setOrientation(orientation)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    return splitter


class PaneArrangement(QStackedWidget):
    """The four panes in two columns, or one figure that fills their place."""

    def __init__(self, services: Services, preferences: Preferences) -> None:
        super().__init__()
        self._services = services
        self._filling: QWidget | None = None
        self._right_sizes = _ABOVE_METRICS
        self._own_rows: QByteArray | None = None  # the user's, while a large matrix has the room
        self.histogram = HistogramPane(services)
        self.grid = GridPane(services)
        self.metrics = MetricsPane(services)
        self.tabs = Tabs(services, preferences.tab, preferences.folded)

        self._left = _splitter(Qt.Orientation.Vertical, (self.histogram, self.tabs), _USUAL_ROWS, preferences.rows)
        self._right = _splitter(Qt.Orientation.Vertical, (self.grid, self.metrics), _ABOVE_METRICS)
        self._columns = _splitter(Qt.Orientation.Horizontal, (self._left, self._right), _COLUMNS, preferences.columns)
        self.grid.setMinimumHeight(240)
        self.histogram.setMinimumHeight(240)
        self._right.setMinimumWidth(380)
        self.arrange()
        self.addWidget(self._columns)

        self.tabs.unfolded.connect(lambda: self._left.setSizes(_USUAL_ROWS))
        self.tabs.room_wanted.connect(self.toggle_tabs_enlarged)
        self.grid.room_wanted.connect(lambda: self._enlarge_grid(not self.is_filled))
        self.grid.rows_chosen.connect(lambda: self.tabs.select("rows"))
        services.opener.table_started.connect(self._focus_first_count)

    def arrange(self) -> None:
        """Gives the large place to the histogram of two classes' scores or to the labels, and otherwise to the grid."""
        evaluation = self._services.desk.evaluation
        if TWO_CLASS_SCORES.covers(evaluation) or MANY_LABELS.covers(evaluation):
            self._place(large=self.histogram, small=self.grid)
        else:
            self._place(large=self.grid, small=self.histogram)
        right_sizes = _HISTOGRAM_ABOVE_METRICS if MANY_CLASS_SCORES.covers(evaluation) else _ABOVE_METRICS
        if right_sizes is not self._right_sizes:
            self._right_sizes = right_sizes
            self._right.setSizes(right_sizes)
        self._make_room_for_classes(many=len(evaluation.classes) > _MOST_IN_USUAL_ROOM)
        if not MANY_CLASS.covers(evaluation):
            self._enlarge_grid(False)

    def _place(self, large: QWidget, small: QWidget) -> None:
        if self._left.widget(0) is large:
            return
        left_sizes = self._left.sizes() if self._left.isVisible() else _USUAL_ROWS
        right_sizes = self._right.sizes() if self._right.isVisible() else _ABOVE_METRICS
        self._left.insertWidget(0, large)
        self._right.insertWidget(0, small)
        self._left.setSizes(left_sizes)
        self._right.setSizes(right_sizes)

    def _make_room_for_classes(self, *, many: bool) -> None:
        if many and self._own_rows is None:
            self._own_rows = self._left.saveState()
            self._left.setSizes(_LARGE_MATRIX)
        elif not many and self._own_rows is not None:
            self._left.restoreState(self._own_rows)
            self._own_rows = None

    def _enlarge_grid(self, enlarged: bool) -> None:
        self.tabs.setVisible(not enlarged)
        self._right.setVisible(not enlarged)

    def store_in(self, preferences: Preferences) -> None:
        preferences.tab = self.tabs.current
        preferences.folded = self.tabs.folded
        if not self._right.isHidden():
            preferences.columns = encode_state(self._columns.saveState())
            preferences.rows = encode_state(self._own_rows or self._left.saveState())

    @property
    def is_filled(self) -> bool:
        return self._filling is not None or self._right.isHidden()

    def fill_window(self, figure: str | None) -> None:
        """Shows the named figure in place of the panes. None brings them back."""
        self._enlarge_grid(False)
        if self._filling:
            self.removeWidget(self._filling)
            self._filling.deleteLater()
            self._filling = None
        if figure:
            pane = PlotPane(self._services, figure, filling=True)
            self._filling = framed(down(pane), "card", (MARGIN, GAP))
            self.addWidget(self._filling)
            self.setCurrentWidget(self._filling)
            pane.plot.setFocus()

    def show_tab(self, key: str) -> QWidget:
        self.fill_window(None)
        return self.tabs.turn_to(key)

    def toggle_tabs_folded(self) -> None:
        self.tabs.fold(folded=not self.tabs.folded)

    def toggle_tabs_enlarged(self) -> None:
        above, below = self._left.sizes()
        was_enlarged = below > _ENLARGED_RATIO * above
        self.tabs.fold(folded=False)
        self._left.setSizes(_USUAL_ROWS if was_enlarged else _ENLARGED_TABS)

    def pin_scenario(self) -> None:
        """Pins through the Compare tab, which holds the name that was typed and shows the result."""
        from evaldesk.gui.tabs.compare import CompareTab  # the window starts without the tabs

        tab = self.show_tab("compare")
        assert isinstance(tab, CompareTab)
        tab.pin()

    def focus_next(self) -> None:
        stops: list[QWidget] = [self.histogram.plot, self.grid.view, self.metrics.view, self.tabs.tabs.tabBar()]
        following = next((place + 1 for place, stop in enumerate(stops) if stop.hasFocus()), 0)
        stops[following % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)

    def focus_threshold(self) -> None:
        self.fill_window(None)
        if box := self.histogram.findChild(QLineEdit, "threshold_box"):
            box.setFocus()
            box.selectAll()

    def _focus_first_count(self) -> None:
        view = self.grid.view
        view.setFocus()
        view.setCurrentIndex(view.model().index(0, 0))
