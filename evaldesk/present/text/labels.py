"""Multi-label output in words."""

from collections import Counter

from evaldesk.core.metrics.values import Value
from evaldesk.messages import tr
from evaldesk.present.scopes import LABEL_RULES, MANY_LABELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import value_cell
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import comparison_sign, rule_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels, board_of

_WEAKEST = 3
_MOST_LISTED = 10  # labels with their thresholds


def labels_basis(evaluation: Evaluation) -> str:
    """Whatever is tried on the label on the desk, all labels together are as observed."""
    basis = basis_line(evaluation, leaving_out=("what_if", "restated", "label"))
    tuning = tr("Optimistic: these rows chose the threshold") if board_of(evaluation).is_tuned else ""
    return " · ".join(filter(None, (basis, tuning)))


def named_value(key: str, value: Value, evaluation: Evaluation) -> str:
    return f"{metric_name(key, evaluation)} {value_cell(key, value, evaluation.view, interval=True).text}"


def whole_rows_line(evaluation: Evaluation, *, intervals: bool) -> str:
    board = board_of(evaluation)
    keys = ("exact_match", "hamming_loss")
    return " · ".join(named_value(key, board.value(key, interval=intervals), evaluation) for key in keys)


def line_text(evaluation: Evaluation, label: int) -> str:
    """Empty for a label whose answers are given."""
    board = board_of(evaluation)
    threshold = board.thresholds[label]
    if threshold is None:
        return ""
    return numbers.threshold_text(threshold, [board.tuning_sweep(label)], picked=bool(board.placed[label].rule))


def shared_threshold(evaluation: ManyLabels) -> str:
    """Empty unless all labels that have scores are at one."""
    board = evaluation.board
    lines = {label: threshold for label, threshold in enumerate(board.thresholds) if threshold is not None}
    distinct = set(lines.values())
    return numbers.threshold_text(distinct.pop(), map(board.tuning_sweep, lines)) if len(distinct) == 1 else ""


@serves(MANY_LABELS)
def thresholds_sentences(evaluation: ManyLabels) -> list[str]:
    placed = [each for each in evaluation.board.placed if each.threshold is not None]
    rules = Counter(each.rule for each in placed if each.rule)
    if not placed:
        return []
    if not rules and (shared := shared_threshold(evaluation)):
        facts = {"sign": comparison_sign(evaluation), "threshold": shared}
        return [tr("A label is predicted when its score is {sign} {threshold}.", **facts)]
    names = evaluation.board.names
    said = [tr("Each label has its own threshold.")]
    if len(names) <= _MOST_LISTED:
        listed = [f"{name} {line}" for label, name in enumerate(names) if (line := line_text(evaluation, label))]
        said = [tr("Each label has its own threshold: {thresholds}.", thresholds=listed)]
    for rule, count in rules.items():
        facts = {"rule": rule_name(rule, evaluation), "count": f"{count:,}", "labels": f"{len(placed):,}"}
        said.append(tr("The rule “{rule}” picked it for {count} of the {labels} labels.", **facts))
    return said


@serves(MANY_LABELS)
def thresholds_of_their_own(evaluation: ManyLabels) -> list[str]:
    return [] if shared_threshold(evaluation) else thresholds_sentences(evaluation)


def held_out_sentences(evaluation: Evaluation) -> list[str]:
    if not LABEL_RULES.covers(evaluation):
        return []
    board = board_of(evaluation)
    values = {key: board.held_out_value(key) for key in ("f1_micro", "f1_macro")}
    told = [named_value(key, value, evaluation) for key, value in values.items() if value]
    if not told:
        return [tr("Some label's rule cannot be cross-validated, so the averages have no held-out result.")]
    said = tr("On rows that they were not tuned on (five-fold cross-validation) the rules give {values}.", values=told)
    whole = [tr("That is for all rows, and not for this group alone.")] if evaluation.workspace.filters else []
    return [said, *whole]


@serves(MANY_LABELS)
def held_out_of_labels(evaluation: ManyLabels) -> list[str]:
    return held_out_sentences(evaluation)


def weakest_sentence(evaluation: ManyLabels) -> str:
    board = evaluation.board
    values = board.label_values("f1")
    lowest = [label for label in values.argsort(kind="stable")[:_WEAKEST].tolist() if values[label] < 1]
    told = [f"{board.names[label]} ({numbers.decimal(float(values[label]))})" for label in lowest]
    return tr("The labels with the lowest F1 are: {labels}.", labels=told) if told else ""
