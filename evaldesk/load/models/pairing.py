"""Whether two files hold the same rows, and which is which."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, dot
from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.loaded import Loaded, RowPairing
from evaldesk.load.models.rivals import UNMATCHED, named_alike, partners_in_one_table, table_rows
from evaldesk.load.tables.join import first_repeat, key_names, namesake, partners_of
from evaldesk.load.tables.table import is_unnamed, name_key
from evaldesk.messages import msg

_MOST_TRIED = 4  # columns, as a key
_LEAST_SHARED = 0.5  # of each file's rows
# Of the differences in the truth that unrelated rows would have. Row numbers pass for a key in any two files.
_MOST_DIFFERING_BY_KEY = 0.5
_MOST_DIFFERING_BY_ORDER = 0.1
_EXAMPLES = 5


class Paired(NamedTuple):
    partners: Ints  # for each of the first's rows, its place among the other's
    how: RowPairing


class _Match(NamedTuple):
    partners: Ints
    differing: Ints  # the first's rows whose truth the other gives otherwise
    as_unrelated: float  # their share of as many as would by chance

    @classmethod
    def of(cls, first: Loaded, other: Loaded, partners: Ints) -> "_Match":
        classes = first.data.classes
        place_of = {name: place for place, name in enumerate(classes)}
        places = np.array([place_of.get(name, len(classes)) for name in named_alike(first, other)])
        rows = np.flatnonzero(partners != UNMATCHED)
        own, others = _rows_of(first).truth[rows], places[_rows_of(other).truth[partners[rows]]]
        sizes = [np.bincount(truth, minlength=len(classes) + 1) for truth in (own, others)]
        by_chance = len(rows) - dot(sizes[0], sizes[1] / max(1, len(rows)))
        differing = rows[own != others]
        return cls(partners, differing, len(differing) / by_chance if len(differing) else 0.0)

    @property
    def shared(self) -> int:
        return int(np.count_nonzero(self.partners != UNMATCHED))


def paired(first: Loaded, other: Loaded, key: str | None, names: tuple[str, str]) -> Paired | None:
    """None where they hold other rows. `names` are the two files'."""
    if first.rows is None or other.rows is None:
        return None
    if key is not None:
        columns = key_names(key, first.columns)
        keys = [_distinct_keys(*each) for each in zip((first, other), columns, names, strict=True)]
        match = _by_key(first, other, *keys)
        return _told(match, other, columns[0], keys[0]) if match.shared else None
    has_telling_key = False
    for column, its_name in possible_keys(first, other.free_columns):
        own, others = _keys_of(first, column), _keys_of(other, its_name)
        if first_repeat(own) is None and first_repeat(others) is None:
            match = _by_key(first, other, own, others)
            is_large = match.shared >= _LEAST_SHARED * max(len(own), len(others))
            if is_large and match.as_unrelated <= _MOST_DIFFERING_BY_KEY:
                return _told(match, other, column, own)
            has_telling_key |= not is_large and words.says_id(column) and name_key(column) == name_key(its_name)
    return None if has_telling_key else paired_by_order(first, other)


def _rows_of(loaded: Loaded) -> Predictions:
    assert isinstance(loaded.data, Predictions)
    return loaded.data


def possible_keys(first: Loaded, others: Sequence[str]) -> list[tuple[str, str]]:
    """Named IDs, then text such as a picture's path, and last what merely counts the rows. Each has its partner.

    That is its namesake among the `others` or, after all those, an ID under another name.
    """

    def rank(name: str) -> int:
        return 2 if is_unnamed(name) else 0 if words.says_id(name) else 1

    kinds = first.kinds
    described = {*kinds.numbers, *kinds.labels, *kinds.dates} - set(kinds.ids)
    fitting = sorted((name for name in first.free_columns if words.says_id(name) or name not in described), key=rank)
    alike = {name: found for name in fitting if (found := namesake(name, others))}
    strangers = [name for name in others if words.says_id(name) and not namesake(name, first.columns)]
    renamed = [(name, other) for name in fitting if name not in alike for other in strangers]
    return [*alike.items(), *renamed][:_MOST_TRIED]


def _keys_of(loaded: Loaded, column: str) -> pl.Series:
    assert loaded.rows
    keys, used = loaded.rows.keys(column), _rows_of(loaded).rows
    return keys if used is None else keys.gather(used)


def _distinct_keys(loaded: Loaded, column: str, name: str) -> pl.Series:
    keys = _keys_of(loaded, column)
    if (row := first_repeat(keys)) is not None:
        facts = {"name": name, "column": column, "key": keys[row]}
        raise InputError(msg("In “{name}”, the key “{key}” is twice in “{column}”, so it cannot pair rows.", **facts))
    return keys


def _by_key(first: Loaded, other: Loaded, own: pl.Series, others: pl.Series) -> _Match:
    return _Match.of(first, other, partners_of(own, others).fill_null(UNMATCHED).to_numpy())


def paired_by_order(first: Loaded, other: Loaded) -> Paired | None:
    """Only the truth can tell, and one that is sorted is the same in any two files with classes of these sizes."""
    own, others = _rows_of(first), _rows_of(other)
    heights = {
        len(data) + sum(each.count for each in loaded.skipped) for data, loaded in ((own, first), (others, other))
    }
    if len(heights) > 1 or own.sampling.counts is not None or others.sampling.counts is not None:
        return None
    match = _Match.of(first, other, partners_in_one_table(own, others))
    is_sorted = np.count_nonzero(np.diff(own.truth)) < len(own.classes)
    if not match.shared or match.as_unrelated > (0 if is_sorted else _MOST_DIFFERING_BY_ORDER):
        return None
    return _told(match, other, None, pl.Series(table_rows(own) + 1))


def _told(match: _Match, other: Loaded, key: str | None, keys: pl.Series) -> Paired:
    examples = tuple(map(str, keys.gather(match.differing[:_EXAMPLES])))
    return Paired(match.partners, RowPairing(key, len(match.differing), examples, len(_rows_of(other)) - match.shared))
