"""Every figure and table by name. Whatever is listed here can be exported, copied and put in a report."""

from collections.abc import Callable
from contextlib import suppress

from evaldesk.errors import InputError
from evaldesk.messages import Message, msg
from evaldesk.present import comparison, curves, decision, groups, held_out, metric_tables, models, probability_curves
from evaldesk.present.figure import Canvas, Figure
from evaldesk.present.grid import matrix_figure, matrix_table
from evaldesk.present.histogram import histogram_figure
from evaldesk.present.means import means_figure
from evaldesk.present.table import Table
from evaldesk.workspace.evaluation import Evaluation

FIGURES: dict[str, tuple[Message, Callable[[Evaluation, Canvas], Figure]]] = {
    "histogram": (msg("Histogram"), histogram_figure),
    "matrix": (msg("Confusion matrix"), matrix_figure),
    "roc": (msg("ROC curve"), curves.roc_figure),
    "pr": (msg("Precision–recall"), curves.pr_figure),
    "thresholds": (msg("Metrics by threshold"), curves.thresholds_figure),
    "calibration": (msg("Calibration"), probability_curves.calibration_figure),
    "decision": (msg("Decision curve"), probability_curves.decision_figure),
    "gains": (msg("Cumulative gains"), curves.gains_figure),
    "cost": (msg("Cost by threshold"), curves.cost_figure),
    "groups": (msg("Groups"), groups.groups_figure),
    "means": (msg("Three means"), means_figure),
}
CURVES = ("roc", "pr", "thresholds", "calibration", "decision", "gains", "cost")

TABLES: dict[str, tuple[Message, Callable[[Evaluation], Table]]] = {
    "matrix": (msg("Confusion matrix"), matrix_table),
    "metrics": (msg("Metrics"), metric_tables.metrics_table),
    "classes": (msg("Each class"), metric_tables.classes_table),
    "confusions": (msg("Largest confusions"), metric_tables.confusions_table),
    "picks": (msg("Rules for a threshold"), decision.picks_table),
    "held_out": (msg("Held-out result"), held_out.held_out_table),
    "test": (msg("Test set"), decision.test_table),
    "scenarios": (msg("Scenarios"), comparison.scenarios_table),
    "models": (msg("Models"), models.models_table),
    "groups": (msg("Groups"), groups.groups_table),
}


def figure_named(name: str, now: Evaluation, canvas: Canvas) -> Figure:
    return FIGURES[name][1](now, canvas)


def figures_in_use(now: Evaluation) -> list[str]:
    """The names of those that this data can have. The square of means is for a lesson, and says nothing of the data."""
    found = []
    for name in FIGURES:
        with suppress(InputError):
            if name != "means" and figure_named(name, now, Canvas()):
                found.append(name)
    return found


def tables_in_use(now: Evaluation) -> list[Table]:
    """The table of all rules is slow to make and seldom wanted, so it comes only by name."""
    found = []
    for name, (_, build) in TABLES.items():
        if name == "groups" and now.workspace.by:
            found.append(build(now))  # here a refusal is the user's to see
        elif name != "picks":
            with suppress(InputError):
                found.append(build(now))
    return found
