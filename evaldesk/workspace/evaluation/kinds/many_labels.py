"""The evaluation of multi-label output as a whole. Its matrix adds up those of all the labels."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.labels import rest_of
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.sampling import Tally
from evaldesk.core.metrics.many_labels import MANY_LABEL_MAIN, MANY_LABEL_METRICS, ManyLabelMetric, pooled
from evaldesk.core.metrics.values import Value
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load.loaded import Loaded
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, Evaluation
from evaldesk.workspace.evaluation.kinds.positive import PositiveClass
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass, TwoClassCounts
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.label_board import LabelBoard
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


class ManyLabels(Evaluation):
    def refuse_unfit_settings(self) -> None:
        workspace, terms = self.workspace, self.workspace.terms
        for_one_label = {
            "--what-if": workspace.typed,
            "--review": workspace.second_line is not None,
            "--test-set": workspace.test_set,
            "--by": workspace.by,
            "--prevalence": terms.prevalence,
            "--negatives-kept": terms.negatives_kept,
            "--cost COLUMN": terms.cost_columns,
            "--per-day COLUMN": terms.day_column,
        }
        for option, is_set in for_one_label.items():
            if is_set:
                raise needs_one_label(option)
        if (workspace.threshold is not None or workspace.rule) and not self.has_scores:
            raise InputError(NO_SCORES_FOR_A_THRESHOLD)
        if workspace.rule:
            stages.refuse_unfit_guarantee(workspace.rule, is_plain=not self.is_sampled)
        faults = [each.unmet for each in self.board.placed if each.threshold is not None]
        if workspace.rule and faults[0] and all(faults):
            raise InputError(msg("No label can meet this rule. For the first: {problem}", problem=faults[0]))
        _ = self.quick_value("exact_match")  # so that a window has it at once

    @cached_property
    def board(self) -> LabelBoard:
        return LabelBoard(replace(self))  # a copy, so that the two hold no cycle

    @property
    def has_scores(self) -> bool:
        return any(label.outputs.score for label in self.predictions.labels)

    def for_label(self, label: int) -> TwoClass:
        """At its own threshold."""
        placed = self.board.placed[label]
        threshold = None if placed.rule else placed.threshold
        name = self.board.names[label]
        workspace = replace(self.workspace, positive=name, threshold=threshold, rule=placed.rule, scenarios=())
        return one_label(workspace, self.store, self.loaded, label)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.loaded.data.classes

    @cached_property
    def cases(self) -> float:
        amounts = self.predictions.sampling.amounts
        return len(self.predictions) if amounts is None else amounts.sum().item()

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        raise needs_one_label("--rows")

    def _tallied(self, tally: Tally) -> Confusion:
        return Confusion.from_cells(self.classes, Cells(*(cell.item() for cell in pooled(self.board.tallied(tally)))))

    @cached_property
    def metrics(self) -> Mapping[str, ManyLabelMetric]:
        return {key: each for key, each in MANY_LABEL_METRICS.items() if each.of_decisions or self.has_scores}

    @property
    def main_keys(self) -> tuple[str, ...]:
        return MANY_LABEL_MAIN

    @property
    def cell_keys(self) -> tuple[str, ...]:
        return Cells._fields

    def without_any_label(self, key: str) -> float:
        """The exact match, or else the Hamming loss, of predicting none."""
        if key == "exact_match":
            return _share_unlabelled(self.predictions)
        cells = self.matrix.cells
        return float(cells.positives / cells.total) if cells.total else 0.0

    def quick_value(self, key: str) -> Value:
        return self.board.value(key, interval=False)

    def _measure(self, key: str) -> Value:
        return self.board.value(key)


@stage(keep=1)
def _share_unlabelled(data: Predictions) -> float:
    return float(np.average(data.truth, weights=data.sampling.amounts))


def needs_one_label(option: str) -> InputError:
    return InputError(
        msg("{option} is for one label at a time. Choose one in the Labels tab, or with --positive.", option=option)
    )


def one_label(workspace: Workspace, store: Store, loaded: Loaded, place: int) -> TwoClass:
    assert isinstance(loaded.data, Predictions)
    label = loaded.data.labels[place]
    positive = PositiveClass(0, label.name, rest_of(label.name), against_rest=False)
    kind = TwoClassScores if label.outputs.score else TwoClassCounts
    return kind(workspace, store, loaded, positive, label=place)


@stage(keep=1, work=instant)
def _board_beside(evaluation: Evaluation) -> LabelBoard:
    return LabelBoard(replace(evaluation, workspace=replace(evaluation.workspace, what_if=False)))


def board_of(evaluation: Evaluation) -> LabelBoard:
    """Also while one label is on the desk."""
    return evaluation.board if isinstance(evaluation, ManyLabels) else _board_beside(evaluation)
