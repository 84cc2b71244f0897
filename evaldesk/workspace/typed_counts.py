"""A matrix from counts that were typed, with or without names for its classes."""

from collections import Counter
from collections.abc import Sequence

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES, Confusion
from evaldesk.core.data.labels import label_key
from evaldesk.errors import InputError
from evaldesk.messages import msg

DEFAULT_CLASSES = ("positive", "negative")


def table_of(counts: Sequence[Sequence[int]] | Ints, classes: Sequence[str] | None = None) -> Confusion:
    if classes is None:
        classes = DEFAULT_CLASSES if len(counts) == 2 else [str(index) for index in range(len(counts))]
    if len(classes) != len(counts):
        raise InputError(
            msg("The table has {rows} rows, but {names} class names were given.", rows=len(counts), names=len(classes))
        )
    for name, times in Counter(map(label_key, classes)).items():
        if times > 1:
            raise InputError(msg("“{key}” is given twice in {name}.", key=name, name="--classes"))
    if len(classes) > MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    return Confusion.of(classes, counts)
