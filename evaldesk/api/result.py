"""What `evaluate` returns."""

from collections.abc import Iterable
from typing import Any

from evaldesk.errors import one_of
from evaldesk.export.reports.printout import FORMATS, printout
from evaldesk.messages import speaking
from evaldesk.present.json_report import json_report
from evaldesk.workspace.evaluation import Evaluation


class Result:
    """An evaluation. `print` it for the report that the command line gives."""

    def __init__(self, evaluation: Evaluation, language: str, form: str, explained: Iterable[str]) -> None:
        self._evaluation = evaluation
        self._language = language
        self._format = one_of("--format", form, FORMATS)
        explainable = (*evaluation.keys, *evaluation.cell_keys)
        self._explained = [one_of("--explain", key.lower(), explainable) for key in explained]

    def to_dict(self) -> dict[str, Any]:
        """What `evaldesk report --format json` prints."""
        with speaking(self._language):
            return json_report(self._evaluation, self._explained)

    def __str__(self) -> str:
        with speaking(self._language):
            return printout(self._evaluation, self._format, self._explained)

    __repr__ = __str__
