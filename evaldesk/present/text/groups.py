"""What the table and the plot of groups say in common."""

from operator import methodcaller

from evaldesk.core.data.grouping import OTHER
from evaldesk.messages import first_few, msg, paragraph, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import metric_name, value_name
from evaldesk.present.text.names import group_name
from evaldesk.present.text.verdicts import auc_gap_text
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.evaluation.subgroups import Subgroup, subgroups_of, tested_rates


def plotted_key(evaluation: Evaluation) -> str:
    chosen = evaluation.view.group_metric
    return chosen if chosen and chosen in evaluation.keys else next(iter(tested_rates(evaluation)))


def groups_basis(evaluation: Evaluation) -> str:
    """The groups are of the observed rows, and all stay beside one that the desk is filtered to."""
    filters = subgroups_of(evaluation).overall.workspace.filters
    return basis_line_with_tuning(evaluation.varied(what_if=False, filters=filters))


def groups_sentence(evaluation: Evaluation) -> str:
    members = subgroups_of(evaluation).members
    worse = [
        tr("{group} (in {metrics})", group=group_name(group.name), metrics=worse_metrics(evaluation, group))
        for group in members
        if group.worse_in
    ]
    any_tested = any(len(group.too_small_for) < len(tested_rates(evaluation)) for group in members)
    sentences = [_verdict(len(members), worse) if any_tested else tr("Every group is too small to judge.")]
    if any_tested and len(evaluation.classes) > 2:
        sentences.append(tr("That allows for each one's mix of classes."))
    if any(group.name == OTHER for group in members):
        sentences.append(tr("The smallest are pooled as “(other)”, which may hide a worse one."))
    return paragraph(sentences)


def across_sentence(evaluation: Evaluation) -> list[str]:
    key = plotted_key(evaluation)
    groups = subgroups_of(evaluation)
    across = groups.across(methodcaller("value", key))
    if across.mean is None or across.sd is None:
        return []
    mean, sd = (numbers.metric_number(key, number, view=evaluation.view) for number in (across.mean, across.sd))
    facts = {"metric": value_name(key, evaluation), "count": across.groups, "mean": mean, "sd": sd}
    if grouping(evaluation.loaded, groups.split).of_ranges:  # 25 seeds would pass for 4
        return [tr("{metric} across {count} ranges, each of many values: mean {mean}, SD {sd}.", **facts)]
    return [tr("{metric} across {count} groups: mean {mean}, SD {sd}.", **facts)]


def auc_sentence(evaluation: Evaluation) -> list[str]:
    """Of the pair of groups whose AUCs differ most surely."""
    gaps, level = subgroups_of(evaluation).auc_gaps, evaluation.terms.level
    if not gaps:
        return []
    gap = gaps[0]
    facts = {
        "first": group_name(gap.first),
        "second": group_name(gap.second),
        "gap": f"{auc_gap_text(gap.difference, level)}, {numbers.p_text(gap.adjusted_p)}",
        "count": len(gaps),
    }
    if gap.adjusted_p >= 1 - level and len(gaps) > 1:
        return [tr("No two groups' AUCs differ by more than chance explains, allowing for the {count} pairs.", **facts)]
    if gap.adjusted_p >= 1 - level:
        said = msg("These rows cannot tell whether the scores rank “{second}” better or worse than “{first}” ({gap}).")
    elif gap.difference.value > 0:
        said = msg("The scores rank “{second}” better than “{first}” ({gap}).")
    else:
        said = msg("The scores rank “{second}” worse than “{first}” ({gap}).")
    return [said.filled(**facts), *([tr("That p allows for the {count} pairs.", **facts)] if len(gaps) > 1 else [])]


def worse_metrics(evaluation: Evaluation, group: Subgroup) -> list[str]:
    return [metric_name(key, evaluation) for key in group.worse_in]


def _verdict(count: int, worse: list[str]) -> str:
    if worse:
        facts = {"count": count, "groups": first_few(worse, 4)}
        return tr("Worse than chance explains, allowing for the {count} groups looked at: {groups}.", **facts)
    return tr("No group is worse than chance explains, allowing for the {count} groups looked at.", count=count)
