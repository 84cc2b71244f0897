"""What each control of the import dialog does to the workspace that is being tried."""

from dataclasses import replace
from typing import Any

from evaldesk.load.source import FileSource
from evaldesk.present.text.column_roles import with_role
from evaldesk.workspace.options.forms import listed
from evaldesk.workspace.state import Workspace


def change_reading(tried: Workspace, **fields: Any) -> Workspace:
    return replace(tried, reading=replace(tried.reading, **fields))


def change_dialect(tried: Workspace, field: str, value: Any) -> Workspace:
    """Another sheet, separator or encoding may give other columns, so their roles are guessed anew."""
    reading = replace(tried.reading.without_roles(), **{field: value})
    if field == "decimal":
        reading = replace(reading, decimal_chosen=True)
    return Workspace(tried.source, reading)


def set_join(tried: Workspace, other: FileSource | None, *, keep_roles: bool) -> Workspace:
    reading = tried.reading if keep_roles else tried.reading.without_roles()
    return replace(tried, reading=reading.joined_to(other))


def set_column_role(tried: Workspace, column: str, role: str | None) -> Workspace:
    reading = with_role(tried.reading, column, role)
    same_truth = (reading.truth, reading.labels) == (tried.reading.truth, tried.reading.labels)
    return Workspace(tried.source, reading, positive=tried.positive if same_truth else None)


def toggle_ignored(tried: Workspace, label: str) -> Workspace:
    if label in tried.reading.ignore:
        ignore = tuple(other for other in tried.reading.ignore if other != label)
    else:
        ignore = (*tried.reading.ignore, label)
    positive = None if label == tried.positive else tried.positive
    return replace(change_reading(tried, ignore=ignore), positive=positive)


def name_classes(tried: Workspace, text: str) -> Workspace:
    names = tuple(listed(text.replace("、", ",")))
    return replace(change_reading(tried, classes=names), positive=None)
