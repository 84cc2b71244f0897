"""Nested values as flat columns: structs, Spark's vectors, scores beside their classes, and lists of records."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from evaldesk.core.data.confusion import MAX_CLASSES

MOST_RECORDS = 20  # of one list, that get columns of their own
_MOST_DENSE_CELLS = 100_000_000
_CLASSES = re.compile(r"(?i)(^|\.)(labels|classes|display_?names)$")
_SCORES = re.compile(r"(?i)(^|\.)(scores?|prob(s|abilit(y|ies))?|confidences?)$")
_CLASS_FIELDS = ("label", "class", "class_name", "category")
_VECTOR_FIELDS = {"type", "size", "indices", "values"}
_SPARSE = 0  # a Spark vector's type


@dataclass(frozen=True)
class Field:
    """A column, or a part of one, with the expression that selects it."""

    name: str
    cells: pl.Expr
    dtype: object = None  # None for a part that is worked out, and is flat
    shared: pl.Expr | None = None  # a column that `cells` needs, and that other fields need too
    origin: str | None = None  # the list that it is one class's score from

    @property
    def prefix(self) -> str:
        """What the names of its parts start with."""
        return f"{self.name}." if self.name else ""

    @property
    def parent_prefix(self) -> str:
        return self.name[: self.name.rfind(".") + 1]

    @property
    def item_dtype(self) -> object:
        return self.dtype.inner if isinstance(self.dtype, pl.List | pl.Array) else None

    def as_lists(self) -> pl.Expr:
        if isinstance(self.dtype, pl.Array):
            return self.cells.arr.to_list()
        return self.cells if isinstance(self.dtype, pl.List) else pl.concat_list(self.cells)

    def parts(self) -> dict[str, "Field"]:
        """A struct's fields. One without a name holds the values that were no records, and keeps the struct's name."""
        fields = self.dtype.fields if isinstance(self.dtype, pl.Struct) else []
        cells = self.cells
        if any(part.name.startswith(("*", "^")) for part in fields):  # polars would take the name for a pattern
            cells = cells.struct.rename_fields([str(index) for index in range(len(fields))])
        return {
            part.name: Field(self.prefix + part.name if part.name else self.name, cells.struct[index], part.dtype)
            for index, part in enumerate(fields)
        }


def flatten(frame: pl.LazyFrame) -> list[Field]:
    columns = [Field(name, pl.nth(index), dtype) for index, (name, dtype) in enumerate(frame.collect_schema().items())]
    leaves = [leaf for column in columns for leaf in _leaves(frame, column)]
    class_lists = {leaf.parent_prefix: leaf for leaf in leaves if _lists_classes(leaf)}
    flat: list[Field] = []
    used_up = set()
    for leaf in leaves:
        classes = class_lists.get(leaf.parent_prefix) if _lists_scores(leaf) else None
        if classes is None or not _are_paired(frame, classes.as_lists(), leaf.as_lists(), _fewest_classes(classes)):
            flat.append(leaf)
            continue
        parts = _class_columns(frame, leaf.parent_prefix, classes.as_lists(), leaf.as_lists())
        flat += [part if part.shared is None else replace(part, origin=leaf.name) for part in parts]
        used_up.add(classes.name)
    return [field for field in flat if field.name not in used_up]


def select(frame: pl.LazyFrame, fields: Mapping[str, Field]) -> pl.LazyFrame:
    """Some of the fields that `flatten` gave, each under its key."""
    shared = {field.shared.meta.output_name(): field.shared for field in fields.values() if field.shared is not None}
    return frame.with_columns(shared.values()).select(field.cells.alias(name) for name, field in fields.items())


def _leaves(frame: pl.LazyFrame, field: Field) -> Iterator[Field]:
    parts = field.parts()
    if _is_vector(parts):
        yield Field(f"{field.prefix}values", _vector_values(frame, field))
    elif parts:
        for part in parts.values():
            yield from _leaves(frame, part)
    elif isinstance(field.item_dtype, pl.Struct):
        yield from _scored_records(frame, field) or _records_by_position(frame, field)
    else:
        yield field


def _is_vector(parts: dict[str, Field]) -> bool:
    """JSON leaves out the fields that are null, as a dense vector's size and indices are."""
    return {"type", "values"} <= parts.keys() <= _VECTOR_FIELDS and _is_number(parts["type"].dtype)


def _is_number(dtype: object) -> bool:
    return isinstance(dtype, pl.DataType) and (dtype.is_numeric() or dtype == pl.Null)


def _vector_values(frame: pl.LazyFrame, vector: Field) -> pl.Expr:
    """Where a sparse vector cannot be filled in it becomes text, since its stored values would pass for all of it."""
    parts = vector.parts()
    as_text = vector.cells.struct.json_encode()
    sparse = parts["type"].cells == _SPARSE
    if parts.keys() != _VECTOR_FIELDS or not frame.select(sparse.any()).collect().item():
        return as_text if parts["values"].parts() else parts["values"].cells
    lists = (parts["indices"], parts["values"])
    if not _is_number(parts["size"].dtype) or not all(_is_number(part.item_dtype or part.dtype) for part in lists):
        return as_text
    sizes = parts["size"].cells.cast(pl.Int64, strict=False).clip(0)
    size, height = frame.select(size=sizes.filter(sparse).max(), height=pl.len()).collect().row(0)
    if not size or size > MAX_CLASSES or size * height > _MOST_DENSE_CELLS:
        return as_text
    values = parts["values"].as_lists().cast(pl.List(pl.Float64))
    stored = pl.struct(indices=parts["indices"].as_lists().cast(pl.List(pl.Int64)), values=values)
    dense = stored.map_batches(partial(_with_zeros, size=size), pl.List(pl.Float64), is_elementwise=True)
    return pl.when(sparse).then(dense.list.head(sizes.fill_null(size))).otherwise(values)


def _with_zeros(vectors: pl.Series, size: int) -> pl.Series:
    """A vector whose indices do not fit its values or its size has no numbers."""
    stored = vectors.struct.unnest().with_row_index("row")
    indices = pl.col("indices")
    fits = indices.list.eval(pl.element().is_between(0, size - 1).fill_null(False)).list.all()
    sound = stored.filter(fits & (indices.list.len() == pl.col("values").list.len()))
    dense = np.full((len(vectors), size), np.nan)
    dense[sound["row"].to_numpy()] = 0
    entries = sound.filter(indices.list.len() > 0).explode("indices", "values")
    dense[entries["row"].to_numpy(), entries["indices"].to_numpy()] = entries["values"].to_numpy()
    return pl.Series(dense).arr.to_list()


def _scored_records(frame: pl.LazyFrame, field: Field) -> list[Field]:
    """The columns for lists such as `[{"label": "cat", "score": 0.9}, …]`, and none for other records."""
    parts = Field("", pl.element(), field.item_dtype).parts()
    label = next((parts.pop(name) for name in _CLASS_FIELDS if name in parts), None)
    if label is None or len(parts) != 1:
        return []
    (score,) = parts.values()
    if not _SCORES.search(score.name) or any(_is_nested(part.dtype) for part in (label, score)):
        return []
    classes, scores = (field.as_lists().list.eval(part.cells) for part in (label, score))
    return _class_columns(frame, field.prefix, classes, scores) if _are_paired(frame, classes, scores, 1) else []


def _records_by_position(frame: pl.LazyFrame, field: Field) -> Iterator[Field]:
    lists = field.as_lists()
    longest = frame.select(lists.list.len().max()).collect().item() or 0
    for position in range(min(longest, MOST_RECORDS)):
        record = lists.list.get(position, null_on_oob=True)
        yield from _leaves(frame, Field(f"{field.prefix}{position}", record, field.item_dtype))
    if not 0 < longest <= MOST_RECORDS:
        yield field  # whole, so that nothing in it is lost


def _is_nested(dtype: object) -> bool:
    return isinstance(dtype, pl.Struct | pl.List | pl.Array)


def _lists_classes(field: Field) -> bool:
    item = field.item_dtype
    if not isinstance(item, pl.DataType) or not _CLASSES.search(field.name):
        return False
    return item.is_integer() or isinstance(item, pl.String | pl.Categorical | pl.Enum)


def _lists_scores(field: Field) -> bool:
    return field.item_dtype is not None and not _is_nested(field.item_dtype) and bool(_SCORES.search(field.name))


def _fewest_classes(classes: Field) -> int:
    """Two numbers could be a one-hot truth instead, and one name the truth itself."""
    item = classes.item_dtype
    return 3 if isinstance(item, pl.DataType) and item.is_integer() else 2


def _are_paired(frame: pl.LazyFrame, classes: pl.Expr, scores: pl.Expr, fewest: int) -> bool:
    """Whether each row that has anything names `fewest` classes or more, once each, and has a score for each."""
    length = classes.list.len().fill_null(0)
    distinct = classes.list.drop_nulls().list.n_unique()
    sound = (length == scores.list.len().fill_null(0)) & ((length == 0) | ((length >= fewest) & (distinct == length)))
    return bool(frame.select(sound.all() & (length > 0).any()).collect().item())


def _distinct_lists(frame: pl.LazyFrame, lists: pl.Expr) -> pl.Series:
    filled = frame.select(lists=lists).filter(pl.col("lists").list.len() > 0)
    return filled.unique(maintain_order=True).collect().to_series()


def _class_columns(frame: pl.LazyFrame, prefix: str, classes: pl.Expr, scores: pl.Expr) -> list[Field]:
    """A column for each class; or, where the records name different classes, the top one and its confidence."""
    classes = classes.cast(pl.List(pl.String))
    orders = _distinct_lists(frame, classes)
    names = orders[0].to_list()
    if len(names) == 1 or orders.list.sort().n_unique() > 1:
        top = scores.cast(pl.List(pl.Float64), strict=False).list.arg_max().fill_null(0)
        return [
            Field(f"{prefix}predicted", classes.list.get(top, null_on_oob=True)),
            Field(f"{prefix}confidence", scores.list.get(top, null_on_oob=True)),
        ]
    by_name = scores.list.gather(classes.list.eval(pl.element().arg_sort()))
    shared = by_name.alias(f"{prefix}scores, in the order of their classes")
    lists = pl.col(shared.meta.output_name())
    ranks = {name: rank for rank, name in enumerate(sorted(names))}
    return [
        Field(f"{prefix}score_{name}", lists.list.get(ranks[name], null_on_oob=True), None, shared) for name in names
    ]
