"""For a meeting: the decision in a sentence, and what it gains and costs."""

from evaldesk.core.data.confusion import Cells
from evaldesk.messages import tr
from evaldesk.present.scopes import ANY, MANY_CLASS, MANY_LABELS, TEST_SET, TWO_CLASS
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.text import labels, numbers
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import class_names, comparison_sign, review_shown, source_name, threshold_shown
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.scenarios import baseline_of, is_of_this_data


@serves(ANY)
def decision_sentence(evaluation: Evaluation) -> str:
    return variant_for(evaluation, _of_two_classes, _of_many_classes, _of_many_labels)(evaluation)


def _line(evaluation: Evaluation) -> dict[str, str]:
    return {"sign": comparison_sign(evaluation), "threshold": threshold_shown(evaluation)}


@serves(TWO_CLASS)
def _of_two_classes(evaluation: TwoClass) -> str:
    label = class_names(evaluation)[0]
    cells = evaluation.matrix.cells
    counts = {"flagged": numbers.count(cells.flagged), "cases": numbers.count(cells.total)}
    if evaluation.what_if:
        return tr("Suppose that {flagged} of {cases} cases were called “{label}”.", label=label, **counts)
    if evaluation.threshold is None:
        return tr("The classifier calls {flagged} of {cases} cases “{label}”.", label=label, **counts)
    if evaluation.review is None:
        return tr("Call a case “{label}” when its score is {sign} {threshold}.", label=label, **_line(evaluation))
    return tr(
        "Call a case “{label}” when its score is {sign} {threshold}, else review it when {sign} {review}, "
        "and clear the rest.",
        label=label,
        review=review_shown(evaluation),
        **_line(evaluation),
    )


@serves(MANY_CLASS)
def _of_many_classes(evaluation: ManyClass) -> str:
    count = numbers.count(len(evaluation.classes))
    if evaluation.threshold is None or evaluation.what_if:
        return tr("Take the classifier's choice among {count} classes, for every case.", count=count)
    return tr(
        "Take the classifier's choice among {count} classes when its top score is {sign} {threshold}, "
        "and set the other cases aside.",
        count=count,
        **_line(evaluation),
    )


@serves(MANY_LABELS)
def _of_many_labels(evaluation: ManyLabels) -> str:
    count = numbers.count(len(evaluation.board.names))
    if not evaluation.has_scores:
        return tr("Give a case those of the {count} labels that the classifier names.", count=count)
    if shared := labels.shared_threshold(evaluation):
        facts = {"count": count, "sign": comparison_sign(evaluation), "threshold": shared}
        return tr("Give a case each of the {count} labels whose score is {sign} {threshold}.", **facts)
    return tr("Give a case each of the {count} labels whose score reaches that label's own threshold.", count=count)


@serves(TWO_CLASS)
def caught_and_missed(evaluation: TwoClass) -> list[str]:
    zones = evaluation.zones
    if not zones.total:
        return []
    facts = {name: numbers.count(getattr(zones, name)) for name in (*zones._fields, "positives", "negatives")}
    facts["label"] = class_names(evaluation)[0]
    if evaluation.has_band:
        return [
            tr(
                "Of the {positives} cases of “{label}”, it acts on {tp}, sends {rp} to review, and misses {fn}.",
                **facts,
            ),
            tr("Of the {negatives} others, it wrongly acts on {fp}, and sends {rn} to review.", **facts),
        ]
    said = tr(
        "It catches {tp} of the {positives} cases of “{label}” and misses {fn}, "
        "and wrongly flags {fp} of the {negatives} others.",
        **facts,
    )
    return [said, *_against_before(evaluation)]


def _against_before(evaluation: TwoClass) -> list[str]:
    """A what-if against the data, or else the line against the baseline among the scenarios."""
    if evaluation.what_if:
        before, name = evaluation.observed.cells, tr("the data")
    elif evaluation.workspace.scenarios:
        baseline = baseline_of(evaluation.workspace)
        if baseline.review is not None or not is_of_this_data(evaluation, baseline):
            return []
        before, name = baseline.counts.cells, tr("“{name}”", name=baseline.name)
    else:
        return []
    now = evaluation.matrix.cells
    gaps = Cells(
        *(
            numbers.signed(numbers.count(new - old)) if new != old else "±0"
            for new, old in zip(now, before, strict=True)
        )
    )
    return (
        []
        if now == before
        else [
            tr(
                "Against {name}, that is {tp} caught, {fn} missed and {fp} wrongly flagged.",
                name=name,
                **gaps._asdict(),
            )
        ]
    )


@serves(TEST_SET)
def on_the_test_set(evaluation: TwoClassScores) -> list[str]:
    test = evaluation.test
    assert test
    results = [
        f"{value_name(key, evaluation)} {numbers.with_interval(key, test.value(key), evaluation.view)}"
        for key in evaluation.keys_on_show
        if evaluation.test_totals_compare or key not in numbers.TOTAL_KEYS
    ]
    facts = {"name": source_name(test.workspace), "rows": numbers.count(test.rows_used), "results": results}
    said = tr("On the {rows} rows of the test set “{name}”, the same decision gives: {results}.", **facts)
    return [said] if results else []


@serves(MANY_CLASS)
def right_and_wrong(evaluation: ManyClass) -> list[str]:
    matrix = evaluation.matrix
    if not matrix.total:
        return []
    facts = {
        "answered": numbers.count(matrix.total),
        "right": numbers.count(matrix.right),
        "wrong": numbers.count(matrix.total - matrix.right),
    }
    said = [tr("Of the {answered} cases that it answers, it gets {right} right and {wrong} wrong.", **facts)]
    if evaluation.threshold is not None and not evaluation.what_if:
        said.append(tr("It sets {count} aside.", count=numbers.count(max(0, evaluation.cases - matrix.total))))
    return said


@serves(MANY_LABELS)
def labels_found(evaluation: ManyLabels) -> list[str]:
    cells = evaluation.matrix.cells
    facts = {name: numbers.count(getattr(cells, name)) for name in ("tp", "fn", "fp", "positives")}
    return [
        tr(
            "Of the {positives} labels that the cases have, it finds {tp} and misses {fn}. It wrongly adds {fp}.",
            **facts,
        )
    ]
