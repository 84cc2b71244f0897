"""What can be done with a class: rename it, merge it with another, leave it out, or judge it alone."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import entry
from evaldesk.gui.widgets.text import literal
from evaldesk.messages import tr
from evaldesk.present.scopes import ONE_TRUTH
from evaldesk.present.text.names import class_names, short
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation

_LONGEST_NAME = 30
_MOST_LISTED = 30  # classes; among more, two are merged from their cell


class ClassMenu:
    """Classes are given by their places in the matrix."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        self._parent = parent
        self._desk = desk

    def _name(self, index: int) -> str:
        return short(class_names(self._desk.evaluation)[index], _LONGEST_NAME)

    def can_rename(self, index: int) -> bool:
        """“The rest” has no name of its own."""
        evaluation = self._desk.evaluation
        has_rest = evaluation.against_rest or evaluation.label is not None
        return ONE_TRUTH.covers(evaluation) and not (has_rest and index)

    def rename(self, index: int) -> None:
        rename = partial(self._desk.apply, edits.rename_class, index)
        ask_text(self._parent, tr("Name of the class"), self._desk.evaluation.classes[index], rename)

    def make_positive(self, index: int) -> None:
        self._desk.apply(edits.set_positive, self._desk.evaluation.classes[index])

    def _merge(self, *indices: int) -> None:
        names = [self._desk.evaluation.classes[index] for index in indices]
        merge = partial(self._desk.apply, edits.name_classes, names)
        ask_text(self._parent, tr("Name of the merged class"), " + ".join(names), merge)

    def offer_merge(self, menu: QMenu, one: int, other: int) -> None:
        text = tr("Merge “{one}” and “{other}”…", one=self._name(one), other=self._name(other))
        entry(menu, text, partial(self._merge, one, other))

    def offer_both(self, menu: QMenu) -> None:
        evaluation = self._desk.evaluation
        for index in filter(self.can_rename, range(2)):
            entry(menu, tr("Rename “{name}”…", name=self._name(index)), partial(self.rename, index))
        if self.can_rename(1):
            entry(menu, tr("Swap the classes"), partial(self.make_positive, 1))
        self._offer_new_class(menu, evaluation)

    def offer_one(self, menu: QMenu, index: int, confused_with: int) -> None:
        evaluation, name = self._desk.evaluation, self._name(index)
        entry(menu, tr("Rename “{name}”…", name=name), partial(self.rename, index))
        if confused_with != index:
            self.offer_merge(menu, index, confused_with)
        if len(evaluation.classes) <= _MOST_LISTED:
            others = menu.addMenu(literal(tr("Merge “{name}” with", name=name)))
            for other in range(len(evaluation.classes)):
                if other != index:
                    entry(others, self._name(other), partial(self._merge, index, other))
        if edits.is_typed_table(evaluation):
            entry(menu, tr("Remove “{name}”", name=name), partial(self._desk.apply, edits.remove_class, index))
        elif evaluation.has_rows:
            leave_out = partial(self._desk.apply, edits.leave_out, evaluation.classes[index])
            has_rows = bool(evaluation.unfiltered.answered_matrix.actual_totals[index])
            entry(menu, tr("Leave out the rows of “{name}”", name=name), leave_out, enabled=has_rows)
        entry(menu, tr("Judge “{name}” against the rest", name=name), partial(self.make_positive, index))
        self._offer_new_class(menu, evaluation)

    def _offer_new_class(self, menu: QMenu, evaluation: Evaluation) -> None:
        if edits.is_typed_table(evaluation):
            entry(menu, tr("Add a class"), partial(self._desk.apply, edits.add_class))
