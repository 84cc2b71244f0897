"""How two sampled columns go together: the data's side of the evidence."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints
from evaldesk.load import vocabulary, words
from evaldesk.load.roles.columns.class_columns import classes_by_name, classes_by_position
from evaldesk.load.roles.columns.survey import Column, side_by_side
from evaldesk.load.tables.labels import MISSING, translation

_WEAK_MODEL = 0.4  # the effect of a ROC AUC of 0.7
_FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True)
class Agreement:
    """An effect from −1 to 1 that is 0 by chance, with its standard error. By default nothing is known."""

    effect: float = 0.0
    error: float = math.inf
    enough_rows: bool = False

    @property
    def beats_chance(self) -> bool:
        return abs(self.effect) > 2.5 * self.error

    @property
    def is_close(self) -> bool:
        return self.beats_chance and abs(self.effect) > 0.9

    @property
    def at_chance(self) -> bool:
        """Not merely unproven: even a weak model would have shown."""
        return self.enough_rows and not self.beats_chance and abs(self.effect) + 2 * self.error < _WEAK_MODEL


def _enough_rows(codes: Ints) -> bool:
    sizes = np.bincount(codes, minlength=1)
    return bool(len(codes) >= 50 and len(codes) - sizes.max() >= _FEWEST_OF_A_CLASS)


def ranking(labels: Column, score: Column) -> Agreement:
    """Somers' D, which is 2 × ROC AUC − 1, for the second of two classes."""
    if len(labels.labels) != 2 or not score.scalar:
        return Agreement()
    known = (labels.codes != MISSING) & ~np.isnan(score.values)
    codes, ranks = labels.codes[known], score.ranks[known]
    low, high = ranks[codes == 0], ranks[codes == 1]
    if not len(low) or not len(high):
        return Agreement()
    error = math.sqrt((len(codes) + 1) / (3 * len(low) * len(high)))
    return Agreement(float(np.clip(2 * (high.mean() - low.mean()), -1, 1)), error, _enough_rows(codes))


def recoded(predicted: Column, truth: Column) -> Ints:
    """The predicted labels in the truth's codes. A class that the truth lacks comes after its own."""
    same = translation(predicted.labels, truth.labels)
    places = {key: place for place, key in enumerate(truth.labels)}
    codes = [places.get(same.get(key, key), len(places)) for key in predicted.labels]
    return np.array([*codes, MISSING])[predicted.codes]


def matching(truth: Column, predicted: Column) -> Agreement:
    """Cohen's kappa, with Fleiss' standard error under chance."""
    said = recoded(predicted, truth)
    known = (truth.codes != MISSING) & (said != MISSING)
    actual, said = truth.codes[known], said[known]
    size = len(truth.labels) + 1
    if len(np.unique(actual)) < 2 or len(np.unique(said)) < 2:
        return Agreement()
    rows, columns = (np.bincount(codes, minlength=size) / len(codes) for codes in (actual, said))
    chance = float(rows @ columns)
    kappa = (float((actual == said).mean()) - chance) / (1 - chance)
    spread = max(0.0, chance + chance**2 - float((rows * columns) @ (rows + columns)))
    error = math.sqrt(spread / len(actual)) / (1 - chance)
    return Agreement(kappa if len(truth.labels) == 2 else max(0.0, kappa), error, _enough_rows(actual))


def shares_classes(column: Column, other: Column) -> bool:
    """A model may never give a true class. It may also give many that the truth lacks, but then in few rows."""
    own, others = column.labels.keys() - vocabulary.MISSING, other.labels.keys()
    common = len(own & others) + len(translation(own, others))
    few = len(own) <= 2 * len(others) + 1
    if words.says_predicted(column.name):
        return common > 0 and (few or bool((recoded(column, other) < len(others)).mean() > 0.5))
    return few and common >= max(1, min(len(own), len(others), 2))


def margin_of(scores: tuple[Column, ...]) -> Column:
    """A lone score as it is; of a score for each of two classes, the second less the first."""
    if len(scores) == 1 and not scores[0].listed:
        return scores[0]
    table = side_by_side(scores)
    with np.errstate(all="ignore"):
        return Column(pl.Series(table[:, -1] - table[:, 0]))


def top_classes(scores: tuple[Column, ...], truth: Column) -> Column | None:
    """The class of each row's highest score, where the names or the positions tell it."""
    table, labels = side_by_side(scores), list(truth.labels.values())
    by_name = classes_by_name([column.name for column in scores], labels) if len(scores) > 1 else None
    classes = by_name or classes_by_position(table.shape[1], labels)
    if classes is None or len(classes) != table.shape[1]:
        return None
    unscored = np.asarray(np.isnan(table).any(axis=1))
    return Column(pl.Series(classes).gather(table.argmax(axis=1)).set(pl.Series(unscored), None))


def _by_class(labels: Column, score: Column) -> list[Floats]:
    groups = (score.values[(labels.codes == code) & np.isfinite(score.values)] for code in range(len(labels.labels)))
    return [group for group in groups if len(group)]


def threshold_gives(labels: Column, score: Column) -> bool:
    """Whether a threshold on the score gives these two labels, on more rows than luck would manage."""
    groups = _by_class(labels, score) if len(labels.labels) == 2 and score.scalar else []
    if len(groups) != 2:
        return False
    low, high = sorted(groups, key=np.max)
    orders = math.comb(len(low) + len(high), min(len(low), len(high), 5))
    # Rounding may leave rows of both labels on the threshold, but not all the rows of one.
    apart = low.max() <= high.min() and low.min() < high.min() and low.max() < high.max()
    return orders >= 100 and apart


def top_gives(labels: Column, scores: tuple[Column, ...]) -> bool:
    """Whether each score, where it is the highest, goes with a label of its own, but for a rare tie."""
    table = side_by_side(scores)
    known = (labels.codes != MISSING) & ~np.isnan(table).any(axis=1)
    pairs, sizes = np.unique(table[known].argmax(axis=1) * len(labels.labels) + labels.codes[known], return_counts=True)
    largest: dict[int, tuple[int, int]] = {}
    for pair, size in zip(pairs.tolist(), sizes.tolist(), strict=True):
        top, label = divmod(pair, len(labels.labels))
        largest[top] = max(largest.get(top, (0, 0)), (size, label))
    distinct = len({label for _, label in largest.values()}) == len(largest) > 1
    return distinct and sum(size for size, _ in largest.values()) >= 0.98 * sizes.sum()


def is_confidence(score: Column, predicted: Column) -> bool:
    """Whether a score is high for whichever of two classes was predicted, and so belongs to neither."""
    groups = _by_class(predicted, score) if score.scalar and predicted.label_like else []
    if not groups:
        return False
    lows, highs = [group.min() for group in groups], [group.max() for group in groups]
    named = words.says_confidence(score.name)
    whole = 100 if max(highs) > 1 else 1
    if min(lows) < 0 or max(highs) > whole:
        return False
    overlapping = len(groups) > 1 and bool(max(lows) <= min(highs))  # one class's score would set the labels apart
    return named or overlapping if min(lows) >= whole / 2 else named and overlapping


def estimates(output: Column, quantity: Column) -> bool:
    """Whether numbers come near others, as a regression's do."""
    if not (output.scalar and quantity.scalar):
        return False
    pairs = side_by_side([quantity, output])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    with np.errstate(all="ignore"):
        return len(pairs) >= 10 and bool(
            abs(np.diff(pairs)).mean() < 0.8 * abs(pairs[:, 0] - pairs[:, 0].mean()).mean()
        )
