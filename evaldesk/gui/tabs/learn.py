"""The lessons, told beside the real panes, and the simulator."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from evaldesk.core.data.simulation import Simulation
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.simulator import Simulator
from evaldesk.gui.widgets.controls import button, relabel
from evaldesk.gui.widgets.layouts import across, down, framed, in_shares, scrolling
from evaldesk.gui.widgets.text import ShortLabel, label
from evaldesk.gui.widgets.theme import GAP, MARGIN, scaled
from evaldesk.messages import tr
from evaldesk.present.text.lessons import LESSONS, SLIDERS, step_after
from evaldesk.present.text.names import EXAMPLE_TITLES
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.examples import FIRST


def _is_simulated(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.workspace.source, Simulation)


def _onward_text(name: str, number: int) -> str:
    following = step_after(name, number)
    if following is None:
        return ""
    lesson, _ = following
    return tr("Next") if lesson == name else tr("Next lesson")


class LearnTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self._told: tuple[str, int] | None = None  # the lesson and step whose text is on show
        self._lesson = self._lesson_part()
        self._contents = self._contents_part()
        self._simulation = self._simulation_part(services)
        self._plots = [PlotPane(services, "roc"), PlotPane(services, "pr")]
        for plot in self._plots:
            plot.hide()
        others = (self._contents, self._simulation, *self._plots)
        self.setLayout(in_shares((self._lesson, 5), *((part, 4) for part in others), spacing=MARGIN))

    def _lesson_part(self) -> QWidget:
        self._title = ShortLabel("title")
        self.text = label(wrap=True)
        self.text.setFont(scaled(self.font(), 1.1))
        self.text.setMaximumWidth(620)
        self.back = button(tr("Back"), self._go_back)
        self.next = button(tr("Next"), self._go_on)
        leave = button(tr("Leave the lesson"), self.desk.leave_lesson, "link")
        return framed(down(self._title, scrolling(down(self.text, None)), across(self.back, self.next, None, leave)))

    def _contents_part(self) -> QWidget:
        lessons = (
            across(button(f"{number}. {EXAMPLE_TITLES[name]}", partial(self.desk.go_to_lesson, name), "link"), None)
            for number, name in enumerate(LESSONS, 1)
        )
        about = label(tr("A lesson sets your own work aside, and gives it back untouched."), "muted", wrap=True)
        return scrolling(down(label(tr("Lessons"), "title"), *lessons, about, None, spacing=2))

    def _simulation_part(self, services: Services) -> QWidget:
        self.simulator = Simulator(self.desk)
        simulate = button(tr("Simulate data"), partial(services.opener.example, FIRST))
        self.show_when(_is_simulated, self.simulator)
        self.show_when(lambda evaluation: not _is_simulated(evaluation), simulate)
        return framed(down(label(tr("Simulation"), "title"), self.simulator, across(simulate, None), None, spacing=GAP))

    def _go_back(self) -> None:
        if self.desk.lesson:
            name, number = self.desk.lesson
            self.desk.go_to_lesson(name, number - 1)

    def _go_on(self) -> None:
        if self.desk.lesson and (following := step_after(*self.desk.lesson)):
            self.desk.go_to_lesson(*following)

    def draw(self, evaluation: Evaluation) -> None:
        lesson = self.desk.lesson
        self._lesson.setVisible(lesson is not None)
        self._contents.setVisible(lesson is None)
        if lesson is None:
            self._show_beside([SLIDERS])
            return
        name, number = lesson
        steps = LESSONS[name]
        self._show_beside(steps[number].beside)
        if lesson != self._told:
            self._title.setText(f"{EXAMPLE_TITLES[name]} · {number + 1}/{len(steps)}")
            self.back.setEnabled(number > 0)
            relabel(self.next, _onward_text(name, number))
            self.text.setText("…")  # it stays if the step's numbers have to be waited for
            self.text.setText(steps[number].told(evaluation.store))
            self._told = lesson

    def _show_beside(self, names: Sequence[str]) -> None:
        """Figures by their names, and the sliders by theirs."""
        self._simulation.setVisible(SLIDERS in names)
        figures = [name for name in names if name != SLIDERS]
        for place, plot in enumerate(self._plots):
            if place < len(figures):
                plot.show_instead(figures[place])
            plot.setVisible(place < len(figures))
