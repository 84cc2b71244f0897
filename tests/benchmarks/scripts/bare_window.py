"""A window with one plot, until it is first painted."""

import os

import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

application, plot = QApplication([]), pg.PlotWidget()
plot.plot([0, 1, 2], [0, 2, 1])
plot.resize(1440, 900)
plot.show()
application.processEvents()
application.processEvents()
os._exit(0)
