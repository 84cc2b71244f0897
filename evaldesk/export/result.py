"""What `evaluate` returns, and what a window gives of what it has on show."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.metrics.values import Value
from evaldesk.errors import one_of
from evaldesk.export.figures.style import FigureStyle, parse_size
from evaldesk.export.outputs import EVERY_THRESHOLD
from evaldesk.export.reports.notebook import notebook_html
from evaldesk.export.reports.printout import FORMATS, printout
from evaldesk.messages import speaking
from evaldesk.present import catalog
from evaldesk.present.json_report import json_report
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.requirements import verdicts_on
from evaldesk.workspace.metric_keys import SYNONYMS

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

_NOTEBOOK_DPI = 150


class RequirementResult(NamedTuple):
    rule: str
    value: float | None
    holds: bool


class _Metrics(Mapping[str, Value]):
    """Each is measured when it is first asked for, since some pass over all the rows."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    def __getitem__(self, key: str) -> Value:
        key = SYNONYMS.get(key, key)
        if key not in self._evaluation.keys:
            raise KeyError(key)
        return self._evaluation.value(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._evaluation.keys)

    def __len__(self) -> int:
        return len(self._evaluation.keys)

    def __repr__(self) -> str:
        return repr(dict(self))


class Result:
    """An evaluation. `print` it for the report that the command line gives."""

    def __init__(
        self,
        evaluation: Evaluation,
        language: str,
        form: str = "text",
        explained: Iterable[str] = (),
        style: FigureStyle | None = None,
    ) -> None:
        self._evaluation = evaluation
        self._language = language
        self._style = style or FigureStyle()
        self._format = one_of("--format", form, FORMATS)
        explainable = (*evaluation.keys, *evaluation.cell_keys)
        self._explained = [one_of("--explain", key.lower(), explainable) for key in explained]

    @property
    def threshold(self) -> float | None:
        """With all its digits."""
        threshold = self._evaluation.threshold
        return None if threshold is None else float(threshold)

    @property
    def classes(self) -> list[str]:
        """In the order of the matrix; of two, the positive one first."""
        return list(self._evaluation.classes)

    @property
    def matrix(self) -> NDArray[Any]:
        """Rows are actual, and columns predicted."""
        return np.array(self._evaluation.matrix.counts)

    @property
    def metrics(self) -> Mapping[str, Value]:
        """By key, each with its `value`, `low` and `high`."""
        return _Metrics(self._evaluation)

    @property
    def requirements(self) -> list[RequirementResult]:
        """The verdict on each `require=`, in order."""
        return [
            RequirementResult(str(each.requirement), each.value, each.holds) for each in verdicts_on(self._evaluation)
        ]

    @property
    def holds(self) -> bool:
        """Whether every requirement is met."""
        return all(each.holds for each in self.requirements)

    def table(self, name: str = "metrics") -> "pl.DataFrame":
        """Any table that `table=` can write, with its numbers in full."""
        from evaldesk.export.tables.frames import frame_of
        from evaldesk.export.tables.points import every_threshold

        with speaking(self._language):
            if one_of("table", name, (*catalog.TABLES, EVERY_THRESHOLD)) == EVERY_THRESHOLD:
                return every_threshold(self._evaluation).frame()
            return frame_of(catalog.TABLES[name].describe(self._evaluation))

    def figure(
        self,
        name: str,
        *,
        figure_size: str | None = None,
        font_size: float | None = None,
        title: str | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
        grey: bool | None = None,
        no_pins: bool | None = None,
    ) -> "Figure":
        """Any figure that `figure=` can write, as a matplotlib Figure with one ordinary Axes.

        What is not given here is as `evaluate` was given it.
        """
        from evaldesk.export.figures.drawing import draw
        from evaldesk.export.figures.settings import drawing

        pins = None if no_pins is None else not no_pins
        given = {
            "font_size": font_size,
            "title": title,
            "x_label": x_label,
            "y_label": y_label,
            "grey": grey,
            "pins": pins,
        }
        changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        with speaking(self._language), drawing() as fonts:
            if figure_size is not None:
                changes["width"], changes["height"] = parse_size(figure_size)
            style = replace(self._style, dpi=_NOTEBOOK_DPI, **changes)
            figure = draw(one_of("figure", name, catalog.FIGURES), self._evaluation, style, fonts).figure
        figure.set_dpi(style.dpi)
        return figure

    def to_dict(self) -> dict[str, Any]:
        """What `evaldesk report --format json` prints."""
        with speaking(self._language):
            return json_report(self._evaluation, self._explained)

    def _repr_html_(self) -> str:
        with speaking(self._language):
            return notebook_html(self._evaluation)

    def __str__(self) -> str:
        with speaking(self._language):
            return printout(self._evaluation, self._format, self._explained)

    __repr__ = __str__
