"""What is wrong, in this data's numbers, and what to read instead."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.thresholds.picks import Rule, reproducing_threshold
from evaldesk.messages import counted, first_few, paragraph, tr
from evaldesk.present.scopes import BAND, BOTH_CLASSES, ONE_TRUTH, PICKS, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.serving import gathered, serves
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import class_names, threshold_shown
from evaldesk.present.warnings.caution import Caution
from evaldesk.present.warnings.reading import answers_of_no_class
from evaldesk.workspace import edits
from evaldesk.workspace.edits import Edit
from evaldesk.workspace.evaluation import Evaluation, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.subgroups import FEW

_NOT_FOOLED = ("mcc", "kappa", "youden", "balanced_accuracy", "recall_macro", "f1_macro", "lr_positive", "lr_negative")


@serves(ONE_TRUTH)
def one_class(evaluation: Evaluation) -> Iterator[Caution]:
    matrix = evaluation.rows_matrix
    names = class_names(evaluation)
    total = numbers.count(matrix.total)
    if np.count_nonzero(matrix.actual_totals) == 1:
        yield Caution(
            "one_class_present",
            tr(
                "All {total} rows really are “{label}”, so nothing shows whether the classes are told apart. "
                "All that can be read is how many were predicted so: {right}.",
                total=total,
                label=names[int(matrix.actual_totals.argmax())],
                right=numbers.count(matrix.right),
            ),
            [(tr("Show all rows"), partial(edits.change, filters=()))] if evaluation.workspace.filters else [],
        )
    if _gives_one_answer(evaluation) and not _is_unchosen(evaluation):
        yield Caution(
            "one_class_predicted",
            tr(
                "All {total} rows are predicted “{label}”. That takes no model, however good a metric may look.",
                total=total,
                label=names[int(matrix.predicted_totals.argmax())],
            ),
            _balancing(evaluation),
        )


@serves(TWO_CLASS_SCORES)
def threshold_unchosen(evaluation: TwoClassScores) -> Iterator[Caution]:
    if _is_unchosen(evaluation) and _gives_one_answer(evaluation):
        matrix = evaluation.rows_matrix
        said = tr(
            "All {total} rows are predicted “{label}” at {threshold}, which is only where the threshold starts. "
            "Choose one before reading the metrics.",
            total=numbers.count(matrix.total),
            label=class_names(evaluation)[int(matrix.predicted_totals.argmax())],
            threshold=threshold_shown(evaluation),
        )
        yield Caution("one_class_predicted", said, _balancing(evaluation))


def _gives_one_answer(evaluation: Evaluation) -> bool:
    has_one = np.count_nonzero(evaluation.rows_matrix.predicted_totals) == 1
    return bool(has_one and not (BAND.covers(evaluation) and evaluation.zones.reviewed))


def _is_unchosen(evaluation: Evaluation) -> bool:
    """Of the threshold of scores that vary on a scale of their own. A probability's 0.5 is the model's own answer."""
    workspace = evaluation.workspace
    if workspace.threshold is not None or workspace.rule or evaluation.what_if:
        return False
    if not TWO_CLASS_SCORES.covers(evaluation):
        return False
    lowest, highest = evaluation.sweep.extent
    return evaluation.sweep.kind is ScoreKind.OTHER and lowest < highest


def _balancing(evaluation: Evaluation) -> list[tuple[str, Edit]]:
    """A threshold that gives both answers, where the line can be moved."""
    if not PICKS.covers(evaluation) or evaluation.workspace.test_set:
        return []
    return [(tr("Pick a threshold"), partial(edits.set_rule, rule=Rule("youden")))]


def sound_keys(evaluation: Evaluation) -> list[str]:
    """Of the metrics that are on show, are defined, and see through a constant answer."""
    return [key for key in evaluation.keys_on_show if key in _NOT_FOOLED and evaluation.value(key).value is not None]


def _instead_of_accuracy(evaluation: Evaluation) -> list[str]:
    """Sound metrics, or else the counts themselves."""
    if sound := sound_keys(evaluation):
        return [tr("Read {instead} instead.", instead=[metric_name(key, evaluation) for key in sound])]
    return gathered(evaluation, _right_in_each_class)


@serves(TWO_CLASS)
def _right_in_each_class(evaluation: TwoClass) -> Iterator[str]:
    if evaluation.has_band:  # these would be no cells of the grid
        return
    cells = evaluation.matrix.cells
    positive, negative = class_names(evaluation)
    counts = {name: numbers.count(getattr(cells, name)) for name in ("tp", "positives", "tn", "negatives")}
    yield tr(
        "The model is right on {tp} of {positives} “{positive}”, and on {tn} of {negatives} “{negative}”.",
        positive=positive,
        negative=negative,
        **counts,
    )


@serves(ONE_TRUTH)
def no_better_than_constant(evaluation: Evaluation) -> Iterator[Caution]:
    matrix = evaluation.matrix
    prevalence = evaluation.terms.prevalence
    accuracy = evaluation.value("accuracy").value
    if accuracy is None or (evaluation.review is not None and "accuracy" not in evaluation.keys_on_show):
        return
    if prevalence is None:
        largest = int(matrix.actual_totals.argmax())
        constant = matrix.actual_totals[largest].item() / matrix.total
        beaten = matrix.right > matrix.actual_totals[largest].item()
    else:
        largest = 1 if prevalence < 0.5 else 0
        constant = max(prevalence, 1 - prevalence)
        beaten = accuracy > constant + 1e-15
    if TWO_CLASS.covers(evaluation) and evaluation.terms.costs:
        cost = evaluation.quick_value(evaluation.cost_key).value
        others = evaluation.constant_costs()
        beaten = beaten or all(cost is not None and other is not None and cost < other for other in others)
    if not beaten:
        said = tr(
            "Accuracy misleads here: it is {accuracy}, and always answering “{label}” scores {constant}.",
            accuracy=numbers.metric_number("accuracy", accuracy, view=evaluation.view),
            label=class_names(evaluation)[largest],
            constant=numbers.metric_number("accuracy", constant, view=evaluation.view),
        )
        show = partial(edits.show_metric, key="balanced_accuracy", shown=True)
        is_needed = not sound_keys(evaluation) and "balanced_accuracy" not in evaluation.keys_on_show
        remedies = [(tr("Show balanced accuracy"), show)] if is_needed else []
        yield Caution("no_better_than_constant", paragraph([said, *_instead_of_accuracy(evaluation)]), remedies)


@serves(TWO_CLASS_SCORES)
def scores_reversed(evaluation: TwoClassScores) -> Iterator[Caution]:
    if evaluation.what_if:
        return
    auc = evaluation.value("roc_auc")
    lower = evaluation.workspace.lower_is_positive
    if auc.value is not None and auc.se is not None and auc.value + auc.se < 0.5:
        yield Caution(
            "scores_reversed",
            tr(
                "The scores run the wrong way for “{label}”: ROC AUC is {auc}, below the 0.5 of guessing. "
                "Check the positive class and the direction before reading any metric.",
                label=class_names(evaluation)[0],
                auc=numbers.decimal(auc.value, bounds=(0, 0.5)),
            ),
            [(tr("Reverse the direction"), partial(edits.set_lower_is_positive, lower=not lower))],
        )


@serves(TWO_CLASS_SCORES)
def predicted_differs(evaluation: TwoClassScores) -> Iterator[Caution]:
    if evaluation.what_if or evaluation.against_rest:  # the file's labels then answer another question
        return
    by_own_label = evaluation.sweep_by_own_label
    if by_own_label is None:
        return
    cells = by_own_label.cells(evaluation.threshold)
    if not cells.fn and not cells.fp:
        return
    said = counted(
        "The file's own predictions, in “{column}”, differ from this threshold's on {n:,} row.",
        "The file's own predictions, in “{column}”, differ from this threshold's on {n:,} rows.",
        cells.fn + cells.fp,
        column=evaluation.loaded.reading.predicted,
    )
    threshold = reproducing_threshold(by_own_label, evaluation.unfiltered.first_threshold)
    if threshold is None:
        yield Caution("predicted_differs", tr("{said} No threshold reproduces them.", said=said))
    else:
        shown = numbers.shortest(threshold)
        yield Caution(
            "predicted_differs",
            tr("{said} A threshold of {threshold} reproduces them.", said=said, threshold=shown),
            [(tr("Use {threshold}", threshold=shown), partial(edits.set_threshold, threshold=threshold))],
        )


@serves(BOTH_CLASSES)
def prevalence_assumed(evaluation: TwoClass) -> Iterator[Caution]:
    """A study often chooses its cases by their diagnosis, and its predictive values then hold nowhere else."""
    if evaluation.view.clinical and evaluation.terms.prevalence is None:
        cells = evaluation.matrix.cells
        said = tr(
            "PPV and NPV hold only where {share} are “{label}”, as here. Give the prevalence where it will be used.",
            share=numbers.percent(cells.positives / cells.total),
            label=class_names(evaluation)[0],
        )
        yield Caution("prevalence_assumed", said)


@serves(ONE_TRUTH)
def few_cases(evaluation: Evaluation) -> Iterator[Caution]:
    sizes = evaluation.rows_matrix.actual_totals
    strangers = answers_of_no_class(evaluation)  # they have a warning of their own
    few = [index for index in np.flatnonzero(sizes < FEW).tolist() if index not in strangers]
    if len(few) and evaluation.matrix.total and evaluation.has_intervals:
        names = class_names(evaluation)
        listed = first_few((tr("“{label}” has {count}", label=names[index], count=sizes[index]) for index in few), 5)
        yield Caution(
            "few_cases",
            tr(
                "Fewer than {few} rows in a class: {classes}. One row moves the metrics a long way, so read the "
                "intervals and not the values.",
                few=FEW,
                classes=listed,
            ),
        )
