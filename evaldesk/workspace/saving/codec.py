"""A workspace's dataclasses to and from JSON values, checked against their own annotations.

Field names are therefore the saved format: renaming one needs a new format version and a migration. A new field with
a default needs neither, since what is absent takes its default.
"""

import json
import math
import types
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from evaldesk.core.data.class_order import ORDERS
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import FLOORS, OPTIMA, Rule
from evaldesk.errors import one_of
from evaldesk.load.source import FileSource
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.ranges import checked_simulation, checked_terms, within
from evaldesk.workspace.state import MOST_BINS, PERIODS, SCALES, SHARES, Origin, Split, View, Workspace, Zoom
from evaldesk.workspace.typed_counts import table_of

Record = TypeVar("Record")

_SOURCE_FIELDS = ("source", "join", "test_set")  # written as places in the list of sources, so each is stored once


def encode_matrix(matrix: Confusion) -> dict[str, Any]:
    return {"classes": list(matrix.classes), "counts": matrix.counts.tolist()}


def decode_matrix(entry: dict[str, Any]) -> Confusion:
    """A cell may pass the limit on a typed count, since rows with counts add up in it."""
    counts = entry["counts"]
    square = len(counts) > 1 and all(len(row) == len(counts) for row in counts)
    if not square or not all(type(count) is int and count >= 0 for row in counts for count in row):
        raise ValueError("the counts are no square table of whole numbers")
    return table_of(counts, _decode(tuple[str, ...], entry["classes"], []))


def encode(value: Any, place_of: Callable[[Origin], int]) -> Any:
    if isinstance(value, Confusion):
        return encode_matrix(value)
    if isinstance(value, Cells):
        return value._asdict()
    if is_dataclass(value):
        items = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {
            name: place_of(item) if name in _SOURCE_FIELDS and item is not None else encode(item, place_of)
            for name, item in items
        }
    return [encode(item, place_of) for item in value] if isinstance(value, tuple) else value


def decode(body: dict[str, Any], origins: Sequence[Origin]) -> Workspace:
    return decode_fields(Workspace, body, origins)


def decode_fields(kind: type[Record], entry: dict[str, Any], origins: Sequence[Origin]) -> Record:
    hints = get_type_hints(kind)
    record = kind(**{name: _decode(hints[name], value, origins) for name, value in entry.items() if name in hints})
    _check(record)
    return record


def _check(record: object) -> None:
    """What a type cannot say."""
    match record:
        case Terms():
            checked_terms(record)
        case Simulation():
            checked_simulation(record)
        case Rule():
            one_of("rule", record.key, (*OPTIMA, *FLOORS, "top"))
        case Split(period=str(period)):
            one_of("period", period, PERIODS)
        case Workspace(example=str(example)):
            one_of("example", example, EXAMPLES)
        case Zoom() if record.x[0] >= record.x[1] or (record.y and record.y[0] == record.y[1]):
            raise ValueError(f"{record} shows nothing")
        case View():
            for name, allowed in (("scale", SCALES), ("shares", SHARES), ("order", ORDERS)):
                one_of(name, getattr(record, name), allowed)
            within("bins", 2 if record.bins is None else record.bins, 2, MOST_BINS)


def _decode(kind: Any, value: Any, origins: Sequence[Origin]) -> Any:
    options = get_args(kind)
    if isinstance(kind, types.UnionType):
        if value is None and types.NoneType in options:
            return None
        if FileSource in options:
            origin = dict(enumerate(origins))[value]
            if not isinstance(origin, kind):
                raise TypeError(f"source {value} is of the wrong kind")
            return origin
        return _decode(options[0], value, origins)
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = [options[0]] * len(value) if options[-1] is ... else options
        return tuple(_decode(item_kind, item, origins) for item_kind, item in zip(kinds, value, strict=True))
    if kind is Confusion:
        return decode_matrix(value)
    if kind is Cells:
        return Cells(*(_decode(float, value[name], origins) for name in Cells._fields))
    if isinstance(kind, type) and is_dataclass(kind):
        return decode_fields(kind, value, origins)
    if (type(value) in (int, float) and math.isfinite(value)) if kind is float else type(value) is kind:
        return value
    raise TypeError(f"{value!r} is not of the type that belongs there")


def readable(value: Any, indent: str = "") -> str:
    """Indented JSON, with each list of numbers or names on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(name)}: {readable(item, inner)}" for name, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + readable(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
