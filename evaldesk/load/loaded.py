"""What reading a source gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.grouping import Grouping
from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load.source import ModelColumns, Reading
from evaldesk.messages import Message, msg

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Skipped:
    """Rows that were left out for one cause."""

    code: str
    cause: Message  # a noun phrase: "no score"
    count: int
    lines: tuple[int, ...]  # the first few, counted from 1 as an editor or a spreadsheet does


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about a result. The code is for programs."""

    code: str
    message: Message


class RowSource(Protocol):
    """All columns of the source's table, read when first asked for. `rows` are positions in that table.

    Every method raises InputError if the file has changed since it was evaluated.
    """

    def frame(self) -> "pl.DataFrame":
        """The whole table. The first call does the slow reading, after which `take` is quick."""

    def take(self, rows: Ints) -> list[tuple[object, ...]]: ...

    def sorted_by(self, column: str, rows: Ints, descending: bool) -> Ints:
        """The order that sorts `rows`, as positions in `rows`."""

    def containing(self, text: str, rows: Ints) -> Ints:
        """The positions in `rows` of those with this text in any column, in any letter case."""

    def grouping(self, column: str, used: Ints | None, period: str | None, counts: Ints | None = None) -> Grouping:
        """Reads that column alone. Sizes and quantiles are those of the `used` rows, by their counts."""

    def amounts(self, column: str, used: Ints | None) -> Floats:
        """Reads that column alone, as the money of the `used` rows. A cell that is no amount is refused by line."""

    def keys(self, column: str) -> "pl.Series":
        """Reads that column alone, as text by which rows are matched."""

    def days(self, column: str) -> Floats:
        """Reads that column alone, as the number of each row's day. It is NaN for a row with no date."""


@dataclass(frozen=True)
class ColumnKinds:
    """What the columns could be used as, so that the window offers only what can work."""

    labels: tuple[str, ...] = ()  # a truth: no IDs, and no free text
    answers: tuple[str, ...] = ()  # predicted labels, since they name the truth's classes
    numbers: tuple[str, ...] = ()  # a score
    fractions: tuple[str, ...] = ()  # another model's score
    outputs: tuple[str, ...] = ()  # those of the fractions that have no role, and most look like a model's
    class_sets: tuple[tuple[str, ...], ...] = ()  # other models' scores for each class, beside the first's
    ids: tuple[str, ...] = ()
    weights: tuple[str, ...] = ()  # named like a sampling weight
    dates: tuple[str, ...] = ()


@dataclass(frozen=True)
class RepeatedId:
    """A column that is named like an ID, and has fewer values than rows."""

    column: str
    values: int
    rows: int


@dataclass(frozen=True)
class RowPairing:
    """How another file's rows were matched to the first file's."""

    key: str | None  # None: by their order
    other_truths: int  # the rows whose truth it gives otherwise
    examples: tuple[str, ...]  # the first few of those: their keys, or their numbers
    unmatched: int  # its rows that the first file lacks


@dataclass(frozen=True, eq=False)
class Model:
    """One of several that are compared."""

    name: str
    rival: int | None = None  # its place among the data's rivals; None for the first, and where it is unpaired
    file: "Loaded | None" = None  # its own, if that is not the first
    pairing: RowPairing | None = None

    @property
    def is_unpaired(self) -> bool:
        return self.file is not None and self.pairing is None


@dataclass(frozen=True, eq=False)
class Loaded:
    data: Predictions | Confusion  # a Confusion for a saved matrix, in the file's own order of classes
    positive: str | None  # None among many classes, and where the user must be asked
    positive_guessed: bool = False  # nothing but the scores or the class sizes suggested it
    reading: Reading = field(default_factory=Reading)  # as it was read: every guess filled in, and settled
    columns: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()  # the fields of `reading` that were guessed with no support in the names
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[Notice, ...] = ()
    rows: RowSource | None = None
    kinds: ColumnKinds = field(default_factory=ColumnKinds)
    class_columns: tuple[str, ...] = ()  # those of `reading.class_scores`, without their classes
    renamed: dict[str, str] = field(default_factory=dict)  # the user's names for the file's classes, by their keys
    repeated_id: RepeatedId | None = None  # looked for only where no cluster is given
    ignored: tuple[str, ...] = ()  # the true labels whose rows were left out
    models: tuple[Model, ...] = ()  # empty unless there are several
    new_names: dict[str, str] = field(default_factory=dict)  # of the classes that were renamed, by their old keys
    as_read: "Loaded | None" = None  # before that, and before other files were set beside it

    @cached_property
    def label_names(self) -> tuple[str, ...]:
        """Empty unless it is multi-label output."""
        return tuple(label.name for label in self.data.labels) if isinstance(self.data, Predictions) else ()

    @property
    def model_name(self) -> str:
        """The first model's, from its columns."""
        return name_of_model(self.reading.model, self.class_columns)

    @cached_property
    def other_columns(self) -> tuple[str, ...]:
        """Those that describe the rows: they have no role, and are no IDs."""
        taken = {*columns_in_roles(replace(self.reading, cluster=None)), *self.class_columns, *self.kinds.ids}
        taken |= {entry.rpartition("=")[2] for model in self.reading.others for entry in model.class_scores}
        return tuple(name for name in self.columns if name not in taken)

    @property
    def free_columns(self) -> list[str]:
        """Those that hold neither the truth nor outputs, and so might pair its rows with another file's."""
        free = {*self.other_columns, *self.kinds.ids, self.reading.on}
        return [name for name in self.columns if name in free]


def name_of_model(model: ModelColumns, class_columns: Sequence[str]) -> str:
    """A score for each class is called by what their columns' names have in common, as `new_*`."""
    if len(class_columns) < 2:
        return next(filter(None, (*model.scores, *class_columns, model.predicted)), "")
    names = "\n".join(class_columns)
    start = re.fullmatch(r"(.*[^\w\n]|.*_).*(?:\n\1.*)+", names)
    end = re.fullmatch(r".*?([^\w\n].*|_.*)(?:\n.*\1)+", names)
    return f"{start[1] if start else ''}*{end[1] if end else ''}" if start or end else f"{class_columns[0]}, …"


def with_amounts(loaded: Loaded, columns: tuple[str, ...]) -> Loaded:
    """With each row carrying its amounts in these columns."""
    data = loaded.data
    if loaded.rows is None or not isinstance(data, Predictions):
        raise InputError(msg("“{column}” is no number, and a table of counts has no columns.", column=columns[0]))
    if taken := [column for column in columns if column in (loaded.reading.count, loaded.reading.weight)]:
        raise InputError(
            msg("The column “{column}” is the count or the weight, and cannot be an amount too.", column=taken[0])
        )
    money = {column: loaded.rows.amounts(column, data.rows) for column in columns}
    return replace(loaded, data=replace(data, sampling=replace(data.sampling, money=money)))


def columns_in_roles(reading: Reading) -> set[str | None]:
    """But for the class scores, whose entries may name a class as well as a column."""
    return {
        reading.truth,
        *reading.scores,
        reading.predicted,
        reading.confidence,
        *reading.sampling_columns,
        reading.on,
        *(name for model in reading.others for name in (*model.scores, model.predicted, model.confidence)),
    }


@dataclass(frozen=True)
class Reasons:
    """What speaks for the columns in one role, and against them."""

    role: str  # a field of `Reading`
    columns: tuple[str, ...]
    pro: tuple[Message, ...]
    contra: tuple[Message, ...]


@dataclass(frozen=True)
class Preview:
    """The top of a table, for the import dialog. It can be had even where the roles are in doubt."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    sheets: tuple[str, ...]
    reading: Reading  # the dialect as detected, and the likeliest roles
    reasons: tuple[Reasons, ...] = ()
