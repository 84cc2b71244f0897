"""Writes the files that the output options ask for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.labels import find_class
from evaldesk.errors import InputError
from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle, parse_size
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.comparing.models import chosen_model
from evaldesk.workspace.evaluation.rows import RowChoice, is_paired_model, named_cell
from evaldesk.workspace.options.forms import path_from, wrong_form


def write_files(evaluation: Evaluation, wanted: Mapping[str, Any]) -> list[Message]:
    """Returns what the user should know about them, such as a font that was missing."""

    def named_paths(option: str) -> list[tuple[str, Path]]:
        return [(name, path_from(path)) for name, path in wanted.get(option, ())]

    style, with_appendix = style_of(wanted), "no_appendix" not in wanted
    rows = [(_row_choice(evaluation, which), path) for which, path in named_paths("rows")]
    batch = outputs.Batch(wanted.get("out", ()), named_paths("figure"), named_paths("table"), rows, with_appendix)
    advice = batch.write(evaluation, style)
    if "export_all" in wanted:
        advice += outputs.write_all(evaluation, wanted["export_all"], style, with_appendix=with_appendix)
    return list(dict.fromkeys(advice))


def style_of(wanted: Mapping[str, Any]) -> FigureStyle:
    width, height = parse_size(wanted.get("figure_size"))
    others = {
        name: wanted[name] for name in ("dpi", "font_size", "title", "x_label", "y_label", "grey") if name in wanted
    }
    return FigureStyle(width, height, pins="no_pins" not in wanted, **others)


def _row_choice(evaluation: Evaluation, which: str) -> RowChoice:
    """`all`, a cell such as `fp` or `cat>dog`, or `fixed` or `broken` by the compared model."""
    key = which.lower()
    if key == "all":
        return RowChoice()
    if key in evaluation.cell_keys:
        return RowChoice(cell=named_cell(key))
    if evaluation.models and key in ("fixed", "broken"):
        if not is_paired_model(evaluation, chosen_model(evaluation)):
            raise InputError(msg("Only a model on the same rows fixes or breaks any, and this one is unpaired."))
        return RowChoice(swap=(chosen_model(evaluation), key == "fixed"))
    actual_name, _, predicted_name = which.partition(">")
    actual = find_class(evaluation.classes, actual_name)
    predicted = find_class(evaluation.classes, predicted_name)
    if actual is None or predicted is None:
        cells = ", ".join(evaluation.cell_keys or Cells._fields)
        raise wrong_form(which, f"all, {cells}, ACTUAL>PREDICTED, fixed, broken")
    return RowChoice(cell=(actual, predicted))
