"""Sliders that make a seeded, simulated data set, which drives the whole desk."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider

from evaldesk.core.data.simulation import Simulation
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, SMALL
from evaldesk.messages import Message, msg
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation


@dataclass(frozen=True)
class _Knob:
    name: Message
    stops: tuple[float, ...]
    text: Callable[[float], str] = "{:g}".format

    def nearest_stop(self, value: float) -> int:
        return min(range(len(self.stops)), key=lambda stop: abs(self.stops[stop] - value))


def _round_numbers(first: int, last: int) -> list[float]:
    """1, 1.5, 2, 3, 5 and 7 times each power of ten, from the `first` to before the `last`."""
    return [lead * 10**power / 10 for power in range(first, last) for lead in (10, 15, 20, 30, 50, 70)]


_SPREADS = tuple(tenths / 10 for tenths in range(2, 31))
_SHARES = (
    *(round(share, 6) for share in _round_numbers(-4, -1)),
    *(percent / 100 for percent in (*range(10, 100, 5), 99)),
)
_KNOBS = {
    "separation": _Knob(msg("Separation"), tuple(tenths / 10 for tenths in range(81))),
    "positive_spread": _Knob(msg("Spread of positives"), _SPREADS),
    "negative_spread": _Knob(msg("Spread of negatives"), _SPREADS),
    "prevalence": _Knob(msg("Prevalence"), _SHARES, numbers.exact_percent),
    "cases": _Knob(msg("Cases"), (*map(int, _round_numbers(1, 6)), 10**6), numbers.count),
}


class Simulator(Pane):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.sliders: dict[str, QSlider] = {}
        self._values = {key: label(role="muted") for key in _KNOBS}
        self._gesture = object()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(SMALL + 2)
        for row, (key, knob) in enumerate(_KNOBS.items()):
            slider = QSlider(Qt.Orientation.Horizontal)
            self.sliders[key] = slider
            slider.setMaximum(len(knob.stops) - 1)
            slider.setAccessibleName(str(knob.name))
            slider.valueChanged.connect(partial(self._slid, key))
            slider.sliderPressed.connect(self._take_hold)
            self._values[key].setMinimumWidth(self.fontMetrics().horizontalAdvance("1,000,000 "))
            for column, widget in enumerate((label(str(knob.name)), slider, self._values[key])):
                grid.addWidget(widget, row, column)
        grid.setRowStretch(len(_KNOBS), 1)

    def _take_hold(self) -> None:
        self._gesture = object()

    def _slid(self, key: str, stop: int) -> None:
        setting: dict[str, Any] = {key: _KNOBS[key].stops[stop]}
        self.desk.apply(edits.simulate, gesture=(key, self._gesture), **setting)

    def draw(self, evaluation: Evaluation) -> None:
        source = evaluation.workspace.source
        if not isinstance(source, Simulation):
            return
        for key, knob in _KNOBS.items():
            value = getattr(source, key)
            slider = self.sliders[key]
            self._values[key].setText(knob.text(value))
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(knob.nearest_stop(value))
