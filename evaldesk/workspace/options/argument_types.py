"""The types of keyword arguments, which name neither pandas nor polars: a user may have only one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, SupportsFloat


class Frame(Protocol):
    """A pandas or polars frame."""

    @property
    def columns(self) -> Any: ...


FilePath = str | os.PathLike[str]
Data = FilePath | Frame | Mapping[Any, Any] | Sequence[Mapping[Any, Any]]
Column = str | int | Iterable[Any]  # a name, a position from 1, or the values themselves
Columns = Column | Frame | Mapping[Any, Any]
Label = str | SupportsFloat
Number = SupportsFloat | str  # as text it may be a percentage
Names = str | Iterable[Any]  # as text, with commas
Counts = str | Iterable[Iterable[Any]] | Frame | Mapping[str, Number]
Pairs = str | Iterable[str] | Mapping[Any, Any]  # as text, NAME=VALUE
