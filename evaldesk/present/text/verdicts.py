"""For each model against the first: which ranks the rows better, and what a swap would come to."""

from evaldesk.core.metrics import measure
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace.evaluation import TwoClassScores
from evaldesk.workspace.evaluation.models import Swap, auc_difference, each_model, gaps, missed_range, swap


@serves(MODELS)
def verdicts(evaluation: TwoClassScores) -> list[str]:
    first, *others = each_model(evaluation)
    return [paragraph([*_shared_rows(other), _ranking(other), *_decisions(first, other)]) for other in others]


def objection(first: TwoClassScores, other: TwoClassScores) -> str | None:
    """A model whose threshold misses all its scores gives one answer to every row, which says nothing of the model."""
    for model in (other, first):
        if missed_range(model):
            return tr(
                "Their decisions cannot be compared, since the threshold {threshold} is outside the scores "
                "of “{model}”.",
                threshold=threshold_shown(model),
                model=model.model_name,
            )
    return None


def _shared_rows(other: TwoClassScores) -> list[str]:
    if not gaps(other):
        return []
    return [tr("Only the {count} rows that both scored are compared.", count=numbers.count(other.rows_used))]


def _ranking(other: TwoClassScores) -> str:
    found = auc_difference(other)
    level = other.terms.level
    names = {"other": other.model_name, "first": other.models[0].name}
    if found is None or found.p is None:
        return tr("Whether “{other}” ranks the rows better than “{first}” cannot be tested on these rows.", **names)
    if found.p >= 1 - level:
        sentence = msg("These rows cannot tell whether “{other}” ranks them better or worse than “{first}” ({gap}).")
    elif found.value > 0:
        sentence = msg("“{other}” ranks the rows better than “{first}” ({gap}).")
    else:
        sentence = msg("“{other}” ranks the rows worse than “{first}” ({gap}).")
    gap = tr(
        "AUC {difference}, {interval}",
        difference=numbers.signed(numbers.decimal(found.value)),
        interval=numbers.named_interval("roc_auc", Value(found.value, found.low, found.high), level),
    )
    return sentence.filled(gap=gap, **names)


def _decisions(first: TwoClassScores, other: TwoClassScores) -> list[str]:
    if reason := objection(first, other):
        return [reason]
    change = swap(first, other)
    terms = other.terms
    p = change.p
    if p is None:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, which one cluster cannot test.")
    elif p < 1 - terms.level:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, more than chance explains.")
    else:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, which could be chance.")
    tp, fp = (numbers.signed(numbers.count(gap)) for gap in (change.change.tp, change.change.fp))
    return [
        sentence.filled(fixed=numbers.count(change.fixed), broken=numbers.count(change.broken)),
        tr("It changes the number caught by {tp}, and the false alarms by {fp}.", tp=tp, fp=fp),
        *([tr("Those counts and that test are not restated.")] if terms.prevalence is not None else []),
        *_cost_verdict(change, terms),
    ]


def _cost_verdict(change: Swap, terms: Terms) -> list[str]:
    if terms.costs is None or (gap := change.cost(terms)).value is None:
        return []
    before, after = (
        numbers.value_text("cost", measure.of_cells("cost", cells, terms, draws=0))
        for cells in (change.old, change.new)
    )
    said = tr(
        "It takes the cost from {before} to {after}, a change of {gap} ({interval}).",
        before=before,
        after=after,
        gap=numbers.signed(numbers.amount(gap.value)),
        interval=numbers.named_interval("cost", gap, terms.level),
    )
    if gap.low is not None and gap.high is not None and gap.low <= 0 <= gap.high:
        return [said, tr("So these rows cannot tell which costs less.")]
    return [said]
