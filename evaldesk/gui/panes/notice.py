"""The warnings, one at a time and the gravest first, each with what can be done about it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.banner import Offer
from evaldesk.gui.widgets.controls import button, relabel
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label, set_wrapped_text
from evaldesk.gui.widgets.theme import GAP, SMALL
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.warnings.caution import Caution
from evaldesk.present.warnings.results import sound_keys
from evaldesk.workspace.edits.rivals import compare_likely_rivals, likely_rivals

_MOST_OFFERS = 2
# The others, where they bring no remedy of their own, are about how the file was read.
_OF_THE_RESULTS = {
    "no_better_than_constant",
    "one_class_predicted",
    "few_cases",
    "few_clusters",
    "few_rows_in_cell",
    "weights_small",
    "prevalence_assumed",
    "no_better_than_no_labels",
    "labels_never_predicted",
    "rule_not_met",
    "answers_outside_truth",
    "model_rows_unused",
}


class Notice(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._cautions: Sequence[Caution] = ()
        self._place = 0
        self._offers: list[Offer] = []
        self._text = label(wrap=True)
        self._next = button("", self._step, "quiet")
        self._buttons = [button("", partial(self._take, place), "link") for place in range(_MOST_OFFERS)]
        dismiss = button(tr("Dismiss"), self._dismiss, icon="close")
        top = across(self._text, dismiss, spacing=0, grow=self._text)
        top.setAlignment(dismiss, Qt.AlignmentFlag.AlignTop)
        layout = down(top, across(self._next, None, *self._buttons, spacing=0), spacing=0)
        layout.setContentsMargins(GAP, SMALL, SMALL, SMALL)
        self.setLayout(layout)
        self.setObjectName("notice")
        self.setProperty("role", "warning")

    def present(self, cautions: Sequence[Caution]) -> None:
        are_same = [each.code for each in cautions] == [each.code for each in self._cautions]
        if not are_same:
            self._place = 0
        self._cautions = cautions
        self.setVisible(bool(cautions))
        if not cautions:
            return
        caution = cautions[self._place]
        set_wrapped_text(self._text, caution.message, hold_size=are_same and self._services.desk.dragging)
        self._offers = self._offers_for(caution)
        for place, each in enumerate(self._buttons):
            relabel(each, self._offers[place][0] if place < len(self._offers) else "")
        counter = tr("{place} of {count} ›", place=self._place + 1, count=len(cautions))
        relabel(self._next, counter if len(cautions) > 1 else "")

    def _offers_for(self, caution: Caution) -> list[Offer]:
        services = self._services
        evaluation = services.desk.evaluation
        if caution.remedies:
            return [(name, partial(services.desk.apply, edit)) for name, edit in caution.remedies]
        if caution.code == "no_better_than_constant" and (sound := sound_keys(evaluation)):
            name = tr("Explain {metric}", metric=metric_name(sound[0], evaluation))
            return [(name, partial(services.desk.look_at, sound[0]))]
        if caution.code == "few_cases" and BOTH_CLASSES.covers(evaluation):
            return [(tr("How many are needed?"), partial(services.show_page, "decide", "study"))]
        if caution.code == "other_models" and (rivals := likely_rivals(evaluation)):
            return [(tr("Compare these {count} models", count=len(rivals) + 1), self._compare_models)]
        if caution.code == "models_unpaired":
            return [(tr("Pair the rows"), partial(services.show_page, "compare", "models"))]
        if caution.code == "prevalence_assumed":
            return [(tr("Give the prevalence"), partial(services.show_page, "decide", "prevalence"))]
        if caution.code not in _OF_THE_RESULTS and isinstance(evaluation.workspace.source, Source):
            return [(tr("Import options…"), services.opener.reconsider)]
        return []

    def _compare_models(self) -> None:
        self._services.desk.apply(compare_likely_rivals)
        self._services.show_page("compare", "models")

    def _take(self, place: int) -> None:
        _, act = self._offers[place]
        act()

    def _step(self) -> None:
        self._place = (self._place + 1) % len(self._cautions)
        self.present(self._cautions)

    def _dismiss(self) -> None:
        self._services.desk.dismiss(self._cautions[self._place].code)
