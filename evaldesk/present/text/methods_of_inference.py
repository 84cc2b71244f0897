"""What the methods paragraph says of the intervals and the tests."""

from collections.abc import Iterator

from evaldesk.core.inference.intervals import DRAWS
from evaldesk.messages import tr
from evaldesk.present.scopes import (
    GROUPS,
    MANY_CLASS,
    MANY_CLASS_SCORES,
    MANY_LABELS,
    MODELS,
    MONEY,
    TWO_CLASS,
    TWO_CLASS_SCORES,
)
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import numbers
from evaldesk.present.text.verdicts import rows_sentences
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.models import comparisons
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.subgroups import subgroups_of


def inference_sentences(evaluation: Evaluation) -> list[str]:
    return gathered(
        evaluation,
        _two_class_intervals,
        _money_intervals,
        _many_class_intervals,
        _class_score_intervals,
        _label_intervals,
        _score_intervals,
        _restating,
        _models,
        _groups,
    )


def _of_proportions(evaluation: Evaluation) -> str:
    return tr("Wilson's") if evaluation.terms.interval_method == "wilson" else tr("Clopper and Pearson's (exact)")


@serves(TWO_CLASS)
def _two_class_intervals(evaluation: TwoClass) -> Iterator[str]:
    if not evaluation.has_intervals:
        return
    facts = {"level": numbers.exact_percent(evaluation.terms.level), "draws": DRAWS}
    if evaluation.weighted_by:
        yield tr(
            "{level} intervals are from {draws:,} seeded draws of each cell from a gamma distribution with the mean "
            "and variance of its sum of weights, plus half an unseen case; that allowance is evaldesk's own, tuned by "
            "simulation, and is not a published method.",
            **facts,
        )
    else:
        yield tr(
            "{level} intervals are {method} for proportions, and from {draws:,} seeded draws of a "
            "Dirichlet(counts + ½) distribution for other metrics of the counts.",
            method=_of_proportions(evaluation),
            **facts,
        )
    if evaluation.terms.ratio_method == "log":
        yield tr(
            "Those of likelihood ratios are instead by the log method (Simel et al. 1991), "
            "unless a count of 0 leaves that undefined."
        )
    if evaluation.clustered_by:
        yield tr(
            "For each metric, the number of cases was divided by its design effect between clusters (at least 1), "
            "with an adjustment by Student's t for the number of clusters."
        )
    if evaluation.is_sampled:
        yield tr("The p-value beside chi-square is from a score test with a sandwich variance.")
    elif all(evaluation.matrix.cells):
        yield tr("The odds ratio's is Woolf's.")


@serves(MONEY)
def _money_intervals(evaluation: TwoClass) -> Iterator[str]:
    if evaluation.policy:
        yield tr(
            "For sums of money, each cell's draws were multiplied by log-normal draws of its mean amount, and the "
            "interval was widened for an unseen large amount; that method is evaldesk's own, checked by simulation."
        )


@serves(MANY_CLASS)
def _many_class_intervals(evaluation: ManyClass) -> Iterator[str]:
    level = numbers.exact_percent(evaluation.terms.level)
    if not evaluation.is_sampled:
        yield tr(
            "{level} intervals are {method} for proportions, and by the delta method for averages, kappa and MCC.",
            method=_of_proportions(evaluation),
            level=level,
        )
    elif evaluation.has_intervals:
        yield tr(
            "{level} intervals are Wilson's, for the effective number of cases that each metric's linearised variance "
            "gives under the weights and clusters.",
            level=level,
        )


@serves(MANY_CLASS_SCORES)
def _class_score_intervals(evaluation: ManyClassScores) -> Iterator[str]:
    if "roc_auc" in evaluation.keys and not evaluation.what_if:
        yield tr(
            "The ROC AUC is Hand and Till's, and the Brier score is summed over the classes; "
            "the intervals of the metrics of the scores use linearised variances."
        )


@serves(MANY_LABELS)
def _label_intervals(evaluation: ManyLabels) -> Iterator[str]:
    yield tr(
        "{level} intervals of the averages are Wilson's, for the effective number of cases that each one's linearised "
        "variance gives, with all labels of a case taken together.",
        level=numbers.exact_percent(evaluation.terms.level),
    )
    if not evaluation.is_sampled:
        method = _of_proportions(evaluation)
        yield tr("Those of exact match, and of each label's proportions, are {method}.", method=method)


@serves(TWO_CLASS_SCORES)
def _score_intervals(evaluation: TwoClassScores) -> Iterator[str]:
    if evaluation.what_if:
        return
    if evaluation.is_sampled:
        yield tr(
            "The interval of the ROC AUC uses Obuchowski's (1997) variance with Student's t on the logit scale, and "
            "those of the other metrics of the scores use linearised variances."
        )
    else:
        yield tr("The interval of the ROC AUC uses DeLong's standard error on the logit scale.")
    if evaluation.weighted_by:
        yield tr("They too have evaldesk's own allowance for half an unseen case.")
    yield tr(
        "The band of the ROC curve is pointwise: it is the envelope of the ellipses that the intervals of "
        "sensitivity and specificity span at each threshold."
    )
    if evaluation.sweep.probabilities:
        yield tr("The calibration slope and intercept are from logistic fits on the logit of the score.")


@serves(TWO_CLASS)
def _restating(evaluation: TwoClass) -> Iterator[str]:
    terms = evaluation.terms
    if terms.negatives_kept is not None:
        yield tr(
            "One in {one_in} negatives had been kept, so each was given that weight, which makes the prevalence "
            "{share}; the intervals allow for that being an estimate.",
            one_in=numbers.one_in(terms.negatives_kept),
            share=numbers.prevalence_text(terms),
        )
    elif terms.prevalence is not None and evaluation.is_sampled:
        share = numbers.exact_percent(terms.prevalence)
        yield tr("Metrics that depend on prevalence were restated for a prevalence of {share}.", share=share)
    elif terms.prevalence is not None:
        yield tr(
            "Metrics that depend on prevalence were restated for a prevalence of {share}, with intervals from "
            "independent Jeffreys draws of the observed sensitivity and specificity.",
            share=numbers.exact_percent(terms.prevalence),
        )


@serves(MODELS)
def _models(evaluation: Evaluation) -> Iterator[str]:
    compared = comparisons(evaluation)
    for comparison in compared:
        yield from rows_sentences(comparison)
    if paired := [each for each in compared if each.is_paired]:
        yield from _paired_models(evaluation, has_aucs=any(each.auc_difference() for each in paired))
    if len(paired) < len(compared):
        yield tr("The intervals of unpaired changes are by Newcombe's method, from each model's own interval.")
        if not evaluation.is_sampled:
            yield tr("Unpaired proportions were compared by Fisher's exact test, with twice the one-sided p.")
        if any(each.auc_difference() for each in compared if not each.is_paired):
            yield tr("Unpaired AUCs were compared by Welch's test on their standard errors.")


def _paired_models(evaluation: Evaluation, *, has_aucs: bool) -> Iterator[str]:
    if evaluation.is_sampled:
        yield tr(
            "Models' answers were compared by a sandwich form of McNemar's test: the gain in right answers over the "
            "root of each cluster's or weighted case's squared gain, with Student's t."
        )
    else:
        yield tr("Models' answers were compared by the exact McNemar test.")
    if has_aucs and evaluation.is_sampled:
        yield tr("Their AUCs were compared by Obuchowski's paired test.")
    elif has_aucs:
        yield tr("Their AUCs were compared by the paired DeLong test.")
    yield tr(
        "The intervals of paired changes are from seeded draws of both models' joint counts, or from linearised "
        "variances, each widened for one unseen case; that allowance is evaldesk's own, checked by simulation."
    )


@serves(GROUPS)
def _groups(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.is_sampled:
        yield tr(
            "Each group's error rates were compared with the rest, within each true class, by a one-sided score test "
            "with a sandwich variance, with Bonferroni's correction."
        )
    elif len(evaluation.classes) > 2:
        yield tr(
            "Each group's errors were compared with the rest by a one-sided Cochran–Mantel–Haenszel test, stratified "
            "by the true class and corrected for skewness, with Bonferroni's correction."
        )
    else:
        yield tr(
            "Each group's error rates were compared with the rest by Fisher's exact one-sided test, "
            "with Bonferroni's correction."
        )
    if subgroups_of(evaluation).auc_gaps:
        yield tr(
            "Groups' AUCs were compared by Welch's test on their standard errors, as in pROC's unpaired test, "
            "with Bonferroni's correction."
        )
    yield tr("In the mean and standard deviation across the groups, each counted once.")
