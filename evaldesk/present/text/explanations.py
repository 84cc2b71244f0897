"""A metric or a cell, explained with the user's own class names and counts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import Formatter

import numpy as np

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.zones import Zones
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.metrics.policy import COST, POLICY_METRICS
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Basis, Value
from evaldesk.messages import first_few, msg, paragraph, tr
from evaldesk.present.scopes import MANY_CLASS, MANY_LABELS, TWO_CLASS
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import glossed_name, metric_name, wording_of
from evaldesk.present.text.names import CELL_NAMES, class_names, threshold_shown
from evaldesk.present.text.policy_facts import cost_parts, policy_facts
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.policy import goes_by_ledger
from evaldesk.workspace.evaluation.rows import named_cell
from evaldesk.workspace.state import View

Run = tuple[str, str | None]  # text, and the cell whose colour it has


@dataclass(frozen=True)
class Explanation:
    title: str
    question: str
    sentence: str
    formulas: tuple[tuple[Run, ...], ...] = ()
    notes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        formulas = ["".join(text for text, _ in formula) for formula in self.formulas]
        return [f"{self.title}: {self.question}", self.sentence, *formulas, *self.notes]


def emphasis(key: str | None) -> dict[str, float] | None:
    """How strongly each cell lights up: fully in the numerator, partly in the denominator alone, else faintly."""
    if key in Zones._fields:  # a cell is also selected just to type in it, so the others stay easy to read
        return {cell: 1.0 if cell == key else 0.6 for cell in Zones._fields}
    metric = TWO_CLASS_METRICS.get(key or "") or POLICY_METRICS.get(key or "")
    if key in ("f1", "fbeta"):
        numerator, denominator = ["tp"], ["fn", "fp"]
    elif metric and metric.share:
        numerator, denominator = map(list, metric.share)
    else:
        return None
    strengths = dict.fromkeys(Zones._fields, 0.3) | dict.fromkeys(denominator, 0.7) | dict.fromkeys(numerator, 1.0)
    # To a metric of one line, the reviewed rows are not flagged.
    return strengths if key in POLICY_METRICS else strengths | {"rp": strengths["fn"], "rn": strengths["tn"]}


def explain(evaluation: Evaluation, key: str) -> Explanation:
    if key in evaluation.cell_keys:
        return _explain_cell(evaluation, key)
    return variant_for(evaluation, _of_two_classes, _of_many_classes, _of_many_labels)(evaluation, key)


def _value_text(evaluation: Evaluation, key: str, value: Value) -> str:
    """A formula comes to a decimal, also in clinical use."""
    return numbers.value_text(key, value, View(unit=evaluation.view.unit))


def _value_facts(evaluation: Evaluation, key: str, value: Value) -> dict[str, str]:
    return {"value": _value_text(evaluation, key, value), "percent": numbers.percent(value.value or 0.0)}


def _worded(evaluation: Evaluation, key: str, facts: dict[str, str], remarks: Sequence[str] = ()) -> Explanation:
    """The metric's wording, filled in with `facts`."""
    wording = wording_of(key, evaluation)
    value = evaluation.value(key)
    if value.value is None:
        sentence = tr("It is undefined here. {reason}", reason=value.undefined)
    elif key == "chi_square" and evaluation.is_sampled:
        sentence = tr("It is {value} here, but that takes each case as an independent row, and so is no test.", **facts)
    else:
        sentence = wording.sentence.filled(**facts)
    notes = [tr("Also called: {names}.", names=wording.also)] if wording.also else []
    if Basis.RESTATED in value.basis:
        share = numbers.prevalence_text(evaluation.terms)
        said = tr("These are expected counts, restated for a prevalence of {share}.", share=share)
        sentence = paragraph([said, sentence])  # first, since they are not the counts in the grid
    notes += _about_sampling(evaluation, value)
    if value.left_out:
        notes.append(tr("Left out, since it is undefined for them: {classes}.", classes=first_few(value.left_out, 8)))
    if key == "mcc":
        notes.append(tr("It runs from −1 (always wrong) through 0 (no better than guessing) to +1 (always right)."))
        if value.value is None:
            notes.append(tr("scikit-learn prints 0 in this case, but the formula divides by zero."))
    notes += [*remarks, wording.ignores.filled(**facts)]
    return Explanation(glossed_name(key, evaluation), str(wording.question), sentence, notes=tuple(notes))


def _about_sampling(evaluation: Evaluation, value: Value) -> list[str]:
    if not evaluation.is_sampled or value.value is None:
        return []
    if not evaluation.has_intervals:
        return [tr("It has no interval, since no weighted or clustered rows are behind these counts.")]
    said = []
    if evaluation.weighted_by:
        rows = numbers.count(evaluation.rows_used)
        said.append(tr("It is an estimate for the population, from {rows} weighted rows.", rows=rows))
    if evaluation.clustered_by and value.low is not None:
        said.append(tr("Its interval allows for rows of one “{column}” being alike.", column=evaluation.clustered_by))
    return said


@serves(MANY_CLASS)
def _of_many_classes(evaluation: ManyClass, key: str) -> Explanation:
    return _of_many(evaluation, key, _always_the_largest(evaluation, key))


@serves(MANY_LABELS)
def _of_many_labels(evaluation: ManyLabels, key: str) -> Explanation:
    if key not in ("exact_match", "hamming_loss"):
        return _of_many(evaluation, key, [])
    score = numbers.decimal(evaluation.without_any_label(key))
    return _of_many(evaluation, key, [tr("Predicting no label at all would score: {score}.", score=score)])


def _of_many(evaluation: Evaluation, key: str, without_model: list[str]) -> Explanation:
    value = evaluation.value(key)
    matrix = evaluation.matrix
    hits, trials = value.fraction or (0, 0)
    counts = {"total": matrix.total, "right": matrix.right, "hits": hits, "trials": trials}
    facts = _value_facts(evaluation, key, value) | {name: numbers.count(number) for name, number in counts.items()}
    if part := wording_of(key, evaluation).part:
        facts["part"] = metric_name(part, evaluation)
    found = _worded(evaluation, key, facts)
    formula = ((facts["hits"], "tp"), (f" / {facts['trials']} = {facts['value']}", None))
    notes = (*found.notes, *without_model)
    return replace(found, formulas=(formula,) if value.fraction else (), notes=notes)


def _always_the_largest(evaluation: ManyClass, key: str) -> list[str]:
    """What a model that knows nothing would score."""
    matrix = evaluation.matrix
    metric = evaluation.metrics[key]
    if not (matrix.total and metric.of_counts_alone):
        return []
    largest = int(matrix.actual_totals.argmax())
    counts = np.zeros_like(matrix.counts)
    counts[:, largest] = matrix.actual_totals
    score = numbers.value_text(key, metric.of(Confusion(matrix.classes, counts), evaluation.terms))
    return [tr("Always answering “{label}” would score: {score}.", label=matrix.classes[largest], score=score)]


@serves(TWO_CLASS)
def _of_two_classes(evaluation: TwoClass, key: str) -> Explanation:
    value = evaluation.value(key)
    facts = _value_facts(evaluation, key, value) | _two_class_facts(evaluation, key, value)
    if goes_by_ledger(key, evaluation.terms):
        return _of_policy(evaluation, key, facts | policy_facts(evaluation, key, value))
    remarks = _cross_checks(evaluation, key, value)
    if evaluation.has_band and TWO_CLASS_METRICS[key].formula:
        remarks.append(tr("It is of the first line alone, so that FN and TN here hold the reviewed rows too."))
    found = _worded(evaluation, key, facts, remarks)
    formula = wording_of(key, evaluation).formula
    formulas = _formulas(evaluation, formula, facts, value) if formula else ()
    return replace(found, formulas=formulas, notes=(*found.notes, *_constant_answers(evaluation, key)))


def _of_policy(evaluation: TwoClass, key: str, facts: dict[str, str]) -> Explanation:
    value = evaluation.value(key)
    remarks = []
    if (
        evaluation.terms.cost_columns
        and POLICY_METRICS.get(key, COST).needs is not Needs.BAND
        and value.low is not None
    ):
        remarks.append(tr("Its interval allows for a few large amounts, also for one that these rows lack."))
    found = _worded(evaluation, key, facts, remarks)
    if key in ("cost", "policy_cost"):
        parts = () if value.value is None else (*cost_parts(evaluation, key), (f" = {facts['value']}", None))
        return replace(found, formulas=(parts,) if parts else ())
    formula = wording_of(key, evaluation).formula
    return replace(found, formulas=_formulas(evaluation, formula, facts, value) if formula else ())


def _two_class_facts(evaluation: TwoClass, key: str, value: Value) -> dict[str, str]:
    cells = evaluation.matrix.cells
    if Basis.RESTATED in value.basis or (key == "cost" and value.value is not None):
        cells = Cells(*map(float, evaluation.terms.restated(cells)))
    margins = ("positives", "negatives", "flagged", "passed", "total")
    amounts = {name: getattr(cells, name) for name in (*Cells._fields, *margins)}
    amounts["right"] = cells.tp + cells.tn
    if costs := evaluation.terms.costs:
        amounts |= {f"cost_{name}": cost for name, cost in costs._asdict().items()}

    def as_text(name: str) -> Callable[[float], str]:
        """A sum of weights reads as it does in the grid."""
        return numbers.count if evaluation.weighted_by and not name.startswith("cost") else numbers.amount

    positive, negative = class_names(evaluation)
    return {
        "positive": positive,
        "negative": negative,
        "beta2": f"{evaluation.terms.beta**2:g}",
        "t": threshold_shown(evaluation),
        **{name: as_text(name)(number) for name, number in amounts.items()},
    }


def _formulas(evaluation: Evaluation, formula: str, facts: dict[str, str], value: Value) -> tuple[tuple[Run, ...], ...]:
    symbols = facts | {cell: cell.upper() for cell in Zones._fields} | {"beta2": "β²", "t": "t"}

    def runs(template: str, values: dict[str, str]) -> list[Run]:
        found: list[Run] = []
        for literal, name, _, _ in Formatter().parse(template):
            found.append((literal, None))
            if name:
                found.append((values[name], name if name in Zones._fields else None))
        return found

    if "{t}" in formula and (evaluation.what_if or not facts["t"]):
        return (tuple(runs(formula, symbols)),)
    counted = formula.replace("n·", "{total}·", 1) if formula.startswith("n·") else formula.replace("/ n", "/ {total}")
    result = "" if value.value is None else f" = {facts['value']}"
    return tuple(runs(formula, symbols)), (("= ", None), *runs(counted, facts), (result, None))


def _cross_checks(evaluation: TwoClass, key: str, value: Value) -> list[str]:
    """The same result as another formula, or another tool, gives it."""
    if value.value is None:
        return []
    if key == "mcc" and Basis.RESTATED not in value.basis:
        chi = numbers.value_text("chi_square", evaluation.value("chi_square"))
        rows = numbers.count(evaluation.matrix.total)
        return [f"|MCC| = √(χ²/n) = √({chi} / {rows}) = {numbers.decimal(abs(value.value))}"]
    if value.p is not None and evaluation.is_sampled:
        return [tr("A score test that allows for the weights and clusters gives {p}.", p=numbers.p_text(value.p))]
    if value.p is not None:
        return _about_p(evaluation.matrix.cells, value.p)
    if key == "roc_auc" and value.se and not evaluation.is_sampled:
        half = z_for(evaluation.terms.level) * value.se
        plain = Value(value.value, max(0.0, value.value - half), min(1.0, value.value + half))
        said = tr(
            "The interval is made on the logit scale. The plain DeLong interval, which pROC prints, is {interval}.",
            interval=numbers.interval_text(key, plain),
        )
        return [said]
    return []


def _about_p(cells: Cells, p: float) -> list[str]:
    said = [tr("With one degree of freedom, {p}.", p=numbers.p_text(p))]
    fewest_expected = min(cells.positives, cells.negatives) * min(cells.flagged, cells.passed) / cells.total
    if fewest_expected < 5:
        said.append(tr("That is only rough, since chance alone would put fewer than 5 cases in a cell."))
    return said


def _constant_answers(evaluation: TwoClass, key: str) -> list[str]:
    """What a model that knows nothing would score."""
    cells = evaluation.matrix.cells
    metric = TWO_CLASS_METRICS[key]
    if not cells.total or metric.better == 0:
        return []
    if metric.measure:
        share = evaluation.terms.prevalence or cells.positives / cells.total
        entropy = -sum(part * math.log(part) for part in (share, 1 - share) if part)
        flat = {"roc_auc": 0.5, "average_precision": share, "brier": share * (1 - share), "log_loss": entropy}
        if key not in flat:
            return []
        return [tr("Giving every row the same score would get {score} at best.", score=numbers.decimal(flat[key]))]
    if metric.needs is Needs.PROBABILITIES and evaluation.value(key).value is None:
        return []
    up, down = (
        _value_text(evaluation, key, measure.of_cells(key, each, evaluation.terms, evaluation.threshold, draws=0))
        for each in cells.constant_answers()
    )
    positive, negative = class_names(evaluation)
    facts = {"positive": positive, "negative": negative, "up": up, "down": down}
    return [tr("Always answering “{positive}” would score: {up}. Always answering “{negative}”: {down}.", **facts)]


_CELL_SENTENCES = {
    "tp": msg("{count} were predicted “{positive}”, and really are."),
    "fn": msg("{count} were predicted “{negative}”, but really are “{positive}”."),
    "fp": msg("{count} were predicted “{positive}”, but really are “{negative}”."),
    "tn": msg("{count} were predicted “{negative}”, and really are."),
    "rp": msg("{count} were sent to review, and really are “{positive}”."),
    "rn": msg("{count} were sent to review, and really are “{negative}”."),
}


def _explain_cell(evaluation: Evaluation, key: str) -> Explanation:
    positive, negative = class_names(evaluation)
    grid = grid_of(evaluation)
    place = grid.place_of(*named_cell(key))
    notes = []
    if rows := grid.rows_behind(*place):
        notes.append(tr("That is an estimate for the population, {rows}.", rows=rows))
    if money := grid.money(*place):
        notes.append(tr("Their “{column}” adds up to {money}.", column=evaluation.terms.money_column, money=money))
    if key in Cells._fields:
        verdict = tr("A right answer") if key in ("tp", "tn") else tr("A mistake")
        notes += _about_name(key)
    else:
        verdict = tr("Left to a person")
        notes.append(tr("A reviewed row counts as rightly decided, at the price of its review."))
    sentence = _CELL_SENTENCES[key].filled(
        count=numbers.count(grid.count(*place)), positive=positive, negative=negative
    )
    return Explanation(f"{CELL_NAMES[key]} ({key.upper()})", verdict, sentence, notes=tuple(notes))


def _about_name(key: str) -> list[str]:
    reading = tr(
        "Read the name backwards. The second word, “{second}”, is the prediction. "
        "The first, “{first}”, says whether that prediction was right.",
        second=tr("positive") if key in ("tp", "fp") else tr("negative"),
        first=tr("true") if key in ("tp", "tn") else tr("false"),
    )
    also = {"fn": tr("Also called: a miss, a type II error."), "fp": tr("Also called: a false alarm, a type I error.")}
    return [reading, *([also[key]] if key in also else [])]
