"""The methods paragraph, for a paper."""

from collections.abc import Iterator

from evaldesk.core.inference.intervals import DRAWS
from evaldesk.core.metrics.values import Basis
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import ANY, GROUPS, MANY_CLASS, MANY_CLASS_SCORES, MODELS, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import decision, numbers
from evaldesk.present.text.column_roles import columns_used, skipped_causes
from evaldesk.present.text.names import class_names, comparison_sign, group_name, rule_name, threshold_shown
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, TwoClass, TwoClassScores


def methods(evaluation: Evaluation) -> str:
    sentences = gathered(
        evaluation,
        _data,
        _two_classes,
        _many_classes,
        _what_if,
        _threshold,
        _set_aside,
        decision.prices_sentence,
        _two_class_intervals,
        _many_class_intervals,
        _score_intervals,
        _restating,
        _models,
        _groups,
        decision.optimism_sentence,
    )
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


@serves(TWO_CLASS)
def _two_classes(evaluation: TwoClass) -> Iterator[str]:
    positives = numbers.count(evaluation.observed.cells.positives)
    yield tr("The positive class was “{label}” ({count} cases).", label=class_names(evaluation)[0], count=positives)


@serves(MANY_CLASS)
def _many_classes(evaluation: ManyClass) -> Iterator[str]:
    count = len(evaluation.classes)
    yield tr("There were {count} classes; a macro average is over those for which the metric is defined.", count=count)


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
        yield tr(
            "The threshold was chosen on these cases, among all distinct scores, by the rule “{rule}”; the rule's "
            "performance on new cases was estimated by five-fold stratified cross-validation.",
            rule=rule_name(rule, evaluation),
        )
        if rule.guarantee:
            yield tr("The guarantee is the exact one-sided Clopper–Pearson lower bound.")
    elif evaluation.workspace.threshold is None:
        yield tr("The threshold was the default for these scores and was not tuned.")
    else:
        yield tr("The threshold was set by the analyst.")
    if evaluation.test:
        rows = numbers.count(evaluation.test.rows_used)
        yield tr("It was then applied, unchanged, to a test set of {rows} cases.", rows=rows)


@serves(MANY_CLASS_SCORES)
def _set_aside(evaluation: ManyClassScores) -> Iterator[str]:
    if evaluation.threshold is not None and not evaluation.what_if:
        facts = {"threshold": threshold_shown(evaluation), "count": numbers.count(evaluation.set_aside)}
        yield tr("Cases whose top score was below {threshold} were set aside ({count}).", **facts)


@serves(TWO_CLASS)
def _two_class_intervals(evaluation: TwoClass) -> Iterator[str]:
    yield tr(
        "{level} intervals are Wilson's for proportions, and from {draws:,} seeded draws of a "
        "Dirichlet(counts + ½) distribution for other metrics of the counts.",
        level=numbers.exact_percent(evaluation.terms.level),
        draws=DRAWS,
    )
    if all(evaluation.matrix.cells):
        yield tr("The odds ratio's is Woolf's.")


@serves(MANY_CLASS)
def _many_class_intervals(evaluation: ManyClass) -> Iterator[str]:
    yield tr(
        "{level} intervals are Wilson's for proportions, and by the delta method for averages, kappa and MCC.",
        level=numbers.exact_percent(evaluation.terms.level),
    )


@serves(TWO_CLASS_SCORES)
def _score_intervals(evaluation: TwoClassScores) -> Iterator[str]:
    if evaluation.what_if:
        return
    yield tr("The interval of the ROC AUC uses DeLong's standard error on the logit scale.")
    if evaluation.sweep.probabilities:
        yield tr("The calibration slope and intercept are from logistic fits on the logit of the score.")


@serves(TWO_CLASS)
def _restating(evaluation: TwoClass) -> Iterator[str]:
    if evaluation.terms.prevalence is not None:
        yield tr(
            "Metrics that depend on prevalence were restated for a prevalence of {share}, with intervals from "
            "independent Jeffreys draws of the observed sensitivity and specificity.",
            share=numbers.exact_percent(evaluation.terms.prevalence),
        )


@serves(MODELS)
def _models(_: TwoClassScores) -> Iterator[str]:
    yield tr("Models were compared by the paired DeLong test and the exact McNemar test.")


@serves(GROUPS)
def _groups(_: Evaluation) -> Iterator[str]:
    yield tr(
        "Each group's error rates were compared with the rest by Fisher's exact one-sided test, "
        "with Bonferroni's correction."
    )
