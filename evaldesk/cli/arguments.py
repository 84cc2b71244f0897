"""The command line's options and their help."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from evaldesk.errors import InputError
from evaldesk.messages import LANGUAGES, Message, msg, tr
from evaldesk.version import __version__

# Flag, its value's name (None for a switch; ending in "…" if it may be repeated), and help.
_Option = tuple[str, str | None, Message]

_DATA: tuple[_Option, ...] = (
    ("--example", "NAME", msg("cats-dogs, weather, virus, means, always-positive, breast-cancer or digits")),
    (
        "--simulate",
        "KEY=X,KEY=X",
        msg("change a simulated example: separation, positive_spread, negative_spread, prevalence, cases, bias, seed"),
    ),
    ("--counts", "TP,FN;FP,TN", msg("a matrix instead of a file: rows actual, columns predicted")),
    ("--classes", "A,B", msg("names for the classes of --counts, or of the class scores, in their order")),
    ("--truth", "COL", msg("the true label; COL is a name, or a position from 1")),
    ("--score", "COL…", msg("the positive class's score; repeat it to compare models")),
    ("--predicted", "COL", msg("predicted labels")),
    ("--confidence", "COL", msg("the probability of whichever class was predicted")),
    (
        "--class-scores",
        "A,B,C",
        msg("a score column for each class (LABEL=COL where names do not tell), or one of lists"),
    ),
    ("--count", "COL", msg("each row stands for this many identical rows")),
    ("--positive", "LABEL", msg("the positive class; among many classes, that class against the rest")),
    ("--lower-is-positive", None, msg("low scores mean positive")),
    ("--join", "FILE", msg("more columns from a second file, by row order or by --on")),
    ("--on", "COL", msg("the key that matches the two files' rows")),
    ("--join-sheet", "NAME", msg("the sheet of the workbook that is joined")),
    ("--transposed", None, msg("a matrix's rows are predicted and its columns actual")),
    ("--skip-unreadable", None, msg("skip and count rows whose score is text")),
    ("--ignore", "LABEL…", msg("skip and count rows with this true label; -100 is skipped unasked")),
    ("--sheet", "NAME", msg("the sheet of a workbook")),
    ("--encoding", "NAME", msg("the text's encoding, such as cp932")),
    ("--separator", "CHAR", msg("what separates the columns")),
    ("--decimal", "CHAR", msg("the decimal mark")),
)
_JUDGING: tuple[_Option, ...] = (
    ("--threshold", "X", msg("where the line stands; among many classes, rows whose top score is lower are set aside")),
    ("--model-threshold", "COL=X…", msg("a threshold of its own for a model that is compared with the first")),
    ("--pick", "RULE", msg("f1, fbeta, mcc, youden, cost, recall>=X, precision>=X, specificity>=X or top=N")),
    ("--guarantee", None, msg("the exact lower bound of recall or specificity must reach X")),
    ("--test-set", "FILE", msg("judge the threshold, unchanged, on a second file")),
    ("--test-sheet", "NAME", msg("the sheet that holds the test set")),
    ("--what-if", "TP,FN;FP,TN", msg("counts to show beside the data's own")),
    ("--metrics", "A,B,C", msg("the metrics on show, by key, or the preset ml or clinical")),
    ("--beta", "B", msg("for fbeta; 2 by default")),
    ("--cost", "fn=20,fp=1", msg("the cost of each outcome; a gain is negative")),
    ("--prevalence", "P", msg("restate the metrics for this share of positives")),
    ("--negatives-kept", "SHARE", msg("restate the metrics, given that only this share of the negatives was kept")),
    ("--population", "N", msg("top=N and the cost are for this many rows")),
    ("--level", "L", msg("of intervals and guarantees; 0.95 by default")),
    ("--by", "COL", msg("metrics for each group")),
    ("--period", "UNIT", msg("group dates by day, week or month")),
    ("--only", "COL=GROUP…", msg("judge only this group")),
    ("--scenario", "NAME=X…", msg("pin a threshold, a rule or counts under a name")),
    ("--notes", "TEXT", msg("your own words, for the reports")),
)
_SHOWING: tuple[_Option, ...] = (
    ("--histogram", "A,B", msg("any of overlaid, log, logit, shared and per-class")),
    ("--bins", "N", msg("the number of the histogram's bars")),
    ("--zoom", "LOW,HIGH", msg("the histogram's range of scores")),
    ("--shares", "OF", msg("show the matrix as shares of each row, each column or the whole")),
    ("--order", "BY", msg("order many classes by name, size, recall or confusion")),
)
_OUTPUT: tuple[_Option, ...] = (
    ("--format", "FORM", msg("text, json, csv, markdown or latex")),
    ("--explain", "A,B", msg("explain these metrics or cells")),
    ("--out", "FILE…", msg("also write .html, .pdf, .xlsx, .csv, .json, .md, .tex or .evaldesk")),
    ("--figure", "NAME=FILE…", msg("write a figure as .png, .svg or .pdf, or its points as .csv")),
    ("--table", "NAME=FILE…", msg("write a table as .csv, .xlsx, .md, .tex or .json")),
    ("--rows", "CELL=FILE…", msg("write all rows, or those of one cell, with their predictions")),
    ("--export-all", "FOLDER", msg("write every figure and table to a folder")),
    ("--figure-size", "SIZE", msg("one-column, two-column, 120x80mm or 5x3.5in")),
    ("--dpi", "N", msg("the resolution of a PNG; 300 by default")),
    ("--font-size", "PT", msg("the size of a figure's text")),
    ("--title", "TEXT", msg("a figure's title")),
    ("--grey", None, msg("draw figures in greyscale")),
)
_LISTS = ("--simulate", "--class-scores", "--metrics", "--cost", "--histogram", "--explain")


class _Help(argparse.HelpFormatter):
    def add_usage(self, usage: str | None, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, tr("Usage:") + "\n       ")


class _Parser(argparse.ArgumentParser):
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
    """`--cost fn=20 --cost fp=1` is `--cost fn=20,fp=1`."""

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
            "evaldesk [SOURCE] [OPTIONS]           open the window\n"
            "       evaldesk report [SOURCE] [OPTIONS]    the same evaluation, printed\n"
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
    general.add_argument("source", nargs="?", metavar="SOURCE", help=source_help)
    for title, options in (
        (tr("data"), _DATA),
        (tr("judging"), _JUDGING),
        (tr("showing"), _SHOWING),
        (tr("output"), _OUTPUT),
    ):
        group = parser.add_argument_group(title)
        for flag, value, help_text in options:
            if value is None:
                group.add_argument(flag, action="store_true", help=str(help_text))
            else:
                action: Any = _AddToList if flag in _LISTS else "append" if value.endswith("…") else "store"
                group.add_argument(flag, action=action, metavar=value.removesuffix("…"), help=str(help_text))
    return vars(parser.parse_args(_negatives_attached(words)))
