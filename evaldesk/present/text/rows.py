"""A listed row in words: how it came out, and what the model made of it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaldesk.core.data.predictions import ClassScores, ScoreKind, softmax_of
from evaldesk.core.thresholds.ranked import as_threshold
from evaldesk.messages import msg, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.names import CELL_NAMES, class_name, class_names
from evaldesk.workspace.evaluation import Evaluation, ManyClass, Scored
from evaldesk.workspace.evaluation.comparing.models import NO_ANSWER
from evaldesk.workspace.evaluation.rows import Listing, RivalAnswers

_TOP_CLASSES = 3
# Among many classes: each outcome's name, and the cell whose colour the grid and the histogram give it.
_OUTCOMES = {"right": (msg("right"), "tp"), "wrong": (msg("wrong"), "fp"), "set aside": (msg("set aside"), "tn")}


@dataclass(frozen=True)
class ListedRow:
    evaluation: Evaluation
    listing: Listing
    place: int  # in the listing
    cells: tuple[object, ...]  # in all of the source's columns

    @property
    def _index(self) -> int:
        return int(self.listing.places[self.place])

    @property
    def _outcome(self) -> str:
        names, codes = self.listing.outcomes(slice(self.place, self.place + 1))
        return names[int(codes[0])]

    @property
    def outcome(self) -> str:
        return str(_OUTCOMES[self._outcome][0]) if self._outcome in _OUTCOMES else self._outcome

    @property
    def color(self) -> str:
        cell = _OUTCOMES[self._outcome][1] if self._outcome in _OUTCOMES else self._outcome.lower()
        return f"{cell}_text"

    @property
    def title(self) -> str:
        name = CELL_NAMES.get(self._outcome.lower())
        return f"{name} ({self.outcome})" if name else self.outcome.capitalize()

    @property
    def number(self) -> int:
        """In the source, from 1, and not counting its header."""
        return int(self.listing.rows[self.place]) + 1

    @property
    def truth(self) -> str:
        """Its own class, also where that is one of “the rest”."""
        data = self.evaluation.predictions
        code = int(data.truth[self._index])
        if self.evaluation.label is not None:
            return class_names(self.evaluation)[code]
        return class_name(self.evaluation, data.classes[code])

    @property
    def predicted(self) -> str:
        """Empty for a row that is set aside, or reviewed."""
        return (*class_names(self.evaluation), "")[int(self.listing.predicted[self.place])]

    @property
    def score(self) -> float | None:
        evaluation = self.evaluation
        return as_threshold(evaluation.score.values[self._index]) if isinstance(evaluation, Scored) else None

    @property
    def picture(self) -> Path | None:
        return self.listing.pictures.path_in(self.cells) if self.listing.pictures else None

    def facts(self) -> list[tuple[str, str]]:
        """Its truth, its prediction and its score, each after its name."""
        found = [(tr("Truth"), self.truth)]
        if self.predicted:
            found.append((tr("Predicted"), self.predicted))
        is_among_top_classes = self.evaluation.positive_label is None and self.evaluation.predictions.class_scores
        if self.score is not None and not is_among_top_classes:
            found.append((tr("Score"), f"{self.score:.8g}"))
        return found + [(rival.name, self.answer_of(rival)) for rival in self.listing.rivals]

    def answer_of(self, rival: RivalAnswers) -> str:
        """Another model's, with its score."""
        code = int(rival.predicted[self.place])
        if code == NO_ANSWER:
            return tr("no output")
        undecided = tr("set aside") if self.evaluation.positive_label is None else tr("review")
        answer = (*class_names(self.evaluation), undecided)[code]
        return answer if rival.scores is None else f"{answer} ({as_threshold(rival.scores[self.place]):.8g})"

    def top_classes(self) -> str:
        """Empty unless there is a score for each of many classes."""
        data = self.evaluation.predictions
        if data.class_scores is None or len(data.classes) == 2:
            return ""
        top = _top_classes(data.class_scores, self._index)
        return ", ".join(f"{data.classes[index]}\N{NO-BREAK SPACE}({numbers.decimal(score)})" for index, score in top)


def _top_classes(table: ClassScores, row: int) -> list[tuple[int, float]]:
    """Logits become probabilities, as in the histogram."""
    given = table.values[row]
    best = np.argsort(-given, kind="stable")[:_TOP_CLASSES]
    scores = given[best]
    if table.kind is ScoreKind.LOGIT:
        scores = softmax_of(np.tile(given, (len(best), 1)), scores)
    return [(index, as_threshold(score)) for index, score in zip(best.tolist(), scores, strict=True)]


def columns_to_read(evaluation: Evaluation) -> list[int]:
    """The places of those that a listing does not already tell."""
    loaded = evaluation.loaded
    reading = loaded.reading
    told = {reading.truth, *reading.scores, reading.confidence, *loaded.class_columns, *loaded.kinds.outputs}
    told |= {model.predicted for model in reading.others}
    if lists_answers(evaluation):
        told.add(reading.predicted)
    return [place for place, name in enumerate(loaded.columns) if name not in told]


def lists_answers(evaluation: Evaluation) -> bool:
    """Whether a listing has a column for the prediction. Of one model of two classes, the outcome tells it."""
    return isinstance(evaluation, ManyClass) or bool(evaluation.models)
