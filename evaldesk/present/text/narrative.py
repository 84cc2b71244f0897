"""An evaluation in prose: its heading, and a summary for a colleague."""

from collections.abc import Sequence
from itertools import chain

from evaldesk.core.data.class_order import largest_confusions
from evaldesk.messages import counted, paragraph, tr
from evaldesk.present.grid import has_rows_behind
from evaldesk.present.scopes import ANY, GROUPS, MANY_CLASS, MANY_LABELS, MODELS, TWO_CLASS
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import decision, labels, numbers, outcome, policy
from evaldesk.present.text.explanations import explain
from evaldesk.present.text.groups import groups_sentence
from evaldesk.present.text.names import confusion_name, source_name
from evaldesk.present.text.verdicts import verdicts
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.subgroups import subgroups_of

_MOST_VERDICTS = 2  # on the first page


def heading(evaluation: Evaluation) -> str:
    count = evaluation.rows_used
    rows = (
        counted("{n:,} row", "{n:,} rows", count)
        if evaluation.has_rows
        else counted("{n:,} case", "{n:,} cases", count)
    )
    labelled = (
        [tr("{count} labels", count=len(evaluation.loaded.label_names))] if isinstance(evaluation, ManyLabels) else []
    )
    return " · ".join([source_name(evaluation.workspace), str(rows), *labelled])


def decision_sentences(evaluation: Evaluation) -> list[str]:
    return gathered(
        evaluation,
        _which_model,
        decision.pick_sentence,
        decision.nearly_sentence,
        decision.guarantee_sentence,
        policy.second_line_sentences,
        labels.thresholds_sentences,
        decision.optimism_sentence,
        labels.held_out_of_labels,
        decision.held_out_sentences,
        policy.held_out_band_sentences,
        decision.prices_sentence,
        decision.restated_sums_sentence,
        decision.cost_sentences,
        decision.restated_sentence,
    )


def in_brief(evaluation: Evaluation) -> list[list[str]]:
    """Paragraphs: what the decision gains and costs, how it was chosen and tested, and how others compare."""
    gains = gathered(
        evaluation,
        _which_model,
        _sampling,
        _of_all_days,
        outcome.caught_and_missed,
        outcome.right_and_wrong,
        outcome.labels_found,
        _weakest_parts,
        decision.restated_sentence,
        decision.restated_sums_sentence,
        policy.money_sentence,
        decision.cost_sentences,
    )
    choice = gathered(
        evaluation,
        decision.pick_sentence,
        decision.guarantee_sentence,
        policy.second_line_sentences,
        labels.thresholds_of_their_own,
        labels.held_out_of_labels,
        decision.held_out_sentences,
        policy.held_out_band_sentences,
    )
    others = [*gathered(evaluation, verdicts)[:_MOST_VERDICTS], *gathered(evaluation, _of_groups)]
    return [gains, choice, gathered(evaluation, outcome.on_the_test_set), others]


@serves(GROUPS)
def _of_groups(evaluation: Evaluation) -> list[str]:
    column = subgroups_of(evaluation).split.column
    return [tr("The rows were split into groups by “{column}”.", column=column), groups_sentence(evaluation)]


def further_details(evaluation: Evaluation) -> list[str]:
    """Paragraphs, of what neither the brief nor a table's notes say."""
    told = {*chain.from_iterable(in_brief(evaluation)), *decision.optimism_sentence(evaluation)}
    paragraphs = (
        gathered(evaluation, _of_two_classes, _of_many_classes, _of_many_labels),
        decision_sentences(evaluation),
    )
    untold = ([sentence for sentence in sentences if sentence and sentence not in told] for sentences in paragraphs)
    return [paragraph(sentences) for sentences in untold if sentences]


@serves(ANY)
def _sampling(evaluation: Evaluation) -> list[str]:
    if not has_rows_behind(evaluation):
        return []
    facts = {"rows": numbers.count(evaluation.rows_used), "cases": numbers.count(evaluation.cases)}
    return [tr("The counts are estimates for the population, from {rows} rows that weigh {cases} in all.", **facts)]


@serves(TWO_CLASS)
def _of_all_days(evaluation: TwoClass) -> list[str]:
    return [tr("The counts that follow are of all the data, and not of one day.")] if evaluation.terms.per_day else []


@serves(MODELS)
def _which_model(evaluation: Evaluation) -> list[str]:
    return [tr("These figures are for the model “{name}”.", name=evaluation.model_name)]


def _metrics_told(evaluation: Evaluation, keys: Sequence[str]) -> str:
    """Those of them that are on show."""
    told = (key for key in keys if key in evaluation.keys_on_show and evaluation.value(key).value is not None)
    return paragraph([explain(evaluation, key).sentence for key in told])


@serves(TWO_CLASS)
def _of_two_classes(evaluation: TwoClass) -> list[str]:
    recall = "recall_reviewed" if evaluation.has_band else "recall"
    if evaluation.terms.prevalence is not None:  # the others would be told in fractions of a row
        return [_metrics_told(evaluation, (recall, "specificity"))]
    if evaluation.has_band:
        return [_metrics_told(evaluation, ("reviewed", recall, "pv_acted", "errors_left"))]
    return [_metrics_told(evaluation, (recall, "specificity", "precision", "accuracy"))]


@serves(MANY_CLASS)
def _of_many_classes(evaluation: ManyClass) -> list[str]:
    keys = ["accuracy", "recall_macro"]
    if evaluation.threshold is not None:
        keys.append("answered")
    return [_metrics_told(evaluation, keys)]


@serves(ANY)
def _weakest_parts(evaluation: Evaluation) -> list[str]:
    if MANY_LABELS.covers(evaluation):
        return [labels.weakest_sentence(evaluation)]
    if not MANY_CLASS.covers(evaluation):
        return []
    worst = [
        f"{confusion_name(evaluation, actual, predicted)} ({numbers.count(count)})"
        for actual, predicted, count in largest_confusions(evaluation.matrix, 3)
    ]
    return [tr("The largest confusions are: {confusions}.", confusions=worst)] if worst else []


@serves(MANY_LABELS)
def _of_many_labels(evaluation: ManyLabels) -> list[str]:
    return [_metrics_told(evaluation, ("f1_micro", "f1_macro", "exact_match"))]
