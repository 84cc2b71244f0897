"""The `evaldesk` command, until its histogram, grid and metrics are first painted."""

from painted import leave_once_painted

from evaldesk.cli import main
from evaldesk.gui.plot.view import PlotView

leave_once_painted(PlotView)
main([])
raise SystemExit("no window was shown")
