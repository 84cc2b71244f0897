"""The options that say how the data is judged."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, TypedDict

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.core.data.zones import Lines
from evaldesk.core.decimals import shortest
from evaldesk.core.metrics.aiming import MISTAKES_MOVED
from evaldesk.core.metrics.rates import FACTS, Facts
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError, one_of
from evaldesk.messages import msg
from evaldesk.workspace import ranges
from evaldesk.workspace.edits.band import refuse_wrong_side
from evaldesk.workspace.evaluation import Scored, evaluation_of, prepared
from evaldesk.workspace.evaluation.comparing.models import scored_models
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.evaluation.scenarios import as_scenario, is_of_this_data
from evaldesk.workspace.options.argument_types import Column, Counts, Data, Names, Number, Pairs
from evaldesk.workspace.options.data import SOURCE
from evaldesk.workspace.options.facts import matrix_or_facts, what_if_from
from evaldesk.workspace.options.forms import (
    COUNT,
    LABEL,
    MORE_NAMES,
    NUMBER,
    SWITCH,
    TEXT,
    TEXT_OR_NUMBER,
    joined,
    matrix_from,
    number,
    pairs,
)
from evaldesk.workspace.options.labels import label_lines_in_use, set_label_lines
from evaldesk.workspace.options.metric_presets import preset, preset_words
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Option, Request
from evaldesk.workspace.options.policy import line_setting
from evaldesk.workspace.ranges import between
from evaldesk.workspace.state import PERIODS, Filter, Split, Workspace
from evaldesk.workspace.typed_counts import table_of

_MOST_CLASSES_OF_A_SCENARIO = 10  # that are spelled out as counts
_A_NEW_LINE = {"own_thresholds": (), "label_lines": (), "what_if": False}


def _set_model_thresholds(workspace: Workspace, thresholds: list[tuple[str, Any]], request: Request) -> Workspace:
    if workspace.rule:
        raise InputError(msg("--model-threshold cannot go with a rule, which picks a threshold for every model."))
    compared = [model.model_name for model in scored_models(evaluation_of(workspace, request.store)) if model.model]
    if not compared:
        raise InputError(msg("--model-threshold is for a model that is compared with the first. Repeat --score."))
    own = dict(workspace.own_thresholds)
    for name, threshold in thresholds:
        own[one_of("--model-threshold", name, compared)] = number(threshold)
    return replace(workspace, own_thresholds=tuple(own.items()))


def _model_thresholds_in_use(shown: OnShow) -> dict[str, float] | None:
    return dict(shown.workspace.own_thresholds) or None


def _set_rule(workspace: Workspace, _: object, request: Request) -> Workspace:
    """For `--pick` and for `--guarantee`, which make one rule together."""
    if "pick" in request.given and "threshold" in request.given:
        raise InputError(msg("Give only one of --threshold and --pick."))
    if "pick" not in request.given and "review" in request.given:
        raise InputError(msg("--guarantee is for --pick. For the second line, give --review “recall>=X guaranteed”."))
    rule = Rule.parse(request.given.get("pick") or "f1", "guarantee" in request.given)
    return replace(workspace, rule=rule, threshold=None)


def _guarantee_in_use(shown: OnShow) -> bool | None:
    rule = shown.workspace.rule
    return True if rule and rule.guarantee else None


def _set_test_sheet(workspace: Workspace, sheet: str, _: Request) -> Workspace:
    if workspace.test_set is None:
        raise InputError(msg("--test-sheet needs a workbook, given with --test-set."))
    return replace(workspace, test_sheet=sheet)


def _with_typed(workspace: Workspace, counts: list[list[int]], transposed: bool) -> Workspace:
    typed = table_of(counts)
    return replace(workspace, typed=typed.transposed() if transposed else typed, what_if=True)


def _type_counts(workspace: Workspace, given: list[list[int]] | Facts, request: Request) -> Workspace:
    if not isinstance(given, Mapping):
        return _with_typed(workspace, given, "transposed" in request.given)
    data = replace(workspace, typed=None, what_if=False)
    tp, fn, fp, tn = what_if_from(given, prepared(data, request.store))
    return _with_typed(workspace, [[tp, fn], [fp, tn]], transposed=False)


def _what_if_in_use(shown: OnShow) -> str | None:
    return shown.counts(shown.evaluation.matrix) if shown.evaluation.what_if else None


def _show_metrics(workspace: Workspace, words: tuple[str, ...], _: Request) -> Workspace:
    return replace(workspace, view=replace(workspace.view, **preset(words)))


def _split_by(workspace: Workspace, column: str, request: Request) -> Workspace:
    return replace(workspace, by=Split(column, request.given.get("period") or None) if column else None)


def _check_period(workspace: Workspace, period: str, request: Request) -> Workspace:
    """`--by` and `--only` take it up themselves."""
    if period:
        one_of("--period", period, PERIODS)
        if not request.given.get("by") and "only" not in request.given:
            raise InputError(msg("--period goes with --by or --only."))
    return workspace


def _period_in_use(shown: OnShow) -> str | None:
    workspace = shown.workspace
    if workspace.by:
        return workspace.by.period
    return next((each.split.period for each in workspace.filters if each.split.period), None)


def _filter(workspace: Workspace, groups: list[tuple[str, Any]], request: Request) -> Workspace:
    period = request.given.get("period") or None
    columns = request.store.loaded(workspace.source, workspace.reading).columns
    named = (_column_and_group(name, str(rest), columns) for name, rest in groups)
    return replace(workspace, filters=tuple(Filter(Split(column, period), group) for column, group in named))


def _column_and_group(name: str, rest: str, columns: tuple[str, ...]) -> tuple[str, str]:
    """The text was cut at its first equals sign, but a column's name may hold one, as the group `<=50K` does."""
    column, group = name, rest
    while column not in columns and "=" in group:
        more, _, group = group.partition("=")
        column += f"={more}"
    return (column, group) if column in columns else (name, rest)


def _filters_in_use(shown: OnShow) -> list[str] | None:
    return [f"{each.split.column}={each.group}" for each in shown.workspace.filters] or None


def _set_filter_periods(workspace: Workspace, periods: list[tuple[str, Any]], _: Request) -> Workspace:
    if not workspace.filters:
        raise InputError(msg("--only-period goes with --only."))
    filtered = [each.split.column for each in workspace.filters]
    splits = {}
    for column, unit in periods:
        period = one_of("--only-period", str(unit), (*PERIODS, "auto"))
        splits[one_of("--only-period", column, filtered)] = Split(column, None if period == "auto" else period)
    filters = (replace(each, split=splits.get(each.split.column, each.split)) for each in workspace.filters)
    return replace(workspace, filters=tuple(filters))


def _filter_periods_in_use(shown: OnShow) -> list[str] | None:
    """For the filters by date that `--period` would give other groups."""
    usual = _period_in_use(shown)
    return [
        f"{each.split.column}={each.split.period or 'auto'}"
        for each in shown.workspace.filters
        if each.split.period != usual and grouping(shown.evaluation.loaded, each.split).period
    ] or None


def _scenario(workspace: Workspace, setting: Any) -> Workspace:
    """The workspace with typed counts, or with a first line and maybe, after a slash, a second."""
    if isinstance(setting, list | tuple) or (isinstance(setting, str) and ";" in setting):
        return _with_typed(workspace.with_one_line(), matrix_from(setting), workspace.view.transposed)
    first, *second = map(line_setting, setting.split("/", 1) if isinstance(setting, str) else [setting])
    workspace = workspace.with_second_line(second[0]) if second else replace(workspace.with_one_line(), what_if=False)
    if isinstance(first, Rule):
        return replace(workspace, rule=first, threshold=None)
    return replace(workspace, rule=None, threshold=first)


def _pin_scenarios(workspace: Workspace, settings: list[tuple[str, Any]], request: Request) -> Workspace:
    for name, setting in settings:
        pinned = prepared(_scenario(workspace, setting), request.store)
        if pinned.workspace.review is not None:
            refuse_wrong_side(pinned, pinned.workspace.review)
        workspace = replace(workspace, scenarios=(*workspace.scenarios, as_scenario(pinned, name)))
    return workspace


def _scenarios_in_use(shown: OnShow) -> dict[str, str] | None:
    """Each one's lines, where those give its counts on the data on show; else its counts, if it has one line."""
    evaluation = shown.evaluation
    found = {}
    for each in shown.workspace.scenarios:
        if each.threshold is not None and isinstance(evaluation, Scored) and is_of_this_data(evaluation, each):
            found[each.name] = "/".join(map(shortest, Lines(each.threshold, each.review).thresholds))
        elif each.review is None and len(each.counts.classes) == len(evaluation.classes) <= _MOST_CLASSES_OF_A_SCENARIO:
            found[each.name] = shown.counts(each.counts)
    return found or None


class JudgingOptions(TypedDict, total=False):
    threshold: Annotated[
        Number | None,
        Option(
            "X",
            NUMBER,
            msg("where the line stands; among many classes, rows whose top score is lower are set aside"),
            "threshold",
            also={"rule": None, **_A_NEW_LINE},
        ),
    ]
    model_threshold: Annotated[
        Pairs | None,
        Option(
            "COL=X",
            # A column's name may hold an equals sign, and a number never does.
            pairs("--model-threshold COLUMN=THRESHOLD", str.rpartition),
            msg("a threshold of its own for a model that is compared with the first"),
            apply=_set_model_thresholds,
            needs_data=True,
            in_use=_model_thresholds_in_use,
        ),
    ]
    pick: Annotated[
        str | None,
        Option(
            "RULE",
            replace(TEXT, write=str),
            msg("f1, fbeta, mcc, youden, cost, recall>=X, precision>=X, specificity>=X or top=N"),
            "rule",
            apply=_set_rule,
            also=_A_NEW_LINE,
        ),
    ]
    guarantee: Annotated[
        bool | None,
        Option(
            "",
            SWITCH,
            msg("the exact lower bound of recall or specificity must reach X"),
            apply=_set_rule,
            in_use=_guarantee_in_use,
        ),
    ]
    label_threshold: Annotated[
        Pairs | None,
        Option(
            "LABEL=X",
            pairs("--label-threshold LABEL=THRESHOLD", str.rpartition),
            msg("a threshold or a rule of its own for one of many labels"),
            apply=set_label_lines,
            in_use=label_lines_in_use,
        ),
    ]
    test_set: Annotated[
        Data | None,
        Option(
            "FILE",
            SOURCE,
            msg("judge the threshold, unchanged, on a second file"),
            "test_set",
            also={"test_sheet": None},
            in_use=lambda shown: shown.path(shown.workspace.test_set),
        ),
    ]
    test_sheet: Annotated[
        str | int | None,
        Option(
            "NAME",
            TEXT_OR_NUMBER,
            msg("the sheet that holds the test set"),
            apply=_set_test_sheet,
            in_use=lambda shown: shown.workspace.test_set and shown.workspace.test_sheet,
        ),
    ]
    what_if: Annotated[
        Counts | None,
        Option(
            "TP,FN;FP,TN",
            matrix_or_facts("--what-if", (*FACTS, *MISTAKES_MOVED)),
            msg("counts to show beside the data's own; or a metric for them to follow, as in recall=0.95"),
            apply=_type_counts,
            needs_data=True,
            in_use=_what_if_in_use,
        ),
    ]
    metrics: Annotated[
        Names | None,
        Option(
            "A,B,C",
            MORE_NAMES,
            msg("the metrics on show, by key, or the preset ml or clinical"),
            apply=_show_metrics,
            in_use=lambda shown: joined(preset_words(shown.workspace.view)) or None,
        ),
    ]
    beta: Annotated[
        Number | None,
        Option("B", NUMBER, msg("for fbeta; 2 by default"), "terms.beta", check=between("beta", 0.001, 1000)),
    ]
    prevalence: Annotated[
        Number | None,
        Option(
            "P",
            NUMBER,
            msg("restate the metrics for this share of positives"),
            "terms.prevalence",
            check=ranges.prevalence,
            also={"terms.negatives_kept": None},
        ),
    ]
    negatives_kept: Annotated[
        Number | None,
        Option(
            "SHARE",
            NUMBER,
            msg("restate the metrics, given that only this share of the negatives was kept"),
            "terms.negatives_kept",
            check=between("--negatives-kept", 1e-9, 1),
        ),
    ]
    population: Annotated[
        Number | None,
        Option(
            "N",
            COUNT,
            msg("top=N and the cost are for this many rows"),
            "terms.population",
            check=between("population", 1, MAX_COUNT),
            also={"terms.per_day": False, "terms.day_column": None},
            in_use=lambda shown: None if shown.workspace.terms.per_day else shown.workspace.terms.population,
        ),
    ]
    margin: Annotated[
        Number | None,
        Option(
            "M",
            NUMBER,
            msg("say how many cases a study needs to know recall and specificity to ±M"),
            "view.margin",
            check=ranges.margin,
        ),
    ]
    by: Annotated[
        Column | None,
        Option(
            "COL",
            replace(LABEL, write=lambda split: split.column),
            msg("metrics for each group"),
            "by",
            apply=_split_by,
        ),
    ]
    period: Annotated[
        Literal["day", "week", "month"] | None,
        Option("UNIT", TEXT, msg("group dates by day, week or month"), apply=_check_period, in_use=_period_in_use),
    ]
    only: Annotated[
        Pairs | None,
        Option(
            "COL=GROUP",
            pairs("--only COLUMN=GROUP"),
            msg("judge only this group"),
            apply=_filter,
            in_use=_filters_in_use,
        ),
    ]
    only_period: Annotated[
        Pairs | None,
        Option(
            "COL=UNIT",
            pairs("--only-period COLUMN=UNIT", str.rpartition),
            msg("day, week, month or auto for that --only, where it differs from --period"),
            apply=_set_filter_periods,
            in_use=_filter_periods_in_use,
        ),
    ]
    scenario: Annotated[
        Pairs | None,
        Option(
            "NAME=X",
            pairs("--scenario NAME=THRESHOLD"),
            msg("pin a threshold, a rule, two of them as X/Y, or counts under a name"),
            apply=_pin_scenarios,
            needs_data=True,
            in_use=_scenarios_in_use,
        ),
    ]
