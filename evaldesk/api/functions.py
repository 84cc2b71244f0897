"""`evaluate` and `show`. Their keyword arguments are the command line's options, with underscores."""

import os
import warnings
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from evaldesk.api import keywords
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.labels import find_class
from evaldesk.errors import InputError, one_of
from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle, parse_size
from evaldesk.export.reports.printout import FORMATS, printout
from evaldesk.messages import LANGUAGES, Message, msg, speaking, system_language
from evaldesk.present.json_report import json_report
from evaldesk.present.scopes import MODELS
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.evaluation.models import each_model
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.options.applying import Options, workspace_for
from evaldesk.workspace.options.text_forms import listed, named
from evaldesk.workspace.ranges import number
from evaldesk.workspace.store import Store


@dataclass(frozen=True)
class _Outputs:
    """The options that say what to print and to write."""

    format: str | None = None
    explain: Any = None
    out: Any = None
    figure: Any = None
    table: Any = None
    rows: Any = None
    export_all: Any = None
    figure_size: str | None = None
    dpi: Any = None
    font_size: Any = None
    title: str | None = None
    grey: bool = False

    def style(self) -> FigureStyle:
        usual = FigureStyle()
        width, height = parse_size(self.figure_size) if self.figure_size else (None, None)
        dpi = usual.dpi if self.dpi is None else round(number(self.dpi))
        font_size = usual.font_size if self.font_size is None else number(self.font_size)
        return FigureStyle(width, height, dpi, font_size, self.title, self.grey)


class Result:
    """An evaluation. `print` it for the report that the command line gives."""

    def __init__(self, evaluation: Evaluation, language: str, wanted: _Outputs) -> None:
        self._evaluation, self._language = evaluation, language
        self._format = one_of("--format", wanted.format or "text", FORMATS)
        explainable = (*evaluation.keys, *evaluation.cell_keys)
        self._explained = [one_of("--explain", key.lower(), explainable) for key in listed(wanted.explain or ())]

    def to_dict(self) -> dict[str, Any]:
        """What `evaldesk report --format json` prints."""
        with speaking(self._language):
            return json_report(self._evaluation, self._explained)

    def __str__(self) -> str:
        with speaking(self._language):
            return printout(self._evaluation, self._format, self._explained)

    __repr__ = __str__


def _row_choice(evaluation: Evaluation, which: str) -> RowChoice:
    """`all`, a cell such as `fp` or `cat>dog`, or `fixed` or `broken` by the second model."""
    key = which.lower()
    if key == "all":
        return RowChoice()
    if key in evaluation.cell_keys:
        return RowChoice(cell=divmod(Cells._fields.index(key), 2))
    if evaluation.models and key in ("fixed", "broken"):
        return RowChoice(swap=(1, key == "fixed"))
    actual, predicted = (find_class(evaluation.classes, label) for label in which.partition(">")[::2])
    if actual is None or predicted is None:
        form = "all, tp, fn, fp, tn, ACTUAL>PREDICTED, fixed, broken"
        raise InputError(msg("“{text}” should have the form {form}.", text=which, form=form))
    return RowChoice(cell=(actual, predicted))


def _write(evaluation: Evaluation, wanted: _Outputs) -> list[Message]:
    def at(path: Any) -> Path:
        return Path(keywords.path_from(path)).expanduser()

    style = wanted.style()
    advice = outputs.Batch(
        [at(path) for path in ([wanted.out] if isinstance(wanted.out, str | os.PathLike) else wanted.out or ())],
        [(name, at(path)) for name, path in named(wanted.figure, "--figure NAME=FILE")],
        [(name, at(path)) for name, path in named(wanted.table, "--table NAME=FILE")],
        [(_row_choice(evaluation, which), at(path)) for which, path in named(wanted.rows, "--rows CELL=FILE")],
    ).write(evaluation, style)
    if wanted.export_all is not None:
        advice += outputs.write_all(evaluation, at(wanted.export_all), style)
    return list(dict.fromkeys(advice))


def _check_groups(evaluation: Evaluation) -> None:
    if evaluation.workspace.by:
        grouping(evaluation.loaded, evaluation.workspace.by)


def _language(lang: str | None) -> str:
    return one_of("--lang", keywords.checked({"lang": lang})["lang"] or system_language(), LANGUAGES)


def _parted(given: dict[str, Any]) -> tuple[Options, _Outputs]:
    given = keywords.checked(given)
    wanted = {each.name: given.pop(each.name) for each in fields(_Outputs) if each.name in given}
    if unknown := given.keys() - {each.name for each in fields(Options)}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Options(**given), _Outputs(**wanted)


def evaluate(source: Any = None, *, lang: str | None = None, **options: Any) -> Result:
    """Judge a file, a pandas or polars frame, columns given as `truth=` and `score=`, or `counts=`.

    Bad input raises InputError. `docs/reference.md` lists the options.
    """
    language = _language(lang)
    with speaking(language):
        settings, wanted = _parted({"source": source, **options})
        if all(
            getattr(settings, name) is None for name in ("source", "example", "counts", "simulate", "truth", "score")
        ):
            raise InputError(msg("Give a file to judge, or --counts, or --example."))
        evaluation = prepared(workspace_for(settings, store := Store()), store)
        # What the report would refuse is refused now, before any file has been written.
        _check_groups(evaluation)
        if MODELS.covers(evaluation):
            for model in each_model(evaluation):
                model.refuse_unfit_settings()
        result = Result(evaluation, language, wanted)
        for advice in _write(evaluation, wanted):
            warnings.warn(str(advice), stacklevel=2)
        return result


def show(source: Any = None, *, block: bool = True, lang: str | None = None, **options: Any) -> Any:
    """Open the window on what `evaluate` would judge, and return it: a QMainWindow.

    With `block=False` it returns at once, with the data on show, and a running QApplication keeps the window alive.
    """
    from evaldesk.desktop import display

    with speaking(_language(lang)):
        settings, wanted = _parted({"source": source, **options})
        evaluation = prepared(workspace_for(settings, store := Store()), store)
        if settings.by is not None:
            _check_groups(evaluation)
        _write(evaluation, wanted)
        if not display.qt_is_running() and (obstacle := display.obstacle()):
            raise RuntimeError(str(obstacle.message))
    from evaldesk.gui.application import show_evaluation

    return show_evaluation(evaluation, settings.source, lang, block)
