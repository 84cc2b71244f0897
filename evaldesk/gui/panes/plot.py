"""A plot with its heading and its buttons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.plot.interaction import Plot
from evaldesk.gui.widgets.controls import button, menu_button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import ShortLabel
from evaldesk.messages import tr
from evaldesk.present.catalog import FIGURES
from evaldesk.workspace.evaluation import Evaluation


class PlotPane(Pane):
    """With `choose`, the heading is a menu that it fills with other plots. With `filling`, it has the whole window."""

    def __init__(
        self, services: Services, name: str, choose: Callable[[QMenu], None] | None = None, *, filling: bool = False
    ) -> None:
        super().__init__(services.desk)
        self.services = services
        self.plot = Plot(services.desk, name)
        self.show_instead(name)
        self._heading = menu_button(tr("Choose a plot"), choose, "quiet") if choose else ShortLabel("title")
        reset_zoom = button(tr("Reset zoom"), self.plot.reset_zoom, "link")
        reset_zoom.hide()
        self.show_when(lambda evaluation: evaluation.view.zoom(self.plot.name) is not None, reset_zoom)
        export = menu_button(tr("Copy or export"), self._offer_export, icon="export")
        if filling:
            fill = button(tr("Back to the desk"), partial(services.fill_window, None))
        else:
            fill = button(tr("Fill the window"), lambda: services.fill_window(self.plot.name), icon="fill")
        top = across(self._heading, None, reset_zoom, *self.tools(), export, fill, spacing=0)
        body = self.replaceable(down(self.plot))
        self.arrange(top, body)
        # After the layout has settled, as a pane cannot be redrawn in the middle of being resized.
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self.refresh)
        self.plot.resized.connect(self._redraw.start)

    def tools(self) -> list[QWidget]:
        return []

    def arrange(self, top: QLayout, body: QLayout) -> None:
        self.setLayout(down(top, body, spacing=0, grow=body))

    def _offer_export(self, menu: QMenu) -> None:
        self.services.exporter.offer_figure(menu, self.plot.name)

    def show_instead(self, name: str) -> None:
        self.plot.name = name
        self.plot.setObjectName(name)
        self.refresh()

    def draw(self, evaluation: Evaluation) -> None:
        title = str(FIGURES[self.plot.name].title)
        try:
            self.plot.draw(evaluation)
            title = self.plot.figure.title if self.plot.figure else title
        finally:  # a plot that cannot be drawn still has its heading
            self._heading.setText(title)

    def follow(self, evaluation: Evaluation) -> None:
        self.plot.follow(evaluation)
