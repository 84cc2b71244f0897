"""Holds the rows that have been read, so that a workspace need not."""

from collections import deque
from collections.abc import Hashable
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.simulation import Simulation
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load.loaded import Loaded, RowSource, with_amounts
from evaldesk.load.predictions.renames import with_renames
from evaldesk.load.source import FileSource, Reading, Source
from evaldesk.messages import msg
from evaldesk.workspace.fingerprints import Fingerprints
from evaldesk.workspace.pending import ROWS_OF_A_FILE, defer_if_slow
from evaldesk.workspace.state import Bundled, Origin, Workspace, file_of

SIMULATED_READING = Reading(truth="label", scores=("score",), settled=True)


class Store:
    """A window has one, and so has each call of `evaluate`. What it has let go of is read again when it is wanted."""

    def __init__(self) -> None:
        self.fingerprints = Fingerprints()
        self._in_use: WeakValueDictionary[Hashable, Loaded] = WeakValueDictionary()
        self._recent: deque[Loaded] = deque(maxlen=2)

    def loaded(self, origin: Origin, reading: Reading, sheet_option: str = "sheet") -> Loaded:
        """`sheet_option` is the option that a question about the sheet should name."""
        if isinstance(origin, Confusion):
            return Loaded(origin, origin.classes[0] if origin.binary else None)
        key = (origin, reading)
        if found := self._in_use.get(key):
            return found

        def read() -> Loaded:
            loaded = _simulated(origin) if isinstance(origin, Simulation) else _read(origin, reading, sheet_option)
            self._in_use[key] = loaded
            self._in_use[origin, loaded.reading] = loaded
            self._recent.append(loaded)
            return loaded

        defer_if_slow(origin.cases if isinstance(origin, Simulation) else ROWS_OF_A_FILE, key, read)
        return read()

    def priced(self, origin: Origin, reading: Reading, columns: tuple[str, ...], sheet_option: str = "sheet") -> Loaded:
        """As `loaded`, with the amounts in these columns. They are read apart, and so have no say in the roles."""
        key = (origin, reading, columns)
        if found := self._in_use.get(key):
            return found
        loaded = self.loaded(origin, reading, sheet_option)
        if not columns:
            return loaded

        def read() -> Loaded:
            priced = self._in_use[key] = self._in_use[origin, loaded.reading, columns] = with_amounts(loaded, columns)
            self._recent.append(priced)
            return priced

        defer_if_slow(ROWS_OF_A_FILE, key, read)
        return read()

    def opened(self, workspace: Workspace, sheet_option: str = "sheet") -> Loaded:
        """As `priced`, under the user's names for the classes, and beside the files that it is compared with."""
        origin, renames, comparing = workspace.source, workspace.renames, workspace.comparing
        amounts = workspace.terms.amount_columns
        priced = self.priced(origin, workspace.reading, amounts, sheet_option)
        if not (renames or comparing.files):
            return priced
        key = (origin, priced.reading, amounts, renames, comparing)
        if found := self._in_use.get(key):
            return found

        def open_all() -> Loaded:
            loaded = with_renames(priced, renames)
            if comparing.files:
                from evaldesk.load.models.files import Together, with_other_files

                if not isinstance(origin, Source | Bundled):
                    raise InputError(msg("Only a file can be compared with another. Pin counts as a scenario instead."))
                loaded = with_other_files(loaded, Together(file_of(origin), comparing, renames, amounts, self.loaded))
            self._in_use[key] = loaded
            self._recent.append(loaded)
            return loaded

        defer_if_slow(ROWS_OF_A_FILE if priced.rows or comparing.files else 0, key, open_all)
        return open_all()


def _read(origin: Source | Bundled, reading: Reading, sheet_option: str) -> Loaded:
    from evaldesk.load.reader import load

    # As after an undo, or for a scenario: what is on disk now must not pass for what was judged then.
    for source in (origin, reading.join):
        if isinstance(source, FileSource) and source.changed() and FileSource.at(source.path).stamp:
            raise InputError(msg("“{name}” has changed since it was opened. Open it again.", name=source.name))
    return load(file_of(origin), reading, sheet_option)


def _simulated(simulation: Simulation) -> Loaded:
    predictions = simulation.predictions()
    rows = cast(RowSource, _SimulatedRows(predictions))
    return Loaded(predictions, simulation.classes[0], reading=SIMULATED_READING, columns=("label", "score"), rows=rows)


class _SimulatedRows:
    """The rows of a simulation. Their table is made, and polars imported, only when someone asks for them."""

    def __init__(self, predictions: Predictions) -> None:
        self._predictions = predictions

    @cached_property
    def _table(self) -> RowSource:
        from evaldesk.load.rows.frame_rows import memory_rows

        data = self._predictions
        return memory_rows({"label": np.array(data.classes)[data.truth], "score": data.score_of(0).values})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._table, name)
