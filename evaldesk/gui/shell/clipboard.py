"""Copy and Paste, which act on whatever has the focus."""

from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.plot.interaction import Plot
from evaldesk.gui.shell.arrangement import PaneArrangement
from evaldesk.gui.widgets.copying_table import CopyingTable


def copy(panes: PaneArrangement, exporter: Exporter) -> None:
    """Copies the plot or the table that has the focus, or else the grid."""
    focused = panes.window().focusWidget()
    if isinstance(focused, Plot):
        exporter.copy_figure(focused.name)
    elif isinstance(focused, CopyingTable):
        focused.copy()
    else:
        panes.grid.view.copy()


def paste(panes: PaneArrangement, opener: Opener) -> None:
    """Pastes counts into the grid if it has the focus. Elsewhere the copied cells are opened like a file."""
    if panes.window().focusWidget() is panes.grid.view:
        panes.grid.view.paste()
    else:
        opener.open_clipboard()
