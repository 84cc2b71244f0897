"""The keyword arguments of `evaluate` and `show`: the command line's options, with underscores."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_type_hints

from evaldesk.api.output_options import OutputOptions
from evaldesk.workspace.options.catalog import WorkspaceOptions

Function = TypeVar("Function", bound=Callable[..., Any])


class Keywords(WorkspaceOptions, OutputOptions, total=False):
    pass


def spelled_out(function: Function) -> Function:
    """Lists `**options` one by one in the signature, from which a notebook completes names and `help` prints them."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
        for name, hint in get_type_hints(Keywords).items()
    ]
    function.__signature__ = signature.replace(parameters=[*own, *options])  # type: ignore[attr-defined]
    return function


def refuse_unknown(options: Mapping[str, Any]) -> None:
    if unknown := options.keys() - Keywords.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
