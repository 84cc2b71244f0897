"""Format 1 of a `.evaldesk` file, and of an import answer in the settings: each record's keys, and what they may hold.

- A record is a JSON object with the keys in `KEYS`. Any other key is refused.
- A key that is absent takes its field's default, so a new setting needs only its line in `KEYS`, and a default that
  leaves older files meaning what they meant.
- A value has its field's type exactly, except that a whole number may stand for a float. No number is NaN or infinite.
- A tuple is a list. A matrix's counts are a list of rows: of whole numbers, or of floats for sums of weights.
  Bytes are compressed with zlib, then written in Base64.
- A field that holds a source is an index into `sources`, so that each source is stored once.

Renaming or removing a key, or changing what it means, needs a new format.
"""

from dataclasses import dataclass
from typing import Any, NewType

from evaldesk.core.arrays import Amounts
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import FLOORS, OPTIMA, Rule
from evaldesk.errors import InputError, one_of
from evaldesk.load.source import Comparing, MemorySource, ModelColumns, OtherFile, Reading
from evaldesk.messages import msg
from evaldesk.workspace.edits.requirements import requirement_from
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.metric_keys import METRIC_KEYS
from evaldesk.workspace.options.catalog import checked
from evaldesk.workspace.ranges import checked_simulation
from evaldesk.workspace.state import (
    PERIODS,
    SCALES,
    Bundled,
    Filter,
    KeptCounts,
    LabelLine,
    Requirement,
    Scenario,
    Split,
    View,
    Workspace,
    Zoom,
)
from evaldesk.workspace.typed_counts import table_of

FORMAT = 1

EncodedWorkspace = NewType("EncodedWorkspace", dict[str, Any])


@dataclass(frozen=True)
class FileEntry:
    """A file or folder on disk, as `sources` refers to it."""

    path: str  # from the workspace's folder, with forward slashes
    sha256: str | None  # None: the file changed before its hash was taken


SourceEntry = FileEntry | MemorySource | Bundled | Simulation | Confusion


@dataclass(frozen=True, kw_only=True)
class SavedResult:
    """What was on show. It can be shown again when the data is lost."""

    threshold: float | None = None
    classes: tuple[str, ...]
    counts: Amounts


@dataclass(frozen=True, kw_only=True)
class Contents:
    """A whole `.evaldesk` file."""

    format: int
    written_by: str = "evaldesk"
    result: SavedResult
    workspace: EncodedWorkspace  # decoded in a second step, once the sources that it refers to are found
    sources: tuple[SourceEntry, ...]


@dataclass(frozen=True)
class ImportAnswer:
    """What was chosen in the import dialog."""

    reading: Reading
    positive: str | None
    encoding: str | None = None  # only one that is not Unicode


# An entry of `sources` has the key "kind", and then the keys of that kind's record.
SOURCE_KINDS: dict[str, type] = {
    "file": FileEntry,
    "embedded": MemorySource,
    "example": Bundled,
    "simulation": Simulation,
    "counts": Confusion,
}

# For each record, {key in the file: name of the field}. When a field is renamed, only the right side changes.
KEYS: dict[type, dict[str, str]] = {
    Contents: {
        "format": "format",
        "written_by": "written_by",
        "result": "result",
        "workspace": "workspace",
        "sources": "sources",
    },
    SavedResult: {"threshold": "threshold", "classes": "classes", "counts": "counts"},
    ImportAnswer: {"reading": "reading", "positive": "positive", "encoding": "encoding"},
    FileEntry: {"path": "path", "sha256": "sha256"},
    MemorySource: {"name": "name", "zlib_base64": "data"},
    Bundled: {"name": "name"},
    Simulation: {
        "classes": "classes",
        "cases": "cases",
        "prevalence": "prevalence",
        "separation": "separation",
        "positive_spread": "positive_spread",
        "negative_spread": "negative_spread",
        "bias": "bias",
        "seed": "seed",
    },
    Confusion: {"classes": "classes", "counts": "counts"},
    Workspace: {
        "source": "source",
        "reading": "reading",
        "example": "example",
        "renames": "renames",
        "comparing": "comparing",
        "positive": "positive",
        "lower_is_positive": "lower_is_positive",
        "threshold": "threshold",
        "own_thresholds": "own_thresholds",
        "label_lines": "label_lines",
        "rule": "rule",
        "review": "review",
        "review_rule": "review_rule",
        "typed": "typed",
        "what_if": "what_if",
        "keep_totals": "keep_totals",
        "terms": "terms",
        "test_set": "test_set",
        "test_sheet": "test_sheet",
        "by": "by",
        "filters": "filters",
        "scenarios": "scenarios",
        "baseline": "baseline",
        "requirements": "requirements",
        "title": "title",
        "notes": "notes",
        "view": "view",
        "kept_counts": "kept_counts",
    },
    Reading: {
        "truth": "truth",
        "scores": "scores",
        "predicted": "predicted",
        "class_scores": "class_scores",
        "confidence": "confidence",
        "count": "count",
        "weight": "weight",
        "cluster": "cluster",
        "settled": "settled",
        "join": "join",
        "on": "on",
        "join_sheet": "join_sheet",
        "transposed": "transposed",
        "skip_unreadable": "skip_unreadable",
        "sheet": "sheet",
        "encoding": "encoding",
        "separator": "separator",
        "decimal": "decimal",
        "decimal_chosen": "decimal_chosen",
        "legacy_encoding": "legacy_encoding",
        "ignore": "ignore",
        "classes": "classes",
        "no_answer": "no_answer",
        "others": "others",
        "labels": "labels",
    },
    ModelColumns: {
        "scores": "scores",
        "predicted": "predicted",
        "class_scores": "class_scores",
        "confidence": "confidence",
        "classes": "classes",
    },
    Comparing: {"files": "files", "key": "key", "unpaired": "unpaired"},
    OtherFile: {"source": "source", "reading": "reading"},
    LabelLine: {"label": "label", "threshold": "threshold", "rule": "rule"},
    Requirement: {"key": "key", "bound": "bound", "at_most": "at_most", "of_change": "of_change", "end": "end"},
    Rule: {"key": "key", "target": "target", "guarantee": "guarantee"},
    Terms: {
        "beta": "beta",
        "level": "level",
        "costs": "costs",
        "prevalence": "prevalence",
        "population": "population",
        "negatives_kept": "negatives_kept",
        "review_cost": "review_cost",
        "cost_columns": "cost_columns",
        "review_budget": "review_budget",
        "per_day": "per_day",
        "day_column": "day_column",
        "interval_method": "interval_method",
        "ratio_method": "ratio_method",
    },
    Cells: {"tp": "tp", "fn": "fn", "fp": "fp", "tn": "tn"},
    Split: {"column": "column", "period": "period"},
    Filter: {"split": "split", "group": "group"},
    Scenario: {
        "name": "name",
        "workspace": "workspace",
        "counts": "counts",
        "threshold": "threshold",
        "review": "review",
        "cases": "cases",
        "money": "money",
    },
    View: {
        "overlaid": "overlaid",
        "scale": "scale",
        "log_counts": "log_counts",
        "logit_axis": "logit_axis",
        "in_money": "in_money",
        "bins": "bins",
        "zooms": "zooms",
        "transposed": "transposed",
        "shares": "shares",
        "order": "order",
        "metrics": "metrics",
        "clinical": "clinical",
        "numbers": "numbers",
        "curves": "curves",
        "group_metric": "group_metric",
        "compared": "compared",
        "margin": "margin",
        "unit": "unit",
        "offered": "offered",
        "floor": "floor",
        "guarantee": "guarantee",
        "top": "top",
    },
    Zoom: {"figure": "figure", "x": "x", "y": "y"},
    KeptCounts: {
        "name": "name",
        "what_if": "what_if",
        "simulated": "simulated",
        "tuned": "tuned",
        "weight": "weight",
        "cluster": "cluster",
        "filters": "filters",
    },
}

# The keys of a reading that an import answer keeps. The separator and the decimal mark are found afresh for each file,
# and a weight, a cluster and skipping text among the scores have to be asked for each time.
ANSWER_READING_KEYS = (
    "truth",
    "scores",
    "predicted",
    "class_scores",
    "confidence",
    "count",
    "transposed",
    "sheet",
    "ignore",
    "classes",
    "labels",
    "settled",
)


def check(record: object) -> None:
    """Refuses a record whose values have the right types but are out of range."""
    match record:
        case Confusion() | SavedResult():
            table_of(record.counts, record.classes)
        case Simulation():
            checked_simulation(record)
        case Rule():
            one_of("rule", record.key, (*OPTIMA, *FLOORS, "top"))
        case Requirement():
            one_of("key", record.key, METRIC_KEYS)
            requirement_from(str(record))
        case Split() if record.period is not None:
            one_of("period", record.period, PERIODS)
        case Workspace():
            checked(record)
            if record.example is not None:
                one_of("example", record.example, EXAMPLES)
        case Scenario():
            cells = 4 if record.review is None else 6
            ledger = (record.cases, *(sums for _, sums in record.money))
            if (record.review is not None or any(ledger)) and any(len(sums) != cells for sums in ledger):
                raise InputError(msg("This scenario does not have a sum for each of its cells."))
        case Zoom():
            left, right = record.x
            no_height = record.y is not None and min(record.y) == max(record.y)
            if left >= right or no_height:
                raise InputError(msg("This zoom shows nothing."))
        case View():
            one_of("scale", record.scale, SCALES)
