import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import PLAIN
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.ranked import as_threshold
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.present.text import numbers
from evaldesk.workspace.state import View


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.9999, "0.9999"),
        (0.99996, "0.99996"),
        (1.0, "1.000"),
        (0.0001, "0.0001"),
        (-0.0, "0.000"),
        (-0.99999, "−0.99999"),
        (0.2625, "0.263"),
        (1e-9, "1.0e-09"),
    ],
)
def test_rounding_never_makes_a_value_perfect_or_nil(number, text):
    assert numbers.decimal(number) == text


@pytest.mark.parametrize(
    ("share", "text"), [(0.9999, "99.99%"), (0.2625, "26.3%"), (0.07, "7%"), (1.0, "100%"), (0.0001, "0.01%")]
)
def test_nor_a_percentage(share, text):
    assert numbers.percent(share) == text


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.floats(allow_nan=False, width=32), min_size=1, max_size=8),
    st.sampled_from([np.float32, np.float64]),
    st.booleans(),
)
def test_a_threshold_as_shown_gives_the_same_counts_when_typed_back(scores, precision, lower):
    values = np.array(scores, dtype=precision)
    with np.errstate(over="ignore"):
        values = np.concatenate([values, np.nextafter(values, precision(np.inf))])
    sweep = Sweep.of(Score("s", values, ScoreKind.OTHER), np.arange(len(values)) % 2 == 0, PLAIN, lower)
    for threshold in map(as_threshold, values):
        for picked in (False, True):
            shown = numbers.threshold_text(threshold, [sweep], picked=picked)
            assert sweep.cells(float(shown)) == sweep.cells(threshold)


@pytest.mark.parametrize(
    ("low", "high", "whole", "brief"),
    [
        (197_654.0, 265_001.0, "197,654 – 265,001 EUR", "197k – 266k"),
        (-1_234_567.0, 999_600.0, "−1,234,567 to 999,600 EUR", "−1.24M to 1M"),
        (0.0, 45.0, "0 – 45 EUR", "0 – 45"),
    ],
)
def test_an_interval_of_money_says_its_unit_once_and_is_only_ever_rounded_outwards(low, high, whole, brief):
    value = Value(high, low, high)
    assert numbers.interval_text("cost", value, View(unit="EUR")).replace("\N{NO-BREAK SPACE}", " ") == whole
    assert numbers.brief_interval_text("cost", value) == brief
