"""Data that Python passes as values, to a source with named columns."""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evaldesk.errors import InputError
from evaldesk.load.source import FileSource, MemorySource, Source
from evaldesk.messages import msg

STANDARD_INPUT = "-"

_LOOKED_AT = 1000  # rows, to tell what a frame's columns are


def source_for(given: Any) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str) and given == STANDARD_INPUT:
        return MemorySource("stdin", sys.stdin.buffer.read())
    if isinstance(given, str | os.PathLike):
        return FileSource.at(os.fspath(given))
    from evaldesk.load.formats.python_data import from_frame

    return from_frame(given)


def _is_name(given: Any) -> bool:
    return given is None or isinstance(given, str | int)


def _are_values(given: Any, truth_is_named: bool) -> bool:
    """Where the truth is a column's name, a list of texts is a list of names too."""
    if _is_name(given):
        return False
    if isinstance(given, Mapping):
        given = list(given.values())
    return not (truth_is_named and _are_names(given))


def _are_names(given: Any) -> bool:
    """A list of them, or a list for each model."""
    return isinstance(given, list | tuple) and all(_is_name(each) or _are_names(each) for each in given)


def amounts_among(costs: Any) -> dict[Any, Any]:
    """The costs that are passed as a value for each row, by their outcomes."""
    items = costs.items() if isinstance(costs, Mapping) else ()
    return {outcome: cost for outcome, cost in items if not isinstance(cost, str) and np.ndim(cost) > 0}


def columns_as_source(roles: Mapping[str, Any], source: Any) -> dict[str, Any]:
    """Where columns are passed as values: a `source` that holds them, and each role's names in it."""
    passed = {role: given for role, given in roles.items() if _are_values(given, _is_name(roles["truth"]))}
    if not passed:
        return {}
    if source is not None or "truth" not in passed:
        raise InputError(
            msg("Give a file or a frame with the names of its columns, or else the truth and the rest as values.")
        )
    from evaldesk.load.formats.python_data import from_columns

    columns = {}
    names: dict[str, Any] = {}
    labels = _labels_of(passed["truth"])
    if labels:
        names["classes"] = labels
        passed = {role: _in_order_of(labels, given) for role, given in passed.items()}
    for role, given in passed.items():
        if role == "score" and _is_table(given) and not _are_models(given, passed["truth"]):
            names["score"] = None
            role = "class_scores"
        if named := _named_columns(role, given):
            columns.update({str(name): values for name, values in named.items()})
            names[role] = [str(name) for name in named]
        else:
            columns[role] = given
            names[role] = role
    return {"source": from_columns(columns), **names}


def _labels_of(truth: Any) -> list[str]:
    """The columns' names of a frame that is a multi-label truth, and not one class a row."""
    columns = _by_name(truth)
    if len(columns) < 2:
        return []
    ones = np.sum([np.asarray(column) == 1 for column in columns.values()], axis=0)
    return [str(name) for name in columns] if (ones > 1).any() else []


def _in_order_of(labels: list[str], given: Any) -> Any:
    """A frame as a bare table, so that its names do not meet the truth's."""
    columns = {str(name): np.asarray(column) for name, column in _by_name(given).items()}
    if not columns:
        return given
    from evaldesk.load.roles.columns.class_columns import classes_by_name

    named = dict(zip(classes_by_name(list(columns), labels) or columns, columns.values(), strict=True))
    if named.keys() == set(labels):
        return np.column_stack([named[label] for label in labels])
    if named.keys() & set(labels):
        raise InputError(msg("The outputs' columns name other labels than the truth's: {names}.", names=list(columns)))
    return np.column_stack(list(columns.values()))


def _named_columns(role: str, given: Any) -> Mapping[Any, Any]:
    """Empty for one column, and for a table whose columns go by position."""
    if isinstance(given, Mapping):
        return given
    return _by_name(given) if role in ("score", "class_scores") else {}


def _is_table(values: Any) -> bool:
    if hasattr(values, "shape"):
        return len(values.shape) == 2 and values.shape[1] > 1
    return isinstance(values, list | tuple) and bool(values) and isinstance(values[0], list | tuple)


def _are_positions(labels: Any) -> bool:
    """As pandas and polars name what they were given no names for."""
    return all(str(label).removeprefix("column_") == str(place) for place, label in enumerate(labels))


def _by_name(frame: Any) -> dict[Any, Any]:
    """A frame's columns, if their names say more than their order does."""
    names = list(getattr(frame, "columns", ()))
    if _are_positions(names):
        return {}
    if len(set(map(str, names))) < len(names):
        raise InputError(msg("Two columns of scores have the same name."))
    return {name: frame[name] for name in names}


def _are_models(frame: Any, truth: Any) -> bool:
    """Named columns are several models' scores, unless they are those of the classes."""
    from evaldesk.load.formats.python_data import series_of
    from evaldesk.load.roles.columns.class_columns import classes_by_name
    from evaldesk.load.tables.labels import label_cells, spelled

    if not (columns := _by_name(frame)):
        return False
    distinct = label_cells(series_of("truth", truth)).drop_nulls().unique()
    labels = sorted({spelled(cell, ".") for cell in distinct.head(_LOOKED_AT)} - {"nan", ""})
    if len(labels) > 2 or classes_by_name([str(name) for name in columns], labels):
        return False
    try:
        sums = np.array([np.asarray(column, dtype=np.float64)[:_LOOKED_AT] for column in columns.values()]).sum(axis=0)
    except (TypeError, ValueError):
        return True  # the reader says what is wrong with them
    return not np.allclose(sums[~np.isnan(sums)], 1, atol=0.01)


def labelled_matrix(counts: Any, positive: Any) -> Source | None:
    """A frame of counts that names its classes, with a first column that names its rows, as a saved matrix has.

    The classes 0 and 1 in that order may be no more than pandas' numbering, unless one is named as positive.
    """
    if not hasattr(counts, "columns"):
        return None
    from evaldesk.load.formats.python_data import from_columns
    from evaldesk.load.tables.table import distinct_names

    index = getattr(counts, "index", None)  # polars has none
    index_names_rows = index is not None and (any(index.names) or not _are_positions(index))
    columns = list(counts.columns)
    if _are_positions(columns) and not index_names_rows:
        if positive is None:
            return None
        columns = list(range(len(columns)))
    if len(columns) != len(counts) and (index is None or _are_positions(index)):
        return source_for(counts)  # a column of its own names the rows
    rows = index if index is not None and index_names_rows else columns
    # The index's name may tell that the rows are predicted. It is numbered if a class has that name too.
    *classes, corner = distinct_names(map(str, [*columns, getattr(index, "name", None) or ""]))
    cells = dict(zip(classes, counts.to_numpy().T, strict=True))
    return replace(from_columns({corner: [str(label) for label in rows], **cells}), name="counts")
