"""The options that say what is judged, and how it is read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypedDict

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.rates import FACTS
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.options import labels, models, renaming
from evaldesk.workspace.options.argument_types import Column, Columns, Counts, Data, Frame, Label, Names, Number, Pairs
from evaldesk.workspace.options.facts import matrix_or_facts
from evaldesk.workspace.options.forms import (
    LABEL,
    LABELS,
    MORE_NAMES,
    NAMED_NUMBERS,
    NAMES,
    PAIRS,
    SWITCH,
    TEXT,
    TEXT_OR_NUMBER,
    Form,
    Repeats,
    joined,
    named_numbers,
    numbers_text,
    pairs,
)
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Option, Request, with_value
from evaldesk.workspace.options.python_values import source_for
from evaldesk.workspace.ranges import SIMULATION_RANGES, checked_simulation
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.typed_counts import table_of

SOURCE = Form(source_for)
_COLUMN_OR_NONE = Form(lambda given: str(given) or None)  # an empty name takes away what a workspace has set


def _simulate(workspace: Workspace, given: Any, _: Request) -> Workspace:
    if not isinstance(workspace.source, Simulation):
        raise InputError(msg("--simulate goes with a simulated example, and not with a file or counts."))
    knobs: dict[str, Any] = named_numbers("--simulate", SIMULATION_RANGES, given)
    knobs |= {name: int(knobs[name]) for name in ("cases", "seed") if name in knobs}
    return replace(workspace, source=checked_simulation(replace(workspace.source, **knobs)))


def _simulate_in_use(shown: OnShow) -> str | None:
    source = shown.workspace.source
    if not isinstance(source, Simulation) or shown.example is None:
        return None
    usual = vars(EXAMPLES[shown.example].source)
    changed = {name: value for name, value in vars(source).items() if name != "classes" and value != usual[name]}
    return numbers_text(changed) or None


def _counts_in_use(shown: OnShow) -> str | None:
    source = shown.workspace.source
    return shown.counts(source) if isinstance(source, Confusion) else None


def _name_classes(workspace: Workspace, classes: tuple[str, ...], request: Request) -> Workspace:
    """Those of `--counts` are named as its table is made."""
    return workspace if "counts" in request.given else with_value(workspace, "reading.classes", classes)


def _classes_in_use(shown: OnShow) -> str | None:
    source = shown.workspace.source
    if not isinstance(source, Confusion):
        return joined(shown.workspace.reading.classes) or None
    return None if source.classes == table_of(source.counts.tolist()).classes else joined(source.classes)


def _match_on(workspace: Workspace, column: str, _: Request) -> Workspace:
    if not (workspace.reading.join or workspace.comparing.files):
        raise InputError(msg("--on needs a second file: one to compare with, or one given with --join."))
    if workspace.comparing.files:
        workspace = with_value(workspace, "comparing.key", column)
    return with_value(workspace, "reading.on", column) if workspace.reading.join else workspace


def _transpose(workspace: Workspace, _: bool, request: Request) -> Workspace:
    """`--counts` is turned as its table is made, and a file as it is read."""
    shown = with_value(workspace, "view.transposed", True)
    return shown if "counts" in request.given else with_value(shown, "reading.transposed", True)


class DataOptions(TypedDict, total=False):
    example: Annotated[
        str | None,
        Option(
            "NAME",
            TEXT,
            msg("cats-dogs, weather, virus, means, always-positive, breast-cancer, digits or payments"),
            in_use=lambda shown: shown.example,
        ),
    ]
    simulate: Annotated[
        str | Mapping[str, Number] | None,
        Option(
            "KEY=X,KEY=X",
            NAMED_NUMBERS,
            msg(
                "change a simulated example: "
                "separation, positive_spread, negative_spread, prevalence, cases, bias, seed"
            ),
            apply=_simulate,
            in_use=_simulate_in_use,
        ),
    ]
    counts: Annotated[
        Counts | None,
        Option(
            "TP,FN;FP,TN",
            matrix_or_facts("--counts", FACTS),
            msg(
                "a matrix instead of a file: rows actual, columns predicted; "
                "or four facts, as in recall=90%,specificity=95%,prevalence=1%,cases=10000"
            ),
            in_use=_counts_in_use,
        ),
    ]
    classes: Annotated[
        Names | None,
        Option(
            "A,B",
            NAMES,
            msg("names for the classes of --counts, or of the class scores, in their order"),
            apply=_name_classes,
            in_use=_classes_in_use,
        ),
    ]
    truth: Annotated[
        Column | None, Option("COL", LABEL, msg("the true label; COL is a name, or a position from 1"), "reading.truth")
    ]
    score: Annotated[
        Columns | None,
        Option("COL", LABELS, msg("the positive class's score; repeat it to compare models"), "reading.scores"),
    ]
    predicted: Annotated[
        Columns | None,
        Option(
            "COL",
            LABELS,
            msg("predicted labels; repeat it to compare models"),
            "reading.predicted",
            apply=models.set_predicted,
            in_use=models.predicted_in_use,
        ),
    ]
    confidence: Annotated[
        Column | None,
        Option("COL", LABEL, msg("the probability of whichever class was predicted"), "reading.confidence"),
    ]
    labels: Annotated[
        Names | None,
        Option(
            "A,B,C",
            replace(MORE_NAMES, parse=models.entries),
            msg("the truths of multi-label output (TRUTH=SCORE where names do not tell), or one column of lists"),
            "reading.labels",
            also={"reading.truth": None},
        ),
    ]
    count: Annotated[
        Column | None, Option("COL", LABEL, msg("each row stands for this many identical rows"), "reading.count")
    ]
    weight: Annotated[
        Column | None,
        Option(
            "COL",
            _COLUMN_OR_NONE,
            msg("a sampling weight: how many of the population each row stands for"),
            "reading.weight",
        ),
    ]
    cluster: Annotated[
        Column | None,
        Option(
            "COL",
            _COLUMN_OR_NONE,
            msg("rows that share this value, such as a patient's, are not independent"),
            "reading.cluster",
        ),
    ]
    no_guess: Annotated[
        bool | None,
        Option("", SWITCH, msg("use only the columns that are named, and guess no others"), "reading.settled"),
    ]
    positive: Annotated[
        Label | None,
        Option(
            "LABEL",
            LABEL,
            msg("the positive class; among many classes, that class against the rest; among many labels, that one"),
            "positive",
            apply=labels.set_positive,
        ),
    ]
    lower_is_positive: Annotated[bool | None, Option("", SWITCH, msg("low scores mean positive"), "lower_is_positive")]
    join: Annotated[
        Data | None,
        Option(
            "FILE",
            SOURCE,
            msg("more columns from a second file, by row order or by --on"),
            "reading.join",
            also={"reading.join_sheet": None},
            in_use=lambda shown: shown.path(shown.workspace.reading.join),
        ),
    ]
    compare: Annotated[
        Data | Sequence[Data] | None,
        Option(
            "FILE",
            Form(models.files_from, repeats=Repeats.LISTED),
            msg("another model's file, as is any after the first SOURCE"),
            apply=models.set_files,
            in_use=models.files_in_use,
        ),
    ]
    versus: Annotated[
        str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None,
        Option(
            "KEY=X;KEY=X",
            replace(PAIRS, parse=models.versus_from),
            msg("another model, by its file, truth, score, predicted, class_scores and confidence"),
            apply=models.add_versus,
            in_use=models.versus_in_use,
        ),
    ]
    unpaired: Annotated[
        bool | None, Option("", SWITCH, msg("compare files as if they held other rows"), "comparing.unpaired")
    ]
    on: Annotated[
        str | int | None,
        Option(
            "COL",
            LABEL,
            msg("the key that matches the two files' rows"),
            apply=_match_on,
            in_use=lambda shown: shown.workspace.reading.on or shown.workspace.comparing.key,
        ),
    ]
    join_sheet: Annotated[
        str | int | None,
        Option("NAME", TEXT_OR_NUMBER, msg("the sheet of the workbook that is joined"), "reading.join_sheet"),
    ]
    transposed: Annotated[
        bool | None,
        Option(
            "",
            SWITCH,
            msg("a matrix's rows are predicted and its columns actual"),
            apply=_transpose,
            in_use=lambda shown: shown.transposed or None,
        ),
    ]
    skip_unreadable: Annotated[
        bool | None, Option("", SWITCH, msg("skip and count rows whose score is text"), "reading.skip_unreadable")
    ]
    ignore: Annotated[
        Label | Iterable[Label] | None,
        Option(
            "LABEL", LABELS, msg("skip and count rows with this true label; -100 is skipped unasked"), "reading.ignore"
        ),
    ]
    no_answer: Annotated[
        Label | Iterable[Label] | None,
        Option("LABEL", LABELS, msg("skip and count rows with this predicted label"), "reading.no_answer"),
    ]
    sheet: Annotated[str | int | None, Option("NAME", TEXT_OR_NUMBER, msg("the sheet of a workbook"), "reading.sheet")]
    encoding: Annotated[str | None, Option("NAME", TEXT, msg("the text's encoding, such as cp932"), "reading.encoding")]
    separator: Annotated[str | None, Option("CHAR", TEXT, msg("what separates the columns"), "reading.separator")]
    decimal: Annotated[
        str | None,
        Option("CHAR", TEXT, msg("the decimal mark"), "reading.decimal", also={"reading.decimal_chosen": True}),
    ]
    # These two look at the data, and so come after all that say how it is read.
    class_scores: Annotated[
        Names | Frame | None,
        Option(
            "A,B,C",
            replace(PAIRS, parse=models.sets_of_scores, write=joined, repeats=Repeats.GROUPED),
            msg("a score column for each class (LABEL=COL where names do not tell), or one of lists"),
            "reading.class_scores",
            apply=models.set_class_scores,
        ),
    ]
    rename: Annotated[
        Pairs | None,
        Option(
            "OLD=NEW",
            pairs("--rename OLD=NEW"),
            msg("another name for a class; classes given one name are merged"),
            apply=renaming.set_renames,
            in_use=lambda shown: dict(shown.workspace.renames) or None,
        ),
    ]
