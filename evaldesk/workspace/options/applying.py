"""The options of the command line and of the Python functions, to a workspace."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evaldesk.core.data.class_order import ORDERS
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import prevalence_before_sampling
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError, one_of
from evaldesk.load.counts import counts_from_python, parse_count, parse_counts
from evaldesk.load.source import FileSource, Reading
from evaldesk.messages import msg
from evaldesk.workspace import ranges
from evaldesk.workspace.edits import scenarios
from evaldesk.workspace.evaluation import evaluation_of, prepared
from evaldesk.workspace.examples import EXAMPLES, FIRST
from evaldesk.workspace.options.metric_presets import preset
from evaldesk.workspace.options.python_values import columns_as_source, is_name, labelled_matrix, source_for
from evaldesk.workspace.options.text_forms import listed, named
from evaldesk.workspace.ranges import number
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.state import MOST_BINS, PERIODS, SCALES, SHARES, Filter, Split, View, Workspace, Zoom
from evaldesk.workspace.store import SIMULATED_READING, Store
from evaldesk.workspace.typed_counts import table_of

_ROLES = ("truth", "score", "predicted", "class_scores", "confidence", "count", "by")
HISTOGRAM_FLAGS = {"overlaid": "overlaid", "log": "log_counts", "logit": "logit_axis"}


@dataclass(frozen=True)
class Options:
    """Each is None or False unless given. `docs/reference.md` says what they take."""

    source: Any = None
    example: str | None = None
    counts: Any = None
    classes: Any = None
    simulate: Any = None
    truth: Any = None
    score: Any = None
    predicted: Any = None
    class_scores: Any = None
    confidence: Any = None
    count: Any = None
    positive: Any = None
    lower_is_positive: bool = False
    join: Any = None
    on: Any = None
    join_sheet: str | None = None
    transposed: bool = False
    skip_unreadable: bool = False
    ignore: Any = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    threshold: Any = None
    model_threshold: Any = None
    pick: str | None = None
    guarantee: bool = False
    test_set: Any = None
    test_sheet: str | None = None
    what_if: Any = None
    metrics: Any = None
    beta: Any = None
    cost: Any = None
    prevalence: Any = None
    negatives_kept: Any = None
    population: Any = None
    level: Any = None
    by: Any = None
    period: str | None = None
    only: Any = None
    scenario: Any = None
    notes: str | None = None
    histogram: Any = None
    bins: Any = None
    zoom: Any = None
    shares: str | None = None
    order: str | None = None


def workspace_for(options: Options, store: Store) -> Workspace:
    """Options given beside a saved workspace or an example override what it has set."""
    options = _with_values_as_source(options)
    workspace = _start(options, store)
    workspace = replace(workspace, view=_view(workspace.view, options), **_settings(workspace, options))
    _refuse_unread(workspace)
    if options.model_threshold is not None:
        workspace = _with_model_thresholds(workspace, options.model_threshold, store)
    if options.negatives_kept is not None:
        cells = prepared(workspace, store).matrix.cells
        kept = ranges.within("--negatives-kept", number(options.negatives_kept), 1e-9, 1)
        prevalence = prevalence_before_sampling(cells.positives, cells.negatives, 1 / kept) if cells.total else 0.0
        workspace = replace(workspace, terms=ranges.checked_terms(replace(workspace.terms, prevalence=prevalence)))
    for name, setting in named(options.scenario, "--scenario NAME=THRESHOLD"):
        pinned = prepared(_scenario(workspace, setting), store)
        workspace = replace(workspace, scenarios=scenarios.pin(pinned, name).scenarios)
    return workspace


def _with_model_thresholds(workspace: Workspace, given: Any, store: Store) -> Workspace:
    if workspace.rule:
        raise InputError(msg("--model-threshold cannot go with a rule, which picks a threshold for every model."))
    compared = [score.name for score in evaluation_of(workspace, store).models[1:]]
    if not compared:
        raise InputError(msg("--model-threshold is for a model that is compared with the first. Repeat --score."))
    own = dict(workspace.own_thresholds)
    # A column's name may hold an equals sign, and a number never does.
    for name, threshold in named(given, "--model-threshold COLUMN=THRESHOLD", str.rpartition):
        own[one_of("--model-threshold", name, compared)] = number(threshold)
    return replace(workspace, own_thresholds=tuple(own.items()))


def _refuse_unread(workspace: Workspace) -> None:
    """Typed counts and simulated rows are not read from anywhere, so what is said of reading would go unheard."""
    if not isinstance(workspace.source, Confusion | Simulation):
        return
    own = SIMULATED_READING if isinstance(workspace.source, Simulation) else Reading()
    for name in ("truth", "scores", "predicted", "class_scores", "confidence", "count", "join", "sheet"):
        if (given := getattr(workspace.reading, name)) and given != getattr(own, name):
            option = "--score" if name == "scores" else "--" + name.replace("_", "-")
            raise InputError(msg("{option} goes with a file, and not with counts or simulated rows.", option=option))


def _with_values_as_source(options: Options) -> Options:
    if options.source is None and (matrix := labelled_matrix(options.counts, options.positive)):
        return replace(options, source=matrix, counts=None)
    return replace(options, **columns_as_source({role: getattr(options, role) for role in _ROLES}, options.source))


def _matrix(given: Any, transposed: bool) -> list[list[int]]:
    counts = parse_counts(given) if isinstance(given, str) else counts_from_python(given)
    return [list(row) for row in zip(*counts, strict=True)] if transposed else counts


def _start(options: Options, store: Store) -> Workspace:
    if sum(given is not None for given in (options.source, options.example, options.counts)) > 1:
        raise InputError(msg("Give only one of a file, --example and --counts."))
    if options.counts is not None:
        counts = _matrix(options.counts, options.transposed)
        digits = ("1", "0") if len(counts) == 2 and str(options.positive) in ("0", "1") else None
        return Workspace(table_of(counts, listed(options.classes) if options.classes is not None else digits))
    if options.source is not None:
        source = source_for(options.source)
        if isinstance(source, FileSource) and workspace_file.is_workspace(source.path):
            return workspace_file.read(source.path, store).complete()
        return Workspace(source)
    if options.example is None and any(getattr(options, role) is not None for role in _ROLES if role != "by"):
        raise InputError(msg("Give a file to judge, or --counts, or --example."))
    return EXAMPLES[one_of("--example", options.example or FIRST, EXAMPLES)]


def _reading(workspace: Workspace, options: Options) -> dict[str, Any]:
    texts = ("truth", "predicted", "confidence", "count", "on", "sheet", "encoding", "separator", "decimal")
    given: dict[str, Any] = {name: str(getattr(options, name)) for name in texts if getattr(options, name) is not None}
    if options.score is not None:
        given["scores"] = tuple(map(str, [options.score] if is_name(options.score) else options.score))
    if options.class_scores is not None:
        table = options.class_scores
        pairs = [f"{label}={column}" for label, column in table.items()] if isinstance(table, Mapping) else None
        given["class_scores"] = tuple(pairs or listed(table))
    if options.classes is not None and options.counts is None:
        given["classes"] = tuple(listed(options.classes))
    if options.ignore is not None:
        several = isinstance(options.ignore, Iterable) and not isinstance(options.ignore, str)
        given["ignore"] = tuple(map(str, options.ignore if several else [options.ignore]))
    if options.join is not None:
        given.update(join=source_for(options.join), join_sheet=None)
    elif options.on is not None and workspace.reading.join is None:
        raise InputError(msg("--on needs a second file, given with --join."))
    if options.join_sheet is not None:
        given["join_sheet"] = str(options.join_sheet)
    if options.decimal is not None:
        given["decimal_chosen"] = True
    if options.skip_unreadable:
        given["skip_unreadable"] = True
    if options.transposed and options.counts is None:
        given["transposed"] = True
    return given


def _settings(workspace: Workspace, options: Options) -> dict[str, Any]:
    changed: dict[str, Any] = {"reading": replace(workspace.reading, **_reading(workspace, options))}
    if options.simulate is not None:
        if not isinstance(workspace.source, Simulation):
            raise InputError(msg("--simulate goes with a simulated example, and not with a file or counts."))
        knobs: dict[str, Any] = ranges.named_numbers("--simulate", options.simulate, ranges.SIMULATION_RANGES)
        knobs.update({name: int(knobs[name]) for name in ("cases", "seed") if name in knobs})
        changed["source"] = ranges.checked_simulation(replace(workspace.source, **knobs))
    if options.positive is not None:
        changed["positive"] = str(options.positive)
    if options.lower_is_positive:
        changed["lower_is_positive"] = True
    if options.pick is not None and options.threshold is not None:
        raise InputError(msg("Give only one of --threshold and --pick."))
    if options.pick is not None or options.guarantee:
        rule = Rule.parse(options.pick or "f1", options.guarantee)
        changed.update(rule=rule, threshold=None, own_thresholds=(), what_if=False)
    elif options.threshold is not None:
        changed.update(rule=None, threshold=number(options.threshold), own_thresholds=(), what_if=False)
    if options.test_set is not None:
        changed.update(test_set=source_for(options.test_set), test_sheet=None)
    if options.test_sheet is not None:
        if options.test_set is None and workspace.test_set is None:
            raise InputError(msg("--test-sheet needs a workbook, given with --test-set."))
        changed["test_sheet"] = str(options.test_sheet)
    if options.what_if is not None:
        changed.update(typed=table_of(_matrix(options.what_if, options.transposed)), what_if=True)
    period = options.period and one_of("--period", options.period, PERIODS)
    if period and not options.by and options.only is None:
        raise InputError(msg("--period goes with --by or --only."))
    if options.by is not None:
        changed["by"] = Split(str(options.by), period) if options.by != "" else None
    if options.only is not None:
        pairs = named(options.only, "--only COLUMN=GROUP")
        changed["filters"] = tuple(Filter(Split(column, period), str(group)) for column, group in pairs)
    if options.notes is not None:
        changed["notes"] = options.notes
    terms: dict[str, Any] = {
        name: number(getattr(options, name))
        for name in ("beta", "level", "prevalence")
        if getattr(options, name) is not None
    }
    if options.population is not None:
        terms["population"] = parse_count(str(options.population))
    if options.cost is not None:
        terms["costs"] = ranges.costs_from(options.cost)
    return {**changed, "terms": ranges.checked_terms(replace(workspace.terms, **terms))}


def _view(view: View, options: Options) -> View:
    changed: dict[str, Any] = {"transposed": True} if options.transposed else {}
    if options.metrics is not None:
        changed.update(preset(listed(options.metrics)))
    for word in listed(options.histogram or ()):
        one_of("--histogram", word, (*HISTOGRAM_FLAGS, *SCALES))
        changed.update({"scale": word} if word in SCALES else {HISTOGRAM_FLAGS[word]: True})
    if options.bins is not None:
        changed["bins"] = int(ranges.within("--bins", number(options.bins), 2, MOST_BINS))
    if options.zoom is not None:
        ends = sorted(map(number, listed(options.zoom)))
        if len(ends) != 2 or ends[0] == ends[1]:
            raise InputError(msg("“{text}” should have the form {form}.", text=options.zoom, form="--zoom LOW,HIGH"))
        changed["zooms"] = (Zoom("histogram", (ends[0], ends[1])),)
    for name, allowed in (("shares", SHARES), ("order", ORDERS)):
        if getattr(options, name) is not None:
            changed[name] = one_of(f"--{name}", getattr(options, name), allowed)
    return replace(view, **changed)


def _scenario(workspace: Workspace, setting: Any) -> Workspace:
    """The workspace at a threshold, under a rule, or with typed counts."""
    if isinstance(setting, list | tuple) or (isinstance(setting, str) and ";" in setting):
        return replace(workspace, typed=table_of(_matrix(setting, workspace.view.transposed)), what_if=True)
    if isinstance(setting, str) and setting[:1].isalpha():
        return replace(workspace, rule=Rule.parse(setting), threshold=None, what_if=False)
    return replace(workspace, rule=None, threshold=number(setting), what_if=False)
