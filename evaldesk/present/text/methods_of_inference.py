"""What the methods paragraph says of the intervals and the tests."""

from collections.abc import Iterator

from evaldesk.core.inference.intervals import DRAWS
from evaldesk.messages import tr
from evaldesk.present.scopes import GROUPS, MANY_CLASS, MODELS, MONEY, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import numbers
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass, TwoClassScores


def inference_sentences(evaluation: Evaluation) -> list[str]:
    return gathered(
        evaluation,
        _two_class_intervals,
        _money_intervals,
        _many_class_intervals,
        _score_intervals,
        _restating,
        _models,
        _groups,
    )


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
            "{level} intervals are Wilson's for proportions, and from {draws:,} seeded draws of a "
            "Dirichlet(counts + ½) distribution for other metrics of the counts.",
            **facts,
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
            "{level} intervals are Wilson's for proportions, and by the delta method for averages, kappa and MCC.",
            level=level,
        )
    elif evaluation.has_intervals:
        yield tr(
            "{level} intervals are Wilson's, for the effective number of cases that each metric's linearised variance "
            "gives under the weights and clusters.",
            level=level,
        )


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
def _models(evaluation: TwoClassScores) -> Iterator[str]:
    if evaluation.is_sampled:
        yield tr(
            "Models were compared by Obuchowski's paired test of the AUC, and by a sandwich form of McNemar's test: "
            "the gain in right answers over the root of each cluster's or weighted case's squared gain, "
            "with Student's t."
        )
    else:
        yield tr("Models were compared by the paired DeLong test and the exact McNemar test.")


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
    yield tr("In the mean and standard deviation across the groups, each counted once.")
