"""A window with one plot, until it is first painted."""

import pyqtgraph as pg
from painted import leave_once_painted
from PySide6.QtWidgets import QApplication

leave_once_painted()
application, plot = QApplication([]), pg.PlotWidget()
plot.plot([0, 1, 2], [0, 2, 1])
plot.resize(1440, 900)
plot.show()
application.exec()
