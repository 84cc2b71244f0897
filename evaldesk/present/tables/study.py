"""How many cases a study needs, as a table."""

from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import class_names
from evaldesk.workspace.evaluation import TwoClass
from evaldesk.workspace.evaluation.study import study_for


@serves(BOTH_CLASSES)
def study_table(evaluation: TwoClass) -> ResultTable:
    study = study_for(evaluation)
    keys = ("recall_reviewed" if evaluation.has_band else "recall", "specificity")
    rows = [
        (
            Cell(metric_name(key, evaluation)),
            value_cell(key, evaluation.value(key), evaluation.view, interval=True),
            Cell(label),
            count_cell(need.of_class),
            count_cell(need.cases),
        )
        for key, need, label in zip(keys, study.needs.values(), class_names(evaluation), strict=True)
    ]
    header = (tr("Metric"), tr("Now"), tr("Class"), tr("Needed of that class"), tr("Needed in all"))
    verdict = tr(
        "At a prevalence of {share}, a study needs about {cases} cases for {level} intervals of ±{margin} on both.",
        share=numbers.percent(study.prevalence),
        cases=numbers.count(study.cases),
        level=numbers.exact_percent(evaluation.terms.level),
        margin=numbers.exact_percent(study.margin),
    )
    assumption = tr("That is if it finds the values on show. Values nearer to one half take more cases.")
    if evaluation.is_sampled:
        verdict = paragraph([verdict, tr("That is for a plain sample, with no weights and no clusters.")])
    return ResultTable(
        "study", tr("Study size"), header, rows, (verdict, assumption), basis_line_with_tuning(evaluation)
    )
