"""Seeded files to measure on, each made once and kept in a temporary folder."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(tempfile.gettempdir()) / "evaldesk-benchmarks"
MILLION = 1_000_000
POSITIVE_SHARE = 0.05
PRICES = "fn=amount,fp=0.1*amount,review=2"


def _kept(name: str, make: Callable[[np.random.Generator], pl.DataFrame]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        frame = make(np.random.default_rng(0))
        unfinished = path.with_suffix(".part")
        writers = {".parquet": frame.write_parquet, ".json": frame.write_json, ".csv": frame.write_csv}
        writers[path.suffix](unfinished)
        unfinished.replace(path)
    return path


def _scores(random: np.random.Generator, labels: np.ndarray, separation: float = 2.0) -> np.ndarray:
    return 1 / (1 + np.exp(3 - 1.5 * (random.normal(size=len(labels)) + separation * labels)))


def _plain(random: np.random.Generator, rows: int) -> pl.DataFrame:
    labels = (random.random(rows) < POSITIVE_SHARE).astype(np.int8)
    return pl.DataFrame({"id": np.arange(rows), "label": labels, "score": _scores(random, labels)})


def two_classes(rows: int, suffix: str = "csv") -> Path:
    return _kept(f"two-classes-{rows}.{suffix}", lambda random: _plain(random, rows))


def with_groups(rows: int, groups: int = 20) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        names = pl.Series("region", [f"region {index + 1}" for index in range(groups)])
        return _plain(random, rows).with_columns(names.gather(random.integers(groups, size=rows)))

    return _kept(f"{groups}-groups-{rows}.csv", make)


def with_sampling(rows: int, clusters: int) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        weights = random.lognormal(size=rows).round(3)
        return _plain(random, rows).with_columns(weight=weights, customer=random.integers(clusters, size=rows))

    return _kept(f"{clusters}-clusters-{rows}.csv", make)


def with_amounts(rows: int) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        return _plain(random, rows).with_columns(amount=random.lognormal(4, 1.5, size=rows).round(2))

    return _kept(f"amounts-{rows}.csv", make)


def with_notes(rows: int, name: str, note: str, every: int) -> Path:
    """A column of plain words, but for `note` in the middle of `every` rows."""

    def make(random: np.random.Generator) -> pl.DataFrame:
        is_odd = pl.col("id") % every == every // 2
        return _plain(random, rows).with_columns(note=pl.when(is_odd).then(pl.lit(note)).otherwise(pl.lit("plain")))

    return _kept(f"notes-{name}-{rows}.csv", make)


def model_names(models: int) -> list[str]:
    return ["score", *(f"model_{index}" for index in range(2, models + 1))]


def with_models(rows: int, models: int = 5) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        frame = _plain(random, rows)
        labels = frame["label"].to_numpy()
        others = enumerate(model_names(models)[1:], 1)
        return frame.with_columns(pl.Series(name, _scores(random, labels, 2 - index / 10)) for index, name in others)

    return _kept(f"{models}-models-{rows}.csv", make)


def with_features(rows: int, features: int = 200) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        columns = (pl.Series(f"x{index}", random.normal(size=rows).round(2)) for index in range(features))
        return _plain(random, rows).with_columns(columns)

    return _kept(f"{features}-features-{rows}.csv", make)


def many_labels(rows: int, labels: int) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        truths = (random.random((labels, rows)) < np.geomspace(0.3, 0.005, labels)[:, None]).astype(np.int8)
        columns = {f"tag{index}": truth for index, truth in enumerate(truths)}
        return pl.DataFrame(columns | {f"{name}_score": _scores(random, truth) for name, truth in columns.items()})

    return _kept(f"{labels}-labels-{rows}.csv", make)


def many_classes(rows: int, classes: int) -> Path:
    def make(random: np.random.Generator) -> pl.DataFrame:
        truth = random.integers(classes, size=rows)
        logits = random.standard_normal((classes, rows), dtype=np.float32)
        logits[truth, np.arange(rows)] += np.log(classes) / 2 + 0.5
        shares = np.exp(2 * logits)
        shares /= shares.sum(axis=0)
        names = [f"c{index}" for index in range(classes)]
        columns = {f"p_{name}": column for name, column in zip(names, shares, strict=True)}
        return pl.DataFrame({"label": pl.Series(names).gather(truth), **columns})

    return _kept(f"{classes}-classes-{rows}.csv", make)
