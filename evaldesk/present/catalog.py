"""Every figure and table by name. Whatever is listed here can be shown, exported, copied and put in a report."""

from dataclasses import dataclass, replace
from typing import Any

from evaldesk.messages import Message, msg, tr
from evaldesk.present.figures.counts.people import people_figure
from evaldesk.present.figures.counts.prevalence import prevalence_figure
from evaldesk.present.figures.curves.by_threshold import cost_figure, thresholds_figure
from evaldesk.present.figures.curves.probabilities import calibration_figure, decision_figure
from evaldesk.present.figures.curves.trade_offs import gains_figure, pr_figure, roc_figure
from evaldesk.present.figures.description import Canvas, Figure
from evaldesk.present.figures.difference import difference_figure
from evaldesk.present.figures.groups import groups_figure
from evaldesk.present.figures.histogram.figure import histogram_figure
from evaldesk.present.figures.labels import labels_figure
from evaldesk.present.figures.matrix import matrix_figure
from evaldesk.present.figures.means import means_figure
from evaldesk.present.scopes import ANY, LABEL_RULES, MANY_LABELS, MARGIN
from evaldesk.present.serving import Scope, Served
from evaldesk.present.tables.changes import changes_table
from evaldesk.present.tables.class_changes import class_changes_table, difference_table
from evaldesk.present.tables.classes import classes_table, confusions_table
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.groups import group_aucs_table, groups_table
from evaldesk.present.tables.held_out import held_out_table
from evaldesk.present.tables.labels import label_thresholds_table, labels_table
from evaldesk.present.tables.matrix import matrix_rows_table, matrix_table
from evaldesk.present.tables.metrics import metrics_for_a_paper, metrics_table
from evaldesk.present.tables.models import models_table
from evaldesk.present.tables.picks import picks_table
from evaldesk.present.tables.policy import money_table, zones_table
from evaldesk.present.tables.requirements import requirements_table
from evaldesk.present.tables.scenarios import scenarios_table
from evaldesk.present.tables.second_file import table_of_test_set
from evaldesk.present.tables.study import study_table
from evaldesk.workspace.evaluation import Evaluation


@dataclass(frozen=True)
class FigureEntry:
    name: str
    title: Message
    describe: Served[[Canvas], Figure]
    among_curves: bool = False  # the Curves tab offers it
    in_reports: Scope[Any] | None = ANY  # for which of the evaluations that it serves
    for_clinical_use: bool = False  # otherwise the Curves tab keeps it behind “More”
    names_its_models: bool = False  # otherwise it is of the first, and says so in print


@dataclass(frozen=True)
class TableEntry:
    name: str
    title: Message
    describe: Served[[], ResultTable]
    in_reports: Scope[Any] | None = ANY  # for which of the evaluations that it serves
    for_people: Served[[], ResultTable] | None = None  # where they read it in another form than programs do

    def readable(self, evaluation: Evaluation) -> ResultTable:
        """For a paper or a page."""
        return (self.for_people or self.describe)(on_paper(evaluation))


def on_paper(evaluation: Evaluation) -> Evaluation:
    """With proportions as percentages, unless the user has chosen."""
    view = evaluation.view
    return evaluation.varied(view=replace(view, numbers="percent")) if view.numbers == "auto" else evaluation


_SMALL_AND_OBSERVED = ANY.where(
    lambda evaluation: len(evaluation.classes) <= 10 and not evaluation.what_if, msg("It is left out of the report.")
)
_ALL_LABELS_UNDER_RULES = MANY_LABELS.where(LABEL_RULES.covers, msg("It is left out of the report."))
_FIGURES = (
    FigureEntry("histogram", msg("Histogram"), histogram_figure),
    FigureEntry("matrix", msg("Confusion matrix"), matrix_figure),
    FigureEntry("roc", msg("ROC curve"), roc_figure, among_curves=True, names_its_models=True),
    FigureEntry("pr", msg("Precision–recall"), pr_figure, among_curves=True, names_its_models=True),
    FigureEntry("thresholds", msg("Metrics by threshold"), thresholds_figure, among_curves=True),
    FigureEntry("calibration", msg("Calibration"), calibration_figure, among_curves=True),
    FigureEntry(
        "decision",
        msg("Decision curve"),
        decision_figure,
        among_curves=True,
        for_clinical_use=True,
        names_its_models=True,
    ),
    FigureEntry("gains", msg("Cumulative gains"), gains_figure, among_curves=True, names_its_models=True),
    FigureEntry("cost", msg("Cost by threshold"), cost_figure, among_curves=True, names_its_models=True),
    FigureEntry("prevalence", msg("Predictive values"), prevalence_figure, among_curves=True),
    FigureEntry("people", msg("As 1,000 people"), people_figure, among_curves=True),
    FigureEntry("difference", msg("Difference of the matrices"), difference_figure, names_its_models=True),
    FigureEntry("labels", msg("F1 of each label"), labels_figure, in_reports=MANY_LABELS),
    FigureEntry("groups", msg("Groups"), groups_figure),
    FigureEntry("means", msg("Three means"), means_figure, in_reports=None),  # for a lesson
)
_TABLES = (
    TableEntry("matrix", msg("Confusion matrix"), matrix_table),
    TableEntry("metrics", msg("Metrics"), metrics_table, for_people=metrics_for_a_paper),
    TableEntry("requirements", msg("Requirements"), requirements_table),
    TableEntry("matrix_rows", msg("Rows behind the matrix"), matrix_rows_table, in_reports=_SMALL_AND_OBSERVED),
    TableEntry("zones", msg("Zones"), zones_table),
    TableEntry("money", msg("Money"), money_table),
    TableEntry("classes", msg("Each class"), classes_table),
    TableEntry("confusions", msg("Largest confusions"), confusions_table),
    TableEntry("labels", msg("Each label"), labels_table, in_reports=MANY_LABELS),
    TableEntry("label_thresholds", msg("Thresholds of the labels"), label_thresholds_table, _ALL_LABELS_UNDER_RULES),
    TableEntry("picks", msg("Rules for a threshold"), picks_table, in_reports=None),  # slow, and seldom wanted
    TableEntry("held_out", msg("Held-out result"), held_out_table),
    TableEntry("test", msg("Test set"), table_of_test_set),
    TableEntry("study", msg("Study size"), study_table, in_reports=MARGIN),
    TableEntry("scenarios", msg("Scenarios"), scenarios_table),
    TableEntry("models", msg("Models"), models_table),
    TableEntry("changes", msg("Changes"), changes_table),
    TableEntry("class_changes", msg("Changes by class"), class_changes_table),
    TableEntry("difference", msg("Difference of the matrices"), difference_table, in_reports=None),
    TableEntry("groups", msg("Groups"), groups_table),
    TableEntry("group_aucs", msg("AUC between groups"), group_aucs_table, in_reports=None),
)

FIGURES = {entry.name: entry for entry in _FIGURES}
TABLES = {entry.name: entry for entry in _TABLES}
OF_TABLES = ("matrix", "difference")  # the figures that draw the table of the same name


def figure_named(name: str, evaluation: Evaluation, canvas: Canvas) -> Figure:
    entry = FIGURES[name]
    figure = entry.describe(evaluation, canvas)
    if entry.names_its_models or not (canvas.for_print and evaluation.models):
        return figure
    whose = tr("Model: {name}", name=evaluation.model_name)
    return replace(figure, caption="\n".join(filter(None, (whose, figure.caption))))


def figures_in_use(evaluation: Evaluation) -> list[str]:
    """The names of those that a report of it holds."""
    wanted = (entry for entry in _FIGURES if entry.in_reports and entry.in_reports.covers(evaluation))
    return [entry.name for entry in wanted if entry.describe.serves(evaluation)]


def tables_in_use(evaluation: Evaluation) -> list[TableEntry]:
    """Those that a report of it holds."""
    wanted = (entry for entry in _TABLES if entry.in_reports and entry.in_reports.covers(evaluation))
    return [entry for entry in wanted if entry.describe.serves(evaluation)]
