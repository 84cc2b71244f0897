"""What a pane may ask of its window."""

from collections.abc import Callable
from dataclasses import dataclass

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.widgets.banner import Banner


@dataclass(frozen=True)
class Services:
    desk: Desk
    opener: Opener
    exporter: Exporter
    banner: Banner
    show_page: Callable[[str, str], None]  # a tab, and one of its pages
    fill_window: Callable[[str | None], None]  # with the named figure; None goes back to the desk
