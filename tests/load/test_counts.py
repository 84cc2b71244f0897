import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from evaldesk.errors import InputError
from evaldesk.load.counts import counts_from_python, parse_block, parse_count, parse_counts, parse_number


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("0", 0),
        (" 1,234 ", 1234),
        ("1 234 567", 1234567),
        ("1\u202f234", 1234),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("１，２３４", 1234),
        ("1e6", 10**6),
        ("12.0", 12),
        ("999999999999999", 10**15 - 1),
        ("1e15", 10**15),
    ],
)
def test_counts(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    "text", ["-3", "−3", "2.5", "1,5", "1 5", "1,23,4", "ten", "nan", "inf", "1000000000000001", "1e9999"]
)
def test_what_is_no_count_is_quoted(text):
    with pytest.raises(InputError, match=f"“{text}”"):
        parse_count(text)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.5", 0.5),
        ("０．７", 0.7),
        ("−1,25", -1.25),
        ("0,125", 0.125),
        ("7%", 0.07),
        ("2e-12", 2e-12),
        ("1,234.5", 1234.5),
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["", "half", "nan", "inf", "1e999", "1,2,3"])
def test_what_is_no_finite_number(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_a_typed_matrix():
    assert parse_counts("40, 10; 25, 125;") == parse_counts("４０，１０；２５，１２５") == [[40, 10], [25, 125]]
    for text, cause in [("5,3;2", "row 2"), ("5", "1×1"), ("1,2,3;4,5,6", "2×3"), ("5,;2,9", "missing"), ("", "0×0")]:
        with pytest.raises(InputError, match=cause):
            parse_counts(text)


def test_a_matrix_from_python():
    counts = [[40, 10], [25, 125]]
    for given in (counts, np.array(counts, dtype=float), pd.DataFrame(counts), pl.DataFrame(counts, orient="row")):
        assert counts_from_python(given) == counts
    for given in (5, [1, 2, 3, 4], [[1, 2], [3, 0.5]], [[1, 2], [3, None]], [[True, False], [False, True]]):
        with pytest.raises(InputError):
            counts_from_python(given)


@pytest.mark.parametrize(
    "text",
    [
        "1,200\t10\r\n25\t125\r\n",
        "1200,10\n25,125",
        "1,200 10\n25 125",
        "[[1200,   10],\n [  25,  125]]",
        "\tcat\tdog\ncat\t1200\t10\ndog\t25\t125",
        "\t0\t1\n0\t1200\t10\n1\t25\t125",
        "Actual \\ Predicted\t1\t0\n1\t1200\t10\n0\t25\t125",
        "\t\tPredicted\t\n\t\tyes\tno\nActual\tyes\t1200\t10\n\tno\t25\t125",
    ],
)
def test_a_pasted_block_loses_its_labels(text):
    assert parse_block(text) == [[1200, 10], [25, 125]]


def test_blocks_of_other_shapes():
    assert parse_block("1,234") == [[1234]]
    assert parse_block("5\t6\t7") == [[5, 6, 7]]
    assert parse_block("1,234\n2,345\n7") == [[1234], [2345], [7]]
    for text in ("", "cat\tdog", "1\t2\n3", "1\t2\n3\t-4"):
        with pytest.raises(InputError):
            parse_block(text)


def test_typing_counts_needs_no_polars():
    code = "import sys, evaldesk.load.counts, evaldesk.load.loaded; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
