"""The lessons, told beside the real panes, and the simulator."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from evaldesk.core.data.simulation import Simulation
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.simulator import Simulator
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, down, framed, scrolling
from evaldesk.gui.widgets.text import ShortLabel, label
from evaldesk.gui.widgets.theme import GAP, MARGIN, scaled
from evaldesk.messages import tr
from evaldesk.present.text.lessons import LESSONS, SLIDERS
from evaldesk.present.text.names import EXAMPLE_TITLES
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.examples import FIRST


class LearnTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        desk = self.desk
        self._told: tuple[str, int] | None = None
        self._title, self.text = ShortLabel("title"), label(wrap=True)
        self.text.setFont(scaled(self.font(), 1.1))
        self.text.setMaximumWidth(620)
        self.back, self.next = button(tr("Back"), partial(self._turn, -1)), button(tr("Next"), partial(self._turn, 1))
        steps = across(self.back, self.next, None, button(tr("Leave the lesson"), desk.leave_lesson, "link"))
        self._lesson = framed(down(self._title, scrolling(down(self.text, None)), steps))
        lessons = (
            across(button(f"{number}. {EXAMPLE_TITLES[name]}", partial(desk.go_to_lesson, name), "link"), None)
            for number, name in enumerate(LESSONS, 1)
        )
        about = label(tr("A lesson sets your own work aside, and gives it back untouched."), "muted", wrap=True)
        self._contents = scrolling(down(label(tr("Lessons"), "title"), *lessons, about, None, spacing=2))
        self.simulator = Simulator(desk)
        self._simulate = button(tr("Simulate data"), partial(services.opener.example, FIRST))
        self._simulating = framed(
            down(label(tr("Simulation"), "title"), self.simulator, across(self._simulate, None), None, spacing=GAP)
        )
        self._plots = [PlotPane(services, "roc"), PlotPane(services, "pr")]
        parts = (self._lesson, self._contents, self._simulating, *self._plots)
        for part in parts:
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for plot in self._plots:
            plot.hide()
        layout = across(*parts, spacing=MARGIN)
        for place, share in enumerate((5, 4, 4, 4, 4)):
            layout.setStretch(place, share)
        self.setLayout(layout)

    def _turn(self, by: int) -> None:
        if self.desk.lesson:
            name, step = self.desk.lesson
            self.desk.go_to_lesson(name, step + by)

    def draw(self, evaluation: Evaluation) -> None:
        lesson, simulated = self.desk.lesson, isinstance(evaluation.workspace.source, Simulation)
        step = LESSONS[lesson[0]][lesson[1]] if lesson else None
        figures = [name for name in step.beside if name != SLIDERS] if step else []
        self._lesson.setVisible(step is not None)
        self._contents.setVisible(step is None)
        self._simulating.setVisible(step is None or SLIDERS in step.beside)
        self.simulator.setVisible(simulated)
        self._simulate.setVisible(not simulated)
        for place, plot in enumerate(self._plots):
            if place < len(figures):
                plot.show_instead(figures[place])
            plot.setVisible(place < len(figures))
        if lesson and step and lesson != self._told:
            steps = len(LESSONS[lesson[0]])
            self._title.setText(f"{EXAMPLE_TITLES[lesson[0]]} · {lesson[1] + 1}/{steps}")
            self.back.setEnabled(lesson[1] > 0)
            self.next.setEnabled(lesson[1] < steps - 1)
            self.text.setText("…")
            self.text.setText(step.told(evaluation.store))
            self._told = lesson
