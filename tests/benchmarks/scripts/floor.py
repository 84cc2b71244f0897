"""The least that any exact report must do: read the two columns, and sort the scores."""

import sys

import numpy as np
import polars as pl

np.sort(pl.read_csv(sys.argv[1], columns=["label", "score"])["score"].to_numpy())
