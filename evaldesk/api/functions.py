"""`evaluate` and `show`."""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from evaldesk.api.keywords import Keywords, refuse_unknown, spelled_out
from evaldesk.api.output_options import OUTPUT_OPTIONS
from evaldesk.api.writing import style_of, write_files
from evaldesk.errors import InputError, one_of
from evaldesk.export.result import Result
from evaldesk.messages import LANGUAGES, speaking, system_language
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.evaluation.comparing.models import each_model
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.options.applying import NOTHING_TO_JUDGE, workspace_for
from evaldesk.workspace.options.argument_types import Data
from evaldesk.workspace.options.forms import TEXT
from evaldesk.workspace.options.models import further_files
from evaldesk.workspace.options.option import given_among, parsed
from evaldesk.workspace.store import Store

if TYPE_CHECKING:
    from evaldesk.gui.shell.window import MainWindow

Language = Literal["en", "ja"]


@spelled_out
def evaluate(
    source: Data | None = None, *others: Data, lang: Language | None = None, **options: Unpack[Keywords]
) -> Result:
    """Judge a file, a pandas or polars frame, columns given as `truth=` and `score=`, or `counts=`.

    Further files or frames are further models. Bad input raises InputError.
    `docs/reference.md` lists the options.
    """
    language = _language(lang)
    with speaking(language):
        wanted = _outputs_wanted(options)
        data = ("example", "counts", "simulate", "truth", "score")
        if source is None and all(options.get(name) is None for name in data):
            raise InputError(NOTHING_TO_JUDGE)
        evaluation = _evaluation(source, others, options)
        # What the report would refuse is refused now, before any file has been written.
        _check_groups(evaluation)
        _ = [model.observed for model in each_model(evaluation)]
        result = Result(
            evaluation, language, wanted.get("format") or "text", wanted.get("explain", ()), style_of(wanted)
        )
        for advice in write_files(evaluation, wanted):
            warnings.warn(str(advice), stacklevel=2)
        return result


@spelled_out
def show(
    source: Data | None = None,
    *others: Data,
    block: bool = True,
    lang: Language | None = None,
    **options: Unpack[Keywords],
) -> "MainWindow":
    """Open the window on what `evaluate` would judge, and return it: a QMainWindow.

    With `block=False` it returns at once, with the data on show. A notebook or a running QApplication keeps it alive.
    Its `result()` is what is on show, also after it has been closed.
    """
    from evaldesk.desktop import display

    with speaking(_language(lang)):
        wanted = _outputs_wanted(options)
        evaluation = _evaluation(source, others, options)
        if options.get("by") is not None:
            _check_groups(evaluation)
        write_files(evaluation, wanted)
        if not display.qt_is_running() and (obstacle := display.obstacle()):
            raise RuntimeError(str(obstacle.message))
    from evaldesk.gui.application import show_evaluation

    return show_evaluation(evaluation, source, lang, block)


def _language(lang: str | None) -> str:
    if lang is not None:
        TEXT.refuse_wrong_type("lang", lang)
    return one_of("--lang", lang or system_language(), LANGUAGES)


def _outputs_wanted(options: Mapping[str, Any]) -> dict[str, Any]:
    refuse_unknown(options)
    return parsed(given_among(options, OUTPUT_OPTIONS), OUTPUT_OPTIONS)


def _evaluation(source: Data | None, others: Sequence[Data], options: Mapping[str, Any]) -> Evaluation:
    store = Store()
    if options.get("title") and not any(options.get(name) for name in ("figure", "export_all", "report_title")):
        # There is nothing else that it could be the title of.
        options = {**options, "report_title": str(options["title"])}
    if others:
        options = {**options, "compare": further_files(others, options.get("compare"))}
    return prepared(workspace_for(source, options, store), store)


def _check_groups(evaluation: Evaluation) -> None:
    if evaluation.workspace.by:
        grouping(evaluation.loaded, evaluation.workspace.by)
