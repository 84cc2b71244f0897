"""The DuckDB query of docs/performance.md loses nothing."""

import re
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

import evaldesk

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
ROWS = 30_000


def documented_query():
    return re.search(r"### DuckDB\s+```sql\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in leaves(item, f"{path}/{key}").items()}


@pytest.fixture(autouse=True)
def _predictions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    labels = (random.random(ROWS) < 0.05).astype(int)
    scores = (1 / (1 + np.exp(3 - 1.5 * (random.normal(size=ROWS) + 2 * labels)))).round(3).clip(0.001, 0.999)
    columns = {"id": range(ROWS), "label": labels, "score": scores, "age": random.binomial(90, 0.4, ROWS)}
    pl.DataFrame(columns).write_parquet("predictions.parquet")


def assert_same_reports(query, **options):
    with duckdb.connect() as connection:
        connection.execute(query)
    assert pl.read_parquet("reduced.parquet").height < ROWS / 2
    roles = {"truth": "label", "score": "score", "lang": "en"}
    whole = leaves(evaldesk.evaluate("predictions.parquet", **roles, **options).to_dict())
    reduced = leaves(evaldesk.evaluate("reduced.parquet", count="n", **roles, **options).to_dict())
    assert whole["/metrics/roc_auc/low"] < whole["/metrics/roc_auc/value"]
    # Sums are taken in another order, and the calibration fit starts from another guess.
    close = {place: pytest.approx(leaf, rel=1e-7) for place, leaf in whole.items() if isinstance(leaf, float)}
    assert reduced == whole | close | {"/columns/count/0": "n"}


@pytest.mark.parametrize(
    "options",
    [{}, {"pick": "f1"}, {"pick": "recall>=0.9", "guarantee": True}, {"prevalence": 0.01, "cost": "fn=20,fp=1"}],
)
def test_the_reduced_file_gives_the_same_report(options):
    assert_same_reports(documented_query(), **options)


def test_with_a_column_to_split_by():
    assert_same_reports(documented_query().replace("label, score", "label, score, age"), by="age")
