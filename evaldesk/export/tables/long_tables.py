"""Tables that may have millions of rows, as CSV or Parquet by the path's suffix.

This module loads polars, which is slow, so import it only when such a table is to be written.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.export.tables.formulas import FORMULA, NUMBER
from evaldesk.load.tables.labels import as_text
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.comparing.models import NO_ANSWER
from evaldesk.workspace.evaluation.rows import Listing

_CELLS_A_BLOCK = 2**21


class RepeatedNames(NamedTuple):
    """A column of text that repeats a few names. It is spelt out only a block at a time, to save memory."""

    names: Sequence[str]
    codes: Ints  # for each row that is written, its place in `names`


def write_listing(path: Path, listing: Listing) -> None:
    """The listed rows with all of the source's columns, and each row's predicted class and outcome."""
    predictions = (*listing.classes, "")  # none for a row that is set aside
    labels = {
        "evaldesk_prediction": RepeatedNames(predictions, listing.predicted),
        "evaldesk_outcome": RepeatedNames(*listing.outcomes()),
    }
    for rival in listing.rivals:
        answers = np.where(rival.predicted == NO_ANSWER, len(listing.classes), rival.predicted)
        labels[f"evaldesk_prediction_{rival.name}"] = RepeatedNames(predictions, answers)
    write_frame(path, listing.source.frame(), listing.rows, labels)


class Numbers(NamedTuple):
    """A long table. NaN, which stands for undefined, becomes an empty cell."""

    columns: Mapping[str, NDArray[Any]]
    labels: Mapping[str, RepeatedNames]

    def _unlabelled(self) -> tuple[pl.DataFrame, Ints]:
        frame = pl.DataFrame([pl.Series(name, values, nan_to_null=True) for name, values in self.columns.items()])
        return frame, np.arange(frame.height)

    def write(self, path: Path) -> None:
        write_frame(path, *self._unlabelled(), self.labels)

    def frame(self) -> pl.DataFrame:
        return pl.concat(_blocks(*self._unlabelled(), self.labels))


def write_frame(path: Path, frame: pl.DataFrame, rows: Ints, labels: Mapping[str, RepeatedNames]) -> None:
    """The frame's rows at these positions, with the labels as further columns."""
    blocks = _blocks(frame, rows, labels)
    with path.open("wb") as file:
        if path.suffix.lower() == ".parquet":
            pl.concat(blocks).write_parquet(file)
        else:
            for number, block in enumerate(blocks):
                is_first = number == 0
                _for_spreadsheets(block).write_csv(file, include_bom=is_first, include_header=is_first)


def _blocks(frame: pl.DataFrame, rows: Ints, labels: Mapping[str, RepeatedNames]) -> Iterator[pl.DataFrame]:
    """Progress is reported, and the work can be cancelled, before each block."""
    step = max(1, _CELLS_A_BLOCK // (frame.width + len(labels)))
    end = max(1, len(rows))  # with no rows, one empty block still gives the header
    for start in range(0, end, step):
        progress.report(msg("Writing the rows…"), start / end)
        part = slice(start, start + step)
        block = frame[rows[part].astype(np.int64)]
        for heading, (names, codes) in labels.items():
            column = pl.Series(list(names), dtype=pl.String).gather(codes[part].astype(np.int64))
            block = block.with_columns(column.alias(unused_heading(heading, block.columns)))
        yield block


def unused_heading(heading: str, taken: Sequence[str]) -> str:
    while heading in taken:
        heading += "_"
    return heading


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    names = _defused(pl.Series(frame.columns, dtype=pl.String))
    columns = (column if column.dtype.is_numeric() else _defused(as_text(column)) for column in frame)
    return pl.DataFrame([column.alias(name) for name, column in zip(names, columns, strict=True)])


def _defused(text: pl.Series) -> pl.Series:
    # Looking at the distinct cells is quicker: most columns repeat a few words, and hold no formula.
    if not text.unique().str.contains(FORMULA).any():
        return text
    risky = (text.str.contains(FORMULA) & ~text.str.contains(NUMBER)).fill_null(False)
    return ("'" + text).zip_with(risky, text)
