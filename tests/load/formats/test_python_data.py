import numpy as np
import pandas as pd
import polars as pl
import pytest

from evaldesk.errors import InputError
from evaldesk.load.formats.python_data import from_columns, from_frame

SCORES = [0.9, 0.2, 0.4, 0.6]


@pytest.mark.parametrize(
    "truth",
    [
        [1, 0, None, 1],
        (1.0, 0, float("nan"), np.int8(1)),
        [True, False, None, np.True_],
        ["yes", "no", pd.NA, "yes"],
        np.array([1, 0, np.nan, 1], dtype=">f2"),
        np.array(["1", 0, None, 1.0], dtype=object),
        np.ma.masked_equal([1, 0, 9, 1], 9),
        np.array([[1], [0], [np.nan], [1]]),
        pd.Series([1, 0, None, 1], dtype="Int64", index=[9, 8, 7, 6]),
        pd.Series([True, False, None, True], dtype="boolean"),
        pd.Series(["yes", "no", None, "yes"]),
        pd.Categorical(["yes", "no", None, "yes"]),
        pl.Series(["yes", "no", None, "yes"], dtype=pl.Categorical),
    ],
)
def test_columns_of_any_kind(truth, read, judged):
    loaded = read(from_columns({"truth": truth, "score": SCORES}))
    assert judged(loaded) == ([1, 0, 1], [0.9, 0.2, 0.6])
    assert loaded.skipped[0].lines == (3,)


@pytest.mark.parametrize(
    "score",
    [
        np.float32(SCORES),
        list(np.float32(SCORES)),
        pd.Series(SCORES, dtype="Float32"),
        pl.Series(SCORES).cast(pl.Float32),
    ],
)
def test_single_precision_stays(score, read):
    assert read(from_columns({"truth": [1, 0, 0, 1], "score": score})).data.score.values.dtype == np.float32


def test_a_table_given_as_the_score_is_a_score_for_each_class(read, judged):
    table = [[1 - score, score] for score in SCORES]
    for given in (table, np.array(table), pd.DataFrame(table)):
        source = from_columns({"truth": [1, 0, 0, 1], "score": given})
        assert judged(read(source, truth="truth", scores=("score",))) == ([1, 0, 0, 1], SCORES)


def test_frames(read, judged):
    columns = {"when": pd.date_range("2020-01-01", periods=4), "label": [1, 0, 0, 1], "p": SCORES, 7: [{}, [], 1, "x"]}
    plain = {"label": columns["label"], "p": SCORES}
    for frame in (columns, pd.DataFrame(columns), pd.DataFrame(columns).set_index("label"), pl.DataFrame(plain)):
        assert judged(read(from_frame(frame))) == ([1, 0, 0, 1], SCORES)


def test_a_cross_table_is_a_matrix(read):
    table = pd.crosstab(pd.Series(["a", "a", "b"], name="actual"), pd.Series(["a", "b", "b"], name="predicted"))
    assert read(from_frame(table)).data.counts.tolist() == [[1, 1], [0, 1]]


def test_refusals(read):
    with pytest.raises(InputError, match="“truth” has 3 rows and “score” has 4"):
        from_columns({"truth": [1, 0, 1], "score": SCORES})
    for odd in (5, "label", np.zeros((2, 2, 2)), {1, 0}):
        with pytest.raises(InputError, match="“truth” must hold"):
            from_columns({"truth": odd})
    with pytest.raises(InputError, match="empty"):
        read(from_columns({"truth": [], "score": []}))
