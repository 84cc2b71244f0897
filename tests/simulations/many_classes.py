"""Coverage of 95% intervals among many classes, at accuracies of 0.6, 0.8 and 0.95."""

from itertools import product

import numpy as np

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.metrics.per_class import PER_CLASS, per_class
from evaldesk.core.metrics.terms import Terms
from tests.core.samples import MANY, overall
from tests.simulations.common import Coverage, repeats

SHAPES = ((3, 100), (10, 200), (10, 1000), (100, 1000), (100, 5000))  # classes and rows


def population(classes, accuracy, uneven):
    """Uneven classes fall tenfold from the largest to the smallest. A mistake goes to any other class alike."""
    sizes = np.geomspace(1, 0.1 if uneven else 1, classes)
    rates = np.where(np.eye(classes, dtype=bool), accuracy, (1 - accuracy) / (classes - 1))
    return rates * sizes[:, None] / sizes.sum()


def main():
    times, generator = repeats(__doc__, 1000), np.random.default_rng(0)
    for classes, rows in SHAPES:
        coverage, names = Coverage(), tuple(map(str, range(classes)))
        for accuracy, uneven in product((0.6, 0.8, 0.95), (False, True)):
            shares, setting = population(classes, accuracy, uneven), f"accuracy {accuracy}" + ", uneven" * uneven
            whole = Confusion.of(names, (shares * 1e14).round())
            true = {key: overall(whole, key, 0.95).value for key in MANY}
            true |= {key: per_class(whole, key, Terms())[-1].value for key in PER_CLASS}
            for _ in range(times):
                matrix = Confusion(names, generator.multinomial(rows, shares.ravel()).reshape(shares.shape))
                for key in MANY:
                    coverage.add(key, setting, overall(matrix, key, 0.95), true[key])
                for key in PER_CLASS:
                    coverage.add(
                        f"{key} of the smallest class", setting, per_class(matrix, key, Terms())[-1], true[key]
                    )
        coverage.show(f"{classes} classes, {rows} rows")


if __name__ == "__main__":
    main()
