"""Finding the column that holds the paths of local pictures."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaldesk.load.loaded import RowSource

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
_ROWS_TRIED = 30


@dataclass(frozen=True)
class PictureColumn:
    place: int  # among the columns
    folder: Path  # from which its relative paths start

    def path_in(self, row: Sequence[object]) -> Path | None:
        """It does not look at the disk. An address, or a path on another computer, would use the network."""
        cell = row[self.place]
        if not isinstance(cell, str):
            return None
        text = cell.strip().replace("\\", "/")
        is_local = "://" not in text and not text.startswith(("//", "/??/"))
        return self.folder / text if is_local and text.lower().endswith(_SUFFIXES) else None


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises for a name that is too long, as a cell may be


def picture_column(source: RowSource, folders: Sequence[Path]) -> PictureColumn | None:
    """The first column, and the first of the folders, in which some of the rows name a picture that is there."""
    frame = source.frame()
    rows = source.take(np.unique(np.linspace(0, frame.height - 1, _ROWS_TRIED, dtype=np.int64)))
    for place in (place for place, kind in enumerate(frame.dtypes) if not kind.is_numeric()):
        for folder in folders:
            column = PictureColumn(place, folder)
            if any(path and is_file(path) for path in map(column.path_in, rows)):
                return column
    return None
