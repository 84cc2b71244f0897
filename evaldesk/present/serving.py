"""How a figure, a table, a tab, a warning or a sentence says which evaluations it serves.

Nothing then has to be built to see whether it fails, and a function is only ever given the kind that it names.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, ParamSpec, TypeGuard, TypeVar, cast

from evaldesk.errors import InputError
from evaldesk.messages import Message
from evaldesk.workspace.evaluation import Evaluation

Kind = TypeVar("Kind", bound=Evaluation)
Narrower = TypeVar("Narrower", bound=Evaluation)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", covariant=True)
Item = TypeVar("Item")


@dataclass(frozen=True)
class Scope(Generic[Kind]):
    """Some evaluations: those that meet each requirement, in order. Each comes with what to tell one that does not."""

    requirements: tuple[tuple[Callable[[Any], object], Message], ...] = ()

    def of_kind(self, kind: type[Narrower], refusal: Message) -> "Scope[Narrower]":
        return Scope((*self.requirements, (lambda evaluation: isinstance(evaluation, kind), refusal)))

    def where(self, holds: Callable[[Kind], object], refusal: Message) -> "Scope[Kind]":
        return Scope((*self.requirements, (holds, refusal)))

    def _refusal(self, evaluation: Evaluation) -> Message | None:
        for holds, refusal in self.requirements:
            if not holds(evaluation):
                return refusal
        return None

    def covers(self, evaluation: Evaluation) -> TypeGuard[Kind]:
        return self._refusal(evaluation) is None

    def admit(self, evaluation: Evaluation) -> Kind:
        """The evaluation as the kind that it is, or else an InputError that says what it lacks."""
        if refusal := self._refusal(evaluation):
            raise InputError(refusal)
        return cast(Kind, evaluation)


@dataclass(frozen=True)
class Served(Generic[Arguments, Result]):
    """A function of the evaluations in a scope. Given any other, it raises InputError."""

    scope: Scope[Any]
    _function: Callable[Concatenate[Any, Arguments], Result]

    def serves(self, evaluation: Evaluation) -> bool:
        return self.scope.covers(evaluation)

    def __call__(self, evaluation: Evaluation, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self._function(self.scope.admit(evaluation), *arguments, **named)


def serves(scope: Scope[Kind]) -> Callable[[Callable[Concatenate[Kind, Arguments], Result]], Served[Arguments, Result]]:
    return lambda function: Served(scope, function)


def variant_for(evaluation: Evaluation, *variants: Served[Arguments, Result]) -> Served[Arguments, Result]:
    """The first that serves it. Together they must serve every evaluation that they are asked about."""
    return next(variant for variant in variants if variant.serves(evaluation))


def gathered(evaluation: Evaluation, *parts: Served[[], Iterable[Item]]) -> list[Item]:
    """The sentences, or the warnings, of the parts that serve it."""
    return [item for part in parts if part.serves(evaluation) for item in part(evaluation)]


# Takes items as they are worked out. A window passes one that keeps what came before the first slow step.
Collect = Callable[[Iterable[Item]], list[Item]]
