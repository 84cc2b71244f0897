"""Arguments to a workspace, then the window or a report."""

import gc
import io
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evaldesk import progress
from evaldesk.cli import arguments
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg, set_language, system_language, tr

NOT_MET = 1
BAD_INPUT = 2
_INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    _prepare_streams()
    set_language(arguments.language_in(words) or system_language())
    command = words.pop(0) if words[:1] in (["report"], ["launcher"]) else ""
    try:
        with _uncollected():
            options = arguments.parse(command, words)
        return {"report": _report, "launcher": _launcher, "": _window}[command](options)
    except InputError as error:
        print(f"evaldesk: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return 0


def _drop_output() -> None:
    """Or Python would try again to write what is left as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started with no console
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


@contextmanager
def _progress_on_terminal() -> Iterator[None]:
    started = time.monotonic()

    def show(doing: Message, fraction: float | None) -> None:
        if sys.stderr.isatty() and time.monotonic() - started > 0.5:
            print(
                f"\r\033[K{doing}" + ("" if fraction is None else f" {fraction:.0%}"),
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        with progress.watching(show):
            yield
    finally:
        if sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr, flush=True)


@contextmanager
def _uncollected() -> Iterator[None]:
    """What is made at the start lives to the end, so looking through it for garbage only delays the window."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _report(options: dict[str, Any]) -> int:
    from evaldesk.api import evaluate

    with _progress_on_terminal(), warnings.catch_warnings(record=True) as advice:
        result = evaluate(**options)
        text = str(result)
    for each in advice:
        print(f"evaldesk: {each.message}", file=sys.stderr)
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _drop_output()
    except OSError as error:
        _drop_output()
        raise InputError(msg("The report cannot be printed: {cause}.", cause=error.strerror or error)) from None
    if unmet := [each.rule for each in result.requirements if not each.holds]:
        # The report may have gone to a file, and a log should still say why the step failed.
        print(f"evaldesk: {tr('Required, and not met: {requirements}.', requirements=unmet)}", file=sys.stderr)
    return NOT_MET if unmet else 0


def _launcher(options: dict[str, Any]) -> int:
    from evaldesk.desktop import launcher

    if options.get("remove"):
        for path in launcher.remove():
            print(tr("Removed {path}", path=path))
    else:
        for path in launcher.install():
            print(tr("Added {path}", path=path))
    return 0


def _window(options: dict[str, Any]) -> int:
    from evaldesk.desktop import display

    if obstacle := display.obstacle():
        print(f"evaldesk: {obstacle.message}", file=sys.stderr)
        if not obstacle.no_display:
            return BAD_INPUT
        has_data = options.keys() & {"source", "example", "counts"}
        return _report(options if has_data else {"example": "cats-dogs", **options})
    if options.keys() <= {"source", "lang"} and Path(options.get("source", "")).exists():
        # As from a double-click, where there may be no terminal: the window comes first, and tells of any trouble.
        with _uncollected():
            from evaldesk.gui import application
        # Outside that block, which ends by switching on the collector that an open window must have off.
        window = application.open_on_example(options.get("lang"))
        gc.freeze()
        return application.run(window, options.get("source"))
    from evaldesk.api import show

    with _progress_on_terminal():
        show(**options)
    return 0
