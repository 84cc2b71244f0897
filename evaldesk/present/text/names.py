"""What classes, cells, groups, rules and sources are called."""

import itertools
from collections.abc import Iterable, Iterator

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.grouping import MISSING, OTHER
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.values import Basis
from evaldesk.core.thresholds.picks import FLOORS, Rule
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import counted, msg, quoted, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.evaluation import Evaluation, Scored, TwoClassScores
from evaldesk.workspace.evaluation.comparing.models import each_model
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.evaluation.scenarios import is_of_this_data
from evaldesk.workspace.state import Bundled, Scenario, Workspace

# Names that evaldesk itself gives, and so may translate. A name from a user's file is never touched.
_OWN_CLASSES = {
    "positive": msg("positive"),
    "negative": msg("negative"),
    "cat": msg("cat"),
    "dog": msg("dog"),
    "sunny": msg("sunny"),
    "rainy": msg("rainy"),
    "virus": msg("virus"),
    "clean": msg("clean"),
    "malignant": msg("malignant"),
    "benign": msg("benign"),
    "fraud": msg("fraud"),
    "genuine": msg("genuine"),
}

_ROLES_IN_A_SENTENCE = {
    "truth": msg("the truth"),
    "scores": msg("the score"),
    "predicted": msg("the prediction"),
    "confidence": msg("its confidence"),
    "class_scores": msg("the class scores"),
    "labels": msg("the labels and their outputs"),
    "count": msg("the count"),
    "weight": msg("the weight"),
    "cluster": msg("the cluster"),
}

EXAMPLE_TITLES = {
    "cats-dogs": msg("Cats and dogs"),
    "weather": msg("Two forecasters"),
    "virus": msg("No file is a virus"),
    "means": msg("Why F1 is a harmonic mean"),
    "always-positive": msg("Always positive"),
    "breast-cancer": msg("Breast cancer (real data)"),
    "digits": msg("Handwritten digits (real data)"),
    "payments": msg("Card payments"),
}

CELL_NAMES = {
    "tp": msg("True positive"),
    "fn": msg("False negative"),
    "fp": msg("False positive"),
    "tn": msg("True negative"),
    "rp": msg("Reviewed positive"),
    "rn": msg("Reviewed negative"),
}
CELL_NICKNAMES = {
    "tp": msg("caught"),
    "fn": msg("missed"),
    "fp": msg("false alarm"),
    "tn": msg("rightly passed"),
    "rp": msg("found"),
    "rn": msg("released"),
}


def class_name(evaluation: Evaluation, label: str) -> str:
    workspace = evaluation.workspace
    ours = workspace.example or isinstance(workspace.source, Simulation)
    ours = ours or (isinstance(workspace.source, Confusion) and label in ("positive", "negative"))
    return str(_OWN_CLASSES.get(label, label)) if ours else label


def class_names(evaluation: Evaluation) -> tuple[str, ...]:
    if isinstance(evaluation, ManyLabels):
        return tr("present"), tr("absent")
    if evaluation.against_rest or evaluation.label is not None:
        own = class_name(evaluation, evaluation.classes[0])
        return own, tr("not {label}", label=own)
    if len(evaluation.classes) > 2:
        return evaluation.classes
    return tuple(class_name(evaluation, label) for label in evaluation.classes)


def from_rows(rows: int) -> str:
    """What an estimate rests on."""
    return str(counted("from {n:,} row", "from {n:,} rows", rows))


def group_name(name: str) -> str:
    return {MISSING: tr("(missing)"), OTHER: tr("(other)")}.get(name, name)


def short(text: str, most: int) -> str:
    """Cut in the middle, since long names often differ at their ends."""
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def source_name(workspace: Workspace) -> str:
    source = workspace.source
    if workspace.example in EXAMPLE_TITLES:
        return str(EXAMPLE_TITLES[workspace.example])
    if workspace.kept_counts:
        return tr("Saved counts of {name}", name=workspace.kept_counts.name)
    if isinstance(source, Simulation):
        return tr("Simulation")
    if isinstance(source, Confusion):
        return tr("Typed counts")
    return source.name if isinstance(source, Bundled) or source.name != "pasted" else tr("Pasted cells")


def threshold_shown(evaluation: Evaluation) -> str:
    return line_shown(evaluation, evaluation.threshold, picked=bool(evaluation.workspace.rule))


def review_shown(evaluation: Evaluation) -> str:
    return line_shown(evaluation, evaluation.review, picked=bool(evaluation.workspace.review_rule))


def line_shown(evaluation: Evaluation, line: float | None, *, picked: bool) -> str:
    if not isinstance(evaluation, Scored) or line is None:
        return ""
    return numbers.threshold_text(line, _judged_at(evaluation.unfiltered, picked=picked), picked=picked)


def _judged_at(evaluation: Scored, *, picked: bool) -> Iterator[Sweep]:
    """All the scores that one line cuts. Under a rule each model has its own."""
    yield evaluation.sorted_scores
    if isinstance(evaluation, TwoClassScores) and evaluation.test:
        yield evaluation.test.sweep
    if not picked:
        yield from (model.sorted_scores for model in each_model(evaluation) if isinstance(model, Scored))


def scenario_lines(evaluation: Evaluation, scenario: Scenario) -> tuple[str, str]:
    """Its threshold and its second line. The rows of other data are not at hand to say which digits matter."""
    lines = ((scenario.threshold, scenario.workspace.rule), (scenario.review, scenario.workspace.review_rule))
    if isinstance(evaluation, Scored) and is_of_this_data(evaluation, scenario):
        first, second = (line_shown(evaluation, line, picked=bool(rule)) for line, rule in lines)
    else:
        first, second = ("" if line is None else f"{line:.6g}" for line, _ in lines)
    return first, second


def threshold_sentence(evaluation: Evaluation) -> str:
    if evaluation.threshold is None:
        return ""
    facts = {"sign": comparison_sign(evaluation), "threshold": threshold_shown(evaluation)}
    if evaluation.positive_label is None:
        return tr("Answered when the top score {sign} {threshold}", **facts)
    facts["label"] = class_names(evaluation)[0]
    if evaluation.review is None:
        return tr("Predicted “{label}” when score {sign} {threshold}", **facts)
    facts["review"] = review_shown(evaluation)
    return tr("Predicted “{label}” when score {sign} {threshold}, else reviewed when {sign} {review}", **facts)


def zone_names(evaluation: Evaluation) -> tuple[str, str, str]:
    if evaluation.view.clinical:
        return tr("Ruled in"), tr("Grey zone"), tr("Ruled out")
    return tr("Acted on"), tr("Reviewed"), tr("Cleared")


def comparison_sign(evaluation: Evaluation) -> str:
    return "≤" if evaluation.workspace.lower_is_positive else "≥"


def scenario_name(evaluation: Evaluation) -> str:
    """One that no pinned scenario has yet."""
    name = _setting_name(evaluation)
    taken = {each.name for each in evaluation.workspace.scenarios}
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _setting_name(evaluation: Evaluation) -> str:
    if evaluation.what_if:
        return tr("What-if")
    if evaluation.review is not None:
        return f"{comparison_sign(evaluation)} {threshold_shown(evaluation)} / {review_shown(evaluation)}"
    if evaluation.workspace.rule:
        return rule_name(evaluation.workspace.rule, evaluation)
    if evaluation.threshold is None:
        return source_name(evaluation.workspace)
    return f"{comparison_sign(evaluation)} {threshold_shown(evaluation)}"


def rows_heading(evaluation: Evaluation, choice: RowChoice) -> str:
    if choice.cell and choice.cell[1] == len(evaluation.classes):
        return tr("Actually {actual}, sent to review", actual=class_names(evaluation)[choice.cell[0]])
    if choice.cell:
        actual, predicted = (class_names(evaluation)[index] for index in choice.cell)
        return tr("Actually {actual}, predicted {predicted}", actual=actual, predicted=predicted)
    if choice.scores:
        low, high = map(numbers.shortest, choice.scores)
        return tr("Scores from {low} to {high}", low=low, high=high)
    if choice.swap and choice.swap[0] < len(evaluation.models):
        model = evaluation.models[choice.swap[0]].name
        said = tr("Fixed by “{model}”", model=model) if choice.swap[1] else tr("Broken by “{model}”", model=model)
        return said if choice.of_class is None else f"{said} · {evaluation.classes[choice.of_class]}"
    return tr("All rows") if choice.sort else tr("All rows, the most confident mistakes first")


def rule_name(rule: Rule, evaluation: Evaluation) -> str:
    if rule.key == "cost":
        return tr("Lowest cost")
    if rule.key == "top" and (evaluation.population or evaluation.workspace.terms.negatives_kept):
        rows = evaluation.population or evaluation.unfiltered.cases
        facts = {"count": numbers.count(rule.target), "rows": numbers.count(rows)}
        return tr("At most {count} of every {rows} flagged", **facts)
    if rule.key == "top":
        return tr("At most {count} flagged", count=numbers.count(rule.target))
    name = metric_name(rule.key, evaluation)
    if rule.key not in FLOORS:
        return tr("Best {metric}", metric=name)
    floor = f"{name} ≥ {target_text(rule, evaluation)}"
    return tr("{floor}, guaranteed", floor=floor) if rule.guarantee else floor


def target_text(rule: Rule, evaluation: Evaluation) -> str:
    """Of a floor."""
    return numbers.exact_percent(rule.target) if numbers.in_percent(rule.key, evaluation.view) else f"{rule.target:g}"


def as_role(role: str, names: Iterable[str]) -> str:
    listed = quoted(names, 3)
    return tr("{columns} as {role}", columns=listed, role=_ROLES_IN_A_SENTENCE[role])


def scenario_origin(scenario: Scenario) -> str:
    kept = scenario.workspace
    parts = [source_name(kept), *(group_name(each.group) for each in kept.all_filters)]
    if Basis.WHAT_IF in kept.basis:
        parts.append(tr("what-if"))
    if Basis.SIMULATED in kept.basis:
        parts.append(tr("simulated"))
    if Basis.WEIGHTED in kept.basis:
        parts.append(tr("weighted"))
    return " · ".join(parts)


def confusion_name(evaluation: Evaluation, actual: int, predicted: int, longest: int | None = None) -> str:
    """Each class's name is shortened by itself, since a cut through both would read as other names."""
    names = (evaluation.classes[actual], evaluation.classes[predicted])
    first, second = (short(name, longest) if longest else name for name in names)
    return tr("{actual} taken for {predicted}", actual=first, predicted=second)
