"""JSON and JSON Lines, as records, as columns, or as pandas writes them."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from polars.exceptions import PanicException, PolarsError

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.errors import InputError
from evaldesk.load import limits
from evaldesk.load.formats.content import Content
from evaldesk.load.formats.python_data import frame_of
from evaldesk.load.formats.text.encoding import DecodedText
from evaldesk.load.tables.table import Table, TypedTable, empty
from evaldesk.messages import msg

_LARGE = 2**20  # below this, Python's more lenient parser is quick enough
_BLOCK = 2**20
_LONGEST_RECORD = 2**23
_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(?://|```).*$", re.MULTILINE)
_JSON_START = re.compile(
    r"""\s*(
        \{\s*["'}]                                  # an object
        | \[\s*(\{ | \]\s*$)                        # records, or nothing
        | \[\s*\[\s*(["{] | [^\s,\]]+\s*,)          # rows; numpy prints its own without commas
        | \[\s*[-\d.eE]+\s*,[^\]]*(\]\s*)?$         # one list of numbers
    )""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r"[\s,]*")
_ARRAY_OF_RECORDS = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[(?=\s*\{)")
_RECORD_ON_EACH_LINE = re.compile(rb"\{[^\n]*\}\r?\n\{")

Rows = tuple[pl.DataFrame, Ints | None]  # with the line of each row, where rows are lines


def is_json(start: str) -> bool:
    return bool(_JSON_START.match(_FENCE_OR_COMMENT.sub("", start)))


def json_table(text: DecodedText) -> Table:
    content = text.content
    quickly = _read_by_polars(content) if content.size > _LARGE else None
    frame, lines = quickly or _read_by_python(text)
    return TypedTable(content.name, frame.lazy(), lines)


def _read_by_polars(content: Content) -> Rows | None:
    """None unless these are records in strict JSON, whose fields keep their kinds."""
    start = content.read(0, _BLOCK)
    if array := _ARRAY_OF_RECORDS.match(start):
        records = _array_as_lines(content, array.end())
        frame = None if records is None else _parsed(records)
        return None if frame is None else (frame, None)
    if _RECORD_ON_EACH_LINE.match(start) and (frame := _parsed(content.read())) is not None:
        lines = [bool(line.strip()) for block in content.blocks() for line in io.BytesIO(block)]
        return frame, np.flatnonzero(lines) + 1
    return None


def _parsed(lines: bytes) -> pl.DataFrame | None:
    try:
        # The types come from every row: the first scores may all be whole, and a field may first appear late.
        frame = pl.read_ndjson(lines, infer_schema_length=None)
    except (PolarsError, PanicException):
        return None
    # Where a field is text in some rows, polars turns the other rows' records into text too.
    texts = (column for column in frame if column.dtype == pl.String)
    return None if not frame.width or any(column.str.starts_with('{"').any() for column in texts) else frame


def _array_as_lines(content: Content, start: int) -> bytes | None:
    """The records of an array as JSON Lines, which polars reads in a fraction of the memory. None if it never ends."""
    lines, rest = io.BytesIO(), b""
    with content.open() as file:
        file.seek(start)
        for block in iter(partial(file.read, _BLOCK), b""):
            text = rest + block.replace(b"\n", b" ").replace(b"\r", b" ")
            commas = _outer_commas(text)
            end = int(commas[-1]) + 1 if len(commas) else 0
            whole = np.frombuffer(text, np.uint8, end).copy()
            whole[commas] = ord("\n")
            lines.write(whole.tobytes())
            rest = text[end:]
            if len(rest) > _LONGEST_RECORD:
                return None
    rest = rest.rstrip()
    lines.write(rest[:-1])
    return lines.getvalue() if rest.endswith(b"]") else None


def _outer_commas(text: bytes) -> Ints:
    """Where the commas are that no string, object or array holds."""
    unescaped = text.replace(b"\\\\", b"__").replace(b'\\"', b"__") if b"\\" in text else text
    data = np.frombuffer(unescaped, np.uint8)
    in_string = np.logical_xor.accumulate(data == ord('"'))
    opens = (data == ord("{")) | (data == ord("["))
    closes = (data == ord("}")) | (data == ord("]"))
    places = np.flatnonzero((opens | closes | (data == ord(","))) & ~in_string)
    depth = np.cumsum(opens[places].astype(np.int8) - closes[places])
    commas: Ints = places[(data[places] == ord(",")) & (depth == 0)]
    return commas


def _read_by_python(text: DecodedText) -> Rows:
    name = text.content.name
    found = list(_values(name, _FENCE_OR_COMMENT.sub("", text.read())))
    values = [value for _, value in found]
    try:
        columns = _columns(values[0]) if len(values) == 1 else _from_records(values)
    except RecursionError:
        columns = {}
    if not columns:
        raise empty(name) if not any(values) else _no_table(name)
    limits.check_size(name, 0, len(columns))
    frame = frame_of(columns)
    if list(columns) == [""] and frame.dtypes[0] == pl.List(pl.Struct):
        frame.columns = [""]  # bare lists of records, whose fields need no prefix
    return frame, np.array([line for line, _ in found]) if len(found) > 1 else None


def _values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each value in the text, with the line that it starts on."""
    decoder = json.JSONDecoder(strict=False)
    line = 1
    start = end = 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        if line % 2**16 == 0:
            progress.report(msg("Reading “{name}”…", name=name), start / len(text))
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                msg(
                    "“{name}”, line {line}, column {column}: this is not valid JSON. The file may be cut short.",
                    name=name,
                    line=getattr(error, "lineno", line),
                    column=getattr(error, "colno", 1),
                )
            ) from None
        yield line, value


def _columns(value: Any) -> dict[str, list[Any]]:
    if isinstance(value, list):
        return _from_records(value)
    if not isinstance(value, dict) or not value:
        return {}
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return dict(zip(map(str, value["columns"]), _from_records(value["data"]).values(), strict=False))
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    if matrix := _named_matrix(lists):
        return matrix
    records = [item for item in lists.values() if isinstance(item[0], dict)]
    if records:
        return _from_records(max(records, key=len))
    if len(lists) == 1 and isinstance((rows := next(iter(lists.values())))[0], list):
        return _from_records(rows)
    if len(lists) > 1:
        height = max(map(len, lists.values()))
        return {key: item for key, item in lists.items() if len(item) == height or not re.search("class|names", key)}
    tables = {key: item for key, item in value.items() if isinstance(item, dict) and item}
    if len(tables) == 1:
        return _columns(next(iter(tables.values())))
    return _from_keyed(tables) if len(tables) == len(value) else _from_records([value])


def _named_matrix(lists: Mapping[str, list[Any]]) -> dict[str, list[Any]] | None:
    """A matrix beside the names of its classes, and beside no longer list."""
    rows = next((item for key, item in lists.items() if re.search("(?i)confusion|matrix|^cm$", key)), [])
    names = next((item for key, item in lists.items() if re.search("(?i)class|labels|names", key)), [])
    square = all(isinstance(row, list) and len(row) == len(rows) for row in rows)
    if not rows or not square or not len(rows) == len(set(map(str, names))) == max(map(len, lists.values())):
        return None
    return {"": names} | {str(name): [row[at] for row in rows] for at, name in enumerate(names)}


def _from_keyed(tables: Mapping[str, dict[str, Any]]) -> dict[str, list[Any]]:
    """An object of objects holds either a column or a row under each key."""
    keys = list(dict.fromkeys(key for table in tables.values() for key in table))
    by_number = all(key.isdigit() for key in tables), all(key.isdigit() for key in keys)
    if by_number[0] > by_number[1] or (by_number[0] == by_number[1] and len(tables) > len(keys)):
        return {"index": list(tables)} | _from_records(list(tables.values()))
    return {"": keys} | {name: [table.get(key) for key in keys] for name, table in tables.items()}


def _from_records(records: list[Any]) -> dict[str, list[Any]]:
    rows = list(map(_as_record, records))
    names = dict.fromkeys(name for row in rows for name in row)
    limits.check_size("JSON", 0, len(names))
    return {name.encode(errors="replace").decode(): [row.get(name) for row in rows] for name in names}


def _as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and not all(isinstance(item, dict) for item in value):
        return {f"Column {number}": item for number, item in enumerate(value, 1)}
    return {"": value}


def _no_table(name: str) -> InputError:
    return InputError(
        msg("“{name}” is JSON, but holds no table. It needs a list of records, or a list for each column.", name=name)
    )
