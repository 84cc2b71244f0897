"""Every check, in the order in which its warnings are given."""

from evaldesk.present.serving import Collect
from evaldesk.present.warnings import reading, results
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace.evaluation import Evaluation

_CHECKS = (
    reading.unused_options,
    reading.labels_shifted,
    reading.rest_as_negative,
    results.one_class,
    results.no_better_than_constant,
    results.scores_reversed,
    results.compared_models,
    results.predicted_differs,
    results.few_cases,
    reading.positive_guessed,
    reading.columns_guessed,
    reading.notices,
    reading.skipped_rows,
    reading.skipped_test_rows,
)


def warnings_for(evaluation: Evaluation, collect: Collect[Caution] = list) -> list[Caution]:
    return [caution for check in _CHECKS if check.serves(evaluation) for caution in collect(check(evaluation))]
