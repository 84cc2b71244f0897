"""A metric or a cell, explained with the user's own class names and counts."""

import math
from dataclasses import dataclass
from string import Formatter

import numpy as np

from evaldesk.core import many, measure
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.core.intervals import z_for
from evaldesk.core.metrics import METRICS, Needs
from evaldesk.core.values import Basis, Value
from evaldesk.messages import first_few, msg, tr
from evaldesk.present import numbers
from evaldesk.present.names import CELL_NAMES, class_names, threshold_shown
from evaldesk.present.wording import glossed_name, metric_name, wording_of
from evaldesk.workspace.evaluation import Evaluation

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
    """How strongly each cell lights up: fully in the numerator, partly in the denominator alone, else hardly."""
    if key in Cells._fields:  # a cell is also selected just to type in it, so the others stay easy to read
        return {cell: 1.0 if cell == key else 0.6 for cell in Cells._fields}
    metric = METRICS.get(key or "")
    parts = (("tp",), ("fn", "fp")) if key in ("f1", "fbeta") else metric.share if metric else None
    if parts is None:
        return None
    return {cell: 1.0 if cell in parts[0] else 0.6 if cell in parts[1] else 0.18 for cell in Cells._fields}


def explain(now: Evaluation, key: str) -> Explanation:
    if key in Cells._fields:
        return _explain_cell(now, key)
    wording, value = wording_of(key, now), now.value(key)
    facts = _facts(now, key, value)
    if value.value is None:
        sentence = tr("It is undefined here. {reason}", reason=value.undefined)
    else:
        sentence = wording.sentence.filled(**facts)
    notes = [*_particular(now, key, value), wording.ignores.filled(**facts), *_constant_answers(now, key)]
    if wording.also:
        notes.insert(0, tr("Also called: {names}.", names=wording.also))
    formulas = _formulas(now, wording.formula, facts, value) if wording.formula else _many_formula(key, facts, value)
    return Explanation(glossed_name(key, now), str(wording.question), sentence, formulas, tuple(notes))


def _facts(now: Evaluation, key: str, value: Value) -> dict[str, str]:
    facts = {"value": numbers.value_text(key, value), "percent": numbers.percent(value.value or 0.0)}
    if not now.binary:
        hits, trials = value.fraction or (0, 0)
        counts = {"total": now.matrix.total, "right": int(now.matrix.counts.trace()), "hits": hits, "trials": trials}
        part = "recall" if key == "balanced_accuracy" else key.partition("_")[0]
        words = {"k": key.removeprefix("top_"), "part": metric_name(part, now) if part in many.PER_CLASS else ""}
        return facts | words | {name: numbers.count(number) for name, number in counts.items()}
    cells = now.matrix.cells
    if Basis.RESTATED in value.basis or (key == "cost" and value.value is not None):
        cells = Cells(*map(float, now.terms.restated(cells)))
    margins = ("positives", "negatives", "flagged", "passed", "total")
    amounts = {name: getattr(cells, name) for name in (*Cells._fields, *margins)} | {"right": cells.tp + cells.tn}
    amounts |= {f"cost_{name}": cost for name, cost in zip(Cells._fields, now.terms.costs or (), strict=False)}
    positive, negative = class_names(now)
    words = {"positive": positive, "negative": negative, "beta2": f"{now.terms.beta**2:g}", "t": threshold_shown(now)}
    return facts | words | {name: numbers.amount(number) for name, number in amounts.items()}


def _formulas(now: Evaluation, formula: str, facts: dict[str, str], value: Value) -> tuple[tuple[Run, ...], ...]:
    symbols = facts | {cell: cell.upper() for cell in Cells._fields} | {"beta2": "β²", "t": "t"}

    def runs(template: str, values: dict[str, str]) -> list[Run]:
        found: list[Run] = []
        for literal, name, _, _ in Formatter().parse(template):
            found.append((literal, None))
            if name:
                found.append((values[name], name if name in Cells._fields else None))
        return found

    if "{t}" in formula and (now.what_if or not facts["t"]):
        return (tuple(runs(formula, symbols)),)
    counted = formula.replace("n·", "{total}·", 1) if formula.startswith("n·") else formula.replace("/ n", "/ {total}")
    result = "" if value.value is None else f" = {facts['value']}"
    return tuple(runs(formula, symbols)), (("= ", None), *runs(counted, facts), (result, None))


def _many_formula(key: str, facts: dict[str, str], value: Value) -> tuple[tuple[Run, ...], ...]:
    if value.value is None or not value.fraction or "hits" not in facts:
        return ()
    return (((facts["hits"], "tp"), (f" / {facts['trials']} = {facts['value']}", None)),)


def _particular(now: Evaluation, key: str, value: Value) -> list[str]:
    notes = []
    if Basis.RESTATED in value.basis:
        share = numbers.exact_percent(now.terms.prevalence or 0)
        notes.append(tr("These are expected counts, restated for a prevalence of {share}.", share=share))
    if value.left_out:
        left_out = first_few(value.left_out, 8)
        notes.append(tr("Left out, since it is undefined for them: {classes}.", classes=left_out))
    if key == "mcc":
        notes.append(tr("It runs from −1 (always wrong) through 0 (no better than guessing) to +1 (always right)."))
        if value.value is None:
            notes.append(tr("scikit-learn prints 0 in this case, but the formula divides by zero."))
        elif now.binary and Basis.RESTATED not in value.basis:
            chi = numbers.value_text("chi_square", now.value("chi_square"))
            notes.append(
                f"|MCC| = √(χ²/n) = √({chi} / {numbers.count(now.matrix.total)}) = {numbers.decimal(abs(value.value))}"
            )
    if key == "roc_auc" and value.value is not None and value.se:
        half = z_for(now.terms.level) * value.se
        plain = Value(value.value, max(0.0, value.value - half), min(1.0, value.value + half))
        notes.append(
            tr(
                "The interval is made on the logit scale. The plain DeLong interval, which pROC prints, is {interval}.",
                interval=numbers.interval_text(key, plain),
            )
        )
    return notes


def _constant_answers(now: Evaluation, key: str) -> list[str]:
    """What a model that knows nothing would score."""
    matrix, names = now.matrix, class_names(now)
    if not matrix.total or key in ("prevalence", "flagged", "answered") or key.startswith("top_"):
        return []
    if not now.binary:
        largest = int(matrix.actual_totals.argmax())
        counts = np.zeros_like(matrix.counts)
        counts[:, largest] = matrix.actual_totals
        score = numbers.value_text(key, many.overall(Confusion(matrix.classes, counts), key, now.terms.level))
        return [tr("Always answering “{label}” would score: {score}.", label=names[largest], score=score)]
    cells, metric = matrix.cells, METRICS[key]
    if metric.measure:
        share = now.terms.prevalence or cells.positives / cells.total
        entropy = -sum(part * math.log(part) for part in (share, 1 - share) if part)
        flat = {"roc_auc": 0.5, "average_precision": share, "brier": share * (1 - share), "log_loss": entropy}
        if key not in flat:
            return []
        return [tr("Giving every row the same score would get {score} at best.", score=numbers.decimal(flat[key]))]
    if metric.needs is Needs.PROBABILITIES and now.value(key).value is None:
        return []
    always = cells.constant_answers()
    up, down = (numbers.value_text(key, measure.of_cells(key, each, now.terms, now.threshold, 0)) for each in always)
    return [
        tr(
            "Always answering “{positive}” would score: {up}. Always answering “{negative}”: {down}.",
            positive=names[0],
            negative=names[1],
            up=up,
            down=down,
        )
    ]


_CELL_SENTENCES = {
    "tp": msg("{count} were predicted “{positive}”, and really are."),
    "fn": msg("{count} were predicted “{negative}”, but really are “{positive}”."),
    "fp": msg("{count} were predicted “{positive}”, but really are “{negative}”."),
    "tn": msg("{count} were predicted “{negative}”, and really are."),
}


def _explain_cell(now: Evaluation, key: str) -> Explanation:
    positive, negative = class_names(now)
    count = numbers.count(getattr(now.matrix.cells, key))
    reading = tr(
        "Read the name backwards. The second word, “{second}”, is the prediction. "
        "The first, “{first}”, says whether that prediction was right.",
        second=tr("positive") if key[1] == "p" else tr("negative"),
        first=tr("true") if key[0] == "t" else tr("false"),
    )
    also = {"fn": tr("Also called: a miss, a type II error."), "fp": tr("Also called: a false alarm, a type I error.")}
    return Explanation(
        f"{CELL_NAMES[key]} ({key.upper()})",
        tr("A right answer") if key[0] == "t" else tr("A mistake"),
        _CELL_SENTENCES[key].filled(count=count, positive=positive, negative=negative),
        notes=(reading, *([also[key]] if key in also else [])),
    )
