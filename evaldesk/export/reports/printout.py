"""What `evaldesk report` prints."""

import json
from collections.abc import Sequence

from evaldesk.export.tables import as_text
from evaldesk.messages import tr
from evaldesk.present import catalog
from evaldesk.present.json_report import json_report
from evaldesk.present.serving import Served
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.metrics import metrics_for_people, metrics_table
from evaldesk.present.text import narrative
from evaldesk.present.text.column_roles import columns_used
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.explanations import explain
from evaldesk.present.text.names import threshold_sentence
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace.evaluation import Evaluation

FORMATS = ("text", "json", "csv", "markdown", "latex")
_MOST_PRINTED = 30  # classes; a wider matrix cannot be read on a terminal


def _tables(
    evaluation: Evaluation, metrics: Served[[Sequence[str] | None], ResultTable] = metrics_table
) -> list[ResultTable]:
    """A report's tables. The metrics are those that were asked for, or else all."""
    asked = evaluation.keys_on_show if evaluation.view.metrics else None
    return [
        metrics(evaluation, asked) if entry.name == "metrics" else entry.describe(evaluation)
        for entry in catalog.tables_in_use(evaluation)
    ]


def printout(evaluation: Evaluation, form: str, explained: Sequence[str] = ()) -> str:
    if form == "json":
        return json.dumps(json_report(evaluation, explained), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    if form == "csv":
        return "\n".join(map(as_text.delimited, _tables(evaluation)))
    if form == "latex":
        return "\n".join(map(as_text.latex, _tables(catalog.on_paper(evaluation), metrics_for_people)))
    if form == "markdown":
        return _markdown(catalog.on_paper(evaluation), explained)
    return _plain_text(evaluation, explained)


def _opening(evaluation: Evaluation) -> list[str]:
    """The lines before the tables."""
    threshold = "" if evaluation.what_if else threshold_sentence(evaluation)
    lines = [
        evaluation.workspace.title,
        narrative.heading(evaluation),
        basis_line(evaluation),
        columns_used(evaluation),
        threshold,
        *narrative.decision_sentences(evaluation),
    ]
    return [line for line in lines if line]


def _closing(evaluation: Evaluation, explained: Sequence[str]) -> list[list[str]]:
    """The lines of each explanation, and those of the user's notes."""
    passages = [explain(evaluation, key).lines() for key in explained]
    if evaluation.workspace.notes:
        passages.append(evaluation.workspace.notes.splitlines())
    return passages


def _markdown(evaluation: Evaluation, explained: Sequence[str]) -> str:
    warnings = warnings_for(evaluation)
    closing = _closing(evaluation, explained)
    escaped = as_text.markdown_paragraph
    heading, *opening = _opening(evaluation)
    parts = [f"# {escaped(heading)}\n"]
    parts += [escaped(line) + "\n" for line in opening]
    parts += [
        f"## {escaped(table.title)}\n\n{as_text.markdown(table)}" for table in _tables(evaluation, metrics_for_people)
    ]
    if warnings:
        parts.append(f"## {tr('Warnings')}\n\n" + "".join(f"- {escaped(each.message)}\n" for each in warnings))
    parts += [escaped(line) + "\n" for lines in closing for line in lines if line.strip()]
    return "\n".join(parts)


def _plain_text(evaluation: Evaluation, explained: Sequence[str]) -> str:
    opening = _opening(evaluation)
    warnings = warnings_for(evaluation)
    closing = _closing(evaluation, explained)
    tables = [table for table in _tables(evaluation) if table.name != "matrix" or len(table.rows) <= _MOST_PRINTED]
    parts = ["\n".join(opening) + "\n"]
    parts += map(as_text.aligned, tables)
    if warnings:
        parts.append("\n".join([tr("Warnings"), *(f"  ! {each.message}" for each in warnings)]) + "\n")
    parts += ["\n".join(lines) + "\n" for lines in closing]
    return "\n".join(parts)
