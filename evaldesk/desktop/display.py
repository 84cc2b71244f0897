"""Whether a window can open, found out before Qt is imported: Qt aborts the process where one cannot."""

import ctypes
import os
import shlex
import shutil
import sys
import threading
from dataclasses import dataclass

from evaldesk.desktop import libraries
from evaldesk.messages import Message, counted, msg

_PATIENCE = 5.0  # seconds: an ssh link that has frozen neither answers nor refuses


@dataclass(frozen=True)
class Obstacle:
    message: Message
    no_display: bool
    install: tuple[str, ...] | None = None  # the command that removes it


@dataclass(frozen=True)
class _Server:
    """A kind of display: the variable that names one, and the C function by which Qt connects to it."""

    variable: str
    library: str
    function: str


# By Qt's name for the platform, in the order in which Qt tries them.
_SERVERS = {
    "wayland": _Server("WAYLAND_DISPLAY", "libwayland-client.so.0", "wl_display_connect"),
    "xcb": _Server("DISPLAY", "libX11.so.6", "XOpenDisplay"),
}


def obstacle() -> Obstacle | None:
    """What keeps a window from opening. Qt tries its platforms in turn, so one that works is enough."""
    if sys.platform in ("win32", "darwin"):
        return None
    found = []
    for platform in _platforms():
        if platform in _SERVERS and not os.environ.get(_SERVERS[platform].variable):
            continue
        problem = _dead_display(platform) or _missing_libraries(platform)
        if problem is None:
            return None
        found.append(problem)
    no_display = Obstacle(msg("There is no display, so no window can open."), no_display=True)
    # One that installing removes is the more useful.
    return min(found, key=lambda problem: problem.no_display, default=no_display)


def qt_is_running() -> bool:
    qt = sys.modules.get("PySide6.QtCore")
    return qt is not None and qt.QCoreApplication.instance() is not None


def _platforms() -> list[str]:
    """QT_QPA_PLATFORM is a list such as `wayland-egl;xcb:option`."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "").lower().split(";")
    return [entry.partition(":")[0].removesuffix("-egl") for entry in chosen if entry] or list(_SERVERS)


def _dead_display(platform: str) -> Obstacle | None:
    server = _SERVERS.get(platform)
    if server is None or not libraries.loads(server.library) or _answers(server):
        return None
    message = msg(
        "The display {variable}={name} does not answer, so no window can open.",
        variable=server.variable,
        name=os.environ[server.variable],
    )
    return Obstacle(message, no_display=True)


def _answers(server: _Server) -> bool:
    """Connects as Qt would, because a forwarded display can accept a socket and then refuse the client."""
    connect = ctypes.CDLL(server.library)[server.function]
    connect.restype = ctypes.c_void_p
    connections = []  # left open: an X server resets when its last client leaves, and would turn Qt away meanwhile
    attempt = threading.Thread(target=lambda: connections.append(connect(None)), daemon=True)
    attempt.start()
    attempt.join(_PATIENCE)
    return any(connections)


def _missing_libraries(platform: str) -> Obstacle | None:
    missing = libraries.missing(platform)
    if not missing:
        return None
    packages = list(dict.fromkeys(missing.values()))
    if not shutil.which("apt-get"):
        message = counted(
            "The window needs a system library that is missing: {libraries}. "
            "Install it with your package manager. On Debian it is in {packages}.",
            "The window needs {n} system libraries that are missing: {libraries}. "
            "Install them with your package manager. On Debian they are in {packages}.",
            len(missing),
            libraries=list(missing),
            packages=packages,
        )
        return Obstacle(message, no_display=False)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    command = (*sudo, "apt-get", "install", "-y", *packages)
    message = counted(
        "The window needs a system library that is missing: {libraries}. This installs it:\n\n    {command}",
        "The window needs {n} system libraries that are missing: {libraries}. This installs them:\n\n    {command}",
        len(missing),
        libraries=list(missing),
        command=shlex.join(command),
    )
    return Obstacle(message, no_display=False, install=command)
