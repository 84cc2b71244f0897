"""The records of `format_1` to and from JSON values, through cattrs.

cattrs is slow to import, so other modules import this one only in the functions that use it.
"""

import base64
import json
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from cattrs import ClassValidationError, Converter, ForbiddenExtraKeysError, IterableValidationError, override
from cattrs.cols import namedtuple_dict_structure_factory, namedtuple_dict_unstructure_factory
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from evaldesk.core.arrays import Amounts
from evaldesk.core.data.confusion import Cells
from evaldesk.errors import InputError, one_of
from evaldesk.load.source import FileSource
from evaldesk.messages import msg
from evaldesk.workspace.saving.format_1 import KEYS, SOURCE_KINDS, EncodedWorkspace, SourceEntry, check
from evaldesk.workspace.state import Origin

Record = TypeVar("Record")

_LONGEST_QUOTE = 40

_converter = Converter(forbid_extra_keys=True)
_origins: ContextVar[list[Origin]] = ContextVar("origins")  # of the file that this thread is reading or writing


class UnknownKeys(ValueError):
    """The value has keys that this version does not know, and would lose."""

    def __init__(self, places: list[str]) -> None:
        super().__init__(places)
        self.places = places


def encode(record: object, origins: list[Origin]) -> Any:
    """The record as a JSON value. Each source that it refers to is added to `origins`."""
    token = _origins.set(origins)
    try:
        return _converter.unstructure(record)
    finally:
        _origins.reset(token)


def decode(kind: type[Record], value: Any, origins: Sequence[Origin] = (), place: str = "") -> Record:
    """Raises `UnknownKeys`, or another `ValueError` that says where the damage is. `value` lies at `place`."""
    token = _origins.set(list(origins))
    try:
        return _converter.structure(value, kind)
    except (ClassValidationError, InputError) as error:
        raise _refusal(list(_faults(error, place))) from None
    finally:
        _origins.reset(token)


# Faults


class _Fault(NamedTuple):
    place: str  # such as workspace.scenarios[0].name
    error: Exception


def _faults(error: Exception, place: str) -> Iterator[_Fault]:
    """Like cattrs' `transform_error`, which would name a place by its fields and not by its keys."""
    match error:
        case ClassValidationError():
            in_fields, in_record = error.group_exceptions()
            for inner, field in in_fields:
                yield from _faults(inner, _inside(place, _keys_by_field(error.cl)[field.name]))
            for inner in in_record:
                yield from _faults(inner, place)
        case IterableValidationError():
            in_items, _ = error.group_exceptions()
            for inner, item in in_items:
                yield from _faults(inner, f"{place}[{item.index}]")
        case ForbiddenExtraKeysError():
            for key in sorted(error.extra_fields):
                yield _Fault(_inside(place, key), error)
        case _:
            yield _Fault(place, error)


def _inside(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


def _refusal(faults: list[_Fault]) -> ValueError:
    """A later version may add keys, and new values with them, but it never leaves out a key that is required."""
    missing = [fault.place for fault in faults if isinstance(fault.error, KeyError)]
    if missing:
        return InputError(msg("“{key}” is missing.", key=missing[0]))
    unknown = [fault.place for fault in faults if isinstance(fault.error, ForbiddenExtraKeysError)]
    if unknown:
        return UnknownKeys(unknown)
    place, error = faults[0]
    return ValueError(f"{place}: {error}" if place else str(error))


def _misplaced(value: object) -> InputError:
    quoted = json.dumps(value, ensure_ascii=False)
    if len(quoted) > _LONGEST_QUOTE:
        quoted = quoted[:_LONGEST_QUOTE] + "…"
    return InputError(msg("{value} does not belong there.", value=quoted))


# Plain values. cattrs' own hooks would read "1" as 1, and a string as a tuple of its letters.


def _read_exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise _misplaced(value)
    return value


def _read_number(value: Any, _: type) -> Any:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise _misplaced(value)
    return value


def _is_tuple(kind: Any) -> bool:
    return get_origin(kind) is tuple


def _read_tuple(value: Any, kind: Any) -> tuple[Any, ...]:
    items = _read_exactly(value, list)
    match get_args(kind):
        case (item_kind, rest) if rest is ...:
            return tuple(_converter.structure(items, list[item_kind]))  # type: ignore[valid-type]
        case item_kinds if len(item_kinds) == len(items):
            return tuple(map(_converter.structure, items, item_kinds))
    raise _misplaced(value)


def _read_counts(value: Any, _: type) -> Amounts:
    """A cell may pass the limit on a typed count, since rows with counts add up in it."""
    rows = [_read_exactly(row, list) for row in _read_exactly(value, list)]
    square = len(rows) > 1 and all(len(row) == len(rows) for row in rows)
    kinds = {type(count) for row in rows for count in row}
    if not square or kinds not in ({int}, {float}) or not all(0 <= count < math.inf for row in rows for count in row):
        raise InputError(msg("The counts are not a square table of whole numbers."))
    return np.array(rows, dtype=np.int64 if kinds == {int} else np.float64)


def _read_bytes(value: Any, _: type) -> bytes:
    return zlib.decompress(base64.b64decode(_read_exactly(value, str)))


def _write_bytes(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, level=1)).decode()


# Records


def _keys_by_field(kind: type) -> dict[str, str]:
    return {field: key for key, field in KEYS[kind].items()}


def _renames(kind: type, **options: Any) -> dict[str, Any]:
    """Fails for a field that has no key, which cattrs would save under its own name."""
    keys = _keys_by_field(kind)
    return {field: override(rename=keys[field], **options) for field in get_type_hints(kind)}


def _record_reader(kind: type) -> Callable[[Any, type], Any]:
    read_fields: Callable[[Any, type], Any]
    if kind is Cells:  # its fields are typed Any, since they also hold arrays
        detailed_validation = forbid_extra_keys = True
        numbers = _renames(kind, struct_hook=_read_number)
        read_fields = namedtuple_dict_structure_factory(
            kind, _converter, detailed_validation, forbid_extra_keys, **numbers
        )
    else:
        read_fields = make_dict_structure_fn(kind, _converter, **_renames(kind))

    def read(value: Any, _: type) -> Any:
        record = read_fields(_read_exactly(value, dict), kind)
        check(record)
        return record

    return read


def _record_writer(kind: type) -> Callable[[Any], Any]:
    make = namedtuple_dict_unstructure_factory if kind is Cells else make_dict_unstructure_fn
    return make(kind, _converter, **_renames(kind))


# Sources


def _holds_a_source(kind: Any) -> bool:
    return FileSource in get_args(kind)


def _read_source_index(index: Any, kind: Any) -> Any:
    origins = _origins.get()
    if index is None and isinstance(None, kind):
        return None
    if _read_exactly(index, int) not in range(len(origins)) or not isinstance(origins[index], kind):
        raise _misplaced(index)
    return origins[index]


def _write_source_index(origin: Origin | None) -> int | None:
    if origin is None:
        return None
    origins = _origins.get()
    if origin not in origins:
        origins.append(origin)
    return origins.index(origin)


def _read_source_entry(value: Any, _: Any) -> Any:
    entry = dict(_read_exactly(value, dict))
    name = one_of("kind", _read_exactly(entry.pop("kind", ""), str), SOURCE_KINDS)
    return _converter.structure(entry, SOURCE_KINDS[name])


def _write_source_entry(entry: SourceEntry) -> dict[str, Any]:
    name = next(name for name, kind in SOURCE_KINDS.items() if isinstance(entry, kind))
    return {"kind": name, **_converter.unstructure(entry)}


for _plain in (bool, int, str):
    _converter.register_structure_hook(_plain, _read_exactly)
_converter.register_structure_hook(float, _read_number)
_converter.register_structure_hook_func(_is_tuple, _read_tuple)

_converter.register_structure_hook(bytes, _read_bytes)
_converter.register_unstructure_hook(bytes, _write_bytes)

_converter.register_structure_hook_func(lambda kind: kind == Amounts, _read_counts)
_converter.register_unstructure_hook_func(lambda kind: kind == Amounts, np.ndarray.tolist)

_converter.register_structure_hook(EncodedWorkspace, lambda value, _: value)
_converter.register_unstructure_hook(EncodedWorkspace, lambda value: value)

_converter.register_structure_hook_factory(lambda kind: kind in KEYS, _record_reader)
_converter.register_unstructure_hook_factory(lambda kind: kind in KEYS, _record_writer)

_converter.register_structure_hook_func(_holds_a_source, _read_source_index)
_converter.register_unstructure_hook_func(_holds_a_source, _write_source_index)

_converter.register_structure_hook(SourceEntry, _read_source_entry)
_converter.register_unstructure_hook(SourceEntry, _write_source_entry)
