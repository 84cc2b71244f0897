"""The launcher on Windows: a shortcut in the Start menu, and file types in the user's registry."""

import os
import subprocess
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from evaldesk.desktop.launcher.common import DESCRIPTION, TABLE_SUFFIXES, Launcher, remove_files, start_command
from evaldesk.desktop.launcher.shell_link import write_shortcut
from evaldesk.messages import msg
from evaldesk.resource_files import resource


def _install() -> list[Path]:
    _register_file_types()
    _write_shortcut()
    return [_shortcut()]


def _remove() -> list[Path]:
    _unregister_file_types()
    return remove_files([_shortcut()])


def _shortcut() -> Path:
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    return roaming / "Microsoft/Windows/Start Menu/Programs/evaldesk.lnk"


def _write_shortcut() -> None:
    program, *arguments = start_command()
    _shortcut().parent.mkdir(parents=True, exist_ok=True)
    write_shortcut(
        _shortcut(),
        program=program,
        arguments=subprocess.list2cmdline(arguments),
        folder=Path.home(),
        icon=resource("icon.ico"),
        comment=DESCRIPTION,
    )


def _registry_values() -> list[tuple[str, str, str]]:
    """Key, name and value. Tables only gain an entry under "Open with": their usual program stays."""
    file_type = r"Software\Classes\evaldesk.File"
    return [
        (file_type, "", "evaldesk"),
        (rf"{file_type}\DefaultIcon", "", str(resource("icon.ico"))),
        (rf"{file_type}\shell\open\command", "", f'{subprocess.list2cmdline(start_command())} "%1"'),
        (r"Software\Classes\.evaldesk", "", "evaldesk.File"),
        *((rf"Software\Classes\.{suffix}\OpenWithProgids", "evaldesk.File", "") for suffix in TABLE_SUFFIXES),
    ]


def _register_file_types() -> None:
    registry = import_module("winreg")
    for key, name, value in _registry_values():
        with registry.CreateKey(registry.HKEY_CURRENT_USER, key) as opened:
            registry.SetValueEx(opened, name, 0, registry.REG_SZ, value)


def _unregister_file_types() -> None:
    registry = import_module("winreg")
    user = registry.HKEY_CURRENT_USER
    for key, name, _ in reversed(_registry_values()):
        with suppress(OSError), registry.OpenKey(user, key, access=registry.KEY_SET_VALUE) as opened:
            registry.DeleteValue(opened, name)
        while "evaldesk" in key:  # a key can go only after those below it
            with suppress(OSError):
                registry.DeleteKey(user, key)
            key = key.rpartition("\\")[0]


LAUNCHER = Launcher(_install, _remove, _shortcut, msg("the Start menu"))
