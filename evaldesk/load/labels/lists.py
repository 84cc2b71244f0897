"""A column that lists each row's labels, as `["rude", "spam"]`, `rude|spam` or `[1, 0, 1]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, Mask
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key, natural_order, tidy_label
from evaldesk.load import vocabulary, words
from evaldesk.load.tables.labels import as_text, too_many
from evaldesk.load.tables.table import Table

_BRACKETS = re.compile(r"(?:array\(|tensor\()?[\[({](.*?)[\])}](?:,[^\]]*)?\)?", re.DOTALL)
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")
SEPARATORS = "|;,、"
_BIT = {"0": False, "1": True, "false": False, "true": True}


@dataclass(frozen=True, eq=False)
class Listed:
    has: dict[str, Mask]  # by the label's name, the rows that have it
    known: Mask  # the rows that have a list, which may be empty
    by_position: bool  # the lists hold a 0 or a 1 for each label, and no names


def listed_labels(table: Table, column: pl.Series) -> Listed:
    lists, codes = _distinct_lists(column)
    known = np.array([each is not None for each in lists])[codes]
    filled = [each for each in lists if each is not None]
    by_position = _are_bits(filled)
    if by_position:
        lists = [each and [str(place) for place, bit in enumerate(each) if _BIT[label_key(bit)]] for each in lists]
    spellings = map(str, range(len(filled[0]))) if by_position else {name for each in filled for name in each}
    names = {label_key(name): name for name in natural_order(spellings)}
    if len(names) > MAX_CLASSES:
        raise too_many(table, column.name)
    place_of = {key: place for place, key in enumerate(names)}
    has = np.zeros((len(names), len(lists)), dtype=bool)
    key_of = cache(label_key)
    for code, each in enumerate(lists):
        has[[place_of[key_of(name)] for name in each or ()], code] = True
    return Listed({name: has[place][codes] for place, name in enumerate(names.values())}, known, by_position)


def _are_bits(lists: Sequence[list[str]]) -> bool:
    """`[0, 1]` alone could be either, and is taken for two labels' numbers."""
    if (
        len({len(each) for each in lists}) != 1
        or not {label_key(item) for each in lists for item in each} <= _BIT.keys()
    ):
        return False
    return len(lists) > 1 and len(lists[0]) > 1


def _distinct_lists(column: pl.Series) -> tuple[list[list[str] | None], Ints]:
    """And each row's place among them. In a column without brackets, an empty cell is an empty list."""
    cells = as_text(column).fill_null("")
    distinct = cells.unique(maintain_order=True)
    codes = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
    texts = [text.strip() for text in distinct]
    insides = [_BRACKETS.fullmatch(text) for text in texts]
    tidy = cache(tidy_label)
    if any(insides) and all(inside or words.is_missing(text) for inside, text in zip(insides, texts, strict=True)):
        has_commas = any("," in text for text in texts)
        return [inside and [*map(tidy, _items(inside[1], has_commas))] for inside in insides], codes
    separator = next((sign for sign in SEPARATORS if any(sign in text for text in texts)), None)
    parts = (("" if text.casefold() in vocabulary.ERRORS else text).split(separator) for text in texts)
    return [[tidy(item) for item in each if item.strip()] for each in parts], codes


def _items(inside: str, has_commas: bool) -> list[str]:
    """numpy prints a list without commas."""
    if quoted_items := _QUOTED.findall(inside):
        return [single or double for single, double in quoted_items if (single or double).strip()]
    return [item for item in inside.split("," if has_commas else None) if item.strip()]
