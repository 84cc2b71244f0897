"""PDFs, set by Typst. A template is given data, so that no text of the user's is ever read as markup."""

import json
from collections.abc import Collection, Mapping
from typing import Any

import typst

from evaldesk.export.figures.fonts import folders_of, printable
from evaldesk.resource_files import resource


def typeset(template: str, data: Mapping[str, Any], families: Collection[str]) -> bytes:
    """The template finds the data as JSON in `sys.inputs.data`. It imports no package, so nothing is fetched."""
    fonts = typst.Fonts(font_paths=[*folders_of(families)])  # it looks in fewer places than matplotlib
    inputs = {"data": json.dumps(_printable(data))}
    return typst.compile(resource(template).read_bytes(), font_paths=fonts, sys_inputs=inputs, pdf_tags=False)


def _printable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(each) for each in value]
    return printable(value) if isinstance(value, str) else value
