"""The report as a PDF. `resources/report.typ` sets it."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

from evaldesk.export.figures.images import Rendered
from evaldesk.export.figures.settings import drawing
from evaldesk.export.reports.long_command import continued
from evaldesk.export.reports.parts import pages_of
from evaldesk.export.typesetting import typeset
from evaldesk.present.figures.palette import LIGHT
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace.evaluation import Evaluation

_COMMAND_COLUMNS = 96


def render(evaluation: Evaluation, *, with_appendix: bool = True) -> Rendered:
    with drawing() as fonts:
        pages = pages_of(evaluation, fonts, with_appendix=with_appendix)
        data = _plain(pages)
        families = fonts.families(json.dumps(data, ensure_ascii=False))
    if pages.appendix:
        data["appendix"]["command"] = continued(pages.appendix.command_words, _COMMAND_COLUMNS)
    return Rendered(typeset("report.typ", data | {"fonts": families, "colors": LIGHT}, families), fonts.advice())


def _plain(value: Any) -> Any:
    """Records as dictionaries."""
    if isinstance(value, ResultTable):  # it is there again, laid out for the page
        return None
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value
