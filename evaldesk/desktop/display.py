"""Whether a window can open, found out before Qt is imported: Qt aborts the process where one cannot."""

import ctypes
import os
import platform
import shlex
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from evaldesk.messages import Message, counted, msg

_PATIENCE = 5.0  # seconds for a display to answer, which may be across a slow ssh link

# What Qt's wheel takes from the system, each with its package on Debian and on Arch.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libz.so.1": ("zlib1g", "zlib"),
    "libzstd.so.1": ("libzstd1", "zstd"),
}
_BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
        "libxcb.so.1": ("libxcb1", "libxcb"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    },
}

_TRIAL = """
import os
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
qInstallMessageHandler(lambda kind, *_: kind == QtMsgType.QtFatalMsg and os._exit(1))
os._exit(0 if QGuiApplication([]).screens() else 1)
"""


@dataclass(frozen=True)
class Obstacle:
    message: Message
    no_display: bool
    install: tuple[str, ...] | None = None  # the command that removes it


def obstacle() -> Obstacle | None:
    """What keeps a window from opening. Qt tries its platforms in turn, so one that works is enough."""
    platforms = _platforms()
    if not platforms:
        return Obstacle(msg("There is no display, so no window can open."), no_display=True)
    found = []
    for spec in platforms:
        problem = _obstacle_on(spec)
        if problem is None:
            return None
        found.append(problem)
    return min(found, key=lambda problem: problem.no_display)  # one that installing removes is the more useful


def qt_is_running() -> bool:
    qt = sys.modules.get("PySide6.QtCore")
    return qt is not None and qt.QCoreApplication.instance() is not None


def _platforms() -> list[str]:
    if chosen := [spec for spec in os.environ.get("QT_QPA_PLATFORM", "").split(";") if spec]:
        return chosen
    if native := _native_platform():
        return [native]
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return [name for name, offered in (("wayland", wayland), ("xcb", os.environ.get("DISPLAY"))) if offered]


def _native_platform() -> str | None:
    return {"win32": "windows", "darwin": "cocoa"}.get(sys.platform)


def _obstacle_on(spec: str) -> Obstacle | None:
    name = spec.partition(":")[0].lower()
    if name in _BY_PLATFORM and not _native_platform():
        return (_x11_obstacle() if name == "xcb" else _wayland_obstacle()) or _library_obstacle(name)
    if missing := _library_obstacle(name):
        return missing
    if name in ("offscreen", "minimal", _native_platform()) or _starts_in_a_child(spec):
        return None
    message = msg(
        "QT_QPA_PLATFORM asks for “{name}”, which Qt does not have or cannot start here. Unset it to get a window.",
        name=spec,
    )
    return Obstacle(message, no_display=True)


def _starts_in_a_child(spec: str) -> bool:
    """Slow, but right for any platform, so it serves the rare ones."""
    if getattr(sys, "frozen", False):  # the bundle leaves the rare ones out
        return False
    environment = {**os.environ, "QT_QPA_PLATFORM": spec}
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-c", _TRIAL], env=environment, input=b"", capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return trial.returncode == 0


def _silent(variable: str) -> Obstacle:
    if name := os.environ.get(variable):
        message = msg(
            "The display {variable}={name} does not answer, so no window can open.", variable=variable, name=name
        )
    else:
        message = msg("There is no display, so no window can open.")
    return Obstacle(message, no_display=True)


def _wayland_obstacle() -> Obstacle | None:
    if os.environ.get("WAYLAND_SOCKET"):  # a connection handed down by the compositor
        return None
    path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", "wayland-0"))
    if path.is_absolute():
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_PATIENCE)
            try:
                connection.connect(str(path))
            except OSError:
                return _silent("WAYLAND_DISPLAY")
            return None
    return _silent("WAYLAND_DISPLAY")


def _x11_obstacle() -> Obstacle | None:
    """Connects as Qt would, because a forwarded display can accept a socket and then refuse the client."""
    display = os.environ.get("DISPLAY")
    if not display:
        return _silent("DISPLAY")
    if not _loads("libxcb.so.1"):
        return None  # it is reported with the other libraries
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    answered = threading.Event()

    def connect() -> None:
        # The connection stays open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
        connection = xcb.xcb_connect(os.fsencode(display), ctypes.byref(ctypes.c_int()))
        if not xcb.xcb_connection_has_error(ctypes.c_void_p(connection)):
            answered.set()

    attempt = threading.Thread(target=connect, daemon=True)
    attempt.start()
    attempt.join(_PATIENCE)
    return None if answered.is_set() else _silent("DISPLAY")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _carried(library: str) -> bool:
    """One that comes with the bundle fails to load only for want of another, which is named in its own right."""
    folder = getattr(sys, "_MEIPASS", None)
    return folder is not None and Path(folder, library).exists()


def _qt_is_from_a_linux_wheel() -> bool:
    """A Qt built by a distribution or by conda links to other libraries, and brings them along."""
    spec = find_spec("PySide6")
    return bool(spec and spec.origin and (Path(spec.origin).parent / "Qt/lib/libQt6Gui.so.6").exists())


def _library_obstacle(name: str) -> Obstacle | None:
    if not _qt_is_from_a_linux_wheel():
        return None
    needed = _ALWAYS | _BY_PLATFORM.get(name, {})
    missing = {library: packages for library, packages in needed.items() if not (_carried(library) or _loads(library))}
    if not missing:
        return None
    command = _install_command(missing)
    if command is None:
        message = counted(
            "The window needs a system library that is missing: {libraries}. "
            "Install it with your package manager. On Debian it is in {packages}.",
            "The window needs {n} system libraries that are missing: {libraries}. "
            "Install them with your package manager. On Debian they are in {packages}.",
            len(missing),
            libraries=list(missing),
            packages=_distinct(debian for debian, _ in missing.values()),
        )
    else:
        message = counted(
            "The window needs a system library that is missing: {libraries}. This installs it:\n\n    {command}",
            "The window needs {n} system libraries that are missing: {libraries}. This installs them:\n\n    {command}",
            len(missing),
            libraries=list(missing),
            command=shlex.join(command),
        )
    return Obstacle(message, no_display=False, install=command)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _install_command(missing: dict[str, tuple[str, str]]) -> tuple[str, ...] | None:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return None
    families = {*release.get("ID", "").split(), *release.get("ID_LIKE", "").split()}
    # An RPM package can be asked for by a library that it provides, whatever the release calls it.
    providers = [f"{library}()(64bit)" for library in missing]
    if families & {"debian", "ubuntu"}:
        command = ["apt-get", "install", "-y", *_distinct(debian for debian, _ in missing.values())]
    elif families & {"fedora", "rhel", "centos"}:
        command = ["dnf", "install", "-y", *providers]
    elif families & {"suse", "opensuse"}:
        command = ["zypper", "install", "-y", *providers]
    elif "arch" in families:
        command = ["pacman", "-S", "--needed", *_distinct(arch for _, arch in missing.values())]
    else:
        return None
    return tuple(command if os.geteuid() == 0 else ["sudo", *command])
