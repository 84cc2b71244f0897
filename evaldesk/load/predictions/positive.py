"""Which of two classes is the positive one, until the user says."""

from collections.abc import Sequence

import numpy as np

from evaldesk.core.data.predictions import Predictions
from evaldesk.load import words


def default_positive(predictions: Predictions, names_in_file: Sequence[str]) -> tuple[str | None, bool]:
    """The class, and whether nothing but the scores or the class sizes suggested it."""
    classes = predictions.classes
    if len(classes) != 2:
        return None, False
    for names in (classes, names_in_file):
        if (named := words.named_positive(names)) is not None:
            made_up = names[1 - named] == f"not {names[named]}" and (predictions.truth == named).all()
            return classes[named], bool(made_up) and not words.polarity(names[named])
    if predictions.score and predictions.score.label:
        return predictions.score.label, False
    return classes[_by_data(predictions)], True


def _by_data(predictions: Predictions) -> int:
    """The class of the high scores. The model's own labels tell it best: with a weak model the truth may not."""
    counts = predictions.sampling.counts
    for labels in (predictions.predicted, predictions.truth):
        if labels is None or not predictions.score:
            continue
        sizes = np.bincount(labels, weights=counts, minlength=2)
        if sizes.all():
            values = np.clip(predictions.score.values.astype(np.float64), -1e250, 1e250)
            means = np.bincount(labels, weights=values if counts is None else values * counts, minlength=2) / sizes
            return int(means[1] >= means[0])
    sizes = np.bincount(predictions.truth, weights=counts, minlength=2)
    return int(sizes[1] <= sizes[0]) if sizes.all() else int(sizes.argmax())
