"""The command, and the line of Python, that reproduce what is on show."""

import shlex
from dataclasses import fields
from pathlib import Path
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import CLINICAL
from evaldesk.load.source import FileSource, Source
from evaldesk.present.text.numbers import shortest
from evaldesk.workspace.evaluation import Evaluation, Scored
from evaldesk.workspace.evaluation.scenarios import is_of_this_data
from evaldesk.workspace.examples import EXAMPLES, FIRST
from evaldesk.workspace.options.applying import HISTOGRAM_FLAGS
from evaldesk.workspace.options.text_forms import joined
from evaldesk.workspace.state import Bundled, Scenario, file_of
from evaldesk.workspace.typed_counts import table_of

_MOST_SPELLED_OUT = 10  # classes, of guessed score columns and of a scenario's counts


def _path(source: Source, folder: Path | None) -> str:
    if not isinstance(source, FileSource):
        return "-"
    path = source.path.relative_to(folder) if folder and source.path.is_relative_to(folder) else source.path
    return f"./{path}" if str(path).startswith(("-", "~")) else str(path)


def _counts(matrix: Confusion, transposed: bool) -> str:
    return ";".join(",".join(map(str, row)) for row in (matrix.counts.T if transposed else matrix.counts).tolist())


def _source(evaluation: Evaluation, folder: Path | None, transposed: bool) -> dict[str, Any]:
    workspace, source = evaluation.workspace, evaluation.workspace.source
    if isinstance(source, Confusion):
        usual = source.classes == table_of(source.counts.tolist()).classes
        return {"counts": _counts(source, transposed), "classes": None if usual else joined(source.classes)}
    if isinstance(source, Simulation):
        base = EXAMPLES[workspace.example or FIRST].source
        knobs = [each.name for each in fields(source) if getattr(source, each.name) != getattr(base, each.name)]
        simulate = ",".join(f"{name}={shortest(getattr(source, name))}" for name in knobs if name != "classes")
        return {"example": workspace.example or FIRST, "simulate": simulate}
    read, given = evaluation.loaded.reading, workspace.reading
    # No option takes an example's groups away again, so without them it is given as its file.
    example = EXAMPLES.get(workspace.example or "") if isinstance(source, Bundled) else None
    as_example = example is not None and (workspace.by is not None or example.by is None)
    found = {"example": workspace.example} if as_example else {"source": _path(file_of(source), folder)}
    return found | {
        "join": read.join and _path(read.join, folder),
        "on": read.on,
        "join_sheet": read.join_sheet,
        "truth": read.truth,
        "score": list(read.scores),
        "class_scores": joined((read if len(read.class_scores) <= _MOST_SPELLED_OUT else given).class_scores),
        "confidence": read.confidence,
        "predicted": read.predicted,
        "count": read.count,
        "skip_unreadable": read.skip_unreadable,
        "ignore": list(read.ignore),
        "classes": joined(read.classes),
        "sheet": read.sheet,
        **{name: getattr(given, name) for name in ("encoding", "separator") if not given.settled},
        "decimal": given.decimal_for_other_files,
    }


def _scenario(evaluation: Evaluation, scenario: Scenario, transposed: bool) -> str | None:
    """Its threshold, where that gives its counts on the present data; else the counts."""
    if scenario.threshold is not None and isinstance(evaluation, Scored) and is_of_this_data(evaluation, scenario):
        return shortest(scenario.threshold)
    fits = len(scenario.counts.classes) == len(evaluation.classes) <= _MOST_SPELLED_OUT
    return _counts(scenario.counts, transposed) if fits else None


def options_of(evaluation: Evaluation, folder: Path | None = None) -> dict[str, Any]:
    """Paths within `folder` are given from there, so that a report does not tell where its author keeps things."""
    workspace, terms, view = evaluation.workspace, evaluation.terms, evaluation.view
    # For a saved matrix the option says how to read the file, and so is not free to say how to show it.
    saved_matrix = isinstance(evaluation.loaded.data, Confusion) and not isinstance(workspace.source, Confusion)
    transposed = workspace.reading.transposed if saved_matrix else view.transposed
    metrics = [key for key in view.metrics or () if not (view.clinical and key in CLINICAL)]
    zoom = view.zoom("histogram")
    found = _source(evaluation, folder, transposed) | {
        "positive": workspace.positive,
        "transposed": transposed,
        "lower_is_positive": workspace.lower_is_positive,
        "threshold": None if workspace.rule else workspace.threshold,
        "model_threshold": {} if workspace.rule else dict(workspace.own_thresholds),
        "pick": workspace.rule and str(workspace.rule),
        "guarantee": bool(workspace.rule and workspace.rule.guarantee),
        "what_if": _counts(evaluation.matrix, transposed) if evaluation.what_if else None,
        "test_set": workspace.test_set and _path(workspace.test_set, folder),
        "test_sheet": workspace.test_set and workspace.test_sheet,
        "cost": terms.costs and ",".join(f"{key}={shortest(cost)}" for key, cost in terms.costs._asdict().items()),
        "prevalence": terms.prevalence,
        "population": terms.population,
        **{name: getattr(terms, name) for name in ("beta", "level") if getattr(terms, name) != getattr(Terms(), name)},
        "by": workspace.by and workspace.by.column,
        "period": next(
            (split.period for split in (workspace.by, *(f.split for f in workspace.filters)) if split and split.period),
            None,
        ),
        "only": [f"{each.split.column}={each.group}" for each in workspace.filters],
        "scenario": {
            each.name: setting for each in workspace.scenarios if (setting := _scenario(evaluation, each, transposed))
        },
        "metrics": ",".join(["clinical"] * view.clinical + metrics),
        "histogram": ",".join(
            [word for word, name in HISTOGRAM_FLAGS.items() if getattr(view, name)]
            + [view.scale] * (view.scale != "auto")
        ),
        "bins": view.bins,
        "zoom": zoom and ",".join(map(shortest, zoom.x)),
        "shares": None if view.shares == "counts" else view.shares,
        "order": None if view.order == "given" else view.order,
        "notes": workspace.notes,
    }
    return {
        name: value
        for name, value in found.items()
        if value is not None and value is not False and value not in ("", [], {})
    }


def command_line(evaluation: Evaluation, folder: Path | None = None) -> str:
    """Quoted for a POSIX shell."""
    words = ["evaldesk", "report"]
    for name, value in options_of(evaluation, folder).items():
        flag = "--" + name.replace("_", "-")
        if name == "model_threshold":
            value = [f"{column}={shortest(threshold)}" for column, threshold in value.items()]
        elif isinstance(value, dict):  # on the command line a name ends at the first equals sign
            value = [f"{key.replace('>=', '≥').replace('=', '＝')}={setting}" for key, setting in value.items()]
        for each in value if isinstance(value, list) else [value]:
            text = shortest(each) if isinstance(each, float) else str(each)
            if name == "source" or each is True:
                words.append(text if name == "source" else flag)
            else:
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def python_line(evaluation: Evaluation) -> str:
    """Data that came from no file is called `data`."""
    options = options_of(evaluation)
    if len(options.get("score", ())) == 1:
        options["score"] = options["score"][0]
    arguments = []
    for name, value in options.items():
        text = "data" if name in ("source", "join", "test_set") and value == "-" else repr(value)
        arguments.append(text if name == "source" else f"{name}={text}")
    return f"evaldesk.evaluate({', '.join(arguments)})"
