"""Sentences about a policy: how its band was placed, what that gives on new rows, and the money."""

from evaldesk.messages import msg, tr
from evaldesk.present.scopes import BAND, MONEY
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import against_target, guarantee_text
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import class_names, review_shown, rule_name
from evaldesk.workspace.evaluation import TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.cross_validation import held_out_policy


@serves(BAND)
def second_line_sentences(evaluation: TwoClassScores) -> list[str]:
    said = []
    rule = evaluation.workspace.review_rule
    if rule and (rule.key == "cost" or evaluation.unfiltered.zones.reviewed):  # or else the first line stopped it
        facts = {"review": review_shown(evaluation), "rule": rule_name(rule, evaluation)}
        said.append(tr("The second line, {review}, was picked by the rule “{rule}”.", **facts))
        if rule.guarantee and evaluation.review is not None:
            name = tr("{metric} at the second line", metric=metric_name(rule.key, evaluation))
            said.append(guarantee_text(evaluation, rule, evaluation.review, name))
    budget = evaluation.terms.review_budget
    if budget is not None and any(rule.key == "cost" for rule in evaluation.workspace.rules):
        said.append(tr("The band was held to a budget of {budget}.", budget=reviews_text(budget, evaluation)))
    return [*said, tr("A reviewed row counts as rightly decided.")]


def reviews_text(count: float, evaluation: TwoClassScores) -> str:
    if evaluation.terms.per_day:
        return tr("{count} reviews a day", count=numbers.count(count))
    cases = evaluation.population or evaluation.unfiltered.cases
    return tr("{count} reviews in {cases} cases", count=numbers.count(count), cases=numbers.count(cases))


@serves(BAND)
def held_out_band_sentences(evaluation: TwoClassScores) -> list[str]:
    """Of a rule for the second line. With the cheapest pair, the first line's sentence says it all."""
    rule = evaluation.workspace.review_rule
    if rule is None or (rule.key == "cost" and rule == evaluation.workspace.rule):
        return []
    if rule.key != "cost" and not evaluation.unfiltered.zones.reviewed:
        return []
    result = held_out_policy(evaluation)
    if result is None:
        return [tr("The rule of the second line cannot be cross-validated on these rows.")]
    key = "policy_cost" if rule.key == "cost" else "recall_reviewed"
    value = result.value(key)
    if value.value is None:
        return []
    said = tr(
        "On rows that it was not tuned on, the band gives {metric} {value} ({interval}).",
        metric=metric_name(key, evaluation),
        value=numbers.value_text(key, value, evaluation.view),
        interval=numbers.named_interval(key, value, evaluation.terms.level, evaluation.view),
    )
    return [said, *(against_target(rule, value) if rule.key == "recall" else [])]


@serves(MONEY)
def money_sentence(evaluation: TwoClass) -> list[str]:
    values = {name: evaluation.quick_value(f"money_{name}").value for name in ("caught", "missed", "blocked")}
    sums = {name: numbers.money(value, evaluation.view) for name, value in values.items() if value is not None}
    if len(sums) < len(values):
        return []
    terms = evaluation.terms
    if terms.per_day:
        said = msg(
            "By “{column}”, each day it catches {caught} of “{positive}”, misses {missed}, "
            "and wrongly blocks {blocked}."
        )
    else:
        said = msg(
            "By “{column}”, in {cases} cases it catches {caught} of “{positive}”, misses {missed}, "
            "and wrongly blocks {blocked}."
        )
    cases = numbers.count(terms.population or evaluation.cases)
    return [said.filled(column=terms.money_column, positive=class_names(evaluation)[0], cases=cases, **sums)]
