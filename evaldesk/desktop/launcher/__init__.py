"""An icon to double-click, for this user alone."""

import os
import sys
from pathlib import Path

from evaldesk.desktop.launcher import freedesktop, macos, windows
from evaldesk.desktop.launcher.common import Launcher
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg

_LAUNCHER: Launcher = {"win32": windows.LAUNCHER, "darwin": macos.LAUNCHER}.get(sys.platform, freedesktop.LAUNCHER)


def place() -> Message:
    return _LAUNCHER.place


def is_missing() -> bool:
    return not os.path.lexists(_LAUNCHER.icon())


def install() -> list[Path]:
    """Returns the files written, the one to double-click first."""
    try:
        return _LAUNCHER.install()
    except OSError as error:
        raise InputError(msg("The launcher could not be added: {reason}", reason=str(error))) from error


def remove() -> list[Path]:
    """Returns what was there to remove."""
    try:
        return _LAUNCHER.remove()
    except OSError as error:
        raise InputError(msg("The launcher could not be removed: {reason}", reason=str(error))) from error
