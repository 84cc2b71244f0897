"""For each model against the first: which ranks the rows better, and what a swap would come to."""

from evaldesk.core.metrics.values import Value
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace.evaluation import TwoClassScores
from evaldesk.workspace.evaluation.models import (
    auc_difference,
    change_in_cost,
    each_model,
    first_policy_on_rows_of,
    gaps,
    missed_range,
    swap,
)
from evaldesk.workspace.evaluation.policy import Policy


@serves(MODELS)
def verdicts(evaluation: TwoClassScores) -> list[str]:
    first, *others = each_model(evaluation)
    return [paragraph([*_shared_rows(other), _ranking(other), *_decisions(first, other)]) for other in others]


def objection(first: TwoClassScores, other: TwoClassScores) -> str | None:
    """A model whose threshold misses all its scores gives one answer to every row, which says nothing of the model."""
    for model in (other, first):
        if missed_range(model) and not model.has_band:  # a band may well act on nothing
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
    if other.has_band:
        tuned = [tr("These rows chose the lines of both.")] if other.workspace.tuned else []
        can_be_restated = other.quick_value("reviews").value is not None
        return [*([_band_verdict(other)] if can_be_restated else []), *_cost_verdict(first, other), *tuned]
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
        *_cost_verdict(first, other),
    ]


def _policies(other: TwoClassScores) -> tuple[Policy, Policy]:
    """The first model's and this one's, on the rows that both scored."""
    return first_policy_on_rows_of(other), Policy(other.sweep, other.lines, other.terms)


def _band_verdict(other: TwoClassScores) -> str:
    old, new = (other.terms.restated_ledger(policy.ledger).zones() for policy in _policies(other))
    changes = {
        name: numbers.signed(numbers.count(float(getattr(new, name) - getattr(old, name))))
        for name in ("reviewed", "fn", "fp")
    }
    if other.terms.per_day:
        return tr(
            "Each day it changes the reviews by {reviewed}, the misses by {fn} and the false alarms by {fp}.", **changes
        )
    return tr("It changes the reviews by {reviewed}, the misses by {fn} and the false alarms by {fp}.", **changes)


def _cost_verdict(first: TwoClassScores, other: TwoClassScores) -> list[str]:
    if other.terms.costs is None or (gap := change_in_cost(first, other)).value is None:
        return []
    key, view = other.cost_key, other.view
    before, after = (numbers.value_text(key, policy.value(key, interval=False), view) for policy in _policies(other))
    facts = {
        "before": before,
        "after": after,
        "gap": numbers.signed(numbers.money(gap.value, view)),
        "interval": numbers.named_interval(key, gap, other.terms.level, view),
    }
    if other.terms.per_day:
        said = tr("It takes a day's cost from {before} to {after}, a change of {gap} ({interval}).", **facts)
    else:
        said = tr("It takes the cost from {before} to {after}, a change of {gap} ({interval}).", **facts)
    if gap.low is not None and gap.high is not None and gap.low <= 0 <= gap.high:
        return [said, tr("So these rows cannot tell which costs less.")]
    return [said]
