"""A source and a reading to predictions."""

import io
from dataclasses import replace

import numpy as np
import polars as pl

from evaldesk.core.labels import natural_order, tidy_label
from evaldesk.core.predictions import Predictions, Score, ScoreKind
from evaldesk.load.loaded import Loaded
from evaldesk.load.rows import FrameRows
from evaldesk.load.source import FileSource, Reading, Source


def load(source: Source, reading: Reading) -> Loaded:
    data = source.path.read_bytes() if isinstance(source, FileSource) else source.data
    if data.startswith(b"PAR1"):
        frame = pl.read_parquet(io.BytesIO(data))
    elif data.startswith(b"ARROW1"):
        frame = pl.read_ipc(io.BytesIO(data))
    else:
        frame = pl.read_csv(data, separator="\t" if b"\t" in data[:200] else ",", infer_schema_length=None)
    truth = reading.truth or frame.columns[0]
    names = reading.scores or (frame.columns[1],)
    labels = [tidy_label(label) for label in frame[truth]]
    classes = tuple(natural_order(set(labels)))
    scores = tuple(Score(name, frame[name].cast(pl.Float64).to_numpy(), ScoreKind.PROBABILITY) for name in names)
    predictions = Predictions(classes, np.array([classes.index(label) for label in labels]), scores=scores)
    settled = replace(reading, truth=truth, scores=names, settled=True)
    return Loaded(predictions, classes[-1], False, settled, tuple(frame.columns), rows=FrameRows(lambda: frame))
