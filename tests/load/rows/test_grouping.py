from collections import Counter
from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from evaldesk.errors import InputError
from evaldesk.load.rows.group_by import MOST_GROUPS, group_by
from evaldesk.workspace.evaluation.filters import rows_by_group
from evaldesk.workspace.state import Split


def named(cells, dtype=None, used=None, period=None, counts=None):
    """Each cell's group."""
    column = cells if isinstance(cells, pl.Series) else pl.Series(cells, dtype=dtype)
    found = group_by(column, None if used is None else np.array(used), period, counts)
    assert len(set(found.names)) == len(found.names)
    return [found.names[code] for code in found.codes]


def days(count, step=1):
    return [date(2024, 1, 1) + timedelta(step * index) for index in range(count)]


def sizes(loaded, column):
    return {name: part.total for name, part in rows_by_group(loaded, (), Split(column)).items()}


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_spellings_are_one_group_under_the_commonest(dtype):
    assert named(["east", "East ", "East ", "ＥＡＳＴ", "West"], dtype) == ["East"] * 4 + ["West"]


def test_groups_stand_in_natural_order():
    names = group_by(pl.Series(["ward 10", "(other)", "ward 2", None, "x"]), None, None).names
    assert names == ("ward 2", "ward 10", "x", "(other)", "(missing)")


def test_blanks_are_missing_but_a_word_is_a_group():
    assert named(["EU", "NA", "", "  ", None, "(missing)"]) == ["EU", "NA", *["(missing)"] * 4]


def test_the_long_tail_is_one_group():
    cells = [f"shop {index}" for index in range(30) for _ in range(40 - index)]
    found = Counter(named([*cells, None]))
    assert set(found) == {*(f"shop {index}" for index in range(MOST_GROUPS - 1)), "(other)", "(missing)"}
    assert found["(other)"] == sum(40 - index for index in range(MOST_GROUPS - 1, 30))
    assert "(other)" not in named([f"shop {index}" for index in range(MOST_GROUPS)])


@pytest.mark.parametrize("dtype", [pl.String, pl.Float64, pl.Int64, pl.Date, pl.Datetime, pl.Boolean, pl.Null])
def test_an_empty_column(dtype):
    assert named([None, None], dtype) == ["(missing)"] * 2


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([True, False, None], ["true", "false", "(missing)"]),
        ([1, 2, None], ["1", "2", "(missing)"]),
        ([1.0, 0.5, float("nan")], ["1", "0.5", "(missing)"]),
        (["1", "1.0", " 2", "NA"], ["1", "1", "2", "(missing)"]),
        (["1,5", "2"], ["1.5", "2"]),
        (["1", "1.0", "3+"], ["1", "1", "3+"]),
        (["007", "7", "010"], ["007", "7", "010"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        ([[1], [1, 2], None], ["[1]", "[1, 2]", "(missing)"]),
    ],
)
def test_a_few_values_are_their_own_groups(cells, expected):
    assert named(cells) == expected


def test_a_word_far_down_makes_numbers_text():
    assert named([*map(str, [1, 2] * 300), "many"])[-3:] == ["1", "2", "many"]


def test_codes_are_not_quantities():
    assert named([f"{index:05}" for index in range(100)])[:2] == ["00000", "00001"]


def test_whole_numbers_with_gaps_are_still_whole():
    assert named([*map(float, range(15)), None])[-2:] == ["14", "(missing)"]


@pytest.mark.parametrize("kind", [int, float, str])
def test_many_numbers_go_by_quartile(kind):
    found = Counter(named([*map(kind, range(1, 101)), None]))
    assert found == {"x ≤ 25": 25, "25 < x ≤ 50": 25, "50 < x ≤ 75": 25, "x > 75": 25, "(missing)": 1}


@pytest.mark.parametrize("dtype", [pl.Float32, pl.Float64])
def test_a_value_at_a_cut_is_where_the_name_says(dtype):
    assert named([index / 100 for index in range(41)], dtype)[10:12] == ["x ≤ 0.1", "0.1 < x ≤ 0.2"]


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (10_004, 10), (1.7e9, 1e6), (0, 1e-200), (0, 1e200)])
def test_cuts_are_short_and_leave_the_groups_even(offset, scale):
    found = Counter(named(offset + scale * np.random.default_rng(0).normal(size=2000)))
    assert len(found) == 4
    assert all(460 <= size <= 540 and len(name) < 40 for name, size in found.items())


def test_a_value_that_most_rows_have_stands_apart():
    assert Counter(named([0] * 900 + list(range(1, 101)))) == {"x ≤ 0": 900, "x > 0": 100}
    assert Counter(named([100] * 900 + list(range(100)))) == {"x ≤ 99": 100, "x > 99": 900}


def test_infinite_numbers_are_at_the_ends():
    found = named([-np.inf, *map(float, range(1, 41)), *[np.inf] * 50])
    assert (found[0], found[-1]) == ("x ≤ 10", "x > 30")


@pytest.mark.parametrize(
    ("period", "expected"),
    [("day", ["2024-12-29", "2024-12-30"]), ("week", ["2024-W52", "2025-W01"]), ("month", ["2024-12", "2024-12"])],
)
@pytest.mark.parametrize(
    "cells",
    [
        [date(2024, 12, 29), date(2024, 12, 30), None],
        [datetime(2024, 12, 29, 23, 59), datetime(2024, 12, 30), None],
        pl.Series([datetime(2024, 12, 29, 23), datetime(2024, 12, 30, 1), None]).dt.replace_time_zone("Asia/Tokyo"),
        ["2024-12-29T23:59:00Z", " 2024/12/30 0:00", "NA"],
        ["2024年12月29日", "2024.12.30", ""],
    ],
)
def test_dates(cells, period, expected):
    assert named(cells, period=period) == [*expected, "(missing)"]


def test_dates_need_no_zeros_but_must_start_with_the_year():
    assert named(["2024/1/5"]) == ["2024-01-05"]
    for cells in (["01/02/2024", "03/02/2024"], ["01-02-24", "03-02-24"], ["2024-01-05", "2024-13-45"]):
        assert group_by(pl.Series(cells), None, None).period is None


@pytest.mark.parametrize(
    ("count", "period"), [(24, "day"), (25, "week"), (168, "week"), (169, "month"), (999, "month")]
)
def test_the_period_is_the_shortest_that_gives_few_groups(count, period):
    assert group_by(pl.Series([*days(count), None]), None, None).period == period


def test_too_many_periods_have_a_tail():
    assert Counter(named(days(100), period="day"))["(other)"] == 41


def test_only_the_used_rows_decide():
    assert named([*range(1, 101), *[1000] * 100], used=range(100))[:26] == ["x ≤ 25"] * 25 + ["25 < x ≤ 50"]
    assert named(list(range(100)), used=[3, 4])[3:5] == ["3", "4"]
    assert named(["a", "A", "A"], used=[0])[0] == "a"
    assert group_by(pl.Series(days(100)), np.arange(5), None).period == "day"


@pytest.mark.parametrize("cells", [[index / 7 for index in range(40)], [f"shop {index}" for index in range(40)]])
def test_counts_weigh_as_repeated_rows_do(cells):
    counts = np.arange(1, 41)
    repeated = named(np.repeat(cells, counts).tolist())
    assert np.repeat(named(cells, counts=counts), counts).tolist() == repeated


def test_skipped_rows_are_in_no_group(read):
    loaded = read("label,score,site\n1,0.9,a\n,0.5,gone\n\n0,,b\n0,0.2,b\n1,0.6,\n0,0.1,A\n", truth="label")
    groups = rows_by_group(loaded, (), Split("site"))
    scores = {name.lower(): part.score.values.tolist() for name, part in groups.items()}
    assert scores == {"a": [0.9, 0.1], "b": [0.2], "(missing)": [0.6]}


def test_a_count_column_reaches_the_groups(read):
    text = "label,score,age,n\n" + "".join(f"{age % 2},0.5,{age},{100 if age > 36 else 1}\n" for age in range(1, 41))
    assert sizes(read(text, truth="label", scores=("score",), count="n"), "age")["x ≤ 37"] == 136


def test_a_column_of_either_joined_file(read, saved):
    other = saved("id,score,device\nk3,0.7,phone\nk9,0.5,watch\nk1,0.9,phone\nk2,0.2,desk\n", "scores.csv")
    loaded = read("id,label,site\nk1,1,x\nk2,0,x\nk3,1,y\nk4,0,z\n", join=other, on="id")
    assert sizes(loaded, "device") == {"desk": 1, "phone": 2}
    assert sizes(loaded, "site") == {"x": 2, "y": 1}


def test_a_large_file_is_grouped_as_a_small_one(read):
    rows = "".join(f"{row % 2},0.{row:06},0{row % 3},2024-0{1 + row % 2}-05\n" for row in range(90_000))
    loaded = read("label,score,zone,day\n" + rows, truth="label", scores=("score",))
    assert sizes(loaded, "zone") == {"00": 30_000, "01": 30_000, "02": 30_000}
    assert sizes(loaded, "day") == {"2024-01-05": 45_000, "2024-02-05": 45_000}


def test_an_unknown_column_is_refused(read):
    with pytest.raises(InputError, match="no column"):
        sizes(read("label,score\n1,0.9\n0,0.2\n"), "site")
