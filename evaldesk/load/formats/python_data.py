"""Lists, arrays and frames from Python, as polars columns and as a source to load."""

import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.errors import InputError
from evaldesk.load.source import MemorySource
from evaldesk.load.tables.table import distinct_names
from evaldesk.messages import msg

_NAME = "data"
_DEEPEST = 16  # records within records; any below stay text
_MOST_FIELDS = 2 * MAX_CLASSES  # a dict with more keys is no record, and stays text
# The first kind that holds all of a column's values gives it its type.
_SCALARS: tuple[tuple[Any, Callable[[Any], Any], pl.DataType], ...] = (
    (np.float32, float, pl.Float32()),
    (bool | np.bool_, bool, pl.Boolean()),
    (int | np.integer, int, pl.Int64()),
    (int | float | np.integer | np.floating, float, pl.Float64()),
)


def from_frame(frame: Any) -> MemorySource:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return from_columns(frame.to_dict())
    if isinstance(frame, Mapping):
        return from_columns(frame)
    if isinstance(frame, list | tuple) and frame and all(isinstance(record, Mapping) for record in frame):
        fields = dict.fromkeys(name for record in frame for name in record)
        return from_columns({name: [record.get(name) for record in frame] for name in fields})
    if not (hasattr(frame, "iloc") and hasattr(frame, "columns")):
        raise InputError(
            msg(
                "Data must be a path, a frame, or a dict of columns, and this is {kind}. "
                "Give bare columns as truth= and score=, and a matrix as counts=.",
                kind=type(frame).__name__,
            )
        )
    columns = [(name, frame.iloc[:, position]) for position, name in enumerate(frame.columns)]
    levels = enumerate(frame.index.names)
    index = [(name, frame.index.get_level_values(level).to_series()) for level, name in levels if name is not None]
    # A named index is data: a crosstab's classes, which come first, or an ID, which must not shift the positions.
    crossed = frame.columns.name is not None or (len(frame) <= MAX_CLASSES and frame.columns.isin(frame.index).any())
    columns = [*index, *columns] if crossed else [*columns, *index]
    names = distinct_names([str(name) for name, _ in columns])
    return from_columns({name: column for name, (_, column) in zip(names, columns, strict=True)})


def from_columns(columns: Mapping[str, object]) -> MemorySource:
    buffer = io.BytesIO()
    frame_of(columns).write_ipc(buffer)
    return MemorySource(_NAME, buffer.getvalue())


def frame_of(columns: Mapping[str, object]) -> pl.DataFrame:
    names = distinct_names(map(str, columns))
    series = [series_of(name, values) for name, values in zip(names, columns.values(), strict=True)]
    for other in series[1:]:
        if len(other) != len(series[0]):
            raise InputError(
                msg(
                    "“{first}” has {expected:,} rows and “{other}” has {found:,}, but they must be equally long.",
                    first=series[0].name,
                    expected=len(series[0]),
                    other=other.name,
                    found=len(other),
                )
            )
    return pl.DataFrame(series)


def series_of(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.DataFrame):
        values = values.to_numpy()
    if isinstance(values, pl.Series):
        return _from_objects(name, values.to_list()) if values.dtype == pl.Object else values.alias(name)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise _not_a_column(name)
    if hasattr(values, "iloc"):
        return _from_array(name, _pandas_values(values))
    if hasattr(values, "__array__"):
        return _from_array(name, np.asanyarray(values))
    return _from_objects(name, list(values))


def _pandas_values(column: Any) -> NDArray[Any]:
    own = getattr(getattr(column, "dtype", None), "numpy_dtype", None)
    if own is not None and own.kind == "f":
        return np.asarray(column.to_numpy(dtype=own, na_value=np.nan))
    return np.asarray(column.to_numpy())


def _from_array(name: str, array: NDArray[Any]) -> pl.Series:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim not in (1, 2):
        raise _not_a_column(name)
    if array.dtype.kind == "f" and isinstance(array, np.ma.MaskedArray):
        return _from_array(name, array.filled(np.nan)).fill_nan(None)
    if array.dtype.kind == "M":  # in nanoseconds, `tolist` gives integers
        array = array.astype("datetime64[us]")
    if array.dtype.kind not in "biuf" or np.ma.is_masked(array):
        return _from_objects(name, array.tolist())
    kind = array.dtype.newbyteorder("=")
    if kind.kind == "f":
        kind = np.dtype(np.float32 if kind.itemsize <= 4 else np.float64)
    return pl.Series(name, np.ascontiguousarray(array, dtype=kind))


def _from_objects(name: str, values: Sequence[Any], depth: int = 0) -> pl.Series:
    kinds = _kinds(values)
    if not kinds <= {str} and not kinds <= {int, float}:
        values = [None if _is_missing(value) else value for value in values]
        kinds = _kinds(values)
    # Where values are too large or too unlike for one type, text holds anything.
    with suppress(OverflowError, TypeError, ValueError):
        if depth < _DEEPEST and (typed := _typed(values, kinds, depth)) is not None:
            return typed.alias(name)
    return pl.Series(name, [None if value is None else _text(value) for value in values], dtype=pl.String)


def _kinds(values: Iterable[Any]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def _typed(values: Sequence[Any], kinds: set[type], depth: int) -> pl.Series | None:
    if not kinds:
        return None
    if any(issubclass(kind, Mapping) for kind in kinds):
        return _from_records(values, depth)
    if all(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        return _from_lists(values, depth)
    for accepted, convert, dtype in _SCALARS:
        if all(issubclass(kind, accepted) for kind in kinds):
            return pl.Series([None if value is None else convert(value) for value in values], dtype=dtype)
    return None


def _as_record(value: Any) -> Mapping[Any, Any]:
    """A value that is no record goes into a field without a name."""
    if isinstance(value, Mapping):
        return value
    return {} if value is None else {"": value}


def _from_records(values: Sequence[Any], depth: int) -> pl.Series | None:
    """The values as a column of structs."""
    records = list(map(_as_record, values))
    keys = dict.fromkeys(chain.from_iterable(records))
    if not 0 < len(keys) <= _MOST_FIELDS:
        return None
    fields = [
        _from_objects(str(place), [record.get(key) for record in records], depth + 1) for place, key in enumerate(keys)
    ]
    return pl.DataFrame(fields).to_struct().struct.rename_fields(distinct_names(map(_text, keys)))


def _from_lists(values: Sequence[Any], depth: int) -> pl.Series | None:
    """Lists of numbers, of names or of records."""
    lengths = np.array([0 if value is None else len(value) for value in values])
    if lengths.min() == lengths.max() > 0 and isinstance(values[0][0], Real):
        with suppress(ValueError):
            table = np.array(values)
            if table.ndim == 2 and table.dtype.kind in "iuf":
                return _from_array("", table)
    items = [item for value in values if value is not None for item in value]
    cells = _from_objects("item", items, depth + 1)
    are_names = lengths.max() > 1 and all(issubclass(kind, str) for kind in _kinds(items))
    if not (are_names or cells.dtype.is_numeric() or cells.dtype == pl.Struct or not items):
        return None
    rows = pl.DataFrame({"row": np.repeat(np.arange(len(values)), lengths), "item": cells})
    lists = rows.group_by("row").agg("item")
    given = pl.DataFrame({"row": np.arange(len(values)), "given": [value is not None for value in values]})
    joined = given.join(lists, on="row", how="left", maintain_order="left")
    return joined.select(pl.when("given").then(pl.col("item").fill_null([]))).to_series()


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _text(value: object) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | tuple) else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()


def _not_a_column(name: str) -> InputError:
    return InputError(msg("“{name}” must hold one value, or one list of scores, for each row.", name=name))
