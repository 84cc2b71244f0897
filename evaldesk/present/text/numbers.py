"""Numbers as text. Rounding never makes a value look perfect, or nil, when it is not."""

import math
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from itertools import product

from evaldesk.core.data.confusion import Cells
from evaldesk.core.decimals import shortest as shortest
from evaldesk.core.metrics.policy import POLICY_METRICS
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import SHARES
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import tr
from evaldesk.workspace.state import View

_PROPORTIONS = {
    *SHARES,
    "balanced_accuracy",
    "money_share",
    *("answered", "top_2", "top_3", "top_5", "exact_match", "hamming_loss"),
    *(f"{rate}_{average}" for rate in ("precision", "recall") for average in ("macro", "micro", "weighted")),
    *(key for key, each in POLICY_METRICS.items() if each.share),
}
MONEY_KEYS = {"cost", *(key for key, each in POLICY_METRICS.items() if each.is_money)}
_OFTEN_SMALL = ("reviewed", "errors_left")
_LONGEST_TYPED = 6  # digits
_THOUSANDS = ("", "k", "M", "B", "T")
TOTAL_KEYS = {*MONEY_KEYS, "reviews"}  # they grow with the number of rows


def _minus(text: str) -> str:
    return "−" + text[1:] if text.startswith("-") else text


def count(number: float) -> str:
    """A sum of weights gets three digits, where it is no whole number and has fewer before its point."""
    if _is_whole(number):
        return _minus(f"{number if isinstance(number, int) else round(number):,}")
    return decimal(number, 2 - math.floor(math.log10(abs(number))))


def _is_whole(number: float) -> bool:
    return abs(number) >= 99.95 or abs(number - round(number)) <= 1e-9 * abs(number)


def decimal(number: float, places: int = 3, bounds: tuple[float, ...] = (0, 1, -1)) -> str:
    if abs(number) >= 1000:
        return count(number)
    if number and abs(number) < 1e-6:
        return _minus(f"{number:.1e}")
    # Halves go up, as on paper, and not by how the float happens to be stored.
    exact = Decimal(repr(float(number) + 0.0))
    while (rounded := exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)) in bounds and rounded != exact:
        places += 1
    return _minus(f"{rounded:f}")


def amount(number: float) -> str:
    """A cost or an expected count."""
    return count(number) if _is_whole(number) else decimal(number, 2)


def money(number: float, view: View | None) -> str:
    return with_unit(amount(number), view)


def with_unit(text: str, view: View | None) -> str:
    """A currency's sign stands before the number, and a word after it."""
    unit = view.unit if view else ""
    if not unit:
        return text
    if unicodedata.category(unit[-1]) == "Sc":
        return f"−{unit}{text[1:]}" if text.startswith("−") else unit + text
    return text + unit if unicodedata.east_asian_width(unit[0]) == "W" else f"{text}\N{NO-BREAK SPACE}{unit}"


def cells_text(cells: Cells) -> str:
    return " · ".join(f"{key.upper()} {count(number)}" for key, number in cells._asdict().items())


def _hundredths(share: float) -> float:
    return float(Decimal(repr(float(share))).scaleb(2))


def percent(share: float, places: int = 1) -> str:
    hundredths = _hundredths(share)
    return decimal(hundredths, 0 if hundredths.is_integer() else places, bounds=(0, 100)) + "%"


def exact_percent(share: float) -> str:
    """Of a share that the user gave."""
    return f"{share * 100:.6g}%"


def prevalence_text(terms: Terms) -> str:
    """One that was given is told exactly, and one that is estimated is rounded."""
    share = terms.prevalence or 0.0
    return exact_percent(share) if terms.fixes_prevalence else percent(share, 1 if share > 0.1 else 2)


def one_in(share: float) -> str:
    """20 for a share of 0.05."""
    return f"{1 / share:,.6g}" if share > 1e-6 else count(1 / share)


def signed(text: str) -> str:
    return text if text.startswith("−") else "+" + text


def metric_number(key: str, number: float, within: Value | None = None, view: View | None = None) -> str:
    """A value that is known `within` a narrow interval gets the digits that tell the interval's ends apart."""
    places = 2 if abs(number) >= 10 else 3
    if key in _OFTEN_SMALL and 0 < abs((within and within.value) or number) < 0.01:
        places = 4
    if within and within.low is not None and within.high is not None and 0 < within.high - within.low < 0.002:
        places = min(6, math.ceil(-math.log10((within.high - within.low) / 2)))
        places = next((fewer for fewer in range(3, places) if round(number, fewer) == number), places)
    if in_percent(key, view):
        return decimal(_hundredths(number), places - 2, bounds=(0, 100, -100)) + "%"
    if key in MONEY_KEYS:
        return money(number, view)
    return count(number) if key == "reviews" else decimal(number, places)


def in_percent(key: str, view: View | None) -> bool:
    if view is None or key not in _PROPORTIONS:
        return False
    return view.clinical if view.numbers == "auto" else view.numbers == "percent"


def value_text(key: str, value: Value, view: View | None = None) -> str:
    return tr("undefined") if value.value is None else metric_number(key, value.value, value, view)


def interval_text(key: str, value: Value, view: View | None = None) -> str:
    """A test's statistic has its p-value in that place."""
    if value.p is not None:
        return p_text(value.p)
    if value.low is None or value.high is None:
        return ""
    is_wide_total = key in TOTAL_KEYS and value.high - value.low >= 20
    ends = (float(round(end)) if is_wide_total else end for end in (value.low, value.high))
    low, high = (metric_number(key, end, value, view) for end in ends)
    if key in MONEY_KEYS and view:
        low = low.removesuffix(view.unit).rstrip()  # a word is said once, after both
    # A dash beside a minus sign cannot be read.
    return tr("{low} to {high}", low=low, high=high) if low.startswith("−") else f"{low} – {high}"


def with_interval(key: str, value: Value, view: View | None = None) -> str:
    """As in a paper: 63.4% (48.1–76.4)."""
    text, ends = value_text(key, value, view), interval_text(key, value, view).replace("%", "")
    return f"{text} ({ends.replace(' – ', '–')})" if ends else text


def brief_interval_text(key: str, value: Value) -> str:
    """Of a total, for where there is no room for all its digits. It is empty for other metrics."""
    if key not in TOTAL_KEYS or value.low is None or value.high is None:
        return ""
    low, high = _brief(value.low, ROUND_FLOOR), _brief(value.high, ROUND_CEILING)
    return tr("{low} to {high}", low=low, high=high) if value.low < 0 else f"{low} – {high}"


def _brief(number: float, way: str) -> str:
    """To three digits, as in 12.5k."""
    rounded = Context(3, way).create_decimal(repr(float(number)))
    thousands = min(max(rounded.adjusted() // 3, 0), len(_THOUSANDS) - 1)
    return _minus(f"{rounded.scaleb(-3 * thousands).normalize():,f}") + _THOUSANDS[thousands]


def named_interval(key: str, value: Value, level: float, view: View | None = None) -> str:
    """For running text, where nothing else says what the two numbers are."""
    if value.low is None:
        return tr("no interval")
    return tr("{level} interval {ends}", level=exact_percent(level), ends=interval_text(key, value, view))


def change_text(key: str, new: Value, old: Value, view: View | None = None) -> str:
    if new.value is None or old.value is None:
        return ""
    return gap_text(key, new.value - old.value, view)


def change_interval_text(key: str, change: Value, view: View | None = None) -> str:
    """Each end with its sign, since what matters is whether they hold 0."""
    assert change.low is not None and change.high is not None
    if key in TOTAL_KEYS:
        return interval_text(key, Value(change.value, change.low, change.high), view)
    low, high = (signed(metric_number(key, end, view=view)).removesuffix("%") for end in (change.low, change.high))
    return tr("{low} to {high}", low=low, high=high)


def gap_text(key: str, gap: float, view: View | None = None) -> str:
    if abs(gap) < 1e-15:
        return "±0"
    text = signed(metric_number(key, gap, view=view))
    # With a percent sign it would read as a relative change.
    return tr("{number} pts", number=text.removesuffix("%")) if in_percent(key, view) else text


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {decimal(p)}"


def threshold_text(threshold: float, judged: Iterable[Sweep], *, picked: bool = False) -> str:
    """With the fewest digits that select the same rows of each sweep. Up to six that the user gave stay as given."""
    exact = Decimal(repr(threshold))
    length = len(exact.normalize().as_tuple().digits)
    if length <= _LONGEST_TYPED and not picked:
        return shortest(threshold)
    sweeps = [sweep.unweighted for sweep in judged]
    here = [sweep.cells(threshold) for sweep in sweeps]
    for digits, way in product(range(1, length), (ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING)):
        rounded = float(Context(digits, way).plus(exact))
        if abs(rounded) < 1e308 and [sweep.cells(rounded) for sweep in sweeps] == here:
            return shortest(rounded)
    return shortest(threshold)
