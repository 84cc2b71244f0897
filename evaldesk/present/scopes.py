"""The scopes that figures, tables, tabs and sentences declare with `@serves`."""

from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.measure import NO_PROBABILITIES
from evaldesk.core.metrics.scores.of_classes import NO_TOP_PROBABILITY
from evaldesk.messages import msg
from evaldesk.present.serving import Scope
from evaldesk.workspace.evaluation import (
    Evaluation,
    ManyClass,
    ManyClassScores,
    Scored,
    TwoClass,
    TwoClassCounts,
    TwoClassScores,
)
from evaldesk.workspace.evaluation.kinds.base import NO_ROWS_IN_COUNTS
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels

_NO_POSITIVE = msg("Curves and picks judge one class against the rest. Choose a positive class first.")
_NO_SCORES = msg("Curves and picks need scores. Open a file that has a score column.")
_ONE_CLASS = msg("This needs cases of both classes.")
_NOT_MANY = msg("This table needs more than two classes.")
_ONE_MODEL = msg("There is only one model. Add another column or another file to compare them.")
_NO_RULE = msg("No rule is in use. Choose one in the Decide tab, or with --pick.")
_NO_BAND = msg("There is no second line. Add one under the histogram, or with --review.")
_NO_MONEY = msg("No cost goes by a column. Name one in the Decide tab, or as in --cost fn=amount.")
_NO_TEST_SET = msg("There is no test set. Give one with --test-set.")


def _has_both_classes(evaluation: TwoClassScores) -> bool:
    return all(side.total for side in evaluation.sweep.sides)


# By kind
ANY: Scope[Evaluation] = Scope()
SCORED = ANY.of_kind(Scored, _NO_SCORES)
TWO_CLASS = ANY.of_kind(TwoClass, _NO_POSITIVE)
TWO_CLASS_SCORES = TWO_CLASS.of_kind(TwoClassScores, _NO_SCORES)
TWO_CLASS_COUNTS = TWO_CLASS.of_kind(TwoClassCounts, msg("This is for counts that have no scores."))
MANY_CLASS = ANY.of_kind(ManyClass, _NOT_MANY)
MANY_CLASS_SCORES = MANY_CLASS.of_kind(ManyClassScores, _NO_SCORES)
MANY_LABELS = ANY.of_kind(ManyLabels, msg("This is for all labels of multi-label output together."))
ONE_TRUTH = ANY.where(
    lambda evaluation: not isinstance(evaluation, ManyLabels),
    msg("This is for one label at a time. Choose one in the Labels tab, or with --positive."),
)

# By what the source has
LABELS = ANY.where(lambda evaluation: evaluation.loaded.label_names, msg("This is for multi-label output."))
ROWS = ANY.where(lambda evaluation: evaluation.has_rows, NO_ROWS_IN_COUNTS)
OF_A_FILE = ROWS.where(
    lambda evaluation: not isinstance(evaluation.workspace.source, Simulation),
    msg("Simulated rows are a plain sample."),
)
ROWS_TO_LIST = ONE_TRUTH.where(lambda evaluation: evaluation.has_rows, NO_ROWS_IN_COUNTS)
OTHER_COLUMNS = ROWS_TO_LIST.where(
    lambda evaluation: evaluation.workspace.by or evaluation.loaded.other_columns,
    msg("There is no other column to split the rows by."),
)

# By what the counts allow
SOME_COUNTS = TWO_CLASS.where(
    lambda evaluation: evaluation.rows_used or evaluation.matrix.total, msg("This appears once there are counts.")
)
BOTH_CLASSES = SOME_COUNTS.where(lambda evaluation: all(evaluation.matrix.actual_totals.tolist()), _ONE_CLASS)

# By what the scores allow
CURVES = TWO_CLASS_SCORES.where(_has_both_classes, _ONE_CLASS)
RATES = SOME_COUNTS.where(lambda evaluation: CURVES.covers(evaluation) or BOTH_CLASSES.covers(evaluation), _ONE_CLASS)
PROBABILITIES = CURVES.where(lambda evaluation: evaluation.sweep.probabilities, NO_PROBABILITIES)
TOP_PROBABILITIES = MANY_CLASS_SCORES.where(
    lambda evaluation: evaluation.sorted_scores.probabilities and evaluation.sorted_scores.total, NO_TOP_PROBABILITY
)
CALIBRATION = ANY.where(
    lambda evaluation: PROBABILITIES.covers(evaluation) or TOP_PROBABILITIES.covers(evaluation), NO_PROBABILITIES
)
WITH_CURVES = ANY.where(lambda evaluation: TWO_CLASS.covers(evaluation) or CALIBRATION.covers(evaluation), _NO_POSITIVE)
_SCORED_LABELS = MANY_LABELS.where(lambda evaluation: evaluation.has_scores, _NO_SCORES)
WITH_A_LINE = ANY.where(lambda evaluation: SCORED.covers(evaluation) or _SCORED_LABELS.covers(evaluation), _NO_SCORES)
WITH_RULES = WITH_A_LINE.where(lambda evaluation: not MANY_CLASS.covers(evaluation), _NO_POSITIVE)
PICKS = TWO_CLASS_SCORES.where(lambda evaluation: _has_both_classes(evaluation.unfiltered), _ONE_CLASS)

# By what the user has set
MODELS = ANY.where(lambda evaluation: evaluation.models, _ONE_MODEL)
MANY_CLASS_MODELS = MODELS.of_kind(ManyClass, _NOT_MANY)
RULE_IN_USE = ANY.of_kind(TwoClassScores, _NO_RULE).where(lambda evaluation: evaluation.workspace.rule, _NO_RULE)
ANY_RULE = ANY.of_kind(TwoClassScores, _NO_RULE).where(lambda evaluation: evaluation.workspace.rules, _NO_RULE)
BAND = ANY.of_kind(TwoClassScores, _NO_BAND).where(lambda evaluation: evaluation.has_band, _NO_BAND)
MONEY = ANY.of_kind(TwoClass, _NO_MONEY).where(lambda evaluation: evaluation.terms.money_column, _NO_MONEY)
TEST_SET = ANY.of_kind(TwoClassScores, _NO_TEST_SET).where(lambda evaluation: evaluation.test, _NO_TEST_SET)
COST_CURVE = CURVES.where(
    lambda evaluation: evaluation.terms.costs,
    msg("The cost curve needs costs. Give them in the Decide tab, or with --cost."),
)
GROUPS = ANY.where(
    lambda evaluation: evaluation.workspace.by,
    msg("Choose a column to split the rows by, with --by or in the Groups tab."),
)
WEIGHTED = ROWS.where(
    lambda evaluation: evaluation.weighted_by, msg("The rows have no weights. Give them with --weight.")
)
MARGIN = BOTH_CLASSES.where(lambda evaluation: evaluation.view.margin, msg("Give a margin, with --margin."))
GROUPS_WITH_SCORES = GROUPS.of_kind(TwoClassScores, _NO_SCORES)
LABEL_RULES = LABELS.where(
    lambda evaluation: evaluation.workspace.rule or any(line.rule for line in evaluation.workspace.label_lines),
    _NO_RULE,
)
SCENARIOS = ONE_TRUTH.where(
    lambda evaluation: evaluation.workspace.scenarios,
    msg("No scenario is pinned. Pin the present threshold or counts to compare them later."),
)
REQUIREMENTS = ANY.where(
    lambda evaluation: evaluation.workspace.requirements,
    msg("Nothing is required. Add a requirement, such as recall>=0.9."),
)
