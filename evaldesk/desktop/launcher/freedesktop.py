"""The launcher on Linux: a menu entry, a desktop icon and file types, as freedesktop.org specifies them."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from evaldesk.desktop.launcher.common import DESCRIPTION, Launcher, remove_files, start_command, write_file
from evaldesk.messages import msg
from evaldesk.resource_files import resource

_DESCRIPTION_JA = "しきい値を動かして、混同行列と評価指標で分類器を評価します"
_MIME_TYPES = ("application/x-evaldesk", "text/csv", "text/tab-separated-values", "application/vnd.apache.parquet")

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


def _install() -> list[Path]:
    files = _files()
    for path, content in files.items():
        write_file(path, content, executable=path.suffix == ".desktop")
    _refresh_menus()
    if desktop := _desktop():  # GNOME runs nothing from the desktop that is not marked so
        _run_if_present("gio", "set", str(desktop / "evaldesk.desktop"), "metadata::trusted", "true")
    return list(files)


def _remove() -> list[Path]:
    removed = remove_files(_files())
    if removed:
        _refresh_menus()
    return removed


def _files() -> dict[Path, bytes]:
    data = _data_home()
    icon = data / "icons/hicolor/scalable/apps/evaldesk.svg"
    entry = _desktop_entry(icon)
    files = {_menu_entry(): entry}
    if desktop := _desktop():
        files[desktop / "evaldesk.desktop"] = entry
    files[icon] = resource("icon.svg").read_bytes()
    files[data / "icons/hicolor/256x256/apps/evaldesk.png"] = resource("icon.png").read_bytes()
    files[data / "mime/packages/evaldesk.xml"] = _MIME_XML.encode()
    return files


def _menu_entry() -> Path:
    return _data_home() / "applications/evaldesk.desktop"


def _desktop_entry(icon: Path) -> bytes:
    keys = {
        "Type": "Application",
        "Name": "evaldesk",
        "Comment": DESCRIPTION,
        "Comment[ja]": _DESCRIPTION_JA,
        "Exec": f"{_exec_value(start_command())} %f",
        "Icon": _string_value(str(icon)),  # by path, since a stale icon cache would hide a name
        "Terminal": "false",
        "Categories": "Science;DataVisualization;",
        "MimeType": "".join(f"{name};" for name in _MIME_TYPES),
        "StartupWMClass": "evaldesk",
    }
    text = "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in keys.items())
    return text.encode(errors="surrogateescape")


def _exec_value(command: list[str]) -> str:
    """A desktop entry is unescaped twice, as a string and then as a command line, and `%` starts a field code."""
    if "%" in command[0]:  # GLib looks for the program before it turns %% back into %
        command = ["env", *command]
    return _string_value(" ".join(map(_quoted, command))).replace("%", "%%")


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    escaped = re.sub(r'(["`$\\])', r"\\\1", word)
    return f'"{escaped}"'


def _string_value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def _xdg_folder(variable: str, default: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def _data_home() -> Path:
    return _xdg_folder("XDG_DATA_HOME", ".local/share")


def _desktop() -> Path | None:
    """The desktop folder, whose name follows the user's language. The home folder stands for none."""
    folder = Path.home() / "Desktop"
    with suppress(OSError):
        settings = os.fsdecode((_xdg_folder("XDG_CONFIG_HOME", ".config") / "user-dirs.dirs").read_bytes())
        if found := re.search(r'^XDG_DESKTOP_DIR="(.*)"', settings, re.MULTILINE):
            folder = Path(found[1].replace("$HOME", str(Path.home()), 1))
    return folder if folder.is_dir() and folder != Path.home() else None


def _refresh_menus() -> None:
    _run_if_present("update-mime-database", str(_data_home() / "mime"))
    _run_if_present("update-desktop-database", str(_data_home() / "applications"))


def _run_if_present(*command: str) -> None:
    """The menu entry works without any of these tools."""
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, capture_output=True, timeout=30)


LAUNCHER = Launcher(_install, _remove, _menu_entry, msg("the applications menu"))
