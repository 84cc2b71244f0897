"""What `evaldesk report` prints."""

import json
from collections.abc import Sequence

from evaldesk.export.tables import as_text
from evaldesk.messages import tr
from evaldesk.present import catalog
from evaldesk.present.json_report import json_report
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.metrics import metrics_table
from evaldesk.present.text import narrative
from evaldesk.present.text.column_roles import columns_used
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.explanations import explain
from evaldesk.present.text.names import threshold_sentence
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace.evaluation import Evaluation

FORMATS = ("text", "json", "csv", "markdown", "latex")
_MOST_PRINTED = 30  # classes; a wider matrix cannot be read on a terminal


def _tables(evaluation: Evaluation) -> list[ResultTable]:
    """The metrics are those that were asked for, or else all."""
    asked = evaluation.keys_on_show if evaluation.view.metrics else None
    return [
        metrics_table(evaluation, asked) if table.name == "metrics" else table
        for table in catalog.tables_in_use(evaluation)
    ]


def printout(evaluation: Evaluation, form: str, explained: Sequence[str] = ()) -> str:
    if form == "json":
        return json.dumps(json_report(evaluation, explained), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    if form == "csv":
        return "\n".join(map(as_text.delimited, _tables(evaluation)))
    if form == "latex":
        return "\n".join(map(as_text.latex, _tables(evaluation)))
    threshold = "" if evaluation.what_if else threshold_sentence(evaluation)
    opening = [basis_line(evaluation), columns_used(evaluation), threshold, *narrative.decision_sentences(evaluation)]
    opening = list(filter(None, opening))
    warnings = [each.message for each in warnings_for(evaluation)]
    closing = [explain(evaluation, key).lines() for key in explained] + [
        evaluation.workspace.notes.splitlines()
    ] * bool(evaluation.workspace.notes)
    if form == "markdown":
        plain = as_text.markdown_paragraph
        parts = [f"# {plain(narrative.heading(evaluation))}\n", *(plain(line) + "\n" for line in opening)]
        parts += [f"## {plain(table.title)}\n\n{as_text.markdown(table)}" for table in _tables(evaluation)]
        if warnings:
            parts.append(f"## {tr('Warnings')}\n\n" + "".join(f"- {plain(each)}\n" for each in warnings))
        return "\n".join(parts + [plain(line) + "\n" for lines in closing for line in lines if line.strip()])
    parts = ["\n".join([narrative.heading(evaluation), *opening]) + "\n"]
    parts += [
        as_text.aligned(each)
        for each in _tables(evaluation)
        if each.name != "matrix" or len(each.rows) <= _MOST_PRINTED
    ]
    if warnings:
        parts.append("\n".join([tr("Warnings"), *(f"  ! {each}" for each in warnings)]) + "\n")
    return "\n".join(parts + ["\n".join(lines) + "\n" for lines in closing])
