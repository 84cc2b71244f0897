"""Costs as text: a number, a column, or a multiple of one."""

import re
from collections.abc import Mapping
from typing import Any

from evaldesk.core.decimals import shortest
from evaldesk.core.metrics.prices import OUTCOMES, Price
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError
from evaldesk.workspace.options.forms import joined, listed, named_values, number


def price_from(given: object) -> Price:
    if not isinstance(given, str):
        return Price(number(given))
    text = given.strip()
    if not text or _is_number(text):
        return Price(number(text))
    if (found := re.fullmatch(r"(.+?)\s*[*×＊]\s*(.+)", text)) and _is_number(found[1]):
        return Price(number(found[1]), found[2])
    if (found := re.fullmatch(r"(.+?)\s*[*×＊]\s*([^*×＊]+)", text)) and _is_number(found[2]):
        return Price(number(found[2]), found[1])
    return Price(-1.0, text[1:].strip()) if text[0] in "-−" else Price(1.0, text)


def _is_number(text: str) -> bool:
    try:
        number(text)
    except InputError:
        return text.lower().lstrip("+-") in ("inf", "infinity", "nan")  # to be refused as a number, and not as a column
    return True


def price_text(price: Price) -> str:
    """As it could be typed."""
    if price.column is None:
        return shortest(price.factor)
    return price.column if price_from(price.column) == price else f"{shortest(price.factor)}*{price.column}"


def priced_terms(given: str | Mapping[str, Any]) -> Terms:
    """From a mapping, or from text such as `fn=amount,fp=1`. A part that has a comma is quoted as in CSV."""
    items = [part.partition("=")[::2] for part in listed(given) or [""]] if isinstance(given, str) else given.items()
    return Terms().with_prices(named_values("--cost", OUTCOMES, items, price_from))


def prices_text(terms: Terms) -> str | None:
    if terms.costs is None:
        return None
    prices = {outcome: price for outcome, price in terms.prices.items() if outcome != "review" or price != Price()}
    return joined(f"{outcome}={price_text(price)}" for outcome, price in prices.items())
