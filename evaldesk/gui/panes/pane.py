"""What all panes share: each redraws from the desk while in view, and never waits for slow work."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QStackedWidget, QWidget

from evaldesk.errors import InputError
from evaldesk.gui.desk.desk import PATIENCE, Desk
from evaldesk.gui.widgets.layouts import down, framed
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import tr
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.pending import Pending, impatient

Part = TypeVar("Part")


class Pane(QFrame):
    """`draw` may raise Pending or InputError: the pane's content then gives way to a line that says so."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._pending: list[Pending] = []
        self._stack: QStackedWidget | None = None
        self._conditions: list[tuple[Callable[[Evaluation], object], tuple[QWidget, ...]]] = []
        self._is_complete = False  # nothing was refused or left for later, when it was last drawn
        desk.changed.connect(self.refresh)
        desk.lines_moved.connect(self._follow_lines)

    def draw(self, evaluation: Evaluation) -> None:
        raise NotImplementedError

    def follow(self, evaluation: Evaluation) -> None:
        """As `draw`, where only the lines have moved since then. It may leave alone what does not depend on them."""
        self.draw(evaluation)

    def show_when(self, condition: Callable[[Evaluation], object], *widgets: QWidget) -> None:
        """Declares for which evaluations some controls are there, most often by a scope's `covers`."""
        self._conditions.append((condition, widgets))

    def as_card(self, layout: QLayout) -> None:
        self.setProperty("role", "card")
        layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setLayout(layout)

    def replaceable(self, content: QLayout) -> QLayout:
        """The part of the pane that a message can stand in for."""
        self._message = label(role="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._content = framed(content)
        self._stack.addWidget(self._content)
        self._stack.addWidget(self._message)
        return down(self._stack)

    def wait_for(self, pending: Pending) -> None:
        """For a part that can be drawn later, while the rest is drawn now."""
        self._pending.append(pending.with_traceback(None))  # its frames would keep a closed file's rows alive

    def until_pending(self, items: Iterable[Part], then: Iterable[Part] = ()) -> list[Part]:
        """The items that are ready. If one has to be waited for, `then` follows them."""
        ready = []
        try:
            for item in items:
                ready.append(item)
        except Pending as pending:
            self.wait_for(pending)
            ready += then
        return ready

    def refresh(self) -> None:
        if self.isVisible():
            self._update(self._draw_with_controls)

    def _follow_lines(self) -> None:
        if self.isVisible():
            self._update(self.follow if self._is_complete else self._draw_with_controls)

    def _draw_with_controls(self, evaluation: Evaluation) -> None:
        for condition, widgets in self._conditions:
            shown = bool(condition(evaluation))
            for widget in widgets:
                widget.setVisible(shown)
        self.draw(evaluation)

    def _update(self, draw: Callable[[Evaluation], None]) -> None:
        self._pending = []
        message = self._try_to(draw)
        was_complete, self._is_complete = self._is_complete, not (message or self._pending)
        if was_complete and self._is_complete:
            return
        self._ask_for_pending()
        if self._stack:
            self._message.setText(message)
            self._stack.setCurrentWidget(self._message if message else self._content)

    def _try_to(self, draw: Callable[[Evaluation], None]) -> str:
        """What to say in place of the content, or nothing if it was drawn."""
        try:
            with impatient(PATIENCE):
                draw(self.desk.evaluation)
        except Pending as pending:
            self.wait_for(pending)
            return str(self.desk.workers.failures.get(pending.key) or tr("Working…"))
        except InputError as error:
            return str(error.message)
        return ""

    def _ask_for_pending(self) -> None:
        """One at a time and the quickest first, so that no pane holds up the others."""
        waiting = [each for each in self._pending if each.key not in self.desk.workers.failures]
        self.desk.workers.want(self, sorted(waiting, key=lambda each: each.rows)[:1])
        self._pending = []

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.desk.workers.want(self, [])
