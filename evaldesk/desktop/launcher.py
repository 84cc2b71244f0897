"""An icon to double-click, for this user alone."""

import os
import plistlib
import re
import shlex
import shutil
import struct
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.resource_files import resource
from evaldesk.version import __version__

_COMMENT = "Judge a classifier: drag the threshold, and the confusion matrix and metrics follow"
_COMMENT_JA = "しきい値を動かして、混同行列と評価指標で分類器を評価します"
_MIME_TYPES = ("application/x-evaldesk", "text/csv", "text/tab-separated-values", "application/vnd.apache.parquet")
_OPENED_SUFFIXES = ("csv", "tsv", "parquet")

_MIME_XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-evaldesk">
    <comment>evaldesk workspace</comment>
    <comment xml:lang="ja">evaldesk ワークスペース</comment>
    <icon name="evaldesk"/>
    <glob pattern="*.evaldesk"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <glob pattern="*.parquet"/>
  </mime-type>
</mime-info>
"""

# The values come through the environment, so that no path is ever read as PowerShell.
_SHORTCUT_SCRIPT = (
    "$ErrorActionPreference = 'Stop'; "
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH); "
    "$link.TargetPath = $env:LINK_TARGET; $link.Arguments = [string]$env:LINK_ARGUMENTS; "
    "$link.IconLocation = $env:LINK_ICON; $link.Description = $env:LINK_COMMENT; "
    "$link.WorkingDirectory = $env:USERPROFILE; $link.Save()"
)


def install() -> list[Path]:
    """Returns the files written, the one to double-click first."""
    if _is_its_own_launcher():
        return []
    try:
        if _system() == "win32":
            _register_file_types()
            return [_write_shortcut()]
        files = _bundle_files() if _system() == "darwin" else _freedesktop_files()
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if path.suffix in ("", ".desktop"):
                path.chmod(0o755)
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(msg("The launcher could not be added: {reason}", reason=str(error))) from error
    if _system() == "darwin":
        return [_bundle()]
    _refresh_menus()
    if desktop := _desktop():  # GNOME runs nothing from the desktop that is not marked so
        _run_if_present("gio", "set", str(desktop / "evaldesk.desktop"), "metadata::trusted", "true")
    return list(files)


def remove() -> list[Path]:
    """Returns what was there to remove."""
    if _is_its_own_launcher():
        return []
    if _system() == "win32":
        _unregister_file_types()
        paths = [_shortcut()]
    else:
        paths = [_bundle()] if _system() == "darwin" else list(_freedesktop_files())
    present = [path for path in paths if path.exists()]
    try:
        for path in present:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    except OSError as error:
        raise InputError(msg("The launcher could not be removed: {reason}", reason=str(error))) from error
    if present and _system() not in ("win32", "darwin"):
        _refresh_menus()
    return present


def _system() -> str:
    return sys.platform


def _is_its_own_launcher() -> bool:
    """The macOS application may stand in the very place that the launcher would take."""
    return _system() == "darwin" and getattr(sys, "frozen", False)


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("evaldesk"))]  # on Windows, not its twin with a console
    python = Path(sys.executable)  # not resolved: following the link would leave the virtual environment
    without_console = python.with_name("pythonw.exe")
    # -P keeps a stray numpy.py, in whatever folder the desktop starts it from, off the import path.
    return [str(without_console if without_console.exists() else python), "-P", "-m", "evaldesk"]


def _xdg_folder(variable: str, default: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def _data_home() -> Path:
    return _xdg_folder("XDG_DATA_HOME", ".local/share")


def _desktop() -> Path | None:
    """Its name follows the user's language. One set to the home folder means that there is none."""
    folder = Path.home() / "Desktop"
    with suppress(OSError):
        settings = os.fsdecode((_xdg_folder("XDG_CONFIG_HOME", ".config") / "user-dirs.dirs").read_bytes())
        if found := re.search(r'^XDG_DESKTOP_DIR="(.*)"', settings, re.MULTILINE):
            folder = Path(found[1].replace("$HOME", str(Path.home()), 1))
    return folder if folder.is_dir() and folder != Path.home() else None


def _string_value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def _exec_value(command: list[str]) -> str:
    """A desktop entry is unescaped twice, as a string and then as a command line, and `%` starts a field code."""
    if "%" in command[0]:  # GLib looks for the program before it turns %% back into %
        command = ["env", *command]
    words = (
        word if re.fullmatch(r"[\w/.-]+", word) else '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command
    )
    return _string_value(" ".join(words)).replace("%", "%%")


def _freedesktop_files() -> dict[Path, bytes]:
    data = _data_home()
    icon = data / "icons/hicolor/scalable/apps/evaldesk.svg"
    keys = {
        "Type": "Application",
        "Name": "evaldesk",
        "Comment": _COMMENT,
        "Comment[ja]": _COMMENT_JA,
        "Exec": f"{_exec_value(_command())} %f",
        "Icon": _string_value(str(icon)),  # by path, since a stale icon cache would hide a name
        "Terminal": "false",
        "Categories": "Science;DataVisualization;",
        "MimeType": "".join(f"{name};" for name in _MIME_TYPES),
        "StartupWMClass": "evaldesk",
    }
    text = "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in keys.items())
    folders = filter(None, (data / "applications", _desktop()))
    return {
        **{folder / "evaldesk.desktop": text.encode(errors="surrogateescape") for folder in folders},
        icon: resource("icon.svg").read_bytes(),
        data / "icons/hicolor/256x256/apps/evaldesk.png": resource("icon.png").read_bytes(),
        data / "mime/packages/evaldesk.xml": _MIME_XML.encode(),
    }


def _refresh_menus() -> None:
    _run_if_present("update-mime-database", str(_data_home() / "mime"))
    _run_if_present("update-desktop-database", str(_data_home() / "applications"))


def _run_if_present(*command: str) -> None:
    """The menu entry works without any of these tools."""
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, capture_output=True, timeout=30)


def _shortcut() -> Path:
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    return roaming / "Microsoft/Windows/Start Menu/Programs/evaldesk.lnk"


def _write_shortcut() -> Path:
    link, (program, *arguments) = _shortcut(), _command()
    link.parent.mkdir(parents=True, exist_ok=True)
    values = {
        "LINK_PATH": str(link),
        "LINK_TARGET": program,
        "LINK_ARGUMENTS": subprocess.list2cmdline(arguments),
        "LINK_ICON": str(resource("icon.ico")),
        "LINK_COMMENT": _COMMENT,
    }
    command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SHORTCUT_SCRIPT]
    subprocess.run(command, env={**os.environ, **values}, capture_output=True, check=True, timeout=60)
    return link


def _registry_values() -> list[tuple[str, str, str]]:
    """Key, name and value. Tables only gain an entry under "Open with": their usual program stays."""
    own = r"Software\Classes\evaldesk.File"
    return [
        (own, "", "evaldesk"),
        (rf"{own}\DefaultIcon", "", str(resource("icon.ico"))),
        (rf"{own}\shell\open\command", "", f'{subprocess.list2cmdline(_command())} "%1"'),
        (r"Software\Classes\.evaldesk", "", "evaldesk.File"),
        *((rf"Software\Classes\.{suffix}\OpenWithProgids", "evaldesk.File", "") for suffix in _OPENED_SUFFIXES),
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


def _bundle() -> Path:
    return Path.home() / "Applications/evaldesk.app"


def macos_properties() -> dict[str, object]:
    """The Info.plist of the launcher, and of the packaged application."""
    return {
        "CFBundleName": "evaldesk",
        "CFBundleIdentifier": "local.evaldesk",
        "CFBundleExecutable": "evaldesk",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {"CFBundleTypeExtensions": extensions, "CFBundleTypeRole": role, "LSHandlerRank": rank}
            for extensions, role, rank in (
                (["evaldesk"], "Editor", "Owner"),
                (list(_OPENED_SUFFIXES), "Viewer", "Alternate"),
            )
        ],
    }


def _bundle_files() -> dict[Path, bytes]:
    png = resource("icon.png").read_bytes()
    icns = struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png  # ic08 is a 256 px PNG
    contents = _bundle() / "Contents"
    return {
        contents / "Info.plist": plistlib.dumps({**macos_properties(), "CFBundleIconFile": "evaldesk.icns"}),
        contents / "MacOS/evaldesk": os.fsencode(f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n'),
        contents / "Resources/evaldesk.icns": icns,
    }
