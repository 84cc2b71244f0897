import os
import shutil
import socket
import subprocess
import sys
import tempfile

import pytest

from evaldesk.desktop import display, libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="displays and system libraries are Linux's trouble")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def compositor(monkeypatch):
    # Not tmp_path, which can be longer than a socket's path may be.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/wayland-7")
        server.listen()
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        yield server


@pytest.fixture
def x_server(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield server
        server.terminate()


def without(monkeypatch, *missing, apt="/usr/bin/apt-get", user=1000):
    monkeypatch.setattr(libraries, "loads", lambda name: name not in missing)
    monkeypatch.setattr(shutil, "which", {"apt-get": apt}.get)
    monkeypatch.setattr(os, "geteuid", lambda: user)


@pytest.mark.parametrize("platform", ["", "xcb", "wayland-egl"])
def test_no_display_comes_before_missing_libraries(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    without(monkeypatch, "libEGL.so.1")
    found = display.obstacle()
    assert (found.no_display, found.install) == (True, None)
    assert "no display" in str(found.message)


@pytest.mark.parametrize("platform", ["offscreen", "Offscreen:fontengine=freetype", "xcb;offscreen"])
def test_off_screen_needs_no_display_and_no_x_libraries(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    without(monkeypatch, "libxcb-cursor.so.0")
    assert display.obstacle() is None


def test_wayland_display_alive_then_dead(monkeypatch, compositor):
    without(monkeypatch, "libxcb-cursor.so.0")
    assert display.obstacle() is None
    compositor.close()
    found = display.obstacle()
    assert found.no_display
    assert "WAYLAND_DISPLAY=wayland-7" in str(found.message)


def test_x_display_serves_when_wayland_is_dead_until_it_dies_too(monkeypatch, compositor, x_server):
    without(monkeypatch)
    compositor.close()
    assert display.obstacle() is None
    x_server.terminate()
    x_server.wait()
    monkeypatch.delenv("WAYLAND_DISPLAY")
    monkeypatch.setenv("DISPLAY", "unix/" + os.environ["DISPLAY"])  # so that xcb does not go on to try TCP
    found = display.obstacle()
    assert found.no_display
    assert f"DISPLAY={os.environ['DISPLAY']}" in str(found.message)


def test_a_display_that_keeps_silent_is_given_up(monkeypatch):
    number = 1000 + os.getpid()
    monkeypatch.setenv("DISPLAY", f"unix/:{number}")
    monkeypatch.setattr(display, "_PATIENCE", 0.1)
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(f"\0/tmp/.X11-unix/X{number}")
        frozen.listen()
        found = display.obstacle()
    assert found.no_display
    assert "does not answer" in str(found.message)


def test_every_missing_library_is_named_at_once(monkeypatch):
    monkeypatch.setenv("DISPLAY", "never-dialled:0")
    missing = ("libEGL.so.1", "libX11.so.6", "libxcb-cursor.so.0")
    without(monkeypatch, *missing)
    found = display.obstacle()
    assert not found.no_display
    assert found.install == ("sudo", "apt-get", "install", "-y", "libegl1", "libx11-6", "libxcb-cursor0")
    assert all(text in str(found.message) for text in (*missing, " ".join(found.install)))


def test_root_needs_no_sudo(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    without(monkeypatch, "libglib-2.0.so.0", "libgthread-2.0.so.0", user=0)
    assert display.obstacle().install == ("apt-get", "install", "-y", "libglib2.0-0")


def test_without_apt_the_libraries_and_their_debian_packages_are_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    without(monkeypatch, "libEGL.so.1", "libGL.so.1", apt=None)
    found = display.obstacle()
    assert (found.no_display, found.install) == (False, None)
    assert "libEGL.so.1, libGL.so.1" in str(found.message)
    assert "libegl1, libgl1" in str(found.message)


def test_qt_is_not_imported(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    script = "import sys; from evaldesk.desktop import launcher, display; display.obstacle(); print(*sys.modules)"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", script], text=True)
