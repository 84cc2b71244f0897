"""The roles that a column can have, and what an import would give."""

from dataclasses import replace
from typing import Any

from evaldesk.core.data.sampling import Tally
from evaldesk.load.loaded import Loaded, Reasons
from evaldesk.load.source import ModelColumns, Reading
from evaldesk.messages import clauses, counted, first_few, msg, tr
from evaldesk.present.scopes import OF_A_FILE
from evaldesk.present.text import numbers
from evaldesk.present.text.names import as_role, class_names, short
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels

ROLES = {
    "truth": msg("Truth"),
    "scores": msg("Score"),
    "predicted": msg("Predicted label"),
    "confidence": msg("Its confidence"),
    "class_scores": msg("One class's score"),
    "labels": msg("One of many labels"),
    "count": msg("Count"),
    "weight": msg("Weight"),
    "cluster": msg("Cluster"),
}
_SEVERAL = ("scores", "class_scores", "labels")
_WAYS_TO_SCORE = ("scores", "class_scores", "confidence")


def _names(entry: str, column: str, role: str) -> bool:
    """A class's score may be given as LABEL=COLUMN, and one of many labels as TRUTH=OUTPUT."""
    return entry == column or entry.endswith(f"={column}") or (role == "labels" and entry.startswith(f"{column}="))


def has_role(reading: Reading, column: str, role: str) -> bool:
    held = getattr(reading, role)
    return any(_names(entry, column, role) for entry in held) if role in _SEVERAL else held == column


def with_role(reading: Reading, column: str, role: str | None) -> Reading:
    """A column has one role, and a file one way of giving scores. Several scores are several models."""
    changes: dict[str, Any] = {each: _without(reading, each, column) for each in ROLES}
    if role in _WAYS_TO_SCORE:
        changes |= {each: getattr(Reading(), each) for each in _WAYS_TO_SCORE if each != role}
    if role is not None:
        changes[role] = (*changes[role], column) if role in _SEVERAL else column
    if role == "labels":
        changes |= {"truth": None, "scores": (), "predicted": None, "confidence": None, "class_scores": ()}
    elif role == "truth":
        changes["labels"] = ()
    if changes["truth"] != reading.truth:
        changes["ignore"] = ()
    if changes["class_scores"] != reading.class_scores:
        changes["classes"] = ()
    others = tuple(model for model in reading.others if not _has_column(model, column) and not changes["labels"])
    return replace(reading, settled=True, others=others, **changes)


def _has_column(model: ModelColumns, column: str) -> bool:
    return any(has_role(Reading().of_model(model), column, role) for role in ROLES)


def _without(reading: Reading, role: str, column: str) -> tuple[str, ...] | str | None:
    """What the role holds once the column has left it."""
    held = getattr(reading, role)
    if role in _SEVERAL:
        return tuple(entry for entry in held if not _names(entry, column, role))
    return None if held == column else held


def columns_by_role(evaluation: Evaluation) -> dict[str, list[str]]:
    """Empty for counts and for simulated rows, which come from no columns."""
    return _by_role(evaluation.loaded) if OF_A_FILE.covers(evaluation) else {}


def other_roles(other: Loaded, first: Loaded) -> str:
    """Where a compared file's truth or outputs are in other columns than the first's. Empty if none is."""
    of_first, of_other = _by_role(first), _by_role(other)
    if other.reading.join:
        del of_other["truth"]
    return clauses(as_role(role, names) for role, names in of_other.items() if names != of_first.get(role))


def _by_role(loaded: Loaded) -> dict[str, list[str]]:
    read = loaded.reading
    held: dict[str, Any] = {role: getattr(read, role) for role in ROLES} | {"class_scores": ()}
    held["labels" if read.labels else "class_scores"] = loaded.class_columns
    return {role: list(names) if role in _SEVERAL else [names] for role, names in held.items() if names}


def columns_used(evaluation: Evaluation) -> str:
    parts = [as_role(role, names) for role, names in columns_by_role(evaluation).items()]
    return tr("Columns used: {columns}.", columns=clauses(parts)) if parts else ""


def reasons_text(reasons: Reasons) -> str:
    """Why these columns fit their role, and what speaks against them."""
    said = clauses(reasons.pro) or tr("nothing speaks for it")
    if reasons.contra:
        said = tr("{pro}. Against: {contra}", pro=said, contra=clauses(reasons.contra))
    chosen = as_role(reasons.role, (short(name, 30) for name in reasons.columns))
    return tr("{chosen}: {reasons}.", chosen=chosen, reasons=said)


def class_counts(evaluation: Evaluation) -> str:
    if isinstance(evaluation, ManyLabels):
        pairs = zip(evaluation.board.names, evaluation.board.tallied(Tally.ROWS).positives.tolist(), strict=True)
    else:
        pairs = zip(class_names(evaluation), evaluation.observed_rows.actual_totals.tolist(), strict=True)
    listed = first_few((f"{short(name, 24)}: {numbers.count(rows)}" for name, rows in pairs), 6)
    said = tr("{rows} · {classes}", rows=counted("{n:,} row", "{n:,} rows", evaluation.rows_used), classes=listed)
    return said + (
        " · " + tr("left out: {causes}", causes="; ".join(skipped_causes(evaluation)))
        if evaluation.rows_skipped
        else ""
    )


def skipped_causes(evaluation: Evaluation, lines: bool = True) -> list[str]:
    causes = []
    for skipped in evaluation.loaded.skipped:
        first = [str(line) for line in skipped.lines[:5]]
        if skipped.count > len(first):
            first.append("…")
        facts = {"count": numbers.count(skipped.count), "cause": skipped.cause}
        if lines and skipped.lines:
            causes.append(tr("{cause}: {count} (line {lines})", lines=first, **facts))
        else:
            causes.append(tr("{cause}: {count}", **facts))
    return causes
