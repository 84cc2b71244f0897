"""Rows split into groups by a column, and filtered to one of them."""

from evaldesk.core.grouping import Grouping
from evaldesk.core.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.messages import msg
from evaldesk.workspace.caching import stage
from evaldesk.workspace.state import Filter, Split


def reads_the_file(_: object) -> float:
    return 10**12


@stage(keep=4, rows=reads_the_file)
def grouping(loaded: Loaded, split: Split) -> Grouping:
    if loaded.rows is None or not isinstance(loaded.data, Predictions):
        raise InputError(msg("Groups need a file of rows, and this is a table of counts."))
    return loaded.rows.grouping(split.column, loaded.data.rows, split.period, loaded.data.counts)


@stage(keep=4, rows=reads_the_file)
def parts(loaded: Loaded, filters: tuple[Filter, ...], split: Split) -> dict[str, Predictions]:
    """The groups that have rows, among the rows that the filters leave."""
    groups, within = grouping(loaded, split), filtered(loaded, filters)
    codes = groups.codes if within.rows is None else groups.codes[within.rows]
    return {name: within.only(mask) for code, name in enumerate(groups.names) if (mask := codes == code).any()}


def filtered(loaded: Loaded, filters: tuple[Filter, ...]) -> Predictions:
    if not filters:
        assert isinstance(loaded.data, Predictions)
        return loaded.data
    last = filters[-1]
    groups = parts(loaded, filters[:-1], last.split)
    if last.group not in groups:
        raise InputError(
            msg(
                "The column “{column}” has no group “{group}”. Its groups are: {groups}.",
                column=last.split.column,
                group=last.group,
                groups=list(groups),
            )
        )
    return groups[last.group]
