"""A Windows shortcut, written by the shell's own COM object."""

# Only Windows has these parts of ctypes.
# mypy: disable-error-code="attr-defined"

import ctypes
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID

_SHELL_LINK = UUID("00021401-0000-0000-C000-000000000046")
_I_SHELL_LINK_W = UUID("000214F9-0000-0000-C000-000000000046")
_I_PERSIST_FILE = UUID("0000010B-0000-0000-C000-000000000046")
_IN_PROCESS = 1

# Each method's place in its interface's table.
_QUERY_INTERFACE = 0
_RELEASE = 2
_SAVE = 6
_SET_DESCRIPTION = 7
_SET_WORKING_DIRECTORY = 9
_SET_ARGUMENTS = 11
_SET_ICON_LOCATION = 17
_SET_PATH = 20


def write_shortcut(path: Path, *, program: str, arguments: str, folder: Path, icon: Path, comment: str) -> None:
    """A step that fails raises OSError."""
    link = ctypes.c_void_p()
    file = ctypes.c_void_p()
    com = ctypes.OleDLL("ole32")
    with ExitStack() as afterwards:
        com.CoInitialize(None)
        afterwards.callback(ctypes.WinDLL("ole32").CoUninitialize)
        com.CoCreateInstance(_SHELL_LINK.bytes_le, None, _IN_PROCESS, _I_SHELL_LINK_W.bytes_le, ctypes.byref(link))
        afterwards.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, program)
        _call(link, _SET_ARGUMENTS, arguments)
        _call(link, _SET_WORKING_DIRECTORY, str(folder))
        _call(link, _SET_ICON_LOCATION, str(icon), 0)
        _call(link, _SET_DESCRIPTION, comment)
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE.bytes_le, ctypes.byref(file))
        afterwards.callback(_call, file, _RELEASE)
        _call(file, _SAVE, str(path), True)


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))
    signature(place, "method")(interface, *arguments)
