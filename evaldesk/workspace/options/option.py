"""What an option's record holds."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from operator import attrgetter
from typing import Any, get_type_hints

from evaldesk.messages import Message
from evaldesk.workspace.options.forms import Form
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


@dataclass(frozen=True)
class Request:
    """All the options that were given together, parsed."""

    given: Mapping[str, Any]
    store: Store


@dataclass(frozen=True)
class Option:
    """It stands in the annotation of its keyword, which gives it its name and its type.

    Most options need only a `place`. One that does more has `apply`, and `in_use` to be copied as a command.
    """

    value_name: str  # in the help; empty for a switch
    form: Form
    help: Message
    place: str | None = None  # the field that it sets, such as `view.bins`
    _: KW_ONLY
    check: Callable[[Any], object] | None = None  # of its range; it raises InputError
    also: Mapping[str, object] = field(default_factory=dict)  # other places that it sets, and their values
    apply: Callable[[Workspace, Any, Request], Workspace] | None = None
    needs_data: bool = False  # it is applied after the others, which say how the data is judged
    in_use: Callable[[OnShow], Any] | None = None  # its value as it would be given; None to leave it out

    def applied(self, workspace: Workspace, value: Any, request: Request) -> Workspace:
        if self.check:
            self.check(value)
        if self.apply:
            workspace = self.apply(workspace, value, request)
        elif self.place:
            workspace = with_value(workspace, self.place, value)
        for place, other_value in self.also.items():
            workspace = with_value(workspace, place, other_value)
        return workspace

    def copied(self, shown: OnShow) -> Any:
        """The keyword argument that gives what is on show. None where that takes none."""
        if self.in_use:
            return self.in_use(shown)
        if self.place is None:
            return None
        value = value_at(shown.workspace, self.place)
        return None if value in (None, value_at(shown.start, self.place)) else self.form.write(value)


def options_in(keywords: type) -> dict[str, Option]:
    """The records of a TypedDict of keywords, by their names."""
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(keywords, include_extras=True).items()}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def value_at(workspace: Workspace, place: str) -> Any:
    return attrgetter(place)(workspace)


def with_value(workspace: Workspace, place: str, value: Any) -> Workspace:
    """A place is a field of the workspace, or of one of its parts."""
    part, _, name = place.rpartition(".")
    changes = {part: replace(getattr(workspace, part), **{name: value})} if part else {name: value}
    return replace(workspace, **changes)


def given_among(arguments: Mapping[str, Any], options: Mapping[str, Option]) -> dict[str, Any]:
    """The arguments for these options. One of the wrong type, which only Python can pass, is refused."""
    given = {name: value for name, value in arguments.items() if name in options and value is not None}
    for name, value in given.items():
        options[name].form.refuse_wrong_type(name, value)
    return given


def parsed(given: Mapping[str, Any], options: Mapping[str, Option]) -> dict[str, Any]:
    """Without what is None, and without switches that are off."""
    values = {name: options[name].form.parse(value) for name, value in given.items() if value is not None}
    return {name: value for name, value in values.items() if value is not False}
