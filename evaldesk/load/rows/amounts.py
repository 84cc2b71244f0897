"""A column of money, to each row's amount."""

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.errors import InputError
from evaldesk.load.formats.content import reading_from
from evaldesk.load.tables.labels import as_text
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.load.tables.table import Table
from evaldesk.messages import Message, msg

_CURRENCY = r"[A-Z]{0,2}\p{Sc}|[円元]|\b[A-Z]{3}\b"  # $, US$, 円, EUR
_IN_BRACKETS = r"^\((.*)\)$"  # as accounts write a negative amount


def read_amounts(table: Table, wanted: str, used: Ints | None) -> Floats:
    """Of the `used` rows. Another row's amount may be anything."""
    name = table.find(wanted)
    with reading_from(table.name):
        column = table.read([name], {name}).to_series()
    cells = column if used is None else column.gather(used)

    def refusal(place: int, fault: Message) -> InputError:
        row = place if used is None else int(used[place])
        return InputError(msg("{place}: {fault}", place=table.place(row, name), fault=fault))

    def text_at(place: int) -> str:
        return (as_text(cells.slice(place, 1)).item() or "").strip()[:60]

    bare = cells
    if isinstance(cells.dtype, pl.String | pl.Categorical | pl.Enum):
        text = cells.cast(pl.String).str.normalize("NFKC")
        currencies = text.str.extract(f"({_CURRENCY})")
        first = currencies.drop_nulls().first()
        if first is not None and len(others := (currencies != first).arg_true()):
            facts = {"text": text_at(others[0]), "currency": first}
            raise refusal(others[0], msg("“{text}” is in another currency than {currency}.", **facts))
        bare = text.str.replace(rf"\s*(?:{_CURRENCY})\s*", "").str.strip_chars().str.replace(_IN_BRACKETS, "-$1")
    values = to_numbers(bare, table.decimal_of(name)).values
    amounts = values.astype(np.float64) if values.ndim == 1 else np.full(len(cells), np.nan)
    unfit = ~(np.abs(amounts) <= MAX_COUNT)
    if unfit.any():
        place = int(unfit.argmax())
        raise refusal(place, _fault(text_at(place)))
    return amounts


def _fault(text: str) -> Message:
    if not text:
        return msg("The amount is missing.")
    return msg("“{text}” is no amount. An amount is a number, up to {limit:,}.", text=text, limit=MAX_COUNT)
