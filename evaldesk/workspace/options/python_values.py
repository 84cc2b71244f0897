"""Data that Python passes as values, to a source with named columns."""

import csv
import io
import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from evaldesk.errors import InputError
from evaldesk.load.source import FileSource, MemorySource, Source
from evaldesk.messages import msg

_LOOKED_AT = 1000  # rows, to tell what a frame's columns are


def source_for(given: Any) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str) and given == "-":
        return MemorySource("stdin", sys.stdin.buffer.read())
    if isinstance(given, str | os.PathLike):
        return FileSource.at(os.fspath(given))
    from evaldesk.load.formats.python_data import from_frame

    return from_frame(given)


def is_name(given: Any) -> bool:
    return given is None or isinstance(given, str | int)


def _are_values(given: Any, beside_source: bool) -> bool:
    """Beside a source, a list of texts is a list of names."""
    if is_name(given):
        return False
    names = given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    return not (beside_source and all(map(is_name, names)))


def columns_as_source(roles: Mapping[str, Any], source: Any) -> dict[str, Any]:
    """Where columns are passed as values: a `source` that holds them, and each role's names in it."""
    passed = {role: given for role, given in roles.items() if _are_values(given, is_name(roles["truth"]))}
    if not passed:
        return {}
    if source is not None or "truth" not in passed:
        raise InputError(
            msg("Give a file or a frame with the names of its columns, or else the truth and the rest as values.")
        )
    from evaldesk.load.formats.python_data import from_columns

    columns, names = {}, dict[str, Any]()
    for role, given in passed.items():
        if role == "score" and _is_table(given) and not _are_models(given, passed["truth"]):
            names["score"], role = None, "class_scores"
        if named := given if isinstance(given, Mapping) else role.endswith(("score", "scores")) and _by_name(given):
            columns.update({str(name): values for name, values in named.items()})
            names[role] = [str(name) for name in named]
        else:
            columns[role], names[role] = given, role
    return {"source": from_columns(columns), **names}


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
    """A frame of counts that names its classes, to be read as a saved matrix is.

    The classes 0 and 1 in that order may be no more than pandas' numbering, unless one is named as positive.
    """
    if not hasattr(counts, "columns"):
        return None
    columns, rows = list(counts.columns), counts.to_numpy().tolist()
    index = getattr(counts, "index", None)
    if _are_positions(columns) and (index is None or (_are_positions(index) and not any(index.names))):
        if positive is None:
            return None
        columns = list(range(len(columns)))
    if index is not None and not _are_positions(index):
        labels = list(index)
    elif len(columns) == len(rows):
        labels = columns if index is None or not any(index.names) else list(index)
    else:
        return source_for(counts)  # a column of its own names the rows
    text = io.StringIO()
    corner = getattr(index, "name", None) or ""
    csv.writer(text).writerows([[corner, *columns], *([label, *row] for label, row in zip(labels, rows, strict=True))])
    return MemorySource("counts", text.getvalue().encode())
