"""The workspace: a reference to the source, and what the user has set. Everything else is derived from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.decimals import shortest
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Basis
from evaldesk.core.thresholds.picks import Rule
from evaldesk.load.source import Comparing, FileSource, OtherFile, Reading, Source
from evaldesk.resource_files import resource

SCALES = ("auto", "shared", "magnified", "per-class")
SHARES = ("counts", "row", "column", "whole")
NUMBER_STYLES = ("auto", "percent", "decimal")
PERIODS = ("day", "week", "month")
MOST_BINS = 500


@dataclass(frozen=True)
class Bundled:
    """A file that comes with the application, known by name since its path differs between installations."""

    name: str

    @property
    def is_simulated(self) -> bool:
        return "simulated" in self.name


# A Confusion here is a table typed by hand, with no file behind it.
Origin = Source | Bundled | Simulation | Confusion


def file_of(origin: Source | Bundled) -> Source:
    return FileSource.at(resource(f"examples/{origin.name}")) if isinstance(origin, Bundled) else origin


@dataclass(frozen=True)
class Zoom:
    figure: str
    x: tuple[float, float]
    y: tuple[float, float] | None = None


@dataclass(frozen=True)
class View:
    """How things are shown. None of it changes a number."""

    overlaid: bool = False
    scale: str = "auto"
    log_counts: bool = False
    logit_axis: bool = False
    in_money: bool = False  # the histogram adds up amounts, and not rows
    bins: int | None = None
    zooms: tuple[Zoom, ...] = ()
    transposed: bool = False
    shares: str = "counts"
    order: str = "given"
    metrics: tuple[str, ...] | None = None  # None: the main five
    clinical: bool = False  # the clinical names, rules and warnings; percentages, and n/N
    numbers: str = "auto"  # how proportions are written; by default as percentages in clinical use and on paper
    curves: tuple[str, ...] = ("roc", "pr", "thresholds")
    group_metric: str | None = None
    compared: str | None = None  # the model whose matrix is set against the first's; None: the second
    margin: float | None = None  # wanted on recall and specificity, for the size of a study
    unit: str = ""  # of money
    # What the Decide tab's list of rules starts from. It bears on no number until a rule is chosen.
    offered: tuple[Rule, ...] = ()  # those whose targets the user has set; the others go by the three fields below
    floor: float = 0.9  # the least recall, precision or specificity
    guarantee: bool = False
    top: int | None = None  # None: a tenth of the rows

    def zoom(self, figure: str) -> Zoom | None:
        return next((zoom for zoom in self.zooms if zoom.figure == figure), None)


@dataclass(frozen=True)
class Split:
    column: str
    period: str | None = None  # for dates; by default whichever gives a readable number of groups


@dataclass(frozen=True)
class Filter:
    split: Split
    group: str


@dataclass(frozen=True)
class LabelLine:
    """How one of many labels has its threshold set. With neither, it is at its first threshold."""

    label: str
    threshold: float | None = None
    rule: Rule | None = None


@dataclass(frozen=True)
class KeptCounts:
    """What a table of counts stands for, when it is all that is left of a file that cannot be read."""

    name: str  # of the file
    what_if: bool = False
    simulated: bool = False
    tuned: bool = False
    filters: tuple[Filter, ...] = ()
    weight: str | None = None  # the columns that were in use
    cluster: str | None = None


@dataclass(frozen=True)
class Requirement:
    """A bound that a metric must keep to."""

    key: str
    bound: float
    at_most: bool = False
    of_change: bool = False  # from the first model to the last
    end: str | None = None  # "low" or "high": that end of its interval, in place of its value

    @property
    def subject(self) -> str:
        return ".".join(filter(None, (self.key, "change" if self.of_change else "", self.end)))

    def __str__(self) -> str:
        return f"{self.subject}{'<=' if self.at_most else '>='}{shortest(self.bound)}"


@dataclass(frozen=True)
class Scenario:
    """A kept workspace. Its counts are kept too, so that it can be compared without its file."""

    name: str
    workspace: "Workspace"
    counts: Confusion  # at the first line
    threshold: float | None
    review: float | None = None
    cases: tuple[float, ...] = ()  # with `money`, its ledger, where it has a second line or amounts
    money: tuple[tuple[str, tuple[float, ...]], ...] = ()


@dataclass(frozen=True)
class Workspace:
    source: Origin
    reading: Reading = field(default_factory=Reading)
    example: str | None = None
    renames: tuple[tuple[str, str], ...] = ()  # from a class's name in the file to the user's
    comparing: Comparing = field(default_factory=Comparing)
    positive: str | None = None  # None: the guess for two classes, and all classes or labels together for more
    lower_is_positive: bool = False
    threshold: float | None = None  # None: what the rule picks, or else the first threshold
    own_thresholds: tuple[tuple[str, float], ...] = ()  # by name, for compared models that do not share `threshold`
    label_lines: tuple[LabelLine, ...] = ()  # for the labels that do not share `threshold` and `rule`
    rule: Rule | None = None
    review: float | None = None  # a second line, unless `review_rule` places it
    review_rule: Rule | None = None
    typed: Confusion | None = None  # counts typed over the data
    what_if: bool = False  # the typed counts are on show
    keep_totals: bool = False
    terms: Terms = field(default_factory=Terms)
    test_set: Source | None = None
    test_sheet: str | None = None
    by: Split | None = None
    filters: tuple[Filter, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    baseline: str | None = None  # the scenario that the others are compared with; by default the first
    requirements: tuple[Requirement, ...] = ()
    title: str = ""  # of its reports
    notes: str = ""
    view: View = field(default_factory=View)
    kept_counts: KeptCounts | None = None

    @property
    def files(self) -> tuple[FileSource, ...]:
        """Those on disk that its numbers come from."""
        return tuple(origin for origin in self.origins if isinstance(origin, FileSource))

    @property
    def origins(self) -> tuple[Origin, ...]:
        """All that its numbers come from, each once."""
        others = (source for file in self.comparing.files for source in (file.source, file.reading.join))
        origins = (self.source, self.reading.join, *others, self.test_set)
        return tuple(dict.fromkeys(origin for origin in origins if origin is not None))

    def differs_only_in_lines(self, other: "Workspace") -> bool:
        """As from one move of a drag to the next."""
        has_as_many = (self.threshold is None, self.review is None) == (other.threshold is None, other.review is None)
        return has_as_many and vars(self) | {"threshold": other.threshold, "review": other.review} == vars(other)

    def with_files(self, changed: Callable[[FileSource], FileSource]) -> "Workspace":
        """With each of those on disk in another's place."""

        def follow(origin: Any) -> Any:
            return changed(origin) if isinstance(origin, FileSource) else origin

        def joined(reading: Reading) -> Reading:
            return replace(reading, join=follow(reading.join))

        others = tuple(OtherFile(follow(file.source), joined(file.reading)) for file in self.comparing.files)
        return replace(
            self,
            source=follow(self.source),
            reading=joined(self.reading),
            comparing=replace(self.comparing, files=others),
            test_set=follow(self.test_set),
        )

    def with_work_of(self, other: "Workspace") -> "Workspace":
        """With what belongs to the person and not to the data: the other's scenarios, requirements and words."""
        return replace(
            self,
            scenarios=other.scenarios,
            baseline=other.baseline,
            requirements=other.requirements,
            title=other.title,
            notes=other.notes,
        )

    def without_work(self) -> "Workspace":
        return self.with_work_of(Workspace(self.source))

    def lines_of(self, labels: Sequence[str]) -> tuple[LabelLine, ...]:
        own = {line.label: line for line in self.label_lines if line.label != self.positive}
        return tuple(own.get(label) or LabelLine(label, self.threshold, self.rule) for label in labels)

    @property
    def second_line(self) -> float | Rule | None:
        """How it is set. None where there is one line."""
        return self.review_rule or self.review

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule in (self.rule, self.review_rule) if rule]

    def with_second_line(self, setting: float | Rule) -> "Workspace":
        """It ends a what-if, which is of one line."""
        if isinstance(setting, Rule):
            return replace(self, review=None, review_rule=setting, what_if=False)
        return replace(self, review=setting, review_rule=None, what_if=False)

    def with_one_line(self) -> "Workspace":
        return replace(self, review=None, review_rule=None, terms=replace(self.terms, review_budget=None))

    @property
    def tuned(self) -> bool:
        """The true labels chose the threshold, and so flatter it."""
        if self.kept_counts:
            return self.kept_counts.tuned
        of_labels = [line.rule for line in self.label_lines if line.rule and self.positive is None]
        return any(rule.tunes for rule in (*self.rules, *of_labels)) and not self.what_if

    @property
    def basis(self) -> Basis:
        """What all its numbers have in common. Whether one is restated is that value's own to say."""
        kept = self.kept_counts or KeptCounts("")
        is_simulated_file = isinstance(self.source, Bundled) and self.source.is_simulated
        marks = {
            Basis.WHAT_IF: (self.what_if and self.typed is not None) or kept.what_if,
            Basis.SIMULATED: isinstance(self.source, Simulation) or is_simulated_file or kept.simulated,
            Basis.FILTERED: bool(self.all_filters),
            Basis.WEIGHTED: bool(self.reading.weight or kept.weight),
            Basis.CLUSTERED: bool(self.reading.cluster or kept.cluster),
        }
        return Basis(sum(mark.value for mark, applies in marks.items() if applies))

    @property
    def all_filters(self) -> tuple[Filter, ...]:
        """Those in use, or those that kept counts were made under."""
        return self.kept_counts.filters if self.kept_counts else self.filters
