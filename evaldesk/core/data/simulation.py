"""Seeded, simulated scores for two classes."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.data.labels import natural_order
from evaldesk.core.data.predictions import Predictions, Score, ScoreKind
from evaldesk.core.thresholds.binning import expit


@dataclass(frozen=True)
class Simulation:
    """Each class's logits are normal, with means `separation` apart, centred on `bias`."""

    classes: tuple[str, str]  # the positive one first
    cases: int = 1000
    prevalence: float = 0.5
    separation: float = 2.0
    positive_spread: float = 1.0
    negative_spread: float = 1.0
    bias: float = 0.0
    seed: int = 0

    def predictions(self) -> Predictions:
        positives = min(self.cases - 1, max(1, round(self.cases * self.prevalence)))
        negatives = self.cases - positives
        # Each class has its own stream, so moving one slider does not redraw the other class.
        positive_noise = np.random.default_rng([self.seed, 1]).standard_normal(positives)
        negative_noise = np.random.default_rng([self.seed, 0]).standard_normal(negatives)
        logits = np.concatenate(
            [
                positive_noise * self.positive_spread + self.separation / 2,
                negative_noise * self.negative_spread - self.separation / 2,
            ]
        )
        classes = tuple(natural_order(self.classes))
        codes = np.array([classes.index(name) for name in self.classes], dtype=np.int16)
        score = Score("score", expit(logits + self.bias), ScoreKind.PROBABILITY)
        return Predictions(classes, np.repeat(codes, [positives, negatives]), score=score)
