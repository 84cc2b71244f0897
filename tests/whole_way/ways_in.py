"""Every way of handing columns to `evaldesk.evaluate`. Each gives the keyword arguments that do it."""

import json

import numpy as np
import pandas as pd
import polars as pl


def _pandas(columns):
    return pd.DataFrame(columns)


def _flat(columns):
    """A list as one cell of text, for the formats that have no lists."""
    return _pandas(columns).map(lambda cell: json.dumps(cell) if isinstance(cell, list) else cell)


FILES = {
    "plain.csv": lambda columns, path: _flat(columns).to_csv(path, index=False),
    "indexed.csv": lambda columns, path: _flat(columns).to_csv(path),
    "european.csv": lambda columns, path: _flat(columns).to_csv(path, index=False, sep=";", decimal=","),
    "excel.txt": lambda columns, path: _flat(columns).to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "packed.csv.gz": lambda columns, path: _flat(columns).to_csv(path, index=False),
    "book.xlsx": lambda columns, path: _flat(columns).to_excel(path, index=False),
    "table.parquet": lambda columns, path: pl.DataFrame(columns).write_parquet(path),
    "table.arrow": lambda columns, path: pl.DataFrame(columns).write_ipc(path),
    "records.json": lambda columns, path: _pandas(columns).to_json(path, orient="records"),
    "lines.jsonl": lambda columns, path: _pandas(columns).to_json(path, orient="records", lines=True),
    "arrays.npz": lambda columns, path: np.savez(path, **columns),
}
FRAMES = {"pandas frame": _pandas, "polars frame": pl.DataFrame, "dict": dict}
VALUES = {"lists": list, "arrays": np.array, "pandas columns": pd.Series, "polars columns": pl.Series}
WAYS_IN = (*FILES, *FRAMES, *VALUES, "two files")


def handed_over(way, columns, roles, folder):
    if way in FILES:
        FILES[way](columns, folder / way)
        return {"source": folder / way, **roles}
    if way in FRAMES:
        return {"source": FRAMES[way](columns), **roles}
    if way in VALUES:
        return _as_values(VALUES[way], columns, roles)
    frame = _flat(columns).rename_axis("key")
    frame.drop(columns="label").to_csv(folder / "outputs.csv")
    frame[["label"]].iloc[::-1].to_csv(folder / "answers.csv")
    return {"source": folder / "outputs.csv", "join": folder / "answers.csv", "on": "key", **roles}


def _as_values(kind, columns, roles):
    found = dict(roles)
    for role in roles.keys() & {"truth", "predicted", "score", "confidence", "count", "weight", "cluster"}:
        found[role] = kind(columns[roles[role]])
    if "probs" in columns:
        each_class = zip(*columns["probs"], strict=True)
        found["class_scores"] = dict(zip(roles["class_scores"], map(kind, each_class), strict=True))
    elif "class_scores" in roles:
        found["class_scores"] = {name: kind(columns[name]) for name in roles["class_scores"]}
    return found
