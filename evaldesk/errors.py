"""The errors that users' input can cause."""

from collections.abc import Iterable

from evaldesk.messages import Message, current_language, msg, speaking


class InputError(ValueError):
    """Bad input. The message names the cause and the way out."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
        self._language = current_language()

    def __str__(self) -> str:
        with speaking(self._language):
            return str(self.message)


class Doubt(InputError):
    """The file can be read once the user settles something: the window asks, where the command line refuses.

    `option` is the keyword argument that settles it. The message names that option for the command line;
    `question` says the same without naming any.
    """

    def __init__(self, message: Message, question: Message, option: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.question = question
        self.option = option
        self.candidates = candidates


def one_of(name: str, value: str, allowed: Iterable[str]) -> str:
    if value not in allowed:
        choices = list(allowed)
        raise InputError(
            msg(
                "“{value}” is no choice for {name}. The choices are: {choices}.",
                value=value,
                name=name,
                choices=choices,
            )
        )
    return value
