"""For each model against the first: on which rows, which of them does better, and what a swap would come to."""

from evaldesk.core.data.zones import Zones
from evaldesk.core.inference.significance import Difference
from evaldesk.core.metrics.changes import sure_part
from evaldesk.core.metrics.values import Value
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.scopes import MODELS, TWO_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.column_roles import other_roles
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.comparison import Comparison, Swap, beyond_chance, ranked_changes
from evaldesk.workspace.evaluation.comparing.models import comparisons, missed_range

_MOST_CLASSES_NAMED = 4


@serves(MODELS)
def verdicts(evaluation: Evaluation) -> list[str]:
    return [paragraph(_verdict(comparison)) for comparison in comparisons(evaluation)]


def _verdict(comparison: Comparison[Evaluation]) -> list[str]:
    has_ranking = isinstance(comparison.first, TwoClassScores) and isinstance(comparison.other, TwoClassScores)
    opening = _ranking(comparison) if has_ranking else _accuracy(comparison)
    decisions = _of_two_classes if isinstance(comparison.first, TwoClass) else _of_many_classes
    return [opening, *decisions(comparison), *rows_sentences(comparison)]


def _names(comparison: Comparison[Evaluation]) -> dict[str, str]:
    return {"other": comparison.other.model_name, "first": comparison.first.model_name}


def objection(comparison: Comparison[Evaluation]) -> str | None:
    """A model whose threshold misses all its scores gives one answer to every row, which says nothing of the model."""
    for model in (comparison.other, comparison.first):
        if missed_range(model) and model.review is None:  # a band may well act on nothing
            return tr(
                "Their decisions cannot be compared, since the threshold {threshold} is outside the scores "
                "of “{model}”.",
                threshold=threshold_shown(model),
                model=model.model_name,
            )
    return None


def rows_sentences(comparison: Comparison[Evaluation]) -> list[str]:
    """On which rows the two are compared."""
    pairing = comparison.model.pairing
    said = []
    if not comparison.is_paired:
        said.append(tr("“{other}” is compared unpaired, so a change may come from its rows.", **_names(comparison)))
    elif pairing and pairing.key is not None:
        said.append(tr("The rows of “{other}” are paired by “{key}”.", key=pairing.key, **_names(comparison)))
    elif pairing:
        said.append(tr("The rows of “{other}” are paired by their order.", **_names(comparison)))
    if (own := comparison.model.file) and (roles := other_roles(own, comparison.first.loaded)):
        said.append(tr("In its file: {columns}.", columns=roles))
    if comparison.gaps:
        count = numbers.count(comparison.other.rows_used)
        said.append(tr("Only the {count} rows that both have an output for are compared.", count=count))
    return [*said, *set_aside_note(comparison)]


def sets_rows_aside(comparison: Comparison[Evaluation]) -> bool:
    """A model that answers fewer rows is right on more of them, and need be no better for it."""
    return min(_share_answered(comparison.baseline), _share_answered(comparison.other)) < 1


def _share_answered(model: Evaluation) -> float:
    if not isinstance(model, ManyClassScores) or model.threshold is None:
        return 1.0
    return model.value("answered").value or 0.0


def set_aside_note(comparison: Comparison[Evaluation]) -> list[str]:
    if isinstance(comparison.first, ManyClass) and comparison.first.threshold is not None and comparison.is_paired:
        return [tr("A row that either sets aside is neither fixed nor broken.")]
    return []


def _ranking(comparison: Comparison[Evaluation]) -> str:
    found = comparison.auc_difference()
    level = comparison.first.terms.level
    names = _names(comparison)
    if found is None or found.p is None:
        return tr("Whether “{other}” ranks the rows better than “{first}” cannot be tested on these rows.", **names)
    if found.p >= 1 - level:
        sentence = msg("These rows cannot tell whether “{other}” ranks them better or worse than “{first}” ({gap}).")
    elif found.value > 0:
        sentence = msg("“{other}” ranks the rows better than “{first}” ({gap}).")
    else:
        sentence = msg("“{other}” ranks the rows worse than “{first}” ({gap}).")
    return sentence.filled(gap=auc_gap_text(found, level), **names)


def auc_gap_text(found: Difference, level: float) -> str:
    return tr(
        "AUC {difference}, {interval}",
        difference=numbers.signed(numbers.decimal(found.value)),
        interval=numbers.named_interval("roc_auc", Value(found.value, found.low, found.high), level),
    )


def _accuracy(comparison: Comparison[Evaluation]) -> str:
    first, names = comparison.first, _names(comparison)
    change = comparison.change("accuracy")
    if change.value is None or change.low is None or objection(comparison):
        return tr("Whether “{other}” is right more often than “{first}” cannot be tested on these rows.", **names)
    gain = sure_part(change, first.terms.level)
    if sets_rows_aside(comparison):
        names["own"] = numbers.percent(_share_answered(comparison.other))
        names["of_first"] = numbers.percent(_share_answered(comparison.baseline))
        sentence = msg(
            "“{other}” answers {own} of the rows and “{first}” {of_first}, so each is judged on other rows ({gap})."
        )
    elif not gain:
        sentence = msg("These rows cannot tell whether “{other}” is right more or less often than “{first}” ({gap}).")
    elif gain > 0:
        sentence = msg("“{other}” is right more often than “{first}” ({gap}).")
    else:
        sentence = msg("“{other}” is right less often than “{first}” ({gap}).")
    gap = tr(
        "{metric} {difference}, {level} interval {ends}",
        metric=metric_name("accuracy", first),
        difference=numbers.gap_text("accuracy", change.value, first.view),
        level=numbers.exact_percent(first.terms.level),
        ends=numbers.change_interval_text("accuracy", change, first.view),
    )
    return sentence.filled(gap=gap, **names)


def _counts_of(swap: Swap) -> dict[str, str]:
    return {"fixed": numbers.count(swap.fixed), "broken": numbers.count(swap.broken)}


def _of_many_classes(comparison: Comparison[Evaluation]) -> list[str]:
    swap = comparison.swap
    said = [tr("It fixes {fixed} and breaks {broken}.", **_counts_of(swap))] if swap else []
    changes = ranked_changes(comparison)
    sure = beyond_chance(changes, comparison.first.terms.level)
    if not sure:
        return [*said, tr("No single class changes by more than chance explains.")]
    listed = [
        f"{comparison.first.classes[each.place]} ({numbers.gap_text('recall', each.value, comparison.first.view)})"
        for each in sure[:_MOST_CLASSES_NAMED]
    ]
    if len(listed) == len(sure):
        sentence = msg("{metric} changes by more than chance explains for: {classes}.")
    else:
        sentence = msg("{metric} changes by more than chance explains for {count} classes, most for: {classes}.")
    return [*said, sentence.filled(metric=metric_name("recall", comparison.first), count=len(sure), classes=listed)]


def _of_two_classes(comparison: Comparison[Evaluation]) -> list[str]:
    other = comparison.other
    if reason := objection(comparison):
        return [reason]
    if other.review is not None:
        tuned = [tr("These rows chose the lines of both.")] if other.workspace.tuned else []
        compares = other.quick_value("reviews").value is not None and (comparison.is_paired or other.terms.population)
        return [*([_band_verdict(comparison)] if compares else []), *_cost_verdict(comparison), *tuned]
    return [*_swap_sentences(comparison), *_rates_apart(comparison), *_cost_verdict(comparison)]


def _swap_sentences(comparison: Comparison[Evaluation]) -> list[str]:
    swap, terms = comparison.swap, comparison.other.terms
    if swap is None:
        return []
    if comparison.first.threshold is None or comparison.other.threshold is None:
        sentence = msg("It fixes {fixed} and breaks {broken}.")
    elif swap.p is None:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, which one cluster cannot test.")
    elif swap.p < 1 - terms.level:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, more than chance explains.")
    else:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, which could be chance.")
    old, new = comparison.baseline.observed.cells, comparison.other.observed.cells
    tp, fp = (numbers.signed(numbers.count(gap)) for gap in (new.tp - old.tp, new.fp - old.fp))
    return [
        sentence.filled(**_counts_of(swap)),
        tr("It changes the number caught by {tp}, and the false alarms by {fp}.", tp=tp, fp=fp),
        *([tr("Those counts and that test are not restated.")] if terms.prevalence is not None else []),
    ]


def _rates_apart(comparison: Comparison[Evaluation]) -> list[str]:
    """A gain in one may hide a loss in the other."""
    first, told = comparison.first, []
    for key in ("recall", "specificity"):
        change = comparison.change(key, interval=False)
        if change.value is not None and change.p is not None:
            gap = numbers.gap_text(key, change.value, first.view)
            told.append(f"{metric_name(key, first)} {gap} ({numbers.p_text(change.p)})")
    return [tr("Tested apart: {rates}.", rates=told)] if told else []


def _band_verdict(comparison: Comparison[Evaluation]) -> str:
    def zones(model: Evaluation) -> Zones:
        assert isinstance(model, TwoClass) and model.policy
        return model.terms.restated_ledger(model.policy.ledger).zones()

    old, new = zones(comparison.baseline), zones(comparison.other)
    changes = {
        name: numbers.signed(numbers.count(float(getattr(new, name) - getattr(old, name))))
        for name in ("reviewed", "fn", "fp")
    }
    if comparison.other.terms.per_day:
        return tr(
            "Each day it changes the reviews by {reviewed}, the misses by {fn} and the false alarms by {fp}.", **changes
        )
    return tr("It changes the reviews by {reviewed}, the misses by {fn} and the false alarms by {fp}.", **changes)


def _cost_verdict(comparison: Comparison[Evaluation]) -> list[str]:
    other = TWO_CLASS.admit(comparison.other)
    key, view = other.cost_key, other.view
    if other.terms.costs is None or (gap := comparison.change(key)).value is None:
        return []
    before, after = (numbers.value_text(key, each.quick_value(key), view) for each in (comparison.baseline, other))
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
