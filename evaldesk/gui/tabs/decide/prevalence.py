"""Restating the results for the share of positives where the model will be used."""

from functools import partial

from PySide6.QtCore import Qt

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.decide.fields import NEEDS_TWO_CLASSES, PopulationField, form
from evaldesk.gui.widgets.controls import TextField, button, relabel
from evaldesk.gui.widgets.layouts import down, scrolling
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP
from evaldesk.load.counts import parse_number
from evaldesk.messages import paragraph, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import restated_sentence, thinning_sentence
from evaldesk.present.warnings.sampling import population_remedy
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.ranges import within
from evaldesk.workspace.state import Workspace


def _with_prevalence(evaluation: Evaluation, text: str) -> Workspace:
    return edits.change_terms(evaluation, prevalence=parse_number(text) if text.strip() else None)


def _with_sampling(evaluation: Evaluation, text: str) -> Workspace:
    if not text.strip():
        return edits.change_terms(evaluation, negatives_kept=None)
    one_in = within(tr("Negatives kept: 1 in"), parse_number(text), 1, 1e9)
    return edits.change_terms(evaluation, negatives_kept=1 / one_in)


def _implied_sampling(evaluation: Evaluation) -> str:
    """One in how many negatives would have been kept, for the rows to come from the prevalence in use."""
    cells = evaluation.matrix.cells
    prevalence = evaluation.terms.prevalence
    if not (prevalence and cells.negatives):
        return ""
    one_in = cells.positives * (1 - prevalence) / (prevalence * cells.negatives)
    return f"{one_in:.4g}" if one_in >= 1 else ""


class PrevalencePage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply = self.desk.apply
        self.prevalence = TextField(tr("Share of positives in use"), partial(apply, _with_prevalence), width=100)
        self.sampling = TextField(tr("Negatives kept: 1 in"), partial(apply, _with_sampling), width=100)
        self.population = PopulationField(self.desk, width=100)
        self._summary = label(wrap=True)
        self._whole = button("", self._use_population, "link")
        self.show_when(lambda evaluation: evaluation.terms.prevalence is not None, self._summary)
        about = tr(
            "Precision, F1, MCC, costs, curves and picks depend on how common the positive class is. Give its share "
            "where the model will be used (such as 1%), or say how the negatives were sampled. "
            "The intervals still reflect the rows that were observed."
        )
        fields = form(self.prevalence, self.sampling, self.population)
        fields.addWidget(self._whole, 2, 2, Qt.AlignmentFlag.AlignLeft)
        page = scrolling(down(fields, self._summary, label(about, "muted", wrap=True), None, spacing=GAP))
        self.setLayout(self.replaceable(down(page)))

    def draw(self, evaluation: Evaluation) -> None:
        evaluation = NEEDS_TWO_CLASSES.admit(evaluation)
        cells = evaluation.matrix.cells
        terms = evaluation.terms
        observed = numbers.percent(cells.positives / cells.total) if cells.total else ""
        self.prevalence.present(numbers.prevalence_text(terms) if terms.fixes_prevalence else "")
        self.prevalence.setPlaceholderText(observed if terms.prevalence is None else numbers.prevalence_text(terms))
        kept = evaluation.workspace.terms.negatives_kept
        self.sampling.present("" if kept is None else numbers.one_in(kept).replace(",", ""))
        self.sampling.setPlaceholderText(_implied_sampling(evaluation))
        self.population.draw(evaluation)
        self._summary.setText(paragraph([*restated_sentence(evaluation), *thinning_sentence(evaluation)]))
        offer = population_remedy(evaluation)
        relabel(self._whole, offer[0] if offer else "")

    def _use_population(self) -> None:
        if offer := population_remedy(NEEDS_TWO_CLASSES.admit(self.desk.evaluation)):
            self.desk.apply(offer[1])
