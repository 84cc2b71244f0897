"""The menus that choose the column of weights, and that of clusters."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.controls import entry
from evaldesk.load.loaded import Loaded, columns_in_roles
from evaldesk.load.source import Reading
from evaldesk.messages import tr
from evaldesk.present.text.names import short
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_MOST_OFFERED = 30  # the import dialog has the others


def offer_weights(desk: Desk, menu: QMenu) -> None:
    loaded = desk.evaluation.loaded
    columns = [*loaded.kinds.weights, *(name for name in _free_columns(loaded) if name in loaded.kinds.numbers)]
    _offer(desk, menu, columns, loaded.reading.weight, edits.set_weight)


def offer_clusters(desk: Desk, menu: QMenu) -> None:
    loaded = desk.evaluation.loaded
    repeated = [loaded.repeated_id.column] if loaded.repeated_id else []
    columns = [*repeated, *(name for name in _free_columns(loaded) if name not in loaded.kinds.fractions)]
    _offer(desk, menu, columns, loaded.reading.cluster, edits.set_cluster)


def _free_columns(loaded: Loaded) -> list[str]:
    taken = {*columns_in_roles(replace(loaded.reading.sampled_as(Reading()), on=None)), *loaded.class_columns}
    return [name for name in loaded.columns if name not in taken]


def _offer(
    desk: Desk,
    menu: QMenu,
    columns: Iterable[str],
    in_use: str | None,
    edit: Callable[[Evaluation, str | None], Workspace],
) -> None:
    entry(menu, tr("(none)"), partial(desk.apply, edit, None), checked=in_use is None)
    for name in dict.fromkeys([*list(columns)[:_MOST_OFFERED], *filter(None, [in_use])]):
        entry(menu, short(name, 60), partial(desk.apply, edit, name), checked=name == in_use)
