"""Simulated evaluations whose rows are known, in every shape that a model's outputs come in."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

PAIRS = [(1, 0), (1, -1), (True, False), ("yes", "no"), ("陽性", "陰性"), ("oak", "ash")]
FAMILIES = [
    list(range(12)),
    list(range(1, 13)),
    list(range(-1, 11)),
    list(range(5, 65, 5)),
    [f"c{number}" for number in range(12)],
    ["pear", "apple", "zebra", "cat", "mango", "dog", "bird", "oak tree", "lemon", "fox", "<=50K", "Yew"],
    list("猫犬鳥魚馬牛羊虎熊鹿猿狐"),
]
LONE_SCORES = ("score", "score and label")
LABELS_ONLY = ("labels", "confidence")
SHAPES = (*LONE_SCORES, *LABELS_ONLY, "columns", "columns and label", "logits", "list")


@dataclass(frozen=True)
class Case:
    shape: str
    classes: list  # of two, the first is the positive one
    actual: np.ndarray  # places in `classes`
    said: np.ndarray
    logits: np.ndarray

    @property
    def shares(self):
        return softmax(self.logits, axis=1).round(6)

    @property
    def present(self):
        """The classes that the file shows: a score column shows one that no row has."""
        if self.shape in LABELS_ONLY:
            return sorted({*self.actual.tolist(), *self.said.tolist()})
        return list(range(len(self.classes)))

    def rows(self, places):
        return replace(self, actual=self.actual[places], said=self.said[places], logits=self.logits[places])

    def table(self):
        """Its columns, and the options that name their roles."""
        columns = {"label": [self.classes[place] for place in self.actual]}
        roles = {"truth": "label"}
        if "label" in self.shape or self.shape == "confidence":
            columns["pred"], roles["predicted"] = [self.classes[place] for place in self.said], "pred"
        if self.shape in LONE_SCORES:
            columns["score"], roles["score"] = self.shares[:, 0].tolist(), "score"
        elif self.shape == "confidence":
            columns["confidence"], roles["confidence"] = self.shares.max(axis=1).tolist(), "confidence"
        elif self.shape == "list":
            columns["probs"], roles["class_scores"] = self.shares.tolist(), dict.fromkeys(self.classes, "probs")
        elif self.shape != "labels":
            prefix, values = ("logit", self.logits) if self.shape == "logits" else ("p", self.shares)
            roles["class_scores"] = [f"{prefix}_{name}" for name in self.classes]
            columns |= dict(zip(roles["class_scores"], values.T.tolist(), strict=True))
        if len(self.present) == 2:
            roles["positive"] = self.classes[self.present[0]]
        return columns, roles


def _some_of(random, size, keep):
    """All classes, or as often as not all but a few. `keep` is always among them."""
    return np.flatnonzero((random.random(size) > random.choice([0, 0.4])) | (np.arange(size) == keep))


def random_case(random, shape):
    size = 2 if shape in LONE_SCORES else int(random.choice([2, 2, 2, 3, 3, 4, 7, 12]))
    if size == 2:
        classes = list(PAIRS[random.integers(len(PAIRS) - (shape in LONE_SCORES))])
    else:
        family = FAMILIES[random.integers(len(FAMILIES))]
        classes = [family[place] for place in random.permutation(size)]
    # Labels that share no class with the truth are refused, so one class is always on both sides.
    shared, rows = random.integers(size), int(random.choice([15, 60]))
    actual = random.choice(_some_of(random, size, shared), rows)
    logits = random.normal(size=(rows, size)) + 1.5 * np.eye(size)[actual]
    logits[:, np.setdiff1d(np.arange(size), _some_of(random, size, shared))] -= 8
    actual[0], logits[0, shared] = shared, 4
    said = logits.argmax(axis=1)
    logits[np.arange(rows), said] += 0.1
    case = Case(shape, classes, actual, said, logits.round(4))
    return case if len(case.present) > 1 else random_case(random, shape)
