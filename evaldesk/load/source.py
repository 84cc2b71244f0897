"""Where data comes from, and what the user has said about reading it."""

from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True)
class FileSource:
    """A file, or a folder of Parquet parts. The stamp makes a changed file another source."""

    path: Path
    stamp: tuple[int, int] | None

    @classmethod
    def at(cls, path: str | Path) -> "FileSource":
        path = Path(path).expanduser().absolute()
        try:
            parts = [path, *path.rglob("*")] if path.is_dir() else [path]
            found = [part.stat() for part in parts]
        except (OSError, ValueError):
            return cls(path, None)  # reading it will say what is wrong
        return cls(path, (max(stat.st_mtime_ns for stat in found), sum(stat.st_size for stat in found)))

    @property
    def name(self) -> str:
        return self.path.name

    def changed(self) -> bool:
        return FileSource.at(self.path) != self


@dataclass(frozen=True)
class MemorySource:
    """What a file would hold: pasted cells, standard input, or a frame from Python in Arrow's format."""

    name: str
    data: bytes = field(repr=False)


Source = FileSource | MemorySource


def is_legacy(encoding: str | None) -> bool:
    """Not Unicode, so that the bytes themselves do not say what it is."""
    return encoding is not None and not encoding.lower().startswith(("utf", "ascii"))


@dataclass(frozen=True)
class ModelColumns:
    """A further model's columns in the same table, in the roles that they have in a `Reading`."""

    scores: tuple[str, ...] = ()  # one at most
    predicted: str | None = None
    class_scores: tuple[str, ...] = ()
    confidence: str | None = None
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """What is left unset is guessed. A column is a name, or a position from 1 where no column has that name."""

    truth: str | None = None
    scores: tuple[str, ...] = ()
    predicted: str | None = None
    class_scores: tuple[str, ...] = ()  # COL or LABEL=COL for each class, or one column of lists
    confidence: str | None = None  # the probability of whichever class was predicted
    count: str | None = None
    weight: str | None = None  # never guessed, and nor is `cluster`
    cluster: str | None = None
    settled: bool = False  # the roles above are all that there are: guess no others
    join: Source | None = None
    on: str | None = None
    join_sheet: str | None = None
    transposed: bool = False  # a saved matrix's rows are predicted
    skip_unreadable: bool = False
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character; a space stands for runs of spaces
    decimal: str | None = None  # "." or ","
    decimal_chosen: bool = False  # by the user, and not by detection
    legacy_encoding: str | None = None  # for text that is not Unicode, in place of a guess
    ignore: tuple[str, ...] = ()  # true labels whose rows are left out
    classes: tuple[str, ...] = ()  # the classes in the order of their scores
    no_answer: tuple[str, ...] = ()  # predicted labels that stand for none
    others: tuple[ModelColumns, ...] = ()  # models that are compared, besides the `scores` after the first
    labels: tuple[str, ...] = ()  # of multi-label output: TRUTH or TRUTH=OUTPUT for each, or for one column of lists

    @property
    def model(self) -> ModelColumns:
        """The first."""
        return ModelColumns(self.scores[:1], self.predicted, self.class_scores, self.confidence, self.classes)

    def of_model(self, model: ModelColumns) -> "Reading":
        """With that model's columns in place of all others'."""
        return replace(self, **vars(model), others=())

    def for_another_file(self) -> "Reading":
        """For a joined file or a test set, which may be saved another way, but hardly in another code page."""
        legacy = self.encoding if is_legacy(self.encoding) else self.legacy_encoding
        saved_alike = replace(self, decimal=self.decimal_for_other_files, legacy_encoding=legacy)
        return replace(saved_alike.joined_to(None), sheet=None, encoding=None, separator=None)

    def joined_to(self, other: Source | None) -> "Reading":
        """Without what was said of the file that was joined before."""
        return replace(self, join=other, on=None, join_sheet=None)

    @property
    def decimal_for_other_files(self) -> str | None:
        """A mark that the user chose also holds for a joined file and a test set. A detected one does not."""
        return self.decimal if self.decimal_chosen else None

    def names_roles(self) -> bool:
        return any((self.truth, self.labels, self.predicted, self.names_scores(), *self.sampling_columns))

    @property
    def sampling_columns(self) -> tuple[str | None, ...]:
        """Those that say how the rows were gathered."""
        return self.count, self.weight, self.cluster

    def sampled_as(self, other: "Reading") -> "Reading":
        return replace(self, count=other.count, weight=other.weight, cluster=other.cluster)

    def has_outputs(self) -> bool:
        return any((self.scores, self.class_scores, self.predicted))

    def names_scores(self) -> bool:
        return any((self.scores, self.class_scores, self.confidence))

    def without_scores(self) -> "Reading":
        return replace(self, scores=(), class_scores=(), confidence=None, classes=())

    def without_roles(self) -> "Reading":
        """Also without what was said of the truth's classes."""
        bare = self.of_model(ModelColumns()).sampled_as(Reading())
        return replace(bare, truth=None, labels=(), ignore=(), no_answer=(), settled=False)


@dataclass(frozen=True)
class OtherFile:
    """It holds another model's outputs. Unless its reading names roles, they are the first file's, or else guessed."""

    source: Source
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Comparing:
    files: tuple[OtherFile, ...] = ()
    key: str | None = None  # the column that pairs their rows with the first file's; None: guessed
    unpaired: bool = False  # whatever their rows are
