"""Sentences about the threshold in use: its rule, its held-out result, its costs, and another prevalence."""

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.core.inference.intervals import exact_lower_bound
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.policy import POLICY_METRICS, SAVINGS
from evaldesk.core.metrics.prices import Price
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS, cell_sum
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.picks import FLOORS, Rule
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import ANY, RULE_IN_USE, TWO_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import class_names, from_rows, rule_name, threshold_shown
from evaldesk.workspace.evaluation import Evaluation, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.cross_validation import HeldOut, has_too_few_clusters, held_out, judged_key


@serves(RULE_IN_USE)
def pick_sentence(evaluation: TwoClassScores) -> list[str]:
    assert evaluation.workspace.rule
    facts = {"threshold": threshold_shown(evaluation), "rule": rule_name(evaluation.workspace.rule, evaluation)}
    return [tr("The threshold {threshold} was picked by the rule “{rule}”.", **facts)]


@serves(RULE_IN_USE)
def nearly_sentence(evaluation: TwoClassScores) -> list[str]:
    assert evaluation.pick
    low, high = (
        numbers.threshold_text(end, [evaluation.unfiltered.sweep], picked=True) for end in evaluation.pick.nearly
    )
    return [] if low == high else [tr("Thresholds from {low} to {high} are nearly as good.", low=low, high=high)]


@serves(RULE_IN_USE)
def guarantee_sentence(evaluation: TwoClassScores) -> list[str]:
    rule = evaluation.workspace.rule
    if not (rule and rule.guarantee):
        return []
    return [guarantee_text(evaluation, rule, evaluation.threshold, metric_name(rule.key, evaluation))]


def guarantee_text(evaluation: TwoClassScores, rule: Rule, line: float, name: str) -> str:
    level = evaluation.terms.level
    cells = evaluation.unfiltered.sweep.cells(line)
    hits, trials = measure.of_cells(rule.key, cells, evaluation.terms).fraction or (0, 0)
    return tr(
        "{metric} is at least {target}, with {level} confidence: {hits} of {trials} gives a lower bound of {bound}.",
        metric=name,
        target=f"{rule.target:g}",
        level=numbers.exact_percent(level),
        hits=numbers.count(hits),
        trials=numbers.count(trials),
        bound=numbers.decimal(exact_lower_bound(int(hits), int(trials), level)),
    )


@serves(ANY)
def optimism_sentence(evaluation: Evaluation) -> list[str]:
    if not evaluation.workspace.tuned:
        return []
    return [tr("Values and intervals at this threshold are optimistic, since the same rows chose it.")]


def no_held_out_text(evaluation: TwoClassScores) -> str:
    return tr("too few clusters") if has_too_few_clusters(evaluation) else tr("not met")


def behind_text(result: HeldOut, key: str, compact: bool = False) -> str:
    """The rows that a held-out value rests on."""
    if key in POLICY_METRICS:
        return from_rows(result.rows_behind(key))
    metric = TWO_CLASS_METRICS[key]
    is_restated = metric.share and metric.restates and result.terms.prevalence is not None
    if is_restated or result.rows != result.cells:  # a fraction of the rows would be another value
        return from_rows(result.rows_behind(key))
    if share := metric.share:
        hits, rows = (numbers.count(cell_sum(result.cells, part)) for part in share)
        return f"{hits}/{rows}" if compact else tr("{hits} of {rows}", hits=hits, rows=rows)
    return tr("{count} flagged", count=numbers.count(result.cells.flagged))


@serves(RULE_IN_USE)
def held_out_sentences(evaluation: TwoClassScores) -> list[str]:
    rule = evaluation.workspace.rule
    assert rule
    result = held_out(evaluation, rule)
    if has_too_few_clusters(evaluation):
        return [tr("The rule cannot be cross-validated, since there are fewer than five clusters.")]
    if result is None:
        return [tr("The rule cannot be cross-validated, since some fold cannot meet it.")]
    key = judged_key(evaluation, rule)
    value = result.value(key)
    metric = metric_name(key, evaluation)
    if value.value is None:
        facts = {"metric": metric, "reason": value.undefined}
        return [tr("On rows that it was not tuned on, {metric} is undefined. {reason}", **facts)]
    said = tr(
        "On rows that it was not tuned on (five-fold cross-validation) the rule gives {metric} {value} "
        "({interval}; {count}).",
        metric=metric,
        value=numbers.value_text(key, value, evaluation.view),
        interval=numbers.named_interval(key, value, evaluation.terms.level, evaluation.view),
        count=behind_text(result, key),
    )
    whole = [tr("That is for all rows, and not for this group alone.")] if evaluation.workspace.filters else []
    return [said, *whole, *against_target(rule, value)]


def against_target(rule: Rule, value: Value) -> list[str]:
    if rule.key not in FLOORS or rule.guarantee or value.low is None or value.high is None or value.low >= rule.target:
        return []
    if value.high < rule.target:
        return [tr("So it falls short of {target} on new rows.", target=f"{rule.target:g}")]
    return [tr("So these rows cannot tell whether it reaches {target} on new ones.", target=f"{rule.target:g}")]


@serves(TWO_CLASS)
def prices_sentence(evaluation: TwoClass) -> list[str]:
    if evaluation.terms.costs is None:
        return []

    def written(price: Price) -> str:
        if price.column is None:
            return numbers.with_unit(numbers.shortest(price.factor).replace("-", "−"), evaluation.view)
        column = tr("“{name}”", name=price.column)
        return column if price.factor == 1 else f"{numbers.shortest(price.factor)} × {column}"

    each = [
        f"{tr('review') if outcome == 'review' else outcome.upper()} {written(price)}"
        for outcome, price in evaluation.terms.prices.items()
        if price.factor and (outcome != "review" or evaluation.has_band)
    ]
    return [tr("The cost of each outcome is: {costs}.", costs=each or ["0"])]


@serves(TWO_CLASS)
def restated_sums_sentence(evaluation: TwoClass) -> list[str]:
    if evaluation.terms.prevalence is None or evaluation.terms.costs is None:
        return []
    share = numbers.prevalence_text(evaluation.terms)
    return [tr("Costs are for a prevalence of {share}, and not for the matrix's counts.", share=share)]


@serves(TWO_CLASS)
def cost_sentences(evaluation: TwoClass) -> list[str]:
    cost = evaluation.value(evaluation.cost_key).value if evaluation.terms.costs else None
    if cost is None:
        return []
    view = evaluation.view
    rows = evaluation.terms.population or evaluation.matrix.total
    each = numbers.with_unit(numbers.decimal(cost / rows), view)
    facts = {"cost": numbers.money(cost, view), "rows": numbers.count(rows), "each": each}
    if evaluation.terms.per_day:
        total = tr("The total cost is {cost} a day, for {rows} cases: {each} a case.", **facts)
    elif evaluation.weighted_by:
        total = tr("The total cost is {cost} for {rows} cases of the population: {each} a case.", **facts)
    else:
        total = tr("The total cost is {cost} for {rows} rows: {each} a row.", **facts)
    policy = evaluation.policy
    over_everything, over_nothing = map(policy.measured, SAVINGS) if policy else evaluation.savings()
    return [
        total,
        *thinning_sentence(evaluation),
        _saving(over_everything, tr("flagging everything"), evaluation),
        _saving(over_nothing, tr("flagging nothing"), evaluation),
    ]


def population_of_thinned(evaluation: TwoClass) -> int | None:
    """What all the rows stand for, where negatives were thinned and totals are still for as many as were kept."""
    terms = evaluation.workspace.terms
    if terms.negatives_kept is None or evaluation.population:
        return None
    cells = evaluation.unfiltered.matrix.cells
    population = min(MAX_COUNT, round(cells.positives + cells.negatives / terms.negatives_kept))
    return int(population) if population > round(cells.total) else None


def thinning_sentence(evaluation: TwoClass) -> list[str]:
    population = population_of_thinned(evaluation)
    if population is None:
        return []
    said = tr(
        "Costs and limits are for {rows} cases, as many as were kept, and not for the {population} they stand for.",
        rows=numbers.count(evaluation.unfiltered.matrix.total),
        population=numbers.count(population),
    )
    return [said]


def _saving(saving: Value, other: str, evaluation: Evaluation) -> str:
    assert saving.value is not None
    if saving.value >= 0:
        said = msg("It saves {amount} over {other} ({interval}).")
        gap = saving
    else:
        said = msg("It costs {amount} more than {other} ({interval}).")
        low, high = (None if end is None else -end for end in (saving.high, saving.low))
        gap = Value(-saving.value, low, high)
    interval = numbers.named_interval("cost", gap, evaluation.terms.level, evaluation.view)
    amount = numbers.value_text("cost", gap, evaluation.view)
    if evaluation.terms.per_day:
        amount = tr("{amount} a day", amount=amount)
    return said.filled(amount=amount, other=other, interval=interval)


@serves(TWO_CLASS)
def restated_sentence(evaluation: TwoClass) -> list[str]:
    share = evaluation.terms.prevalence
    observed = evaluation.matrix.cells
    if share is None or evaluation.has_band or not (observed.positives and observed.negatives):
        return []
    people = evaluation.terms.population or _enough_people(share)
    expected = evaluation.terms.restated(observed)

    def among_people(count: float) -> str:
        return numbers.count(round(round(float(count) * people / float(expected.total), 6)))

    said = tr(
        "At a prevalence of {share}: of {people} cases, {tp} of the {flagged} flagged really are “{label}”, "
        "and it misses {fn}.",
        share=numbers.prevalence_text(evaluation.terms),
        people=numbers.count(people),
        tp=among_people(expected.tp),
        flagged=among_people(expected.flagged),
        fn=among_people(expected.fn),
        label=class_names(evaluation)[0],
    )
    return [said]


def _enough_people(share: float) -> int:
    """A power of ten at which the rarer class comes to ten of them."""
    return int(next(10**power for power in range(3, 16) if 10**power * min(share, 1 - share) >= 9.99))
