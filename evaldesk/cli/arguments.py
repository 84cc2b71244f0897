"""The command line's parser, made from the options' records."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from evaldesk.cli import streams
from evaldesk.errors import InputError
from evaldesk.messages import LANGUAGES, msg, tr
from evaldesk.present.quoting import ESCAPED_FLAG, unescaped
from evaldesk.version import __version__


class _Help(argparse.HelpFormatter):
    def add_usage(self, usage: str | None, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, tr("Usage:") + "\n       ")


class _Parser(argparse.ArgumentParser):
    def _print_message(self, message: str, file: object = None) -> None:
        """The help and the version."""
        streams.show(message)

    def error(self, message: str) -> NoReturn:
        problem: object = message
        if found := re.fullmatch(r"unrecognized arguments: (.*)", message, re.DOTALL):
            problem = msg("These arguments are not known: {words}", words=found[1])
        elif found := re.fullmatch(r"argument (\S+): expected one argument", message):
            problem = msg("{option} needs a value", option=found[1])
        elif found := re.match(r"argument (\S+): ignored explicit argument", message):
            problem = msg("{option} takes no value", option=found[1])
        elif message.startswith("argument --lang: invalid choice"):
            problem = msg("--lang takes one of: {languages}", languages=list(LANGUAGES))
        raise InputError(msg("{problem}. “{command} --help” lists the options.", problem=problem, command=self.prog))


class _AddToList(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        setattr(namespace, self.dest, values if earlier is None else f"{earlier},{values}")


def _negatives_attached(words: Sequence[str]) -> list[str]:
    """argparse takes a value such as -1e-3 or -5,3;2,9 for an option, unless it is attached to its flag."""
    found: list[str] = []
    for word in words:
        if re.match(r"-[\d.]", word) and found and re.fullmatch(r"--[a-z-]+", found[-1]):
            found[-1] += f"={word}"
        else:
            found.append(word)
    return found


def language_in(words: Sequence[str]) -> str | None:
    """Looked for first, since help and refusals need it."""
    text = "\0".join(words) + "\0"
    found = re.search(rf"(?:^|\0)--lang[=\0]({'|'.join(LANGUAGES)})\0", text)
    return found[1] if found else None


def parse(command: str, words: Sequence[str]) -> dict[str, object]:
    """The options that were given, under the names of the keyword arguments."""
    parser = _Parser(
        prog=f"evaldesk {command}".strip(),
        usage=tr(
            "evaldesk [SOURCE…] [OPTIONS]          open the window\n"
            "       evaldesk report [SOURCE…] [OPTIONS]   the same evaluation, printed\n"
            "       evaldesk launcher [--remove]          add an icon to double-click"
        ),
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
        add_help=False,
        formatter_class=_Help,
    )
    general = parser.add_argument_group(tr("general"))
    general.add_argument("-h", "--help", action="help", help=tr("show this help"))
    general.add_argument("--version", action="version", version=f"evaldesk {__version__}", help=tr("show the version"))
    general.add_argument("--lang", choices=list(LANGUAGES), help=tr("the system's language by default"))
    if command == "launcher":
        general.add_argument("--remove", action="store_true", help=tr("take the icon away again"))
        return vars(parser.parse_args(words))
    source_help = tr("predictions, counts, a folder of Parquet parts, an .evaldesk workspace, or - for standard input")
    general.add_argument("source", nargs="*", default=[], metavar="SOURCE", help=source_help)
    escaped_help = tr("read a code point such as {example} in any argument as its character", example="{U+0024}")
    general.add_argument(ESCAPED_FLAG, action="store_true", help=escaped_help)
    _add_options(parser)
    given = vars(parser.parse_intermixed_args(_negatives_attached(unescaped(words))))
    if sources := given.pop("source"):
        given["source"] = sources[0]
    if sources[1:]:
        given["compare"] = [*sources[1:], *given.get("compare", [])]
    return given


def _add_options(parser: argparse.ArgumentParser) -> None:
    # These bring numpy with them, which `launcher` does without.
    from evaldesk.api.output_options import OutputOptions
    from evaldesk.workspace.options.data import DataOptions
    from evaldesk.workspace.options.forms import Repeats, listed
    from evaldesk.workspace.options.judging import JudgingOptions
    from evaldesk.workspace.options.option import flag_of, options_in
    from evaldesk.workspace.options.policy import PolicyOptions
    from evaldesk.workspace.options.reporting import ReportingOptions
    from evaldesk.workspace.options.showing import ShowingOptions

    actions: dict[Repeats, Any] = {
        Repeats.LAST_WINS: {"action": "store"},
        Repeats.LISTED: {"action": "append"},
        Repeats.JOINED: {"action": _AddToList},
        Repeats.GROUPED: {"action": "append", "type": listed},
    }
    groups = {
        tr("data"): DataOptions,
        tr("judging"): JudgingOptions,
        tr("costs and review"): PolicyOptions,
        tr("showing"): ShowingOptions,
        tr("reporting"): ReportingOptions,
        tr("output"): OutputOptions,
    }
    for title, keywords in groups.items():
        group = parser.add_argument_group(title)
        for name, option in options_in(keywords).items():
            help_text = str(option.help).replace("%", "%%")  # argparse fills it in as a template
            if option.value_name:
                action = actions[option.form.repeats]
                group.add_argument(flag_of(name), **action, metavar=option.value_name, help=help_text)
            else:
                group.add_argument(flag_of(name), action="store_true", help=help_text)
