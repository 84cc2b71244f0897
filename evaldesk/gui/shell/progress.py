"""How far slow work has come."""

import time

from PySide6.QtWidgets import QFrame, QProgressBar

from evaldesk.gui.desk.workers import Workers
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across
from evaldesk.gui.widgets.text import ShortLabel
from evaldesk.messages import tr

_QUIET_SECONDS = 0.25  # work that ends sooner is not worth a flicker


class ProgressIndicator(QFrame):
    """Names the running job and offers to cancel it. It is hidden while there is none."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers = workers
        self._doing = ShortLabel("muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(70)
        self._bar.setAccessibleName(tr("Progress"))
        self.setLayout(across(self._doing, self._bar, button(tr("Cancel"), workers.cancel_all, "link")))
        self.hide()
        workers.progressed.connect(self._refresh)

    def _refresh(self) -> None:
        job = self._workers.current
        if job is None:
            self.hide()
            return
        is_slow = time.monotonic() - job.started > _QUIET_SECONDS
        self.setVisible(self.isVisible() or is_slow)
        self._doing.setText(str(job.doing))
        self._bar.setMaximum(0 if job.fraction is None else 100)  # with no maximum, Qt shows a busy bar
        self._bar.setValue(round(100 * (job.fraction or 0)))
