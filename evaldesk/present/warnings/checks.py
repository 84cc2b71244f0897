"""Every check, the gravest first: what makes the numbers wrong, what makes them mislead, and then the rest."""

from collections.abc import Collection

from evaldesk.present.serving import Collect
from evaldesk.present.warnings import labels, models, policy, reading, results, sampling
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace.evaluation import Evaluation

_CHECKS = (
    reading.labels_shifted,
    results.scores_reversed,
    models.others_reversed,
    models.other_truths,
    reading.rest_as_negative,
    labels.rule_not_met,
    sampling.weights_unused,
    results.threshold_unchosen,
    results.no_better_than_constant,
    labels.no_better_than_none,
    results.one_class,
    labels.never_predicted,
    reading.answers_outside_truth,
    policy.band_unfit,
    reading.skipped_rows,
    reading.skipped_test_rows,
    reading.columns_guessed,
    reading.positive_guessed,
    sampling.totals_of_thinned,
    sampling.rows_repeat,
    reading.notices,
    models.compared_models,
    results.few_cases,
    labels.few_cases,
    sampling.few_clusters,
    sampling.few_rows_in_cell,
    sampling.weights_small,
    results.prevalence_assumed,
    results.predicted_differs,
    reading.unused_options,
)


def warnings_for(evaluation: Evaluation, collect: Collect[Caution] = list) -> list[Caution]:
    return [caution for check in _CHECKS if check.serves(evaluation) for caution in collect(check(evaluation))]


def worth_showing(cautions: list[Caution], listed_keys: Collection[str]) -> list[Caution]:
    if any(caution.code == "one_class_present" for caution in cautions):  # the others then go without saying
        needless = {"no_better_than_constant", "one_class_predicted", "few_cases"}
    elif "accuracy" not in listed_keys:  # this one faults accuracy, and not the model
        needless = {"no_better_than_constant"}
    else:
        needless = set()
    return [caution for caution in cautions if caution.code not in needless]
