"""Rows split into groups by a column, and filtered to one of them."""

from evaldesk.core.data.grouping import Grouping
from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.caching import reads_the_file, stage
from evaldesk.workspace.state import Filter, Split

NEEDS_ROWS_FOR_GROUPS = msg("Groups need a file of rows, and this is a table of counts.")


@stage(keep=4, work=reads_the_file)
def grouping(loaded: Loaded, split: Split) -> Grouping:
    if loaded.rows is None or not isinstance(loaded.data, Predictions):
        raise InputError(NEEDS_ROWS_FOR_GROUPS)
    return loaded.rows.grouping(split.column, loaded.data.rows, split.period, loaded.data.sampling.counts)


@stage(keep=4, work=reads_the_file)
def rows_by_group(loaded: Loaded, filters: tuple[Filter, ...], split: Split) -> dict[str, Predictions]:
    """The groups that have rows, among the rows that the filters leave."""
    groups = grouping(loaded, split)
    within = filtered(loaded, filters)
    codes = groups.codes_of(within.rows)
    return {name: within.only(mask) for code, name in enumerate(groups.names) if (mask := codes == code).any()}


def filtered(loaded: Loaded, filters: tuple[Filter, ...]) -> Predictions:
    if not filters:
        assert isinstance(loaded.data, Predictions)
        return loaded.data
    last = filters[-1]
    groups = rows_by_group(loaded, filters[:-1], last.split)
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
