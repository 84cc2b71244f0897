"""How a result shows itself in a notebook: a report's first page without its figures, in the notebook's own look."""

from dataclasses import replace
from html import escape

from evaldesk.export.tables.as_html import html_table
from evaldesk.present.catalog import TABLES
from evaldesk.present.figures.palette import LIGHT
from evaldesk.present.report import first_page
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace.evaluation import Evaluation

_MOST_TABULATED = 12  # classes; of more, the largest confusions are shown


def notebook_html(evaluation: Evaluation) -> str:
    page = first_page(evaluation)
    counts = TABLES["matrix" if len(evaluation.classes) <= _MOST_TABULATED else "confusions"].readable(evaluation)
    tables = (html_table(replace(table, basis="")) for table in (counts, page.metrics))
    heading = " · ".join(filter(None, (evaluation.workspace.title, page.subject, page.basis)))
    parts = [
        f"<p><strong>{escape(page.decision)}</strong><br><small>{escape(heading)}</small></p>",
        *(f"<p>{escape(paragraph)}</p>" for paragraph in page.outcome),
        '<div style="display:flex;flex-wrap:wrap;gap:0 3em">'
        + "".join(f"<div>{each}</div>" for each in tables)
        + "</div>",
        *([_marked(page.requirements, "better" if page.requirements_hold else "fp")] if page.requirements else []),
        *(_marked(each.message, "fn") for each in warnings_for(evaluation)),
    ]
    # Or MathJax would set a class called $5_a$ as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">{"".join(parts)}</div>'


def _marked(text: str, color: str) -> str:
    return f'<p style="border-left:3px solid {LIGHT[color]};padding-left:0.7em">{escape(text)}</p>'
