"""An evaluation as the JSON that scripts rely on. Keys and codes are never translated."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from operator import methodcaller
from typing import Any

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Zones
from evaldesk.core.inference.significance import Difference
from evaldesk.core.metrics.many_labels import OF_CELLS
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.metrics.policy import POLICY_METRICS
from evaldesk.core.metrics.two_class import TWO_CLASS_MAIN
from evaldesk.core.metrics.values import Basis, Value
from evaldesk.present.grid import has_rows_behind
from evaldesk.present.scopes import (
    ANY,
    BAND,
    GROUPS,
    GROUPS_WITH_SCORES,
    LABEL_RULES,
    MANY_CLASS,
    MANY_LABELS,
    MARGIN,
    MODELS,
    MONEY,
    REQUIREMENTS,
    RULE_IN_USE,
    SCENARIOS,
    TEST_SET,
    TWO_CLASS,
)
from evaldesk.present.serving import serves
from evaldesk.present.text.column_roles import columns_by_role
from evaldesk.present.text.explanations import explain
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.comparison import Comparison, beyond_chance
from evaldesk.workspace.evaluation.comparing.models import comparisons, each_model
from evaldesk.workspace.evaluation.cross_validation import held_out, held_out_policy, judged_key
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.requirements import verdicts_on
from evaldesk.workspace.evaluation.scenarios import compared_keys, is_of_this_data, scenario_value
from evaldesk.workspace.evaluation.study import study_for
from evaldesk.workspace.evaluation.subgroups import subgroups_of

Json = dict[str, Any]


def json_report(evaluation: Evaluation, explained: Sequence[str] = ()) -> Json:
    found: Json = {}
    for section in (
        *(_opening, _observed, _per_class, _labels, _savings, _study, _pick, _test),
        *(_models, _groups, _group_aucs, _scenarios, _requirements),
    ):
        if section.serves(evaluation):
            found |= section(evaluation)
    if BAND.covers(evaluation) and evaluation.workspace.rules:
        found["review"] |= _held_out_band(evaluation)
    if evaluation.terms.per_day:
        found["per_day"] = evaluation.population
    if explained:
        found["explanations"] = {key: explain(evaluation, key).lines() for key in explained}
    if evaluation.workspace.title:
        found["title"] = evaluation.workspace.title
    if evaluation.workspace.notes:
        found["notes"] = evaluation.workspace.notes
    found["warnings"] = [{"code": each.code, "message": each.message} for each in warnings_for(evaluation)]
    return found


def _basis(basis: Basis) -> list[str]:
    return [str(flag.name).lower() for flag in basis]


def _value(value: Value) -> Json:
    found: Json = {"value": value.value, "low": value.low, "high": value.high}
    if value.p is not None:
        found["p"] = value.p
    extras = {
        "undefined": value.undefined and str(value.undefined),
        "left_out": list(value.left_out),
        "basis": _basis(value.basis),
        "optimistic": value.optimistic,
    }
    return found | {name: extra for name, extra in extras.items() if extra}


def _matrix(cells: Cells) -> list[list[float]]:
    return [[cells.tp, cells.fn], [cells.fp, cells.tn]]


def _rows(evaluation: Evaluation) -> Json:
    rows: Json = {"used": evaluation.rows_used, "skipped": evaluation.rows_skipped}
    if evaluation.weighted_by:
        rows["weight"] = evaluation.cases
    if isinstance(evaluation, ManyClassScores) and evaluation.threshold is not None:
        rows["set_aside"] = evaluation.set_aside
    return rows


def _outcome(evaluation: Evaluation) -> Json:
    metrics = {key: _value(evaluation.value(key)) for key in evaluation.keys if key not in POLICY_METRICS}
    if "roc_auc" in metrics:
        metrics["roc_auc"]["se"] = evaluation.value("roc_auc").se
    found = {"matrix": evaluation.matrix.counts.tolist(), "metrics": metrics}
    if has_rows_behind(evaluation):
        found["matrix_rows"] = evaluation.observed_rows.counts.tolist()
    if evaluation.clusters is not None:
        found["clusters"] = evaluation.clusters
    for section in (_review, _money):
        if section.serves(evaluation):
            found |= section(evaluation)
    return found


def _policy_values(evaluation: Evaluation, *needs: Needs) -> Json:
    keys = (key for key, metric in evaluation.metrics.items() if metric.needs in needs)
    return {key: _value(evaluation.value(key)) for key in keys}


@serves(BAND)
def _review(evaluation: TwoClassScores) -> Json:
    assert evaluation.policy
    found: Json = {"threshold": evaluation.review, "matrix": evaluation.zones.rows}
    if has_rows_behind(evaluation):
        found["matrix_rows"] = evaluation.policy.rows.rows
    if evaluation.terms.costs:
        found["cost"] = _value(evaluation.value("policy_cost"))
    found["metrics"] = _policy_values(evaluation, Needs.BAND, Needs.PRICED_POLICY)
    return {"review": found}


@serves(MONEY)
def _money(evaluation: TwoClass) -> Json:
    metrics = _policy_values(evaluation, Needs.MONEY, Needs.PRICED_POLICY)
    return {"money": {"column": evaluation.terms.money_column, "unit": evaluation.view.unit, "metrics": metrics}}


def _result(evaluation: Evaluation) -> Json:
    return {"rows": _rows(evaluation), **_outcome(evaluation)}


@serves(ANY)
def _opening(evaluation: Evaluation) -> Json:
    restated = Basis.OBSERVED if evaluation.terms.prevalence is None else Basis.RESTATED
    found: Json = {
        "rows": _rows(evaluation),
        "classes": list(evaluation.classes),
        "positive": evaluation.positive_label,
        "threshold": evaluation.threshold,
        "basis": _basis(evaluation.basis | restated),
        **_outcome(evaluation),
    }
    if columns := columns_by_role(evaluation):
        found["columns"] = columns
    return found


@serves(ANY)
def _observed(evaluation: Evaluation) -> Json:
    return {"observed": _outcome(evaluation.without_what_if)} if evaluation.what_if else {}


@serves(MANY_CLASS)
def _per_class(evaluation: ManyClass) -> Json:
    metrics = evaluation.per_class()
    supports = evaluation.matrix.actual_totals.tolist()
    found = {}
    for index, label in enumerate(evaluation.classes):
        found[label] = {**{values.key: _value(values[index]) for values in metrics}, "support": supports[index]}
    return {"per_class": found}


@serves(MANY_LABELS)
def _labels(evaluation: ManyLabels) -> Json:
    board = evaluation.board
    labels = {}
    for place, name in enumerate(board.names):
        label = evaluation.for_label(place)
        support = label.matrix.cells.positives
        labels[name] = {"threshold": label.threshold, "support": support, **_result(label)}
        labels[name] |= _pick(label) if _pick.serves(label) else {}
    if not LABEL_RULES.covers(evaluation):
        return {"labels": labels}
    held_out = {key: found.value for key in OF_CELLS if (found := board.held_out_value(key))}
    rule = evaluation.workspace.rule
    return {"labels": labels, "pick": {"rule": rule and str(rule), "held_out": held_out or None}}


@serves(TWO_CLASS)
def _savings(evaluation: TwoClass) -> Json:
    if not evaluation.terms.costs:
        return {}
    everything, nothing = map(_value, evaluation.savings())
    return {"savings": {"over_flagging_everything": everything, "over_flagging_nothing": nothing}}


@serves(MARGIN)
def _study(evaluation: TwoClass) -> Json:
    study = study_for(evaluation)
    needs = {key: need._asdict() for key, need in study.needs.items()}
    return {"study": {"margin": study.margin, "prevalence": study.prevalence, "cases": study.cases, **needs}}


@serves(RULE_IN_USE)
def _pick(evaluation: TwoClassScores) -> Json:
    rule, pick = evaluation.workspace.rule, evaluation.pick
    assert rule and pick
    found: Json = {"rule": str(rule), "nearly_as_good": list(pick.nearly), "held_out": None, "held_out_result": None}
    if result := held_out(evaluation, rule):
        found["held_out"] = {key: result.value(key).value for key in TWO_CLASS_MAIN}
        judged = judged_key(evaluation, rule)
        found["held_out_result"] = {
            "metric": judged,
            **_value(result.value(judged)),
            "rows": result.rows_behind(judged),
            "matrix": _matrix(result.cells),
        }
    return {"pick": found}


def _held_out_band(evaluation: TwoClassScores) -> Json:
    rule = evaluation.workspace.review_rule
    found: Json = {"rule": rule and rule.in_full, "held_out": None}
    result = held_out_policy(evaluation)
    if result and result.policy:
        cases = result.policy.cases
        metrics = {key: _value(result.value(key)) for key in evaluation.keys if key in POLICY_METRICS}
        matrix = Zones.of((cases.totals if evaluation.weighted_by else cases.rows).tolist()).rows
        found["held_out"] = {"matrix": matrix, "metrics": metrics}
    return found


@serves(TEST_SET)
def _test(evaluation: TwoClassScores) -> Json:
    assert evaluation.test
    return {"test": _result(evaluation.test)}


@serves(MODELS)
def _models(evaluation: Evaluation) -> Json:
    found = [
        {"name": model.model_name, "score": model.model_name, "threshold": model.threshold, **_result(model)}
        for model in each_model(evaluation)
    ]
    for entry, comparison in zip(found[1:], comparisons(evaluation), strict=True):
        entry["versus_first"] = _versus(comparison)
    return {"models": found}


def _versus(comparison: Comparison[Evaluation]) -> Json:
    first, pairing = comparison.baseline, comparison.model.pairing
    fixed, broken, p = comparison.swap or (None, None, None)
    found: Json = {
        "paired": comparison.is_paired,
        "key": pairing.key if pairing else None,
        "truth_differs": pairing.other_truths if pairing else 0,
        "fixed": fixed,
        "broken": broken,
        "mcnemar_p": p,
        "first": {"matrix": first.observed.counts.tolist()},
    }
    found |= {"cost" if key == "policy_cost" else key: _value(comparison.change(key)) for key in comparison.keys}
    if isinstance(first, TwoClassScores) and "roc_auc" in found:
        difference = comparison.auc_difference()
        found["roc_auc"] = asdict(difference) if difference else {each.name: None for each in fields(Difference)}
        found["first"]["roc_auc"] = _value(first.value("roc_auc"))
    if isinstance(first, ManyClass):
        found["per_class"] = _class_changes(comparison)
    return found


def _class_changes(comparison: Comparison[Evaluation]) -> Json:
    changes = comparison.class_changes()
    sure = {each.place for each in beyond_chance(changes, comparison.first.terms.level)}
    found = {}
    for each in changes:
        fixed, broken, _ = each.swap or (None, None, None)
        found[comparison.first.classes[each.place]] = {
            "recall": _value(replace(each.in_full(), p=each.p)),
            "fixed": fixed,
            "broken": broken,
            "beyond_chance": each.place in sure,
        }
    return found


@serves(GROUPS)
def _groups(evaluation: Evaluation) -> Json:
    groups = subgroups_of(evaluation)
    found = {
        group.name: {**_result(group.evaluation), "worse_in": list(group.worse_in), "too_small": group.too_small}
        for group in groups.members
    }
    across = {key: groups.across(methodcaller("value", key))._asdict() for key in evaluation.keys}
    return {"groups": found, "across_groups": across}


@serves(GROUPS_WITH_SCORES)
def _group_aucs(evaluation: TwoClassScores) -> Json:
    pairs = [
        {"groups": [gap.first, gap.second], **asdict(gap.difference), "p_adjusted": gap.adjusted_p}
        for gap in subgroups_of(evaluation).auc_gaps
    ]
    return {"auc_between_groups": pairs}


@serves(SCENARIOS)
def _scenarios(evaluation: Evaluation) -> Json:
    found = [
        {
            "name": each.name,
            "threshold": each.threshold,
            "what_if": Basis.WHAT_IF in each.workspace.basis,
            "of_this_data": is_of_this_data(evaluation, each),
            "matrix": each.counts.counts.tolist(),
            "metrics": {
                key: _value(scenario_value(each, key, evaluation, in_full=True)) for key in compared_keys(evaluation)
            },
            **(
                {}
                if each.review is None
                else {"review": {"threshold": each.review, "matrix": Zones.of(each.cases).rows}}
            ),
        }
        for each in evaluation.workspace.scenarios
    ]
    return {"scenarios": found}


@serves(REQUIREMENTS)
def _requirements(evaluation: Evaluation) -> Json:
    found = [
        {"rule": str(each.requirement), "value": each.value, "holds": each.holds}
        | ({"undefined": str(each.reason)} if each.reason else {})
        for each in verdicts_on(evaluation)
    ]
    return {"requirements": found}
