"""What else each column could be used as, once the roles are chosen."""

from collections.abc import Callable, Sequence

from evaldesk.load import words
from evaldesk.load.loaded import ColumnKinds, columns_in_roles
from evaldesk.load.roles.columns.agreement import shares_classes
from evaldesk.load.roles.columns.class_sets import named_sets
from evaldesk.load.roles.columns.survey import Column, Survey
from evaldesk.load.rows.group_by import are_dates
from evaldesk.load.source import Reading

_MOST_OFFERED = 200  # columns that are looked at; any of the rest may be tried as a score


def column_kinds(survey: Survey, reading: Reading, class_columns: Sequence[str]) -> ColumnKinds:
    offered = [survey[name] for name in survey.table.columns[:_MOST_OFFERED]]
    taken = {*columns_in_roles(reading), *class_columns}
    truth = survey[reading.truth] if reading.truth in survey.place else None

    def those(holds: Callable[[Column], object]) -> tuple[str, ...]:
        return tuple(column.name for column in offered if holds(column))

    def is_answer(column: Column) -> bool:
        if truth is None or not column.label_like or not shares_classes(column, truth):
            return False
        is_rating = column.numeric and len(column.labels) > len(truth.labels)
        return not is_rating

    def is_spare_fraction(column: Column) -> bool:
        return column.scalar and column.fractional and column.name not in taken

    def is_weight(column: Column) -> bool:
        is_free = column.name not in taken or column.name == reading.count
        named = is_free and words.says_weight(column.name, survey.table.columns)
        return named and column.scalar and not (column.values < 0).any()

    named_as_outputs = those(lambda column: is_spare_fraction(column) and words.score_rank(column.name))
    return ColumnKinds(
        labels=those(lambda column: column.label_like),
        answers=those(is_answer),
        numbers=(*those(lambda column: column.numeric and not column.serial), *survey.table.columns[_MOST_OFFERED:]),
        fractions=those(lambda column: column.scalar and column.fractional),
        outputs=named_as_outputs or those(lambda column: is_spare_fraction(column) and column.probability),
        class_sets=_other_class_sets(survey, truth, class_columns) if truth else (),
        ids=those(lambda column: column.serial),
        weights=tuple(name for name in survey.table.columns if is_weight(survey[name])),
        dates=those(lambda column: not column.numeric and are_dates(survey.table.sample[column.name])),
    )


def _other_class_sets(survey: Survey, truth: Column, own: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Those laid out as the first model's are: a column for each class, or one of lists."""
    if not own or not all(name in survey.place for name in own):
        return ()
    spare = [column for column in survey.without(tuple(own)) if column.fractional]
    first = survey[own[0]]
    if not first.scalar:
        return tuple((column.name,) for column in spare if column.values.shape == first.values.shape)
    sets = named_sets([column for column in spare if column.scalar], sorted(truth.labels.values()))
    return tuple(tuple(column.name for column in each) for each in sets if len(each) == len(own))
