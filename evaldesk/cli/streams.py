"""Printing, so that the text reaches whoever reads it: a terminal, a file, or a pipe that may close early."""

import ctypes
import errno
import io
import os
import stat
import sys
from typing import TextIO

from evaldesk.errors import InputError
from evaldesk.messages import msg

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
_NO_CONSOLE = 0
_UTF8_CODE_PAGE = 65001


def prepare() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started with no console
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="replace")
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def show(text: str) -> None:
    try:
        _write(text, sys.stdout)
    except OSError as error:
        raise InputError(msg("The report cannot be printed: {cause}.", cause=error.strerror or error)) from None


def show_json(text: str) -> None:
    """JSON can spell every character in ASCII, which all code pages share."""
    if _is_read_by_code_page(sys.stdout):
        import json

        text = json.dumps(json.loads(text), indent=2) + "\n"
    show(text)


def tell(message: object) -> None:
    _write(f"evaldesk: {message}\n", sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    # Windows PowerShell takes a pipe for UTF-8 if it starts with this mark.
    mark = "\ufeff" if not text.isascii() and _is_read_by_code_page(stream) else ""
    try:
        print(mark + text, end="", file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python would try again as it exits
        if error.errno not in _CLOSED_PIPE:  # then the reader, such as `head`, has had enough
            raise


def _is_read_by_code_page(stream: TextIO) -> bool:
    """PowerShell decodes a pipe with the console's code page, and no old one has both Japanese and ≥."""
    if stream not in (sys.__stdout__, sys.__stderr__) or _console_code_page() in (_NO_CONSOLE, _UTF8_CODE_PAGE):
        return False
    return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)


def _console_code_page() -> int:
    if sys.platform == "win32":
        return int(ctypes.windll.kernel32.GetConsoleOutputCP())
    return _NO_CONSOLE
