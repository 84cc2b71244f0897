"""The headings of the grid's rows and columns."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from evaldesk.gui.grid.look import names_along
from evaldesk.gui.grid.model import GridModel
from evaldesk.gui.widgets.copying_table import CENTRE, LEFT
from evaldesk.gui.widgets.painted_table import write
from evaldesk.gui.widgets.text import font_metrics
from evaldesk.gui.widgets.theme import scaled


class GridHeader(QHeaderView):
    """Class names in plain text, turned upright where the columns are too narrow for them."""

    def __init__(self, orientation: Qt.Orientation, model: GridModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._model = model
        self.upright = False
        self.setMinimumSectionSize(1)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    @property
    def _named(self) -> int:
        """The sections before the totals."""
        return len(names_along(self._model.grid, self.orientation()))

    def resize_sections(self, of_class: int, of_totals: int) -> None:
        classes = self._named
        self.setDefaultSectionSize(max(1, of_class))
        for section in range(classes):  # one that has held the totals would keep their size
            self.resizeSection(section, max(1, of_class))
        self.resizeSection(classes, max(1, of_totals))
        self.viewport().update()

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        look = self._model.look
        font = scaled(self.font(), look.heading_scale)
        alignment = look.side_alignment if self.orientation() == Qt.Orientation.Vertical else CENTRE
        if self.upright:
            painter.translate(rect.left(), rect.bottom())
            painter.rotate(-90)
            rect = QRect(0, 0, rect.height(), rect.width())
            alignment = LEFT
        lines = self._model.heading(section, self.orientation()).split("\n")
        height = font_metrics(font).height()
        if height * len(lines) > rect.height():
            lines = lines[-1:]
        top = rect.center().y() - height * len(lines) // 2
        for index, line in enumerate(lines):
            is_name = index == len(lines) - 1 and section < self._named
            line_rect = QRect(rect.left(), top + index * height, rect.width(), height)
            write(painter, line_rect, line, font, "ink" if is_name else "muted", alignment, padding=2)
