"""`evaluate` and `show`. Their keyword arguments are the command line's options, with underscores."""

import os
import warnings
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from evaldesk import keywords
from evaldesk.core.confusion import Cells
from evaldesk.core.labels import find_class
from evaldesk.errors import InputError, one_of
from evaldesk.export import outputs
from evaldesk.export.printout import FORMATS, printout
from evaldesk.export.style import FigureStyle, parse_size
from evaldesk.messages import LANGUAGES, Message, msg, speaking, system_language
from evaldesk.present.document import document
from evaldesk.workspace.comparing import each_model
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options import Options, listed, named, workspace_for
from evaldesk.workspace.rows import RowChoice
from evaldesk.workspace.settings import number
from evaldesk.workspace.splitting import grouping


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
        self._now, self._language = evaluation, language
        self._format = one_of("--format", wanted.format or "text", FORMATS)
        explainable = (*evaluation.keys, *(Cells._fields if evaluation.binary else ()))
        self._explained = [one_of("--explain", key.lower(), explainable) for key in listed(wanted.explain or ())]

    def to_dict(self) -> dict[str, Any]:
        """What `evaldesk report --format json` prints."""
        with speaking(self._language):
            return document(self._now, self._explained)

    def __str__(self) -> str:
        with speaking(self._language):
            return printout(self._now, self._format, self._explained)

    __repr__ = __str__


def _row_choice(now: Evaluation, which: str) -> RowChoice:
    """`all`, a cell such as `fp` or `cat>dog`, or `fixed` or `broken` by the second model."""
    key = which.lower()
    if key == "all":
        return RowChoice()
    if now.binary and key in Cells._fields:
        return RowChoice(cell=divmod(Cells._fields.index(key), 2))
    if now.models and key in ("fixed", "broken"):
        return RowChoice(swap=(1, key == "fixed"))
    actual, predicted = (find_class(now.classes, label) for label in which.partition(">")[::2])
    if actual is None or predicted is None:
        form = "all, tp, fn, fp, tn, ACTUAL>PREDICTED, fixed, broken"
        raise InputError(msg("“{text}” should have the form {form}.", text=which, form=form))
    return RowChoice(cell=(actual, predicted))


def _write(now: Evaluation, wanted: _Outputs) -> list[Message]:
    def at(path: Any) -> Path:
        return Path(keywords.path_from(path)).expanduser()

    style = wanted.style()
    advice = outputs.Batch(
        [at(path) for path in ([wanted.out] if isinstance(wanted.out, str | os.PathLike) else wanted.out or ())],
        [(name, at(path)) for name, path in named(wanted.figure, "--figure NAME=FILE")],
        [(name, at(path)) for name, path in named(wanted.table, "--table NAME=FILE")],
        [(_row_choice(now, which), at(path)) for which, path in named(wanted.rows, "--rows CELL=FILE")],
    ).write(now, style)
    if wanted.export_all is not None:
        advice += outputs.write_all(now, at(wanted.export_all), style)
    return list(dict.fromkeys(advice))


def _check_groups(now: Evaluation) -> None:
    if now.workspace.by:
        grouping(now.loaded, now.workspace.by)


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
        now = Evaluation(workspace_for(settings)).prepared()
        # What the report would refuse is refused now, before any file has been written.
        _check_groups(now)
        for model in each_model(now):
            model.prepared()
        result = Result(now, language, wanted)
        for advice in _write(now, wanted):
            warnings.warn(str(advice), stacklevel=2)
        return result


def show(source: Any = None, *, block: bool = True, lang: str | None = None, **options: Any) -> Any:
    """Open the window on what `evaluate` would judge, and return it: a QMainWindow.

    With `block=False` it returns at once, with the data on show, and a running QApplication keeps the window alive.
    """
    from evaldesk.gui import preflight

    with speaking(_language(lang)):
        settings, wanted = _parted({"source": source, **options})
        now = Evaluation(workspace_for(settings)).prepared()
        if settings.by is not None:
            _check_groups(now)
        _write(now, wanted)
        if not preflight.qt_is_running() and (obstacle := preflight.obstacle()):
            raise RuntimeError(str(obstacle.message))
    from evaldesk.gui.application import show_evaluation

    return show_evaluation(now, settings, lang, block)
