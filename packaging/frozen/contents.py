"""What goes into the bundle besides what PyInstaller finds, and what of that stays out."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

from evaldesk.messages import LANGUAGES
from evaldesk.resource_files import resource

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, and the kind

# pyqtgraph imports these by a name that it puts together.
HIDDEN_IMPORTS = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]

UNUSED_MODULES = [
    "_polars_runtime_32",  # the other runtime needs no AVX2
    *("curses", "pkg_resources", "readline", "setuptools", "sqlite3", "ssl", "tkinter", "_distutils_hack"),
    *(f"PIL.{name}" for name in ("_avif", "_imagingcms", "_imagingft", "_imagingtk", "_webp", "ImageQt")),
    *(f"PySide6.{name}" for name in ("QtDBus", "QtNetwork", "QtTest", "QtUiTools")),
    *(f"pyqtgraph.{name}" for name in ("examples", "jupyter", "opengl")),
    *(f"scipy.{name}" for name in ("fft", "integrate", "interpolate", "io", "ndimage", "optimize", "signal", "stats")),
]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen|minimal)\."
    r"|imageformats/(lib)?qsvg\."  # for the stylesheet's arrow
    r"|platforminputcontexts/lib(compose|ibus)"  # for typing Japanese
    r"|platformthemes/|styles/|wayland-decoration-client/|wayland-shell-integration/libxdg-shell"
)
_UNUSED_DATA = re.compile(r"matplotlib/mpl-data/(sample_data|images)/|pyqtgraph/(colors/maps|icons/peegee)/")
# Not every desktop has these. The rest of what Qt links to is bound up with the system's drivers, fonts and themes.
_X_LIBRARIES = re.compile(r"libxcb-|libxkbcommon")
_ON_EVERY_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s|z)\.so")
# Only these are stripped, since `strip` can break a library that was patched to fit in its wheel.
_FULL_OF_SYMBOLS = re.compile(r"^(libpython|_polars_runtime|fastexcel/|fontTools/|kiwisolver/|typst/)|lib-dynload/")


def resources() -> list[tuple[str, str]]:
    root = resource("")
    files = (path for path in root.rglob("*") if path.is_file())
    return [(str(path), str("evaldesk/resources" / path.parent.relative_to(root))) for path in files]


def in_use(entries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in entries if _wanted(PurePath(entry[0]).as_posix())]
    if sys.platform == "linux":
        linked = _linked_libraries(kept)
        kept = [entry for entry in kept if not _is_library(entry) or _name(entry) in linked]
    return kept


def stripped(entries: list[Entry], scratch: Path) -> list[Entry]:
    return [_without_symbols(entry, scratch) for entry in entries] if sys.platform == "linux" else entries


def _wanted(name: str) -> bool:
    if plugin := re.match(r"PySide6/(Qt/)?plugins/(.*)", name):
        return bool(_QT_PLUGINS.match(plugin[2]))
    if name.endswith(".qm"):
        return PurePath(name).stem in {f"qtbase_{language}" for language in LANGUAGES}
    if name.startswith("babel/locale-data/") and name.endswith(".dat"):
        return PurePath(name).stem in {"root", "en_US", "en_US_POSIX", "ja_JP", *LANGUAGES}
    return not _UNUSED_DATA.match(name)


def _name(entry: Entry) -> str:
    return PurePath(entry[0]).name


def _is_library(entry: Entry) -> bool:
    """One that is there only because something links to it."""
    name, _, kind = entry
    is_shared = kind in ("BINARY", "SYMLINK") and re.match(r"lib(?!python).*\.so", _name(entry))
    return bool(is_shared) and "/plugins/" not in name


def _linked_libraries(entries: list[Entry]) -> set[str]:
    """PyInstaller also takes the libraries of the plugins that were left out, and those of the system's libraries."""
    libraries = {_name(entry): entry for entry in entries if _is_library(entry) and entry[2] == "BINARY"}
    waiting = [entry for entry in entries if entry[2] in ("BINARY", "EXTENSION") and not _is_library(entry)]
    linked: set[str] = set()
    while waiting:
        user, source, _ = waiting.pop()
        by_qt = user.startswith("PySide6/") or _X_LIBRARIES.match(user)
        headers = subprocess.check_output(["objdump", "--private-headers", source], text=True)
        for name in (set(re.findall(r"NEEDED\s+(\S+)", headers)) & libraries.keys()) - linked:
            from_a_wheel = "site-packages" in PurePath(libraries[name][1]).parts
            if from_a_wheel or _X_LIBRARIES.match(name) or not (by_qt or _ON_EVERY_SYSTEM.match(name)):
                linked.add(name)
                waiting.append(libraries[name])
    return linked


def _without_symbols(entry: Entry, scratch: Path) -> Entry:
    name, source, kind = entry
    if kind not in ("BINARY", "EXTENSION") or not _FULL_OF_SYMBOLS.search(name):
        return entry
    scratch.mkdir(exist_ok=True)
    copy = scratch / name.replace("/", "-")
    subprocess.run(["strip", "-o", copy, source], check=True)
    return name, str(copy), kind
