"""Arguments to a workspace, then the window or a report."""

import gc
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evaldesk import progress
from evaldesk.cli import arguments, streams
from evaldesk.errors import InputError
from evaldesk.messages import Message, set_language, system_language, tr

NOT_MET = 1
BAD_INPUT = 2
_INTERRUPTED = 130
_NEVER = 0  # what is made at the start lives to the end, so looking through it only delays the window
_SELDOM = 100_000  # a report makes little garbage, and the process then ends


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    streams.prepare()
    set_language(arguments.language_in(words) or system_language())
    command = words.pop(0) if words[:1] in (["report"], ["launcher"]) else ""
    try:
        with _collected_after(_NEVER):
            options = arguments.parse(command, words)
        return {"report": _report, "launcher": _launcher, "": _window}[command](options)
    except InputError as error:
        streams.tell(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED


@contextmanager
def _progress_on_terminal() -> Iterator[None]:
    from evaldesk.export.wrapping import text_width

    started = time.monotonic()
    shown = ""

    def replace_line(text: str) -> None:
        nonlocal shown
        blank = " " * text_width(shown)  # the older console of Windows would print the escape code that erases
        print(f"\r{blank}\r{text}", end="", file=sys.stderr, flush=True)
        shown = text

    def show(doing: Message, fraction: float | None) -> None:
        if sys.stderr.isatty() and time.monotonic() - started > 0.5:
            replace_line(str(doing) if fraction is None else f"{doing} {fraction:.0%}")

    try:
        with progress.watching(show):
            yield
    finally:
        if shown:
            replace_line("")


@contextmanager
def _collected_after(objects: int) -> Iterator[None]:
    """Looks for garbage only after so many new objects, and never again among those that are left at the end."""
    usual = gc.get_threshold()
    gc.set_threshold(objects)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)


def _report(options: dict[str, Any]) -> int:
    from evaldesk.api import evaluate

    with _collected_after(_SELDOM), _progress_on_terminal(), warnings.catch_warnings(record=True) as advice:
        result = evaluate(**options)
        text = str(result)
    for each in advice:
        streams.tell(each.message)
    show = streams.show_json if options.get("format") == "json" else streams.show
    show(text)
    if unmet := [each.rule for each in result.requirements if not each.holds]:
        # The report may have gone to a file, and a log should still say why the step failed.
        streams.tell(tr("Required, and not met: {requirements}.", requirements=unmet))
    return NOT_MET if unmet else 0


def _launcher(options: dict[str, Any]) -> int:
    from evaldesk.desktop import launcher

    if options.get("remove"):
        lines = [tr("Removed {path}", path=path) for path in launcher.remove()]
    else:
        lines = [tr("Added {path}", path=path) for path in launcher.install()]
    streams.show("".join(f"{line}\n" for line in lines))
    return 0


def _window(options: dict[str, Any]) -> int:
    from evaldesk.desktop import display

    if obstacle := display.obstacle():
        streams.tell(obstacle.message)
        if not obstacle.no_display:
            return BAD_INPUT
        has_data = options.keys() & {"source", "example", "counts"}
        return _report(options if has_data else {"example": "cats-dogs", **options})
    if options.keys() <= {"source", "lang"} and Path(options.get("source", "")).exists():
        # As from a double-click, where there may be no terminal: the window comes first, and tells of any trouble.
        with _collected_after(_NEVER):
            from evaldesk.gui import application
        # Outside that block, since a window's timed collection keeps the thresholds that it finds.
        window = application.open_on_example(options.get("lang"))
        gc.freeze()
        return application.run(window, options.get("source"))
    from evaldesk.api import show

    with _progress_on_terminal():
        show(**options)
    return 0
