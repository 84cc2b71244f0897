"""The roles that a column can have, and what an import would give."""

from dataclasses import replace
from typing import Any

from evaldesk.load.source import Reading
from evaldesk.messages import counted, first_few, msg, tr
from evaldesk.present import numbers
from evaldesk.present.names import class_names, short
from evaldesk.present.warnings import skipped_causes
from evaldesk.workspace.evaluation import Evaluation

ROLES = {
    "truth": msg("Truth"),
    "scores": msg("Score"),
    "predicted": msg("Predicted label"),
    "confidence": msg("Its confidence"),
    "class_scores": msg("One class's score"),
    "count": msg("Count"),
}
_SEVERAL = ("scores", "class_scores")
_WAYS_TO_SCORE = ("scores", "class_scores", "confidence")


def _is(entry: str, column: str) -> bool:
    """A class's score may be given as LABEL=COLUMN."""
    return entry == column or entry.endswith(f"={column}")


def has_role(reading: Reading, column: str, role: str) -> bool:
    held = getattr(reading, role)
    return any(_is(entry, column) for entry in held) if role in _SEVERAL else held == column


def with_role(reading: Reading, column: str, role: str | None) -> Reading:
    """A column has one role, and a file one way of giving scores. Several scores are several models."""
    changes: dict[str, Any] = {}
    for each in ROLES:
        held = getattr(reading, each)
        dropped = each != role and each in _WAYS_TO_SCORE and role in _WAYS_TO_SCORE
        if each in _SEVERAL:
            kept = () if dropped else tuple(entry for entry in held if not _is(entry, column))
            changes[each] = (*kept, column) if each == role else kept
        else:
            changes[each] = column if each == role else None if dropped or held == column else held
    return replace(reading, settled=True, **changes)


def class_counts(now: Evaluation) -> str:
    pairs = zip(class_names(now), now.observed.actual_totals.tolist(), strict=True)
    listed = first_few((f"{short(name, 24)}: {numbers.count(rows)}" for name, rows in pairs), 6)
    said = tr("{rows} · {classes}", rows=counted("{n:,} row", "{n:,} rows", now.rows_used), classes=listed)
    return said + (" · " + tr("left out: {causes}", causes="; ".join(skipped_causes(now))) if now.rows_skipped else "")
