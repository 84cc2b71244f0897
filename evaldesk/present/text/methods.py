"""The methods paragraph, for a paper."""

from collections.abc import Iterator

from evaldesk.core.metrics.values import Basis
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import (
    ANY,
    BAND,
    LABEL_RULES,
    MANY_CLASS,
    MANY_CLASS_SCORES,
    MANY_LABELS,
    TWO_CLASS,
    TWO_CLASS_SCORES,
)
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import decision, labels, numbers
from evaldesk.present.text.column_roles import columns_used, skipped_causes
from evaldesk.present.text.methods_of_inference import inference_sentences
from evaldesk.present.text.names import (
    class_names,
    comparison_sign,
    group_name,
    review_shown,
    rule_name,
    threshold_shown,
)
from evaldesk.present.text.policy import second_line_sentences
from evaldesk.version import __version__
from evaldesk.workspace.edits.classes import names_in_file
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.cross_validation import has_too_few_clusters
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels


def methods(evaluation: Evaluation) -> str:
    sentences = gathered(
        evaluation,
        _data,
        _sampling,
        _two_classes,
        _class_names,
        _many_classes,
        _many_labels,
        labels.thresholds_sentences,
        _what_if,
        _threshold,
        _band,
        second_line_sentences,
        _test_set,
        _set_aside,
        decision.prices_sentence,
    )
    sentences += [*inference_sentences(evaluation), *decision.optimism_sentence(evaluation)]
    return paragraph([*sentences, tr("The analysis used evaldesk {version}.", version=__version__)])


@serves(ANY)
def _data(evaluation: Evaluation) -> Iterator[str]:
    rows = numbers.count(evaluation.rows_used)
    if Basis.SIMULATED in evaluation.basis:
        yield tr("The classifier was evaluated on {rows} simulated cases.", rows=rows)
    elif not evaluation.has_rows:
        yield tr("The classifier was evaluated from a confusion matrix of {rows} cases.", rows=rows)
    else:
        yield tr("The classifier was evaluated on {rows} cases.", rows=rows)
        yield columns_used(evaluation)
        if evaluation.rows_skipped:
            causes = "; ".join(skipped_causes(evaluation, lines=False))
            yield tr("Rows left out: {count} ({causes}).", count=numbers.count(evaluation.rows_skipped), causes=causes)
        else:
            yield tr("No row was left out.")
    for kept in evaluation.workspace.all_filters:
        facts = {"column": kept.split.column, "group": group_name(kept.group)}
        yield tr("Only cases whose {column} is “{group}” were included.", **facts)


@serves(ANY)
def _sampling(evaluation: Evaluation) -> Iterator[str]:
    if column := evaluation.weighted_by:
        yield tr(
            "Each case was weighted by its “{column}” ({cases} in all), so that counts and metrics are estimates "
            "for the population.",
            column=column,
            cases=numbers.count(evaluation.cases),
        )
    if evaluation.clusters is not None:
        yield tr(
            "Cases that share a “{column}” were taken as one cluster ({count} in all), "
            "and the clusters as independent.",
            column=evaluation.clustered_by,
            count=numbers.count(evaluation.clusters),
        )
    elif not evaluation.clustered_by:
        yield tr("Cases were taken as independent.")
    if not evaluation.has_intervals:
        yield tr("There are no intervals, since no weighted or clustered rows are behind these counts.")


@serves(TWO_CLASS)
def _two_classes(evaluation: TwoClass) -> Iterator[str]:
    positives = numbers.count(evaluation.observed_rows.cells.positives)
    yield tr("The positive class was “{label}” ({count} cases).", label=class_names(evaluation)[0], count=positives)


@serves(MANY_CLASS)
def _many_classes(evaluation: ManyClass) -> Iterator[str]:
    count = len(evaluation.classes)
    yield tr("There were {count} classes; a macro average is over those for which the metric is defined.", count=count)


@serves(ANY)
def _class_names(evaluation: Evaluation) -> Iterator[str]:
    for name in dict.fromkeys(new for _, new in evaluation.workspace.renames):
        olds = [tr("“{name}”", name=old) for old in names_in_file(evaluation, name)]
        yield tr("“{new}” stands for {old} in the data.", new=name, old=olds)


@serves(MANY_LABELS)
def _many_labels(evaluation: ManyLabels) -> Iterator[str]:
    count = len(evaluation.board.names)
    yield tr("There were {count} labels; a macro average is over those for which the metric is defined.", count=count)
    if LABEL_RULES.covers(evaluation):
        yield tr("The rule's performance on new cases was estimated by five-fold stratified cross-validation.")


@serves(ANY)
def _what_if(evaluation: Evaluation) -> Iterator[str]:
    if Basis.WHAT_IF in evaluation.basis:
        yield tr("The counts reported are a what-if, typed by hand, and were not observed.")


@serves(TWO_CLASS_SCORES)
def _threshold(evaluation: TwoClassScores) -> Iterator[str]:
    if evaluation.what_if:
        return
    facts = {"sign": comparison_sign(evaluation), "threshold": threshold_shown(evaluation)}
    yield tr("A case was predicted positive when its score was {sign} {threshold}.", **facts)
    if rule := evaluation.workspace.rule:
        name = rule_name(rule, evaluation)
        yield tr("The threshold was chosen on these cases, among all distinct scores, by the rule “{rule}”.", rule=name)
        if has_too_few_clusters(evaluation):
            yield tr("The rule cannot be cross-validated, since there are fewer than five clusters.")
        else:
            yield tr("The rule's performance on new cases was estimated by five-fold stratified cross-validation.")
            if evaluation.clustered_by:
                yield tr("Whole clusters were dealt into the folds.")
    elif evaluation.workspace.threshold is None:
        yield tr("The threshold was the default for these scores and was not tuned.")
    else:
        yield tr("The threshold was set by the analyst.")
    if any(each.guarantee for each in evaluation.workspace.rules):
        yield tr("The guarantee is the exact one-sided Clopper–Pearson lower bound.")


@serves(TWO_CLASS_SCORES)
def _test_set(evaluation: TwoClassScores) -> Iterator[str]:
    if evaluation.test and not evaluation.what_if:
        rows = numbers.count(evaluation.test.rows_used)
        yield tr("The decision was then applied, unchanged, to a test set of {rows} cases.", rows=rows)


@serves(BAND)
def _band(evaluation: TwoClassScores) -> Iterator[str]:
    facts = {"sign": comparison_sign(evaluation), "review": review_shown(evaluation)}
    yield tr(
        "Of the other cases, those with a score {sign} {review} were sent to review, and the rest cleared.", **facts
    )


@serves(MANY_CLASS_SCORES)
def _set_aside(evaluation: ManyClassScores) -> Iterator[str]:
    if evaluation.threshold is not None and not evaluation.what_if:
        facts = {"threshold": threshold_shown(evaluation), "count": numbers.count(evaluation.set_aside)}
        yield tr("Cases whose top score was below {threshold} were set aside ({count}).", **facts)
