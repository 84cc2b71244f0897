"""The options that say what is printed and written."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from evaldesk.messages import msg
from evaldesk.workspace.options.argument_types import FilePath, Names, Number, Pairs
from evaldesk.workspace.options.forms import (
    MORE_NAMES,
    NUMBER,
    SWITCH,
    TEXT,
    TEXT_OR_NUMBER,
    Form,
    Repeats,
    number,
    pairs,
    path_from,
)
from evaldesk.workspace.options.option import Option, options_in

_PATH_TYPES = (str, os.PathLike)


def _paths(given: Any) -> list[Path]:
    return [path_from(path) for path in ([given] if isinstance(given, _PATH_TYPES) else given)]


class OutputOptions(TypedDict, total=False):
    format: Annotated[
        Literal["text", "json", "csv", "markdown", "latex"] | None,
        Option("FORM", TEXT, msg("text, json, csv, markdown or latex")),
    ]
    explain: Annotated[Names | None, Option("A,B", MORE_NAMES, msg("explain these metrics or cells"))]
    out: Annotated[
        FilePath | Sequence[FilePath] | None,
        Option(
            "FILE",
            Form(_paths, (*_PATH_TYPES, list, tuple), msg("a path or a list of paths"), repeats=Repeats.LISTED),
            msg("also write .html, .pdf, .xlsx, .csv, .json, .md, .tex or .evaldesk"),
        ),
    ]
    figure: Annotated[
        Pairs | None,
        Option(
            "NAME=FILE", pairs("--figure NAME=FILE"), msg("write a figure as .png, .svg or .pdf, or its points as .csv")
        ),
    ]
    table: Annotated[
        Pairs | None,
        Option("NAME=FILE", pairs("--table NAME=FILE"), msg("write a table as .csv, .xlsx, .html, .md, .tex or .json")),
    ]
    rows: Annotated[
        Pairs | None,
        Option(
            "CELL=FILE", pairs("--rows CELL=FILE"), msg("write all rows, or those of one cell, with their predictions")
        ),
    ]
    export_all: Annotated[
        FilePath | None,
        Option("FOLDER", Form(path_from, _PATH_TYPES, msg("a path")), msg("write every figure and table to a folder")),
    ]
    no_appendix: Annotated[bool | None, Option("", SWITCH, msg("write only the first page of a PDF or HTML report"))]
    figure_size: Annotated[str | None, Option("SIZE", TEXT, msg("one-column, two-column, 120x80mm or 5x3.5in"))]
    dpi: Annotated[
        Number | None,
        Option("N", Form(lambda given: round(number(given))), msg("the resolution of a PNG; 300 by default")),
    ]
    font_size: Annotated[Number | None, Option("PT", NUMBER, msg("the size of a figure's text"))]
    title: Annotated[str | None, Option("TEXT", TEXT_OR_NUMBER, msg("a figure's title"))]
    x_label: Annotated[str | None, Option("TEXT", TEXT, msg("the name of a figure's horizontal axis"))]
    y_label: Annotated[str | None, Option("TEXT", TEXT, msg("the name of a figure's vertical axis"))]
    no_pins: Annotated[bool | None, Option("", SWITCH, msg("leave the pinned scenarios out of the figures"))]
    grey: Annotated[bool | None, Option("", SWITCH, msg("draw figures in greyscale"))]


OUTPUT_OPTIONS = options_in(OutputOptions)
